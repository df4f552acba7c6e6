"""Copying a stage and all that it uses into one folder."""

import os
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from engine.level.models import model_files
from engine.ogt.assets import Assets
from engine.ogt.generation import MARKERS, PROJECT_SOURCE
from engine.ogt.problems import Refused
from engine.progress import Progress
from engine.project.game_fields.records import game_fields
from engine.project.references import references

if TYPE_CHECKING:
    from engine.sim.loaded_stage import LoadedStage


def collect(loaded: "LoadedStage", assets: Assets, folder: Path, progress: Progress) -> list[Path]:
    """Files keep their places relative to each other, so no path in them changes. Raises `Refused`."""
    sources = _files_of(loaded, assets)
    base = Path(os.path.commonpath([assets.project, *sources]))
    copies = [folder / source.relative_to(base) for source in sources]
    try:
        if folder.exists() and any(folder.iterdir()):
            raise Refused.file(folder, "not-empty", f"`{folder.name}` is not empty.", "Choose a new folder.")
        (folder / assets.root.relative_to(base)).mkdir(parents=True, exist_ok=True)
        for done, (source, copy) in enumerate(zip(sources, copies, strict=True)):
            progress.report(done / len(sources), source.name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if source in assets.unsaved:
                copy.write_bytes(assets.unsaved[source].text.encode())
            else:
                shutil.copyfile(source, copy)
    except OSError as error:
        message = f"The files cannot be copied: {error.strerror}."
        raise Refused.file(folder, "unwritable", message, "Choose another folder.") from error
    return copies


def _files_of(loaded: "LoadedStage", assets: Assets) -> list[Path]:
    models = {entity.model.path for entity in loaded.stage.entities if entity.model}
    used = {*loaded.files, *(file for model in models for file in model_files(model))}
    around = {*map(assets.settings_path, used), *game_fields(assets).files}
    around |= {assets.project / name for name in (*MARKERS, PROJECT_SOURCE)}
    waiting = [path for path in used | around if path.suffix.lower() == ".ts" and path.is_file()]
    while waiting:  # a declaration needs all that it names or imports, even where a run does not
        document = assets.document(waiting.pop())
        needed = {*document.imported_files, *(each.target for each in references(document, assets))} - around
        around |= needed
        waiting += filter(assets.is_declaration, needed)
    return sorted(path for path in used | around if path in assets.unsaved or path.is_file())
