"""The engine's laws over whole arrays, for drawing their curves. Tests hold them to the rendered sound."""

import numpy as np

from engine.arrays import Array
from engine.audio.components import RATE

LOWEST_CUTOFF = 20.0
HIGHEST_CUTOFF = 20_000.0


def falloff(distances: Array, ref: float, far: float, rolloff: float, range_fade: float = 0.0) -> Array:
    """The gain of a spatial source at each distance."""
    far = max(far, ref)
    divisor = ref + rolloff * (np.clip(distances, ref, far) - ref)
    gain = np.divide(ref, divisor, out=np.ones(np.shape(distances)), where=divisor > 0)
    if range_fade <= 0:
        return gain
    inside = np.clip((far - distances) / range_fade, 0, 1)
    return gain * inside**2 * (3 - 2 * inside)


def filter_response(hertz: Array, highpass: float, lowpass: float, rate: int = RATE) -> Array:
    """The gain in dB of a bus's two filters at each frequency. A cutoff of 0 is off."""
    decibels = np.zeros(np.shape(hertz))
    for cutoff, order in ((highpass, -4), (lowpass, 4)):
        if cutoff > 0:
            limited = min(max(cutoff, LOWEST_CUTOFF), HIGHEST_CUTOFF, 0.45 * rate)
            warped = np.tan(np.pi * np.clip(hertz / rate, 1e-9, 0.4999)) / np.tan(np.pi * limited / rate)
            decibels -= 10 * np.log10(1 + warped**order)
    return decibels


def compressor_curve(decibels: Array, threshold: float, ratio: float, makeup: float) -> Array:
    """The level at which each steady input level settles."""
    if threshold >= 0:
        return decibels
    return decibels + makeup - np.maximum(0, decibels - threshold) * (1 - 1 / ratio)
