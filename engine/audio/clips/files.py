"""A sound file's import settings, and its faults."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from engine.arrays import Array
from engine.audio.clips.cooking import cook_fault
from engine.audio.clips.decoding import SoundInfo, decode
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Place, Refused, Report, Severity
from engine.ogt.project_file import project_settings
from engine.ogt.saving import stamp_of
from engine.ogt.schema import Field, Kind, Schema

MAX_WHOLE_BYTES = 256 << 20
"""A sound that would take more memory than this streams, whatever its settings say."""

_BLOCK_FRAMES = 5120
_STREAM_ABOVE_BYTES = 1 << 20
_LATER_KEYS = ("codec", "bitrate")

_last_read: dict[Path, tuple[object, Report]] = {}

IMPORT = Schema(
    "sound",
    "How the sound beside this file is kept in memory.",
    (
        Field("stream", Kind.BOOL, False, "Read it in chunks. Left out, a sound over 1 MiB cooked streams."),
        Field("chunk", Kind.F32, 4.0, "The length of a chunk.", low=1, high=60, unit="s"),
    ),
)


@dataclass(frozen=True)
class ImportSettings:
    stream: bool | None = None
    """None decides by size."""
    chunk: float = IMPORT.by_name["chunk"].default

    def chunk_frames(self, frames: int, rate: int, channels: int) -> int:
        """The frames in each chunk of a sound, or 0 if it is kept whole."""
        cooked_bytes = 8 + math.ceil(frames / _BLOCK_FRAMES) * (8 + 2064 * channels)
        streams = cooked_bytes > _STREAM_ABOVE_BYTES if self.stream is None else self.stream
        if streams or frames * channels * 4 > MAX_WHOLE_BYTES:
            return math.ceil(self.chunk * rate / _BLOCK_FRAMES) * _BLOCK_FRAMES
        return 0


def read_import(document: Document, assets: Assets, report: Report) -> ImportSettings:
    """The `sound` block of a `type import` file. Settings for other kinds of asset are left alone."""
    block = document.root.first("sound")
    if block is None:
        return ImportSettings()
    is_late = document.is_declaration or project_settings(assets).generation.is_late
    codec, stream = block.first("codec"), block.first("stream")
    if is_late and codec and stream and (codec.name, stream.spellings) == ("opus", ("true",)):
        report.error(stream, "bad-value", "Only a `qoa` sound can stream.", "Remove this, or the `codec`.")
    for entry in () if is_late else block.all(*_LATER_KEYS):
        message = f"`{entry.key}` is from a later release, and Origin 0.1.0 refuses it."
        report.warning(entry, "later-release", message, "Remove it if the game is on 0.1.0.")
    known = [entry for entry in block.children if entry.key not in _LATER_KEYS]
    return ImportSettings(**IMPORT.read(replace(block, children=known), report))


def locate_sound(entry: Entry, assets: Assets, report: Report) -> Path | None:
    """The sound that an entry names. A missing one is only a warning: it is silent, and the rest plays."""
    found = Report()
    path = assets.locate(entry, found)
    report += [replace(p, severity=Severity.WARNING) if p.code == "missing-file" else p for p in found]
    return path


def check_sound(path: Path, assets: Assets, report: Report) -> None:
    """Report what is wrong with a sound file. It is decoded, since damage may lie anywhere in it."""
    try:
        report += problems_of(path)
        settings = project_settings(assets)
        is_cooked = (settings.engine or assets.is_typescript) and path.is_relative_to(assets.root)
        if is_cooked and (fault := cook_fault(path, settings)):
            message = f"The game will not have this sound. {fault}"
            fix = "Open it, and Import under Waveform makes a copy that cooks. Use that, and delete this."
            report.warning(Place(str(path)), "cook-refuses", message, fix)
    except Refused as refusal:
        report += refusal.problems


def problems_of(path: Path) -> Report:
    """Raises `Refused` for a file that cannot play."""
    stamp, problems = _last_read.get(path, (None, Report()))
    return problems if stamp and stamp == stamp_of(path) else read_sound(path).problems


def read_sound(path: Path, take: Callable[[Array], object] = lambda block: None) -> SoundInfo:
    """Decode it, and remember its problems, so that a check need not decode it again."""
    stamp = stamp_of(path)
    info = decode(path, take)
    _last_read[path] = stamp, info.problems
    return info


def import_settings(sound: Path, assets: Assets) -> ImportSettings:
    """Faulty settings count as absent. They are reported where their own file is checked."""
    try:
        return read_import(assets.document(assets.settings_path(sound)), assets, Report())
    except Refused:
        return ImportSettings()
