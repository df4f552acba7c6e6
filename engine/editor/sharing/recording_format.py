"""A recording is a ZIP archive of a JSON manifest, NumPy arrays, and the files of its stage."""

import io
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Annotated
from zipfile import ZipInfo

import msgspec
import numpy as np

from engine.arrays import Array, Vec3
from engine.ogt.outputs import OutputKind
from engine.ogt.problems import Problem
from engine.ogt.tokens import has_control_characters

SUFFIX = ".pbrec"
VERSION = 1
MANIFEST, FILES, ARRAYS = "playbench-recording.json", "files/", "arrays/"
RECORDING = OutputKind("a recording", rb"PK\x03\x04.{26}playbench-recording\.json", is_only_ours=True)

MAX_BYTES = 1 << 30
"""Of all that it holds, uncompressed."""
MAX_MANIFEST_BYTES = 64 << 20
MAX_MEMBERS = 20_000
MAX_FRAMES = 20_000

Tick = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]


class Opening(msgspec.Struct):
    """What the window shows first."""

    tick: Tick = 0
    entity: str | None = None
    plots: list[str] = []


class Crossing(msgspec.Struct):
    link: int
    start: Vec3
    end: Vec3
    kind: int


class FrameNotes(msgspec.Struct, omit_defaults=True):
    """The parts of a frame that are no arrays."""

    tick: Tick
    open_links: dict[int, bool] = {}
    crossings: dict[int, Crossing] = {}
    keys: dict[int, dict[str, bool | float | Vec3 | None]] = {}
    """JSON has None for a number that is not finite."""


class Versioned(msgspec.Struct):
    version: int


class Manifest(Versioned):
    stage: str
    root: str
    """Of the assets. Like `stage` and the warnings' files, it is a place under `FILES`."""
    entities: list[str]
    seed: int | None
    opening: Opening
    first_tick: Tick
    last_tick: Tick
    gaps: list[tuple[Tick, Tick]]
    labels: list[str]
    """What the timeline's numbers stand for."""
    sound_names: dict[int, str]
    warnings: list[Problem]
    frames: Annotated[list[FrameNotes], msgspec.Meta(min_length=1, max_length=MAX_FRAMES)]


def is_recording(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX and not path.is_dir()


def excess_of(members: Sequence[ZipInfo]) -> str:
    """Which limit an archive is over, if any."""
    if len(members) > MAX_MEMBERS:
        return f"over {MAX_MEMBERS:,} files"
    if sum(member.file_size for member in members) > MAX_BYTES:
        return f"over {MAX_BYTES >> 20:,} MiB when unpacked"
    if any(member.filename == MANIFEST and member.file_size > MAX_MANIFEST_BYTES for member in members):
        return f"a manifest of over {MAX_MANIFEST_BYTES >> 20} MiB"
    return ""


def inside(folder: Path, place: str) -> Path:
    """Raises `ValueError` for a place that any system could take to lie outside the folder."""
    path = PurePosixPath(place)
    climbs = any(not part.strip(". ") for part in path.parts)
    if path.is_absolute() or climbs or set(place) & set("\\:") or has_control_characters(place):
        raise ValueError(f"{place!r} is not a plain relative path")
    return folder.joinpath(*path.parts)


def to_npy(dtype: np.dtype, shape: tuple[int, ...], content: bytes) -> bytes:
    """`np.save` would copy records a field at a time."""
    stream = io.BytesIO()
    header = {"descr": np.lib.format.dtype_to_descr(dtype), "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_2_0(stream, header)
    return stream.getvalue() + content


def from_npy(content: bytearray) -> Array:
    """A view of the bytes. Unlike `np.load`, it allocates nothing on the header's word."""
    stream = io.BytesIO(content[: 1 << 20])
    np.lib.format.read_magic(stream)
    shape, _, dtype = np.lib.format.read_array_header_2_0(stream, max_header_size=1 << 20)
    return np.frombuffer(content, dtype, offset=stream.tell()).reshape(shape)
