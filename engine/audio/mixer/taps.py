"""What the mixer has lately played, for meters and pictures. Reading takes no lock and delays no sound."""

import math

import numpy as np

from engine.arrays import Array
from engine.audio.mixer.tables import OUTPUT_TAP, TAP_FRAMES, MixerTables

KEPT_FRAMES = TAP_FRAMES - 8192
"""The rest of the ring may be being written."""

_FAINTEST_ENERGY = 1e-6


class Taps:
    """A bus is tapped after its effects, mute and solo. `None` is the output, before the listening level."""

    def __init__(self, tables: MixerTables) -> None:
        self._tables = tables

    @property
    def frame(self) -> int:
        """How many frames have been rendered."""
        return int(self._tables.state[0]["frame"])

    def since(self, frame: int, bus: int | None = None) -> tuple[Array, int]:
        """The samples from a frame on, or as many as are kept, and the frame to ask from next."""
        now = self.frame
        frames = np.arange(max(frame, now - KEPT_FRAMES, 0), now)
        return self._tables.taps[OUTPUT_TAP if bus is None else bus].take(frames % TAP_FRAMES, axis=0), now

    def recent(self, frames: int, bus: int | None = None) -> Array:
        """The last `frames` frames, or fewer early in a run."""
        samples, _ = self.since(self.frame - frames, bus)
        return samples[max(len(samples) - frames, 0) :]

    def insert_gain(self, bus: int, insert: str) -> float:
        """What a bus's `equaliser`, `distortion` or `echo` has lately done to its level; 1 in silence."""
        before, after = self._tables.strips[bus][f"{insert}_gauge"].tolist()
        return math.sqrt(after / before) if before > _FAINTEST_ENERGY else 1.0

    def dynamics(self, bus: int) -> tuple[float, float]:
        """The decibels that a bus's compressor is taking off, and its duck's gain."""
        strip = self._tables.strips[bus]
        gain = float(strip["reduction"])
        return -20 * math.log10(gain) if 0 < gain < 1 else 0.0, 1 - float(strip["duck_dip"])
