"""One strand of a procedural sound: a wave, a filter and an envelope."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from engine.arrays import Array

RATE = 48_000

Wave: TypeAlias = Literal["sine", "triangle", "saw", "pulse", "noise"]

_HIGHEST_TONE = 0.45 * RATE
_STEPPED_NOISE_RATE = 3000
_FILTER_FRAME = 1024
_SHORTEST_ATTACK = 0.0005


@dataclass(frozen=True)
class Layer:
    """Times are in seconds, frequencies in hertz, and slides in octaves a second."""

    wave: Wave
    gain: float
    decay: float
    frequency: float = 1.0
    """For noise it only tells how far the layer is detuned."""
    slide: float = 0.0
    hop: float = 1.0
    """The frequency jumps by this factor at `hop_at`."""
    hop_at: float = 0.0
    vibrato: float = 0.0
    """In semitones either way."""
    vibrato_rate: float = 0.0
    width: float = 0.5
    delay: float = 0.0
    attack: float = 0.001
    hold: float = 0.0
    lowpass: float = 0.0
    lowpass_slide: float = 0.0
    highpass: float = 0.0

    @property
    def end(self) -> float:
        return self.delay + self.attack + self.hold + self.decay

    def varied(self, random: np.random.Generator) -> "Layer":
        """Another take, within the spreads that Origin's seeds have."""
        frequency, slide, decay, width = 1 + np.array([0.06, 0.2, 0.15, 0.2]) * (2 * random.random(4) - 1)
        return replace(
            self,
            frequency=self.frequency * frequency,
            slide=self.slide * slide,
            decay=self.decay * decay,
            width=self.width * width,
        )

    def scaled(self, pitch: float, length: float) -> "Layer":
        """Slides keep their rate, so a longer take sweeps further."""
        times = {
            name: getattr(self, name) * length for name in ("delay", "attack", "hold", "decay", "hop_at")
        }
        return replace(self, frequency=self.frequency * pitch, **times)


def add_layer(sound: Array, layer: Layer, random: np.random.Generator) -> None:
    """Mix a layer into `sound`, which must reach to the layer's end."""
    start, stop = round(layer.delay * RATE), round(layer.end * RATE)
    times = np.arange(stop - start) / RATE
    wave = _noise(layer, times, random) if layer.wave == "noise" else _tone(layer, times)
    if layer.lowpass or layer.highpass:
        wave = _filtered(wave, layer)
    sound[start:stop] += layer.gain * wave * _envelope(layer, times)


def band(frequencies: Array, highpass: float | Array, lowpass: float | Array) -> Array:
    """The gain of two Butterworth slopes of 12 dB an octave."""
    above_zero = np.maximum(frequencies, 1e-3)
    return 1 / np.sqrt((1 + (highpass / above_zero) ** 4) * (1 + (above_zero / lowpass) ** 4))


def _envelope(layer: Layer, times: Array) -> Array:
    rise = np.minimum(times / max(layer.attack, _SHORTEST_ATTACK), 1)
    fall = np.clip(1 - (times - layer.attack - layer.hold) / layer.decay, 0, 1)
    return rise * fall**2


def _tone(layer: Layer, times: Array) -> Array:
    octaves = layer.slide * times + layer.vibrato / 12 * np.sin(2 * np.pi * layer.vibrato_rate * times)
    frequency = layer.frequency * 2**octaves * np.where(times < layer.hop_at, 1, layer.hop)
    step = np.minimum(frequency, _HIGHEST_TONE) / RATE
    phase = (np.cumsum(step) - step) % 1
    if layer.wave == "sine":
        return np.sin(2 * np.pi * phase)
    if layer.wave == "triangle":
        return 4 * np.abs((phase + 0.75) % 1 - 0.5) - 1
    if layer.wave == "saw":
        return _saw(phase, step)
    # Two saws a width apart make a pulse with no constant offset, whatever the width.
    return (_saw((phase + layer.width) % 1, step) - _saw(phase, step)) / (
        2 * max(layer.width, 1 - layer.width)
    )


def _saw(phase: Array, step: Array) -> Array:
    """A saw whose edge is rounded over two samples, which keeps high notes from aliasing."""
    after, before = np.minimum(phase / step - 1, 0), np.maximum((phase - 1) / step + 1, 0)
    return 2 * phase - 1 + after**2 - before**2


def _noise(layer: Layer, times: Array, random: np.random.Generator) -> Array:
    hiss = 2 * random.random(len(times)) - 1
    if layer.frequency >= 1:
        return hiss
    # Origin's quirk: noise that is tuned down at all is held in coarse steps.
    return 0.5 * hiss[(times * _STEPPED_NOISE_RATE * layer.frequency).astype(int)]


def _filtered(wave: Array, layer: Layer) -> Array:
    """Filter half-overlapping frames, so that the cutoff can slide without a loop over samples."""
    hop = _FILTER_FRAME // 2
    halves = np.pad(wave, (hop, hop + -len(wave) % hop)).reshape(-1, hop)
    window = np.sin(np.pi * (np.arange(_FILTER_FRAME) + 0.5) / _FILTER_FRAME)
    spectra = np.fft.rfft(np.hstack([halves[:-1], halves[1:]]) * window)
    centres = np.arange(len(spectra))[:, None] * hop / RATE
    cutoffs = np.maximum((layer.lowpass or np.inf) * 2 ** (layer.lowpass_slide * centres), 20)
    gains = band(np.fft.rfftfreq(_FILTER_FRAME, 1 / RATE), layer.highpass, cutoffs)
    frames = np.fft.irfft(spectra * gains) * window
    return (frames[:-1, hop:] + frames[1:, :hop]).reshape(-1)[: len(wave)]
