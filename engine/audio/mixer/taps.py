"""What the mixer has lately played, for meters and pictures. Reading takes no lock and delays no sound."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.audio.mixer.tables import OUTPUT_TAP, TAP_FRAMES, Rack

CLIP_LEVEL = 0.999
KEPT_FRAMES = TAP_FRAMES - 8192
"""The rest of the ring may be being written."""


class Meter(NamedTuple):
    peak: tuple[float, float]
    rms: tuple[float, float]
    clipped: bool
    reduction: float
    """How many dB the bus's compressor, or the output's limiter, is taking off."""
    duck: float
    """The duck's gain."""


class Taps:
    """A bus is tapped after its effects, mute and solo. `None` is the output, before the listening level."""

    def __init__(self, rack: Rack) -> None:
        self._rack = rack

    @property
    def frame(self) -> int:
        """How many frames have been rendered."""
        return int(self._rack.state[0]["frame"])

    def since(self, frame: int, bus: int | None = None) -> tuple[Array, int]:
        """The samples from a frame on, or as many as are kept, and the frame to ask from next."""
        now = self.frame
        frames = np.arange(max(frame, now - KEPT_FRAMES, 0), now)
        return self._rack.taps[OUTPUT_TAP if bus is None else bus].take(frames % TAP_FRAMES, axis=0), now

    def recent(self, frames: int, bus: int | None = None) -> Array:
        """The last `frames` frames, or fewer early in a run."""
        samples, _ = self.since(self.frame - frames, bus)
        return samples[max(len(samples) - frames, 0) :]

    def meter(self, bus: int | None = None, frames: int = 2048) -> Meter:
        samples = self.recent(frames, bus).astype(np.float64)
        peak = np.abs(samples).max(axis=0, initial=0)
        rms = np.sqrt(np.square(samples).sum(axis=0) / max(len(samples), 1))
        if bus is None:
            gain, duck = self._rack.state[0]["limiter_gain"], 1.0
        else:
            gain, duck = self._rack.strips[bus]["reduction"], 1 - float(self._rack.strips[bus]["duck_dip"])
        reduction = -20 * math.log10(gain) if 0 < gain < 1 else 0.0
        return Meter(
            tuple(peak.tolist()), tuple(rms.tolist()), bool(peak.max() >= CLIP_LEVEL), reduction, duck
        )
