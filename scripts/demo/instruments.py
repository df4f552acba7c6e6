"""The few instruments that the demo's music, bell and voice are played on."""

import numpy as np

from engine.arrays import Array
from engine.audio.synth.ambience import band
from engine.audio.synth.layers import RATE

_NOTE_NAMES = "C C# D Eb E F F# G Ab A Bb B"
_VOWELS = {  # the first three formants, in hertz
    "a": (730, 1090, 2440),
    "e": (530, 1840, 2480),
    "i": (300, 2200, 2950),
    "o": (520, 860, 2410),
    "u": (330, 870, 2240),
}


def hertz(note: str) -> float:
    """The pitch of a name such as `A4` or `Bb2`."""
    return 440 * 2 ** (int(note[-1]) - 4 + (_NOTE_NAMES.split().index(note[:-1]) - 9) / 12)


def _times(seconds: float) -> Array:
    return np.arange(round(seconds * RATE)) / RATE


def _gate(times: Array, attack: float, release: float) -> Array:
    return np.sin(np.pi / 2 * np.minimum(np.minimum(times / attack, (times[-1] - times) / release), 1)) ** 2


def _noise(times: Array, highpass: float, lowpass: float) -> Array:
    hiss = np.fft.rfft(2 * np.random.default_rng(len(times)).random(len(times)) - 1)
    return np.fft.irfft(hiss * band(np.fft.rfftfreq(len(times), 1 / RATE), highpass, lowpass), len(times))


def _partials(times: Array, pitch: float, parts: list[tuple[float, float, float]]) -> Array:
    """Sines, each given as its ratio to the pitch, its level, and how fast it dies."""
    waves = [
        level * np.sin(2 * np.pi * pitch * ratio * times) * np.exp(-fade * times)
        for ratio, level, fade in parts
    ]
    return np.sum(waves, axis=0)


def harp(note: str, seconds: float = 2.2) -> Array:
    times = _times(seconds)
    return _partials(times, hertz(note), [(n, n**-1.7, 1.6 + 1.3 * n) for n in range(1, 8)]) * _gate(
        times, 0.004, 0.3
    )


def strings(note: str, seconds: float) -> Array:
    times = _times(seconds)
    players = [(n * detune, n**-1.8 / 2, 0.0) for n in range(1, 7) for detune in (0.9975, 1.002)]
    return _partials(times, hertz(note), players) * _gate(times, 0.7, 0.9)


def bass(note: str, seconds: float) -> Array:
    times = _times(seconds)
    return _partials(times, hertz(note), [(n, 1 / n, 2.0 + 3 * n) for n in range(1, 12)]) * _gate(
        times, 0.005, 0.04
    )


def horn(note: str, seconds: float) -> Array:
    times = _times(seconds)
    phase, breath = 2 * np.pi * hertz(note) * times, _gate(times, 0.035, seconds / 3)
    return np.sin(phase + 2.4 * breath * np.exp(-0.7 * times) * np.sin(phase)) * breath


def drum(pitch: float, seconds: float = 0.5) -> Array:
    times = _times(seconds)
    skin = np.sin(2 * np.pi * np.cumsum(pitch * (1 + 0.9 * np.exp(-35 * times))) / RATE) * np.exp(-8 * times)
    return (skin + 1.2 * _noise(times, 150, 1400) * np.exp(-45 * times)) * _gate(times, 0.001, 0.1)


def rattle(seconds: float, lowest: float) -> Array:
    """A shaker when short, a snare when low, and a cymbal when long."""
    times = _times(seconds)
    return _noise(times, lowest, 9000) * np.exp(-5 * times / seconds) * _gate(times, 0.002, seconds / 4)


def bell(note: str, seconds: float) -> Array:
    """Hum, prime, minor third, fifth and nominal, with a twin of the prime that makes it beat."""
    times = _times(seconds)
    parts = [
        (0.5, 0.3, 1.4),
        (1, 0.6, 2),
        (1.004, 0.3, 2.2),
        (1.19, 0.5, 2.8),
        (1.5, 0.2, 3.5),
        (2, 0.7, 3.2),
    ]
    clang = [(2.51, 0.25, 6.0), (2.99, 0.3, 7.0), (4.07, 0.22, 10.0), (5.43, 0.12, 15.0)]
    return _partials(times, hertz(note), [*parts, *clang]) * _gate(times, 0.001, 0.5)


def syllable(vowels: str, seconds: float, pitch: tuple[float, float]) -> Array:
    """A buzz through formants that glide between two vowels, after a puff of breath."""
    times = _times(seconds)
    voice = np.linspace(*pitch, len(times)) * (1 + 0.01 * np.sin(2 * np.pi * 6 * times))
    phase = 2 * np.pi * np.cumsum(voice) / RATE
    formants = np.linspace(_VOWELS[vowels[0]], _VOWELS[vowels[-1]], len(times))
    buzz = np.zeros(len(times))
    for harmonic in range(1, 32):
        resonance = 1 / np.hypot(1, (harmonic * voice[:, None] - formants) / (70, 90, 130))
        buzz += resonance @ (1, 0.8, 0.5) * np.sin(harmonic * phase) / harmonic**0.6
    puff = _noise(times, 2500, 6000) * np.exp(-60 * times) * _gate(times, 0.004, 0.01)
    return buzz * _gate(times, 0.05, 0.06) + 0.3 * puff
