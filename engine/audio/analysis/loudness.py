"""Loudness and true peak after ITU-R BS.1770, measured as the samples arrive."""

import math
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.arrays import Array
from engine.audio.analysis.levels import SILENCE_DB, decibels

_STEPS_PER_SECOND = 10
_MOMENTARY_STEPS, _SHORT_TERM_STEPS = 4, 30
_OFFSET = -0.691
_ABSOLUTE_GATE, _RELATIVE_GATE = -70.0, -10.0
_OVERSAMPLING, _TAPS = 4, 16


class LoudnessMeter:
    """Readings are in LUFS and dBTP, and are `SILENCE_DB` until there is enough sound to tell."""

    def __init__(self, rate: int, channels: int = 2) -> None:
        self.rate = rate
        self._step = rate // _STEPS_PER_SECOND
        self._waiting = np.zeros((channels, self._step), np.float32)
        """The last step measured, for the filter to settle on, and then the frames since."""
        self._powers: list[float] = []
        self._peak = 0.0

    def feed(self, samples: Array) -> None:
        fresh_from, step = self._waiting.shape[1], self._step
        waiting = np.concatenate([self._waiting, samples.T], axis=1, dtype=np.float32)
        if len(samples):
            self._raise_peak(waiting[:, fresh_from - _TAPS :])
        while waiting.shape[1] >= 2 * step:
            weighted = np.fft.irfft(np.fft.rfft(waiting[:, : 2 * step]) * _k_weighting(self.rate, 2 * step))
            self._powers.append(float(np.square(weighted[:, step:]).sum()) / step)
            waiting = waiting[:, step:]
        self._waiting = waiting.copy()

    def _raise_peak(self, channels: Array) -> None:
        highest, taps = float(np.abs(channels).max()), _interpolators()
        if highest * np.abs(taps).sum(axis=1).max() > self._peak:  # or nothing between them can be higher
            shifted = sliding_window_view(channels, channels.shape[1] - _TAPS + 1, axis=1)
            between = np.einsum("pt,ctn->pcn", taps, shifted)
            self._peak = max(self._peak, highest, float(np.abs(between).max()))

    @property
    def true_peak(self) -> float:
        return decibels(self._peak)

    @property
    def momentary(self) -> float:
        return _loudness(sum(self._powers[-_MOMENTARY_STEPS:]) / _MOMENTARY_STEPS)

    @property
    def short_term(self) -> float:
        return _loudness(sum(self._powers[-_SHORT_TERM_STEPS:]) / _SHORT_TERM_STEPS)

    @property
    def integrated(self) -> float:
        """The loudness of all so far, leaving out silence and the quietest passages."""
        if len(self._powers) < _MOMENTARY_STEPS:
            return SILENCE_DB
        blocks = np.convolve(self._powers, np.full(_MOMENTARY_STEPS, 1 / _MOMENTARY_STEPS), "valid")
        heard = blocks[blocks > 10 ** ((_ABSOLUTE_GATE - _OFFSET) / 10)]
        if not len(heard):
            return SILENCE_DB
        return _loudness(heard[heard > heard.mean() * 10 ** (_RELATIVE_GATE / 10)].mean())


def _loudness(power: float) -> float:
    return max(_OFFSET + 10 * math.log10(power), SILENCE_DB) if power > 0 else SILENCE_DB


@cache
def _interpolators() -> Array:
    """A windowed sinc for each place between two samples."""
    offsets = np.arange(_TAPS) - _TAPS / 2 + np.arange(1, _OVERSAMPLING)[:, None] / _OVERSAMPLING
    return (np.sinc(offsets) * np.cos(np.pi * offsets / _TAPS) ** 2).astype(np.float32)


@cache
def _k_weighting(rate: int, size: int) -> Array:
    """The standard's shelf and high-pass at any rate, as a spectrum. They ring for far less than a step."""
    half_turns = np.pi * np.fft.rfftfreq(size)
    shelf, rumble = (
        1j * np.tan(half_turns) / math.tan(math.pi * hertz / rate) for hertz in (1681.9745, 38.1355)
    )
    lift, shelf_q, rumble_q = 10 ** (3.99984 / 20), 0.707175, 0.500327
    shelved = (lift * shelf**2 + lift**0.499667 * shelf / shelf_q + 1) / (shelf**2 + shelf / shelf_q + 1)
    return shelved * 1.004995 * rumble**2 / (rumble**2 + rumble / rumble_q + 1)
