"""Files that would be passed over for their name or their `type` line, though meant to be read."""

from collections.abc import Collection
from pathlib import Path

from engine.ogt.assets import OWN_FOLDER, Assets
from engine.ogt.document import Document
from engine.ogt.problems import Place, Report
from engine.ogt.schema import nearest_name
from engine.project.listing import is_ogt, real_path, type_line

OWN_TYPES = ("stage", "mix", "layout")

_BACKUP_ENDINGS = ("~", ".bak", ".orig", ".swp", ".tmp")


def is_own(path: Path, assets: Assets) -> bool:
    """Whether it is in `playbench/`, where no file is the game's."""
    return real_path(path.parent).is_relative_to(real_path(assets.project / OWN_FOLDER))


def is_misnamed_stage(path: Path, assets: Assets) -> bool:
    is_candidate = not is_ogt(path) and not path.name.lower().endswith(_BACKUP_ENDINGS)
    return is_candidate and is_own(path, assets) and type_line(path) == "stage"


def report_unread_type(document: Document, known: Collection[str], assets: Assets, report: Report) -> None:
    """The game has many types of its own, so outside `playbench/` only a slip is reported."""
    meant = nearest_name(document.type.lower(), known)
    meant = meant if meant and abs(len(meant) - len(document.type)) <= 1 else None
    message = f"Playbench reads no `type {document.type}`, so nothing in this file is used."
    fix = f"Did you mean `{meant}`?" if meant else f"Use one of: {', '.join(OWN_TYPES)}."
    if is_own(Path(document.file), assets) or meant in OWN_TYPES[:1]:
        report.error(Place(document.file), "unknown-type", message, fix)
    elif meant:
        report.warning(Place(document.file), "unknown-type", message, fix)
