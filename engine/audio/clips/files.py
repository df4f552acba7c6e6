"""What can be known of a sound file without decoding it: its header, its import settings, its faults."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import soundfile

from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Place, Refused, Report, Severity
from engine.ogt.schema import Field, Kind, Schema

MAX_SECONDS = 2 * 3600
MAX_FRAMES = 1 << 30
MAX_CHANNELS = 8
MIN_RATE, MAX_RATE = 1_000, 768_000
MAX_WHOLE_BYTES = 256 << 20
"""A sound that would take more memory than this streams, whatever its settings say."""

_BLOCK_FRAMES = 5120
_STREAM_ABOVE_BYTES = 1 << 20
_LATER_KEYS = ("codec", "bitrate")
_ID3_HEADER_BYTES = 10
_GAPLESS_TAGS = (b"LAME", b"Lavc", b"Lavf")
_SHORT_WAV_NOTE = re.compile(r"^data : (\d+) \(should be", re.MULTILINE)
_SHORT_OGG_NOTE = "lacks an end-of-stream bit"
_UNKNOWN_WAV_SIZE = 0x7FFF_0000
"""A recorder that writes to a pipe cannot know the size, and claims at least this."""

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
        """The frames in each chunk of a sound, or 0 if it is kept whole. `channels` are the file's."""
        cooked_bytes = 8 + math.ceil(frames / _BLOCK_FRAMES) * (8 + 2064 * min(channels, 2))
        streams = cooked_bytes > _STREAM_ABOVE_BYTES if self.stream is None else self.stream
        if streams or frames * channels * 4 > MAX_WHOLE_BYTES:
            return math.ceil(self.chunk * rate / _BLOCK_FRAMES) * _BLOCK_FRAMES
        return 0


@dataclass(frozen=True)
class SoundHeader:
    path: Path
    rate: int
    frames: int
    channels: int
    """Those that play: one or two."""
    chunk_frames: int


def read_import(document: Document, assets: Assets, report: Report) -> ImportSettings:
    """The `sound` block of a `type import` file. Settings for other kinds of asset are left alone."""
    block = document.root.first("sound")
    if block is None:
        return ImportSettings()
    for entry in block.all(*_LATER_KEYS):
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
    """Report what is wrong with a sound file, short of decoding it."""
    try:
        read_header(path, assets, report)
    except Refused as refusal:
        report += refusal.problems


def read_header(path: Path, assets: Assets, report: Report) -> SoundHeader:
    """Raises `Refused` for a file that is no sound or is past a limit."""
    with open_sound(path) as file:
        rate, frames, channels, kind = file.samplerate, file.frames, file.channels, file.format
        if not file.seekable():
            message = f"Its encoding, {file.subtype_info}, cannot be played."
            raise Refused.file(path, "bad-sound", message, "Export it again as 16-bit WAV.")
        _check_limits(path, rate, frames, channels)
        is_cut_short = _is_cut_short(file)
    place = Place(str(path))
    if is_cut_short:
        message = "The file is cut short, so the end of the sound is missing."
        report.warning(place, "cut-short", message, "Copy or export it again.")
    if channels > 2:
        message = f"Only the first two of its {channels} channels play."
        report.warning(place, "extra-channels", message, "Mix it down to stereo.")
    if kind == "MP3" and not _has_gapless_tag(path):
        message = "This MP3 has no LAME tag, so the encoder's padding plays and a loop of it will gap."
        report.warning(place, "mp3-gap", message, "Export it again with LAME, or as WAV, FLAC or Ogg.")
    chunk_frames = _settings_of(path, assets).chunk_frames(frames, rate, channels)
    return SoundHeader(path, rate, frames, min(channels, 2), chunk_frames)


def settings_path(sound: Path) -> Path:
    return sound.with_name(f"{sound.name}.ogt")


@contextmanager
def open_sound(path: Path) -> Iterator[soundfile.SoundFile]:
    """A sound file, open for reading. Any failure, then or later, raises `Refused`."""
    try:
        with path.open("rb") as raw, soundfile.SoundFile(raw.fileno(), closefd=False) as file:
            yield file
    except OSError as error:
        message = f"The sound cannot be read: {error.strerror}."
        raise Refused.file(path, "unreadable", message, "Check its path and permissions.") from error
    except soundfile.LibsndfileError as error:
        message = "The file is damaged, or is not a sound."
        raise Refused.file(path, "bad-sound", message, "Export it again as WAV, FLAC, Ogg or MP3.") from error


def _check_limits(path: Path, rate: int, frames: int, channels: int) -> None:
    if not MIN_RATE <= rate <= MAX_RATE:
        message = f"Its rate of {rate} Hz is outside {MIN_RATE} to {MAX_RATE} Hz."
        raise Refused.file(path, "bad-sound", message, "Resample it to 48000 Hz.")
    if channels > MAX_CHANNELS:
        message = f"It has {channels} channels, and the limit is {MAX_CHANNELS}."
        raise Refused.file(path, "too-large", message, "Mix it down to stereo.")
    if frames <= 0:
        raise Refused.file(path, "empty-sound", "The sound has no samples.", "Export it again.")
    if frames > min(MAX_SECONDS * rate, MAX_FRAMES):
        message = f"The sound is cut short or is over the limit of {min(MAX_SECONDS, MAX_FRAMES // rate)} s."
        raise Refused.file(path, "too-large", message, "Export it again, in parts if it is that long.")


def _is_cut_short(file: soundfile.SoundFile) -> bool:
    """libsndfile shortens a WAV or an Ogg to what is there, and logs it. Others keep their claimed length."""
    if claim := _SHORT_WAV_NOTE.search(file.extra_info):
        return int(claim[1]) < _UNKNOWN_WAV_SIZE
    if file.format == "OGG":
        return _SHORT_OGG_NOTE in file.extra_info
    try:
        file.seek(file.frames - 1)
        return not len(file.read(1))
    except soundfile.LibsndfileError:
        return True


def _settings_of(sound: Path, assets: Assets) -> ImportSettings:
    """Faulty settings count as absent. They are reported where their own file is checked."""
    try:
        return read_import(assets.document(settings_path(sound)), assets, Report())
    except Refused:
        return ImportSettings()


def _has_gapless_tag(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(_ID3_HEADER_BYTES)
        id3_bytes = sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:])))
        file.seek(len(head) + id3_bytes if head.startswith(b"ID3") else 0)
        first_frame = file.read(256)
    has_index = b"Xing" in first_frame or b"Info" in first_frame
    return has_index and any(tag in first_frame for tag in _GAPLESS_TAGS)
