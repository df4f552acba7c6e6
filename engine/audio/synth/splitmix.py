"""Origin's random numbers for sounds: SplitMix64, so that a seed gives the take that the game cooks."""

import numpy as np

from engine.arrays import Array

_GAMMA, _MIX_1, _MIX_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_NOISE = 0x2545F4914F6CDD1D


def variation_draws(seed: int, layers: int) -> Array:
    """Four for each layer."""
    return draws(_GAMMA ^ seed * _MIX_1, 4 * layers).reshape(layers, 4)


def noise(seed: int, layer: int, count: int) -> Array:
    """Uniform between −1 and 1. Layers count from 1."""
    return 2 * draws(_NOISE ^ layer * _MIX_2 ^ seed << 32, count) - 1


def draws(state: int, count: int) -> Array:
    """Between 0 and 1. The generator's first output is discarded."""
    mixed = np.arange(2, count + 2, dtype=np.uint64) * np.uint64(_GAMMA) + np.uint64(state % 2**64)
    mixed = (mixed ^ mixed >> 30) * np.uint64(_MIX_1)
    mixed = (mixed ^ mixed >> 27) * np.uint64(_MIX_2)
    return ((mixed ^ mixed >> 31) >> 11) / 2**53
