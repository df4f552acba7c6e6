"""From a path to a clip, for recorded sounds and `type sfx` files alike."""

import threading
import weakref
from collections.abc import Callable, Hashable
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.audio.clips.clip import Clip, playable
from engine.audio.clips.files import ImportSettings, import_settings, problems_of, read_sound
from engine.audio.spool import Spool
from engine.audio.synth.reader import read_sfx
from engine.audio.synth.render import RATE, render
from engine.ogt.assets import Assets
from engine.ogt.parser import is_document
from engine.ogt.problems import Report
from engine.ogt.saving import stamp_of

# Weak, so that a rebuilt world finds its clips again and a closed project leaves none.
_in_use: weakref.WeakValueDictionary[Hashable, Clip] = weakref.WeakValueDictionary()
_lock = threading.Lock()


def load_clip(path: Path, assets: Assets, report: Report) -> Clip:
    """Raises `Refused` for a file that cannot play."""
    if is_document(path):
        return _synthesise(path, assets, report)
    settings = import_settings(path, assets)
    key = path, stamp_of(path), settings
    clip = _shared(key, lambda: _decode(path, settings))
    report += problems_of(path)
    return clip


def _synthesise(path: Path, assets: Assets, report: Report) -> Clip:
    recipe = read_sfx(assets.document(path), assets, report)
    return _shared((path, recipe), lambda: Clip.of(render(recipe), RATE, path.stem))


def _shared(key: Hashable, make: Callable[[], Clip]) -> Clip:
    """If two threads make it at once, both get the first: another clip would count as an edited sound."""
    clip = _in_use.get(key) or make()
    with _lock:
        return _in_use.setdefault(key, clip)


def _decode(path: Path, settings: ImportSettings) -> Clip:
    samples = _DecodedSamples(path)
    rate, frames, channels, _ = read_sound(path, samples.append)
    if chunk_frames := settings.chunk_frames(frames, rate, channels):
        return Clip(path.stem, rate, frames, channels, chunk_frames, samples.read)
    return Clip.of(samples.read(0, frames), rate, path.stem)


class _DecodedSamples:
    """Decoded samples in a temporary file, from which a stream can read any range exactly."""

    def __init__(self, sound: Path) -> None:
        self._file, self._channels, self._lock = Spool(sound), 1, threading.Lock()
        weakref.finalize(self, self._file.close)

    def append(self, block: Array) -> None:
        self._channels = block.shape[1]
        self._file.write(playable(block).tobytes())

    def read(self, start: int, stop: int) -> Array:
        frame_bytes = self._channels * np.float32().itemsize
        with self._lock:
            self._file.seek(start * frame_bytes)
            data = self._file.read((stop - start) * frame_bytes)
        return np.frombuffer(data, np.float32).reshape(-1, self._channels)
