"""A recipe's samples."""

import numpy as np

from engine.arrays import Array
from engine.audio.synth.layers import RATE as RATE
from engine.audio.synth.layers import add_layer
from engine.audio.synth.presets import PRESETS
from engine.audio.synth.recipe import SfxRecipe

TAIL_FRAMES = RATE // 100
FULL_SCALE = 32767


def render(recipe: SfxRecipe) -> Array:
    """Mono 16-bit samples at `RATE`, the same every time. A one-shot ends with 10 ms of silence."""
    preset, random = PRESETS[recipe.preset], np.random.default_rng(recipe.seed)
    if preset.loop:
        sound = preset.loop(round(preset.loop_seconds * recipe.length * RATE), recipe.pitch, random)
    else:
        takes = [layer.varied(random) if recipe.seed else layer for layer in preset.layers]
        layers = [take.scaled(recipe.pitch, recipe.length) for take in takes]
        sound = np.zeros(round(max(layer.end for layer in layers) * RATE) + TAIL_FRAMES)
        for layer in layers:
            add_layer(sound, layer, random)
    return np.round(np.clip(sound * recipe.volume, -1, 1) * FULL_SCALE).astype(np.int16)
