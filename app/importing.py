"""File > Import, and the outside models, sounds and behaviours that are dropped or opened."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from app.workspace import Host
from engine.editor.behaviour.new_files import import_behaviour, is_behaviour_file
from engine.editor.mix.importing import bring_in
from engine.ogt.assets import Assets
from engine.ogt.generation import is_project
from engine.project import model_import, sound_import
from widgets.navmesh.import_dialog import import_models

_KINDS = {
    "Models, sounds and behaviours": (*model_import.SUFFIXES, *sound_import.SUFFIXES, ".ogt"),
    "Models": model_import.SUFFIXES,
    "Sounds": sound_import.SUFFIXES,
    "Behaviours": (".ogt",),
}


def can_import(path: Path) -> bool:
    """A behaviour that is in a project of its own is opened there instead."""
    is_loose_behaviour = is_behaviour_file(path) and not is_project(Assets.around(path).project)
    return is_loose_behaviour or model_import.is_model_file(path) or sound_import.is_sound_file(path)


def import_files(host: Host, paths: list[Path]) -> None:
    sounds, behaviours = (
        list(filter(test, paths)) for test in (sound_import.is_sound_file, is_behaviour_file)
    )
    bring_in(host.session, sounds)
    for path in behaviours:
        with host.session.complaining():
            import_behaviour(host.session, path)
    import_models(host.window(), host.session, [path for path in paths if path not in sounds + behaviours])


def choose_imports(host: Host) -> None:
    filters = ";;".join(f"{name} (*{' *'.join(suffixes)})" for name, suffixes in _KINDS.items())
    names, _ = QFileDialog.getOpenFileNames(host.window(), "Import", "", filters)
    import_files(host, list(map(Path, names)))
