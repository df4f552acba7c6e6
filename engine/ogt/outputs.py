"""Writing what a command or an export makes. An output replaces an earlier output, and nothing else."""

import contextlib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import platformdirs
import xxhash

from engine.ogt.assets import OWN_FOLDER, Assets
from engine.ogt.problems import Refused
from engine.ogt.saving import Content, chunks_of, holds, write_file

_HEAD_BYTES = 64 << 10
_CODE_FOLDERS = ("src", "content")


class OutputKind(NamedTuple):
    name: str
    """As in "it is not a WAV file"."""
    signature: bytes
    """A regular expression that the start of every such file matches."""
    is_only_ours: bool = False
    """Whether only Playbench writes that signature. If not, such a file in a project may be a source."""
    is_always_receipted: bool = False
    """Whether `is_foreign` can tell Playbench's from others outside a project too."""


def write_output(path: Path, content: Content, kind: OutputKind, inputs: Iterable[Path] = ()) -> None:
    """`inputs` are the files that it was made from. Raises `Refused`, with the old file whole."""
    if _is_device(path):
        _stream(path, content)
        return
    if not (isinstance(content, bytes) and holds(path, content)):
        check_output(path, kind, inputs)
        write_file(path, content)
    if kind.is_always_receipted or (not kind.is_only_ours and _is_among_sources(path)):
        with contextlib.suppress(Refused):  # with no receipt, the file is only better guarded
            write_file(_receipt(path), _digest(content))


def check_output(path: Path, kind: OutputKind, inputs: Iterable[Path] = ()) -> None:
    """Raise `Refused` if an output may not go there. Long work asks this before it starts."""
    check_cook(path)
    try:
        reason = _objection(path, kind, inputs) if path.exists() and not _is_device(path) else None
    except OSError as error:
        reason = f"cannot be read ({error.strerror})"
    if reason:
        fix = "Give the output another name, or delete that file first."
        raise Refused.file(path, "overwrites-input", f"`{path.name}` {reason}, so it was not replaced.", fix)


def is_foreign(path: Path) -> bool:
    """Whether a file has contents that Playbench does not know as its own output."""
    return path.is_file() and path.stat().st_size > 0 and not _is_as_written(path)


def check_cook(path: Path) -> None:
    """Raise `Refused` if a TypeScript project's cook would refuse such a file there."""
    path, suffix = path.absolute(), path.suffix.lower()
    assets = Assets.around(path.parent)
    is_stray = (suffix != ".ts" and assets.modules.holding(path)) or (
        suffix == ".ogt" and path.is_relative_to(assets.root)
    )
    if assets.is_typescript and is_stray:
        message = f"Origin's cook would refuse `{path.name}` there, so it was not written."
        raise Refused.file(path, "cook-refuses", message, "Choose another folder.")


def _objection(path: Path, kind: OutputKind, inputs: Iterable[Path]) -> str | None:
    if path.is_dir():
        return "is a folder"
    if any(source.exists() and path.samefile(source) for source in inputs):
        return "is one of the files that this is made from"
    with path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    if head and not re.match(kind.signature, head, re.DOTALL):
        return f"is not {kind.name}"
    if head and not kind.is_only_ours and _is_among_sources(path) and not _is_as_written(path):
        return "is a source of its project"
    return None


def _is_among_sources(path: Path) -> bool:
    """An `.ogt` file is one wherever it lies, since a loose file's folder is its project."""
    for place in (path.absolute(), Path(os.path.realpath(path))):
        assets = Assets.around(place.parent)
        folders = [assets.root, *(assets.project / name for name in (OWN_FOLDER, *_CODE_FOLDERS))]
        if assets.root != assets.project and any(map(place.is_relative_to, folders)):
            return True
    return path.suffix.lower() == ".ogt"


def _is_as_written(path: Path) -> bool:
    with path.open("rb") as stream:
        return holds(_receipt(path), _digest(stream))


def _digest(content: Content) -> bytes:
    digest = xxhash.xxh3_128()
    for chunk in chunks_of(content):
        digest.update(chunk)
    return digest.digest()


def _receipt(path: Path) -> Path:
    """Where the hash of an output is kept, which tells it from a source of the same format."""
    name = xxhash.xxh3_128_hexdigest(os.fsencode(os.path.realpath(path)))
    return platformdirs.user_state_path("playbench") / "outputs" / name


def _is_device(path: Path) -> bool:
    """Such as /dev/null or a pipe, which is written to and never replaced."""
    return os.path.exists(path) and not (path.is_file() or path.is_dir())  # noqa: PTH110 (never raises)


def _stream(path: Path, content: Content) -> None:
    try:
        with path.open("wb") as device:
            device.writelines(chunks_of(content))
    except OSError as error:
        message = f"`{path.name}` was not written: {error.strerror}."
        raise Refused.file(path, "unsaved", message, "Name a file instead.") from error
