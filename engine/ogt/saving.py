"""How files are written: whole or not at all, and never over work that the writer has not seen.

Sources go through `replace_file`, outputs through `engine.ogt.outputs`, and only Playbench's own
records, such as the preferences, straight through `write_file`.
"""

import contextlib
import errno
import glob
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, TypeAlias

from engine.ogt.problems import Refused

Content: TypeAlias = bytes | IO[bytes]
"""What is too long to hold in memory comes as an open file."""
Stamp: TypeAlias = tuple[int, int]
"""When a file was last written, and its size."""

_CHUNK_BYTES = 1 << 20


def chunks_of(content: Content) -> Iterator[bytes]:
    if isinstance(content, bytes):
        yield content
        return
    content.seek(0)
    while chunk := content.read(_CHUNK_BYTES):
        yield chunk


def write_file(path: Path, content: Content, last_check: Callable[[], object] = lambda: None) -> None:
    """Replace `path` only once its successor is complete on disk. Raises `Refused` if it cannot."""
    path = Path(os.path.realpath(path))  # a link stays a link
    prefix = f".{path.name[:64]}."
    draft = path.with_name(f"{prefix}{os.getpid()}.saving")
    try:
        if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
            raise OSError(errno.EACCES, "it is read-only")  # replacing it would succeed
        path.parent.mkdir(parents=True, exist_ok=True)
        for abandoned in path.parent.glob(f"{glob.escape(prefix)}*.saving"):  # left by a crash
            abandoned.unlink(missing_ok=True)
        with draft.open("wb") as stream:
            stream.writelines(chunks_of(content))
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        last_check()
        draft.replace(path)
    except OSError as error:
        message = f"`{path.name}` was not saved: {error.strerror}."
        fix = "Make room or make it writable, and save again."
        raise Refused.file(path, "unsaved", message, fix) from error
    finally:
        with contextlib.suppress(OSError):  # it has become the file, or was never made
            draft.unlink()


def replace_file(path: Path, content: bytes, seen: bytes | None) -> None:
    """Write a source that still holds the bytes `seen`; with None, one that does not exist yet."""

    def check() -> None:
        if path.exists() and not (holds(path, seen) or holds(path, content)):
            message = f"`{path.name}` was changed by another program, so it was not saved."
            raise Refused.file(path, "conflict", message, "Look at that version first, then try again.")

    write_file(path, content, check)


def copy_file(source: Path, target: Path) -> None:
    """To a name that is free, whole or not at all. Raises `Refused`."""
    draft = target.with_name(f".{target.name[:64]}.{os.getpid()}.saving")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, draft)
        move_file(draft, target)
    except OSError as error:
        message = f"`{source.name}` was not copied: {error.strerror}."
        raise Refused.file(source, "unwritable", message, "Check the room and the permissions.") from error
    finally:
        with contextlib.suppress(OSError):  # it has become the file, or was never made
            draft.unlink()


def holds(path: Path, content: bytes | None) -> bool:
    """Whether a file has exactly these bytes; with None, whether there is no file."""
    if content is None:
        return not os.path.lexists(path)
    try:
        return path.stat().st_size == len(content) and path.read_bytes() == content
    except OSError:
        return False


def stamp_of(path: Path) -> Stamp | None:
    """None if the file is not there."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def move_file(source: Path, target: Path) -> None:
    """Raises `Refused` if the name is taken, unless only its letters' case changes."""
    try:
        is_respelt = target.exists() and str(target).casefold() == str(source).casefold()
        if os.path.lexists(target) and not (is_respelt and target.samefile(source)):
            raise name_taken(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, target)
    except OSError as error:
        message = f"`{source.name}` was not moved: {error.strerror}."
        raise Refused.file(source, "unsaved", message, "Check that both folders are writable.") from error


def name_taken(path: Path) -> Refused:
    message = f"There is already a `{path.name}` in {path.parent.name}/."
    return Refused.file(path, "name-taken", message, "Use another name, or move that file away.")
