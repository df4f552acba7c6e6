"""From a path to a clip, for recorded sounds and `type sfx` files alike."""

from collections.abc import Hashable
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from engine.arrays import Array
from engine.audio.clips.clip import Clip, playable
from engine.audio.clips.files import SoundHeader, open_sound, read_header
from engine.audio.synth.recipe import read_sfx
from engine.audio.synth.render import RATE, render
from engine.ogt.assets import Assets
from engine.ogt.problems import Place, Refused, Report

_MP3_RUN_UP = 16 * 1152
"""An MP3 frame leans on those before it, so decoding starts this early to give the same samples."""

# Weak, so that a rebuilt world finds its clips again and a closed project leaves none.
_in_use: WeakValueDictionary[Hashable, Clip] = WeakValueDictionary()
_damaged: WeakKeyDictionary[Clip, int] = WeakKeyDictionary()


def load_clip(path: Path, assets: Assets, report: Report) -> Clip:
    """Raises `Refused` for a file that cannot play."""
    if path.suffix.lower() == ".ogt":
        return _synthesise(path, assets, report)
    header = read_header(path, assets, report)
    status = path.stat()
    key = header, status.st_mtime_ns, status.st_size
    clip = _in_use[key] = _in_use.get(key) or _open(header)
    if clip in _damaged:
        message = f"{_damaged[clip]} of its samples are not numbers, and play as silence."
        report.warning(Place(str(path)), "bad-samples", message, "Export it again.")
    return clip


def _synthesise(path: Path, assets: Assets, report: Report) -> Clip:
    recipe = read_sfx(assets.document(path), assets, report)
    clip = _in_use[path, recipe] = _in_use.get((path, recipe)) or Clip.of(render(recipe), RATE, path.stem)
    return clip


def _open(header: SoundHeader) -> Clip:
    name = header.path.stem
    if header.chunk_frames:
        fetch = partial(_read_range, header)
        return Clip(name, header.rate, header.frames, header.channels, header.chunk_frames, fetch)
    with open_sound(header.path) as file:
        samples = file.read(dtype="float32", always_2d=True)
    if not len(samples):
        raise Refused.file(header.path, "empty-sound", "The sound has no samples.", "Export it again.")
    clip = Clip.of(samples, header.rate, name)
    if damaged := np.count_nonzero(~np.isfinite(samples)):
        _damaged[clip] = int(damaged)
    return clip


def _read_range(header: SoundHeader, start: int, stop: int) -> Array:
    """What cannot be read is silence: the file may be cut short, or have changed since it was opened."""
    try:
        with open_sound(header.path) as file:
            run_up = min(start, _MP3_RUN_UP) if file.format == "MP3" else 0
            file.seek(start - run_up)
            found = playable(file.read(run_up + stop - start, dtype="float32", always_2d=True)[run_up:])
    except Refused:
        found = np.zeros((0, 1), np.float32)
    if found.shape == (stop - start, header.channels):
        return found
    padded = np.zeros((stop - start, header.channels), np.float32)
    padded[: len(found)] = found[:, : header.channels]
    return padded
