"""The copies of recordings' files that are opened as projects."""

import itertools
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import xxhash

from engine.ogt.fence import FENCED_SUFFIX
from engine.ogt.saving import holds, write_file
from engine.project.user_data import KEPT_DAYS, user_folder

_STAMP = "stamp"
"""Beside a copy. It holds `_state_of` the copy as it was unpacked, and is touched at each opening."""


def unpack(name: str, identity: str, files: Mapping[Path, bytes], root: Path) -> Path:
    """Opening it again uses the same folder, unless the user has changed a file there."""
    home = user_folder("recordings", Path(identity)).resolve()
    folders = (home / f"{number}{FENCED_SUFFIX}" / name for number in itertools.count(1))
    folder = next(
        folder
        for folder in folders
        if not folder.exists() or all(holds(folder / place, content) for place, content in files.items())
    )
    stamp = folder.with_name(f"{name}.{_STAMP}")
    if not folder.exists():
        (folder / root).mkdir(parents=True)
        for place, content in files.items():
            write_file(folder / place, content)
        write_file(stamp, _state_of(folder))
    stamp.touch()
    _remove_old_copies(home.parent)
    return folder


def _remove_old_copies(homes: Path) -> None:
    """One that has been changed or added to is the user's work, and stays."""
    oldest = time.time() - KEPT_DAYS * 24 * 3600
    for stamp in list(homes.glob(f"*/*{FENCED_SUFFIX}/*.{_STAMP}")):
        with suppress(OSError):  # such as a folder above it that is not empty
            folder = stamp.with_suffix("")
            if stamp.stat().st_mtime < oldest and stamp.read_bytes() == _state_of(folder):
                shutil.rmtree(folder)
                stamp.unlink()
                folder.parent.rmdir()
                folder.parent.parent.rmdir()


def _state_of(folder: Path) -> bytes:
    files = ((path, path.lstat()) for path in sorted(folder.rglob("*")) if not path.is_dir())
    listing = [(str(path.relative_to(folder)), stat.st_size, stat.st_mtime_ns) for path, stat in files]
    return xxhash.xxh3_64_digest(ascii(listing).encode())
