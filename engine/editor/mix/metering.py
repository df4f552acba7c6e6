"""The desk's readings of what is heard. A bus is measured only when something asks about it."""

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Array
from engine.audio.analysis.levels import SILENCE_DB, Meter
from engine.audio.analysis.loudness import LoudnessMeter
from engine.audio.analysis.spectrum import spectrum
from engine.audio.components import RATE

if TYPE_CHECKING:
    from engine.audio.mixer.mixer import Mixer

SPECTRUM_BANDS = 120
_SPECTRUM_FRAMES = 4096
_CATCH_UP_SECONDS = 0.5


class Metering:
    """Buses go by their number in the mix, and None is the output."""

    def __init__(self) -> None:
        self.loudness = LoudnessMeter(RATE)
        self._mixer: Mixer | None = None
        self._meters: dict[int | None, Meter] = defaultdict(Meter)
        self.read_to: dict[int | None, int] = {}
        self.has_sound = False
        """Whether the output that was last measured rose above silence."""

    @property
    def output(self) -> Meter:
        return self._meters[None]

    def advance(self, mixer: "Mixer") -> None:
        """Measure the output, which is always on show."""
        if mixer is not self._mixer or mixer.rate != self.loudness.rate:
            self._mixer, self.read_to, self.loudness = mixer, {}, LoudnessMeter(mixer.rate)
        samples = self._feed(mixer, None)
        self.has_sound = bool(np.abs(samples).max(initial=0) > 10 ** (SILENCE_DB / 20))
        # Silence counts for nothing in the end, so it is measured only until the readings have fallen.
        if self.loudness.short_term > SILENCE_DB or samples.any():
            self.loudness.feed(samples)

    def meter(self, bus: int | None) -> Meter:
        if self._mixer and bus is not None:
            self._feed(self._mixer, bus)
        return self._meters[bus]

    def dynamics(self, bus: int) -> tuple[float, float]:
        """The decibels that the compressor takes off, and the duck's gain."""
        return self._mixer.taps.dynamics(bus) if self._mixer else (0.0, 1.0)

    def spectrum(self, bus: int) -> Array | None:
        """None while the bus is silent."""
        samples = self._mixer.taps.recent(_SPECTRUM_FRAMES, bus) if self._mixer else np.zeros(0)
        is_heard = len(samples) == _SPECTRUM_FRAMES and samples.any()
        return spectrum(samples, self.loudness.rate, SPECTRUM_BANDS) if is_heard else None

    def clear(self) -> None:
        """Put out the clip lamps, and start the loudness afresh."""
        self.loudness = LoudnessMeter(self.loudness.rate)
        for meter in self._meters.values():
            meter.clear()

    def _feed(self, mixer: "Mixer", bus: int | None) -> Array:
        meter, now = self._meters[bus], mixer.taps.frame
        last = min(self.read_to.get(bus, now), now)
        start = last if bus is None else max(last, now - int(_CATCH_UP_SECONDS * mixer.rate))
        if start > last:
            meter.rest((start - last) / mixer.rate)
        samples, self.read_to[bus] = mixer.taps.since(start, bus)
        meter.feed(samples, mixer.rate)
        return samples
