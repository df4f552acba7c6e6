"""A recipe's samples."""

import math
from collections.abc import Collection

import numpy as np

from engine.arrays import Array
from engine.audio.synth.filters import high_pass, low_pass, without_dc
from engine.audio.synth.layers import LONGEST, Layer
from engine.audio.synth.layers import RATE as RATE
from engine.audio.synth.recipe import SfxRecipe
from engine.audio.synth.waves import wave_of

FULL_SCALE = 32767

_SILENCE_AFTER = 0.01
_FADE = 0.002


def render(recipe: SfxRecipe, muted: Collection[int] = ()) -> Array:
    """Mono 16-bit samples at `RATE`, the same every time. `muted` are indices of `recipe.all_layers`.

    Raises `Refused` if a layer's sample cannot be read.
    """
    layers = recipe.played_layers()
    if loop := recipe.loop:
        frames = round(loop.seconds * recipe.length * RATE)
        bed = loop.make(frames, recipe.pitch, np.random.default_rng(recipe.seed))
    else:
        bed = np.zeros(math.ceil((min(max(layer.end for layer in layers), LONGEST) + _SILENCE_AFTER) * RATE))
    total = np.zeros(len(bed))
    for index, layer in enumerate(layers):
        if index not in muted:
            _add_layer(total[math.floor(layer.delay * RATE) :], layer, recipe.seed, index + 1)
    sound = (bed + without_dc(total)) * recipe.volume
    return np.round(np.clip(sound, -1, 1) * FULL_SCALE).astype(np.int16)


def _add_layer(sound: Array, layer: Layer, seed: int, number: int) -> None:
    seconds = layer.seconds + layer.tail
    times = np.arange(min(math.ceil(seconds * RATE), len(sound))) / RATE
    if not len(times):
        return
    fade = np.clip((seconds - times) / _FADE, 0, 1)
    samples = wave_of(layer, times, seed, number) * layer.level(times) * fade
    if layer.drive:
        samples = np.tanh(samples * layer.drive) / math.tanh(layer.drive)
    if layer.lowpass:
        samples = low_pass(samples, layer.cutoff(times), layer.q)
    if layer.highpass:
        samples = high_pass(samples, layer.highpass)
    sound[: len(times)] += samples * fade * layer.gain
