"""Loops of fire, water and wind. Every part is periodic by construction, so there is no seam to hide."""

import numpy as np

from engine.arrays import Array
from engine.audio.synth.layers import RATE


def fire(frames: int, pitch: float, random: np.random.Generator) -> Array:
    roar = _hiss(frames, 40 * pitch, 260 * pitch, random) * (1 + 0.3 * _drift(frames, 5, random))
    breath = _hiss(frames, 900 * pitch, 4000 * pitch, random) * (1 + 0.4 * _drift(frames, 9, random))
    crackles = np.zeros(frames)
    for _ in range(round(22 * frames / RATE)):
        size = int(RATE * (0.002 + 0.012 * random.random() ** 2))
        snap = (2 * random.random(size) - 1) * np.exp(-5 * np.arange(size) / size)
        _add_around(crackles, snap * (0.1 + 0.9 * random.random() ** 4), random)
    return 0.05 * roar + 0.008 * breath + 0.55 * _shaped(crackles, 700 * pitch, 7000 * pitch)


def water(frames: int, pitch: float, random: np.random.Generator) -> Array:
    rush = _hiss(frames, 500 * pitch, 3200 * pitch, random) * (1 + 0.25 * _drift(frames, 12, random))
    bubbles = np.zeros(frames)
    for _ in range(round(70 * frames / RATE)):
        frequency = min(380 * pitch * 2 ** (2.6 * random.random()), 0.25 * RATE)
        life = np.linspace(0, 1, int(RATE * min(26 / frequency, 0.2)))
        # A bubble's note rises as it nears the surface.
        ring = np.sin(2 * np.pi * np.cumsum(frequency * (1 + 0.5 * life)) / RATE)
        _add_around(bubbles, ring * np.minimum(12 * life, 1) * (1 - life) ** 3 * random.random() ** 2, random)
    return 0.025 * rush + 0.2 * bubbles


def wind(frames: int, pitch: float, random: np.random.Generator) -> Array:
    gust = 0.5 + 0.5 * np.tanh(_drift(frames, 0.6, random))
    body = _hiss(frames, 50 * pitch, 320 * pitch, random) * (0.5 + 0.5 * gust)
    rush = _hiss(frames, 420 * pitch, 800 * pitch, random) * gust**2
    leaves = _hiss(frames, 1400 * pitch, 2600 * pitch, random) * gust**4
    return 0.06 * body + 0.05 * rush + 0.018 * leaves


def band(frequencies: Array, highpass: float | Array, lowpass: float | Array) -> Array:
    """The gain of two Butterworth slopes of 12 dB an octave."""
    above_zero = np.maximum(frequencies, 1e-3)
    return 1 / np.sqrt((1 + (highpass / above_zero) ** 4) * (1 + (above_zero / lowpass) ** 4))


def _shaped(loop: Array, highpass: float, lowpass: float) -> Array:
    """Filtering the whole loop in one transform wraps the filter's tail round to the start."""
    gains = band(np.fft.rfftfreq(len(loop), 1 / RATE), highpass, lowpass)
    return np.fft.irfft(np.fft.rfft(loop) * gains, len(loop))


def _hiss(frames: int, highpass: float, lowpass: float, random: np.random.Generator) -> Array:
    noise = _shaped(2 * random.random(frames) - 1, highpass, lowpass)
    return noise / noise.std()


def _drift(frames: int, fastest: float, random: np.random.Generator) -> Array:
    """A slow wander about 0, no faster than `fastest` hertz."""
    cycles = max(1, round(fastest * frames / RATE))
    spectrum = np.zeros(frames // 2 + 1, complex)
    spectrum[1 : cycles + 1] = np.exp(2j * np.pi * random.random(cycles))
    wander = np.fft.irfft(spectrum, frames)
    return wander / wander.std()


def _add_around(loop: Array, event: Array, random: np.random.Generator) -> None:
    start = int(random.random() * len(loop))
    loop[(start + np.arange(len(event))) % len(loop)] += event
