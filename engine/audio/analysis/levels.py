"""Decibels, and a meter that moves as a desk's does."""

import math

import numpy as np

from engine.arrays import Array

SILENCE_DB = -120.0
CLIP_LEVEL = 0.999

HOLD_SECONDS = 1.5
FALL_DB_PER_SECOND = 26.0
RMS_SECONDS = 0.15


def decibels(gain: float) -> float:
    return max(20 * math.log10(gain), SILENCE_DB) if gain > 0 else SILENCE_DB


def gain_of(level: float) -> float:
    """The factor for a level in decibels; exactly 0 for silence."""
    return 10 ** (level / 20) if level > SILENCE_DB else 0.0


def level_text(level: float, *, signed: bool = True) -> str:
    """Decibels, with a true minus sign."""
    if level <= SILENCE_DB:
        return "−∞"
    return format(level, "+.1f" if signed and level >= 0.05 else "z.1f").replace("-", "−")


class Meter:
    """Peak, RMS and held peak of each channel, as factors. Its time passes with the frames it is fed."""

    def __init__(self, channels: int = 2) -> None:
        self.peak = np.zeros(channels)
        self.held = np.zeros(channels)
        self.clipped = False
        """Stays lit until `clear`."""
        self._power = np.zeros(channels)
        self._held_for = np.zeros(channels)

    @property
    def rms(self) -> Array:
        return np.sqrt(self._power)

    def feed(self, samples: Array, rate: int) -> None:
        if len(samples):
            channels = np.ascontiguousarray(samples.T)  # reducing along rows is many times faster
            self._advance(len(samples) / rate, np.abs(channels).max(1), np.square(channels).mean(1))

    def rest(self, seconds: float) -> None:
        """Let time pass in silence."""
        self._advance(seconds, np.zeros_like(self.peak), np.zeros_like(self.peak))

    def clear(self) -> None:
        self.clipped = False
        self.held = self.peak.copy()

    def _advance(self, seconds: float, peak: Array, power: Array) -> None:
        self.peak = np.maximum(peak, self.peak * 10 ** (-FALL_DB_PER_SECOND * seconds / 20))
        self._power = power + (self._power - power) * math.exp(-seconds / RMS_SECONDS)
        self._held_for = np.where(peak >= self.held, 0, self._held_for + seconds)
        self.held = np.where(self._held_for > HOLD_SECONDS, self.peak, np.maximum(self.held, peak))
        self.clipped |= bool(peak.max() >= CLIP_LEVEL)
