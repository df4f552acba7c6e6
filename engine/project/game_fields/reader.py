"""All the components and resources that a project's TypeScript declares."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from engine.ogt.generation import is_project
from engine.ogt.problems import Place, Report
from engine.ogt.schema import Schema
from engine.project.game_fields.declarations import DEFINERS, GameRecord, read_records
from engine.project.listing import walk_files

MAX_BYTES = 2 << 20
SOURCE_FOLDER = "src"
_SUFFIXES = ".ts", ".tsx", ".mts"


@dataclass(frozen=True)
class GameFields:
    components: tuple[Schema, ...] = ()
    resources: tuple[Schema, ...] = ()
    unknown_defaults: frozenset[str] = frozenset()
    """Each `Record.field` whose default only running the game would tell. Its schema says zero."""
    files: tuple[Path, ...] = ()
    """Those that declare something."""
    homes: Mapping[str, Path] = field(default_factory=dict)
    """The file that declares each record."""

    @property
    def schemas(self) -> tuple[Schema, ...]:
        return (*self.components, *self.resources)


def is_typescript(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES and not path.stem.lower().endswith(".d")


def read_game_fields(project: Path, report: Report) -> GameFields:
    """Only warns: a project works without its code. A file is parsed again only when it has changed."""
    # A loose file may lie anywhere, so without a project only the usual folder is searched.
    folder = project if is_project(project) else project / SOURCE_FOLDER
    paths = sorted(
        filter(is_typescript, walk_files(folder, suffixes=_SUFFIXES)),
        key=lambda p: not p.is_relative_to(project / SOURCE_FOLDER),
    )
    found: dict[str, GameRecord] = {}
    for declaration in (declaration for path in paths for declaration in _declarations(path, report)):
        first = found.setdefault(declaration.schema.name, declaration)
        if first is not declaration:
            where = f"{Path(first.place.file).name}, line {first.place.line}"
            message = f"`{first.schema.name}` is also declared in {where}, and that one counts."
            report.warning(declaration.place, "game-record", message, "Rename one of them.")
    return GameFields(
        components=tuple(item.schema for item in found.values() if not item.is_resource),
        resources=tuple(item.schema for item in found.values() if item.is_resource),
        unknown_defaults=frozenset(
            f"{name}.{f}" for name, item in found.items() for f in item.unknown_defaults
        ),
        files=tuple(dict.fromkeys(Path(item.place.file) for item in found.values())),
        homes={name: Path(item.place.file) for name, item in found.items()},
    )


def _declarations(path: Path, report: Report) -> list[GameRecord]:
    try:
        status = path.stat()
        if status.st_size > MAX_BYTES:
            message = f"This file is over the limit of {MAX_BYTES >> 20} MiB, so no fields are read from it."
            report.warning(Place(str(path)), "too-large", message, "Declare them in a smaller file.")
        elif path.is_file():
            declarations, problems = _parse(path, status.st_mtime_ns, status.st_size)
            report += problems
            return declarations
    except (OSError, UnicodeDecodeError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        message = f"No fields are read from this file: {reason}."
        report.warning(
            Place(str(path)), "unreadable", message, "Check its permissions, and save it as UTF-8."
        )
    return []


@lru_cache(maxsize=4096)
def _parse(path: Path, modified: int, size: int) -> tuple[list[GameRecord], Report]:
    text, report = path.read_text(encoding="utf-8-sig"), Report()
    declares = any(name in text for name in DEFINERS)
    return read_records(text, str(path), report) if declares else [], report
