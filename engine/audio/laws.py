"""The engine's laws over whole arrays, for drawing their curves. Tests hold them to the rendered sound."""

import math
from collections.abc import Mapping

import numpy as np

from engine.arrays import Array
from engine.audio.components import RATE

LOWEST_CUTOFF = 20.0
HIGHEST_CUTOFF = 20_000.0
MOST_DRIVE = 20.0
EQ_BANDS = ("eqLow", "eqMid", "eqHigh")
NOTICED_BOOST = 12.0
"""A distortion that adds so many dB to quiet sound gets a warning."""

_QUIET_SAMPLE = 1e-4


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
            decibels -= 10 * np.log10(1 + _warped(hertz, cutoff, rate) ** order)
    return decibels


def equaliser_response(hertz: Array, bus: Mapping[str, float], rate: int = RATE) -> Array:
    """The gain in dB of the three bands at each frequency. `bus` holds `eqLow`, `eqLowFreq` and the rest."""
    response = np.ones(np.shape(hertz), complex)
    for band in EQ_BANDS:
        gain, s = 10 ** (bus[band] / 40), 1j * _warped(hertz, bus[f"{band}Freq"], rate)
        if band == "eqMid":
            response *= (s * s + s * gain / bus["eqMidQ"] + 1) / (s * s + s / gain / bus["eqMidQ"] + 1)
        else:
            s, slope = s if band == "eqLow" else 1 / s, math.sqrt(2 * gain)
            response *= gain * (s * s + slope * s + gain) / (gain * s * s + slope * s + 1)
    return 20 * np.log10(np.abs(response))


def _warped(hertz: Array, corner: float, rate: int) -> Array:
    """Frequencies as multiples of a biquad's corner, as its analogue model sees them."""
    limited = min(max(corner, LOWEST_CUTOFF), HIGHEST_CUTOFF, 0.45 * rate)
    return np.tan(np.pi * np.clip(hertz / rate, 1e-9, 0.4999)) / np.tan(np.pi * limited / rate)


def distortion_boost(distortion: float, mix: float) -> float:
    """How many dB it adds to quiet sound."""
    return 20 * math.log10(distortion_curve(np.array(_QUIET_SAMPLE), distortion, mix) / _QUIET_SAMPLE)


def distortion_curve(samples: Array, distortion: float, mix: float) -> Array:
    """What each sample becomes."""
    if distortion <= 0:
        return samples
    drive = 1 + (MOST_DRIVE - 1) * distortion
    return samples + mix * (np.tanh(drive * samples) / math.tanh(drive) - samples)


def echo_taps(delay: float, feedback: float, mix: float, count: int) -> tuple[Array, Array]:
    """The times and gains of a click and its first `count` echoes."""
    repeats = np.arange(count if delay > 0 else 0)
    return np.append(0.0, (repeats + 1) * delay), np.append(1.0, mix * feedback**repeats)


def cone_gain(angles: Array, inner: float, outer: float, outer_gain: float) -> Array:
    """The gain of a source at each angle from its +Z, in radians."""
    outside = np.clip((angles - inner) / (outer - inner), 0, 1) if outer > inner else angles > inner
    return 1 + (outer_gain - 1) * outside


def compressor_curve(decibels: Array, threshold: float, ratio: float, makeup: float) -> Array:
    """The level at which each steady input level settles."""
    if threshold >= 0:
        return decibels
    return decibels + makeup - np.maximum(0, decibels - threshold) * (1 - 1 / ratio)
