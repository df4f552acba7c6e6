"""The one way that a file is written: whole or not at all."""

import contextlib
import errno
import glob
import os
import shutil
import stat
from pathlib import Path

from engine.ogt.problems import Refused


def write_file(path: Path, content: bytes) -> None:
    """Replace `path` only once its successor is complete on disk. Raises `Refused` if it cannot."""
    path = path.resolve()  # a link stays a link
    prefix = f".{path.name[:64]}."
    draft = path.with_name(f"{prefix}{os.getpid()}.saving")
    try:
        if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
            raise OSError(errno.EACCES, "it is read-only")  # replacing it would succeed
        path.parent.mkdir(parents=True, exist_ok=True)
        for abandoned in path.parent.glob(f"{glob.escape(prefix)}*.saving"):  # left by a crash
            abandoned.unlink(missing_ok=True)
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        message = f"`{path.name}` was not saved: {error.strerror}."
        raise Refused.file(
            path, "unsaved", message, "Make room or make it writable, and save again."
        ) from error
