"""Which files of a project Playbench can show, and what each of them is."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

MAX_FOLDERS = 5_000
"""More are not searched: a loose file may well lie in a home folder."""

_HEADER_BYTES = 16 << 10
_TYPE_LINE = re.compile(r"^[ \t]*type[ \t]+([\w.-]+)", re.MULTILINE)
_GENERATED = frozenset({"cooked", "dist", "node_modules", "og-out"})
_KINDS_BY_SUFFIX = {
    **dict.fromkeys((".gltf", ".glb", ".obj"), "mesh"),
    **dict.fromkeys((".wav", ".flac", ".ogg", ".mp3"), "sound"),
    **dict.fromkeys((".tmj", ".ldtk"), "tiles"),
}


def is_ogt(path: Path) -> bool:
    return path.suffix.lower() == ".ogt"


def is_shown(path: Path) -> bool:
    return is_ogt(path) or path.suffix.lower() in _KINDS_BY_SUFFIX


def kind_on_disk(path: Path) -> str:
    """An `.ogt` file's `type`; `mesh`, `sound` or `tiles` for other files; else nothing."""
    if not is_ogt(path):
        return _KINDS_BY_SUFFIX.get(path.suffix.lower(), "")
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as stream:
            found = _TYPE_LINE.search(stream.read(_HEADER_BYTES))
    except OSError:
        return ""
    return found[1] if found else ""


def walk_files(folder: Path) -> Iterator[Path]:
    """Every file in and under a folder in name order, but for hidden and generated ones."""
    for _, (parent, folders, names) in zip(range(MAX_FOLDERS), os.walk(folder), strict=False):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _GENERATED)
        yield from (Path(parent, name) for name in sorted(names) if name[0] != ".")
