"""Keeps what was lately loaded until its files change, since every rebake and restart asks for it again."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from engine.ogt.problems import Problem

MAX_REMEMBERED_BYTES = 256 << 20

Value = TypeVar("Value")
_Stamp = tuple[int, int, int] | None


@dataclass(frozen=True)
class Loaded(Generic[Value]):
    value: Value
    warnings: list[Problem]
    files: list[Path]
    """All that was read, starting with the file asked for."""
    size: int
    """Roughly how many bytes the value holds."""


def remembered(load: Callable[[Path], Loaded[Value]]) -> Callable[[Path], Loaded[Value]]:
    kept: dict[Path, tuple[Loaded[Value], list[_Stamp]]] = {}
    lock = Lock()

    def load_if_changed(path: Path) -> Loaded[Value]:
        loaded, stamps = kept.get(path, (None, []))
        if loaded is None or stamps != [_stamp(file) for file in loaded.files]:
            before = _stamp(path)  # so that a file still being written is read again
            loaded = load(path)
            stamps = [before, *map(_stamp, loaded.files[1:])]
        with lock:
            kept.pop(path, None)
            while kept and loaded.size + sum(old.size for old, _ in kept.values()) > MAX_REMEMBERED_BYTES:
                del kept[next(iter(kept))]
            kept[path] = loaded, stamps
        return loaded

    return load_if_changed


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
