"""Finding a project's files, and telling what each is. Every command and the window list them here."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

from engine.ogt.assets import ASSETS_FOLDER, Assets
from engine.ogt.content import CONTENT_FOLDER, declared_kind_of
from engine.ogt.generation import MARKERS, PROJECT_SOURCE, is_project
from engine.ogt.problems import Place, Report
from engine.ogt.saving import stamp_of

MAX_FOLDERS = 50_000

_HEADER_BYTES = 16 << 10
_TYPE_LINE = re.compile(r"^[ \t]*type[ \t]+([\w.-]+)", re.MULTILINE)
_GENERATED = frozenset({"cooked", "dist", "node_modules", "og-out"})
_KINDS_BY_SUFFIX = {
    **dict.fromkeys((".gltf", ".glb", ".obj"), "mesh"),
    **dict.fromkeys((".wav", ".flac", ".ogg", ".opus", ".mp3"), "sound"),
    **dict.fromkeys((".tmj", ".ldtk"), "tiles"),
}


def is_ogt(path: Path) -> bool:
    return path.suffix.lower() == ".ogt"


def is_declaration(path: Path) -> bool:
    """Whether a file stands where a TypeScript project's declarations do."""
    if path.suffix.lower() != ".ts" or not (CONTENT_FOLDER in path.parts or path.name == PROJECT_SOURCE):
        return False
    project = next(filter(is_project, path.parents), None)
    if project is None:
        return False
    stamps = tuple(stamp_of(project / name) for name in (*MARKERS, PROJECT_SOURCE))
    return _folders(project, stamps).is_declaration(path)


@lru_cache(maxsize=16)
def _folders(project: Path, stamps: object) -> Assets:
    """So that a listing reads the project's modules once."""
    return Assets(project, project / ASSETS_FOLDER)


def is_shown(path: Path) -> bool:
    return is_ogt(path) or is_declaration(path) or path.suffix.lower() in _KINDS_BY_SUFFIX


def kind_on_disk(path: Path) -> str:
    """An `.ogt` file's `type` or a declaration's kind; `mesh`, `sound` or `tiles`; else nothing."""
    if is_declaration(path):
        return declared_kind_of(path)
    return type_line(path) if is_ogt(path) else _KINDS_BY_SUFFIX.get(path.suffix.lower(), "")


def type_line(path: Path) -> str:
    """The word after `type` near the top of any file; nothing if there is none or it cannot be read."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as stream:
            found = _TYPE_LINE.search(stream.read(_HEADER_BYTES))
    except OSError:
        return ""
    return found[1] if found else ""


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, it does not raise for a link that leads to itself."""
    return Path(os.path.realpath(path))


def project_of(path: Path) -> Assets:
    """The project that a path is in as it is written, even if a link leads out of it."""
    path = Path(os.path.normpath(path.absolute()))
    for folder in (path, *path.parents):
        if is_project(folder):
            return Assets.around(folder)
        if folder.is_symlink() and (assets := Assets.around(folder.parent)).root != assets.project:
            return assets
    return Assets.around(path if path.exists() else path.parent)


def walk_files(
    folder: Path,
    report: Report | None = None,
    entering: Callable[[Path], object] = bool,
    suffixes: tuple[str, ...] = ("",),
) -> Iterator[Path]:
    """Every file in and under a folder, but for hidden ones and a project's generated folders.

    Links are followed last, so a folder that can be reached both ways is listed once, by its real name.
    Whatever cannot be searched is an error in `report`. `entering` is told of each folder.
    Naming the `suffixes` of the wanted files makes the walk much quicker.
    """
    report = Report() if report is None else report
    waiting, seen = deque([folder] if folder.is_dir() else []), set[Path]()
    while waiting:
        parent = waiting.popleft()
        if (real := real_path(parent)) in seen:
            continue
        seen.add(real)
        if len(seen) > MAX_FOLDERS:
            message = f"The search stopped here, at the limit of {MAX_FOLDERS:,} folders."
            report.error(Place(str(parent)), "too-large", message, "Name the project's own folder.")
            return
        entering(parent)
        files, folders, links = _entries_of(parent, parent == folder, suffixes, report)
        yield from files
        waiting.extendleft(reversed(folders))
        waiting.extend(links)


def _entries_of(
    folder: Path, is_top: bool, suffixes: tuple[str, ...], report: Report
) -> tuple[list[Path], list[Path], list[Path]]:
    """A folder's files, folders and links to folders, each in name order."""
    files, folders, links = list[Path](), list[Path](), list[Path]()
    try:
        with os.scandir(folder) as scan:
            wanted = (e for e in scan if e.name.lower().endswith(suffixes) or e.is_symlink() or e.is_dir())
            entries = sorted(
                (entry for entry in wanted if entry.name[0] != "."), key=lambda entry: entry.name
            )
    except OSError as error:
        message = f"This folder cannot be searched: {error.strerror}."
        report.error(Place(str(folder)), "unreadable", message, "Check its permissions.")
        entries = []
    for entry in entries:
        path = folder / entry.name
        if entry.name in _GENERATED and _is_root(folder, is_top):
            continue
        if entry.is_symlink() and (fault := _fault_of_link(path)):
            report.error(Place(str(path)), "bad-link", fault, "Remove it, or point it somewhere else.")
        elif entry.is_dir():
            (links if entry.is_symlink() else folders).append(path)
        elif entry.is_file():
            files.append(path)
        elif is_shown(path):
            report.error(Place(str(path)), "unreadable", "This is not an ordinary file.", "Remove it.")
    return files, folders, links


def _is_root(folder: Path, is_top: bool) -> bool:
    if is_project(folder) or (folder / "package.json").is_file():
        return True
    return is_top and project_of(folder).project == real_path(folder)


def _fault_of_link(link: Path) -> str:
    try:
        link.stat()
    except OSError as error:
        return f"This link leads nowhere: {error.strerror}."
    target = real_path(link)
    if any(real_path(folder).is_relative_to(target) for folder in link.parents):
        return "This link leads back to a folder that it is in."
    return ""
