"""A sound's samples: in memory, or on disk to be read a chunk at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array

LOUDEST_SAMPLE = 64.0
"""Float files may go past full scale. This bound keeps every sum and filter finite."""

_BLOCK_FRAMES = 1 << 16


@dataclass(frozen=True, eq=False)
class Clip:
    """It never changes, so worlds and threads share it. All its samples are finite."""

    name: str
    rate: int
    frames: int
    channels: int
    chunk_frames: int
    """0 for a clip that is whole in memory."""
    _fetch: Callable[[int, int], Array]

    @classmethod
    def of(cls, samples: Array, rate: int, name: str = "") -> "Clip":
        """A clip of floats or 16-bit integers, as [frames] or [frames, channels]."""
        whole = playable(samples)
        whole.flags.writeable = False
        return cls(name, rate, len(whole), whole.shape[1], 0, lambda start, stop: whole[start:stop])

    @property
    def seconds(self) -> float:
        return self.frames / self.rate

    @property
    def chunks(self) -> int:
        """How many chunks it streams in; 0 if it is whole."""
        return -(-self.frames // self.chunk_frames) if self.chunk_frames else 0

    @property
    def resident_bytes(self) -> int:
        return 0 if self.chunk_frames else self.frames * self.channels * 4

    def read(self, start: int = 0, stop: int | None = None) -> Array:
        """Those of a range of frames that exist, as float32 [frames, channels]."""
        start = min(max(start, 0), self.frames)
        return self._fetch(start, self.frames if stop is None else min(max(stop, start), self.frames))

    def blocks(self) -> Iterator[Array]:
        """The whole clip, a block at a time."""
        return (self.read(start, start + _BLOCK_FRAMES) for start in range(0, self.frames, _BLOCK_FRAMES))


def playable(samples: Array) -> Array:
    """A copy as float32 [frames, 1 or 2], with silence for whatever is not a finite number."""
    columns = samples[:, np.newaxis] if samples.ndim == 1 else samples[:, :2]
    floats = np.array(columns, np.float32, order="C")
    if samples.dtype == np.int16:
        floats /= 32768
    floats[~np.isfinite(floats)] = 0
    return np.clip(floats, -LOUDEST_SAMPLE, LOUDEST_SAMPLE, out=floats)
