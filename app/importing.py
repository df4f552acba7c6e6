"""File > Import, and the outside models and sounds that are dropped or opened."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from app.workspace import Host
from engine.editor.mix.importing import bring_in
from engine.project import model_import, sound_import
from widgets.navmesh.import_dialog import import_models

_KINDS = {
    "Models and sounds": (*model_import.SUFFIXES, *sound_import.SUFFIXES),
    "Models": model_import.SUFFIXES,
    "Sounds": sound_import.SUFFIXES,
}


def can_import(path: Path) -> bool:
    return model_import.is_model_file(path) or sound_import.is_sound_file(path)


def import_files(host: Host, paths: list[Path]) -> None:
    bring_in(host.session, list(filter(sound_import.is_sound_file, paths)))
    import_models(
        host.window(), host.session, [path for path in paths if not sound_import.is_sound_file(path)]
    )


def choose_imports(host: Host) -> None:
    filters = ";;".join(f"{name} (*{' *'.join(suffixes)})" for name, suffixes in _KINDS.items())
    names, _ = QFileDialog.getOpenFileNames(host.window(), "Import", "", filters)
    import_files(host, list(map(Path, names)))
