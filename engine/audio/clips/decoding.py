"""Decodes a sound file from its start to its end.

Nothing here seeks, because a seek in a compressed file may land off the mark. Frames are counted,
because a header's length may be a guess or missing.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from engine.arrays import Array
from engine.ogt.problems import Place, Refused, Report

MAX_SECONDS = 2 * 3600
MAX_FRAMES = 1 << 30
MAX_CHANNELS = 8
MIN_RATE, MAX_RATE = 1_000, 768_000

_BLOCK_FRAMES = 1 << 14
_NO_STATED_LENGTH = 2**63 - 1
_ID3_HEADER_BYTES = 10
_GAPLESS_TAGS = (b"LAME", b"Lavc", b"Lavf")
_SHORT_WAV_NOTE = re.compile(r"^data : (\d+) \(should be", re.MULTILINE)
_SHORT_OGG_NOTE = "lacks an end-of-stream bit"
_UNKNOWN_WAV_SIZE = 0x7FFF_0000
"""A recorder that writes to a pipe cannot know the size, and claims at least this."""
_OGG_LAYOUTS_WITH_A_CENTRE = (3, 5, 6, 7, 8)
"""Ogg puts the centre channel between front left and front right."""


class SoundInfo(NamedTuple):
    rate: int
    frames: int
    channels: int
    """Those that play: one or two."""
    problems: Report


class _SequentialFile(soundfile.SoundFile):
    def seekable(self) -> bool:
        """Otherwise soundfile seeks after every read."""
        return False


def decode(path: Path, take: Callable[[Array], object] = lambda block: None) -> SoundInfo:
    """Hand each block of float32 [frames, 1 or 2] to `take`. Raises `Refused` for a file that cannot play."""
    with open_sound(path) as file:
        mp3_head = _first_mp3_frame(path) if file.format == "MP3" else None
        is_guess = file.frames == _NO_STATED_LENGTH or (mp3_head is not None and not _has_index(mp3_head))
        stated = 0 if is_guess else file.frames
        _check_limits(path, file, stated)
        front = [0, 2] if file.format == "OGG" and file.channels in _OGG_LAYOUTS_WITH_A_CENTRE else slice(2)
        frames = not_numbers = 0
        try:
            for block in _blocks(file) if mp3_head is None else _mp3_blocks(path, file):
                frames += len(block)
                _check_limits(path, file, frames)
                not_numbers += int(np.count_nonzero(~np.isfinite(block[:, front])))
                take(block[:, front])
            is_whole = frames >= stated and not _is_logged_as_short(file)
        except (soundfile.LibsndfileError, EOFError):
            is_whole = False
        info = SoundInfo(file.samplerate, frames, min(file.channels, 2), Report())
        if not frames:
            message = "The sound has no samples." if is_whole else "The sound is damaged from its start."
            raise Refused.file(path, "empty-sound", message, "Export it again.")
        warnings = _warnings(info, file.channels, is_whole, not_numbers, mp3_head)
    for code, message, fix in warnings:
        info.problems.warning(Place(str(path)), code, message, fix)
    return info


@contextmanager
def open_sound(path: Path) -> Iterator[soundfile.SoundFile]:
    try:
        with path.open("rb") as raw, _SequentialFile(raw) as file:
            yield file
    except OSError as error:
        message = f"The sound cannot be read: {error.strerror}."
        raise Refused.file(path, "unreadable", message, "Check its path and permissions.") from error
    except soundfile.LibsndfileError as error:
        message = "The file is damaged, or is not a sound."
        raise Refused.file(path, "bad-sound", message, "Export it again as WAV, FLAC, Ogg or MP3.") from error


def _blocks(file: soundfile.SoundFile) -> Iterator[Array]:
    while len(block := file.read(_BLOCK_FRAMES, dtype="float32", always_2d=True)):
        yield block


def _mp3_blocks(path: Path, file: soundfile.SoundFile) -> Iterator[Array]:
    """libsndfile stops at its own guess of an MP3's length, so miniaudio decodes those."""
    import miniaudio  # slow to import, and most projects have no MP3

    floats = miniaudio.SampleFormat.FLOAT32
    try:
        for block in miniaudio.stream_file(str(path), floats, file.channels, file.samplerate, _BLOCK_FRAMES):
            yield np.frombuffer(block, np.float32).reshape(-1, file.channels)
    except miniaudio.DecodeError as error:
        raise EOFError from error


def _check_limits(path: Path, file: soundfile.SoundFile, frames: int) -> None:
    rate = file.samplerate
    if not MIN_RATE <= rate <= MAX_RATE:
        message = f"Its rate of {rate} Hz is outside {MIN_RATE} to {MAX_RATE} Hz."
        raise Refused.file(path, "bad-sound", message, "Resample it to 48000 Hz.")
    if file.channels > MAX_CHANNELS:
        message = f"It has {file.channels} channels, and the limit is {MAX_CHANNELS}."
        raise Refused.file(path, "too-large", message, "Mix it down to stereo.")
    if frames > min(MAX_SECONDS * rate, MAX_FRAMES):
        message = f"The sound is cut short or is over the limit of {min(MAX_SECONDS, MAX_FRAMES // rate)} s."
        raise Refused.file(path, "too-large", message, "Export it again, in parts if it is that long.")


def _is_logged_as_short(file: soundfile.SoundFile) -> bool:
    """libsndfile shortens a WAV or an Ogg to what is there, and logs it. Others keep their stated length."""
    if claim := _SHORT_WAV_NOTE.search(file.extra_info):
        return int(claim[1]) < _UNKNOWN_WAV_SIZE
    return _SHORT_OGG_NOTE in file.extra_info


def _warnings(
    info: SoundInfo, channels: int, is_whole: bool, not_numbers: int, mp3_head: bytes | None
) -> Iterator[tuple[str, str, str]]:
    if not is_whole:
        message = f"The file is cut short or damaged, and only {info.frames / info.rate:.2f} s of it play."
        yield "cut-short", message, "Copy or export it again."
    if not_numbers:
        message = f"{not_numbers} of its samples are not numbers, and play as silence."
        yield "bad-samples", message, "Export it again."
    if channels > 2:
        message = f"Only the front left and right of its {channels} channels play."
        yield "extra-channels", message, "Mix it down to stereo."
    if mp3_head is not None and not (_has_index(mp3_head) and any(tag in mp3_head for tag in _GAPLESS_TAGS)):
        message = "This MP3 has no LAME tag, so the encoder's padding plays and a loop of it will gap."
        yield "mp3-gap", message, "Export it again with LAME, or as WAV, FLAC or Ogg."


def _first_mp3_frame(path: Path) -> bytes:
    with path.open("rb") as file:
        head = file.read(_ID3_HEADER_BYTES)
        id3_bytes = sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:])))
        file.seek(len(head) + id3_bytes if head.startswith(b"ID3") else 0)
        return file.read(256)


def _has_index(first_frame: bytes) -> bool:
    """Only an MP3 with an index frame knows its own length."""
    return b"Xing" in first_frame or b"Info" in first_frame
