"""A layer's wave, before its envelope and its filters."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.audio.clips.clip import playable
from engine.audio.clips.decoding import decode
from engine.audio.synth import splitmix
from engine.audio.synth.layers import RATE, Layer, Sample
from engine.ogt.problems import Refused

MAX_SAMPLE_FRAMES = 300 * RATE


def wave_of(layer: Layer, times: Array, seed: int, number: int) -> Array:
    """`number` is the layer's place in its sound, from 1. Raises `Refused` if its sample cannot be read."""
    if layer.is_white:
        return splitmix.noise(seed, number, len(times))
    step = layer.frequency(times) / RATE
    periods = np.cumsum(step)  # the phase advances before each sample
    if layer.sample:
        return _played(layer.sample, periods - step)
    if layer.is_noise:
        return splitmix.noise(seed, number, int(periods.max(initial=0)) + 1)[periods.astype(int)]
    if layer.fm_index:
        periods += layer.fm_index / (2 * np.pi) * np.sin(2 * np.pi * layer.fm_freq * (times + 1 / RATE))
    phase = _fraction(periods)
    if layer.wave == "sine":
        return np.sin(2 * np.pi * phase)
    if layer.wave == "triangle":
        return 1 - 4 * np.abs(phase - 0.5)
    if layer.wave == "saw":
        return 2 * phase - 1 - _poly_blep(phase, step)
    edges = _poly_blep(phase, step) - _poly_blep(_fraction(phase - layer.duty), step)
    return np.where(phase < layer.duty, 1.0, -1.0) + edges - (2 * layer.duty - 1)


def _fraction(periods: Array) -> Array:
    """Never 1, which a tiny negative number would round to."""
    return np.minimum(periods - np.floor(periods), np.nextafter(1, 0))


def _poly_blep(phase: Array, step: Array) -> Array:
    """Rounds a rising edge at phase 0 over two samples, which keeps high notes from aliasing."""
    after, before = np.minimum(phase / step - 1, 0), np.maximum((phase - 1) / step + 1, 0)
    return before**2 - after**2


def _played(sample: Sample, periods: Array) -> Array:
    """Origin's way is unconfirmed. Here a layer at the sample's `reference` plays it at its own speed."""
    values, rate = (
        _recording(sample.path, sample.stamp) if sample.path else (np.array(sample.values), sample.rate)
    )
    places = periods * (rate / sample.reference)
    if sample.looping:
        places, values = places % len(values), np.append(values, values[0])
    return np.interp(places, np.arange(len(values)), values, right=0)


@lru_cache(maxsize=4)
def _recording(path: Path, stamp: object) -> tuple[Array, float]:
    blocks: list[Array] = []

    def take(block: Array) -> None:
        blocks.append(playable(block).mean(axis=1))
        if sum(map(len, blocks)) > MAX_SAMPLE_FRAMES:
            message = (
                f"A layer's sample may have {MAX_SAMPLE_FRAMES:,} frames, which is five minutes at 48 kHz."
            )
            raise Refused.file(path, "too-large", message, "Cut it down to the part that the layer plays.")

    rate = decode(path, take).rate
    return np.concatenate(blocks), rate
