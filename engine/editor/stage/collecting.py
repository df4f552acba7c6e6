"""Copying a stage and all that it uses into one folder."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.level.models import model_files
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.generation import MARKERS, PROJECT_SOURCE
from engine.ogt.problems import Refused
from engine.ogt.saving import copy_file, replace_file
from engine.progress import Progress
from engine.project.game_fields.records import game_fields
from engine.project.listing import real_path, walk_files
from engine.project.references import layout_path, references
from engine.project.unsaved_inputs import InputList

if TYPE_CHECKING:
    from engine.sim.loaded_stage import LoadedStage


def collect(
    loaded: "LoadedStage", assets: Assets, inputs: InputList | None, folder: Path, progress: Progress
) -> list[Path]:
    """Recorded inputs become steps of the copy. Raises `Refused`."""
    if inputs:
        stage = assets.document(path := Path(loaded.stage.file))
        assets = replace(
            assets, unsaved={**assets.unsaved, path: edits.apply(stage, inputs.written_into(stage))}
        )
    places, root = plan_copy(loaded, assets)
    copies = {folder / place: source for place, source in places.items()}
    try:
        if folder.exists() and any(folder.iterdir()):
            raise Refused.file(folder, "not-empty", f"`{folder.name}` is not empty.", "Choose a new folder.")
        (folder / root).mkdir(parents=True, exist_ok=True)
        for done, (copy, source) in enumerate(copies.items()):
            progress.report(done / len(copies), source.name)
            if source in assets.unsaved:
                replace_file(copy, assets.unsaved[source].text.encode(), None)
            else:
                copy_file(source, copy)
    except OSError as error:
        message = f"The files cannot be copied: {error.strerror}."
        raise Refused.file(folder, "unwritable", message, "Choose another folder.") from error
    return list(copies)


def plan_copy(loaded: "LoadedStage", assets: Assets) -> tuple[dict[Path, Path], Path]:
    """Each file by its relative place in a copy, and the place of the assets' folder.

    Files keep their places relative to each other, so no path in them changes. A link becomes a copy of
    what it leads to.
    """
    places = _places(_files_of(loaded, assets), assets)
    base = Path(os.path.commonpath([assets.project, *places]))
    return {place.relative_to(base): file for place, file in places.items()}, assets.root.relative_to(base)


def _files_of(loaded: "LoadedStage", assets: Assets) -> set[Path]:
    models = {entity.model.path for entity in loaded.stage.entities if entity.model}
    used = {*loaded.files, *(file for model in models for file in model_files(model))}
    around = {*map(assets.settings_path, used), *game_fields(assets).files}
    around |= {assets.project / name for name in (*MARKERS, PROJECT_SOURCE)}
    around |= {layout_path(behaviour, assets) for behaviour in loaded.stage.behaviours}
    waiting = [path for path in used | around if path.suffix.lower() == ".ts" and path.is_file()]
    while waiting:  # a declaration needs all that it names or imports, even where a run does not
        document = assets.document(waiting.pop())
        needed = {*document.imported_files, *(each.target for each in references(document, assets))} - around
        around |= needed
        waiting += filter(assets.is_declaration, needed)
    return {path.resolve() for path in used | around if path in assets.unsaved or path.is_file()}


def _places(sources: set[Path], assets: Assets) -> dict[Path, Path]:
    """Each path by which the project reaches a file, and the file."""
    linked = {
        link / source.relative_to(real): source
        for link, real in _links(assets.project).items()
        for source in sources
        if source.is_relative_to(real)
    }
    places = dict(linked)
    for source in sources - set(linked.values()):
        # What a linked file finds beside itself, such as a model's buffers, goes beside the link.
        beside = [
            link.parent / source.relative_to(real.parent)
            for link, real in linked.items()
            if not source.is_relative_to(assets.project) and source.is_relative_to(real.parent)
        ]
        places |= dict.fromkeys(beside or [source], source)
    places |= {real: real for real in linked.values() if real.is_relative_to(assets.project)}
    for link, real in linked.items():  # a layout goes by where its behaviour really is
        if (layout := layout_path(real, assets)) in sources:
            places[layout_path(link, assets)] = layout
    return dict(sorted(places.items()))


def _links(project: Path) -> dict[Path, Path]:
    """Each link to a file or a folder, and where it leads."""
    folders = list[Path]()
    links = [path for path in walk_files(project, entering=folders.append) if path.is_symlink()]
    links += [path for folder in folders for path in folder.glob("*/") if path.is_symlink()]
    return {link: real_path(link) for link in links}
