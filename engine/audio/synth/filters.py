"""A layer's filters. Each is written as one frame's step, and run over many blocks of frames at once."""

import math
from collections.abc import Callable

import numpy as np

from engine.arrays import Array
from engine.audio.synth.layers import RATE

_DC_RETENTION = 1 - 2 * math.pi * 15 / RATE
_LEAST_Q, _MOST_Q = 0.5, 20.0


def low_pass(samples: Array, cutoffs: Array, q: float) -> Array:
    """One pole without `q`, and else a trapezoidal state-variable filter, which is stable at any cutoff."""
    if not q:
        share = -np.expm1(-2 * np.pi * cutoffs / RATE)
        return _run(_leak, 1, share * samples, 1 - share)
    warped = np.tan(np.pi * cutoffs / RATE)
    return _run(_state_variable, 2, samples, warped, 1 / (1 + warped * (warped + 1 / _held(q))))


def high_pass(samples: Array, cutoff: float) -> Array:
    retention = _high_pass_retention(cutoff)
    return _run(_leak, 1, retention * np.diff(samples, prepend=0), np.full(len(samples), retention))


def without_dc(samples: Array) -> Array:
    return _run(_leak, 1, np.diff(samples, prepend=0), np.full(len(samples), _DC_RETENTION))


def response(hertz: Array, lowpass: float, q: float, highpass: float) -> Array:
    """The gain of both filters at each frequency. A cutoff of 0 is off."""
    delay, gain = np.exp(-2j * np.pi * hertz / RATE), np.ones(len(hertz), complex)
    if lowpass and q:
        ratio = np.tan(np.pi * hertz / RATE) / math.tan(math.pi * lowpass / RATE)
        gain /= 1 - ratio**2 + 1j * ratio / _held(q)
    elif lowpass:
        retention = math.exp(-2 * math.pi * lowpass / RATE)
        gain *= (1 - retention) / (1 - retention * delay)
    if highpass:
        retention = _high_pass_retention(highpass)
        gain *= retention * (1 - delay) / (1 - retention * delay)
    return np.abs(gain)


def _held(q: float) -> float:
    return min(max(q, _LEAST_Q), _MOST_Q)


def _high_pass_retention(cutoff: float) -> float:
    return 1 / (1 + 2 * math.pi * cutoff / RATE)


def _leak(state: Array, sample: Array, retention: Array) -> Array:
    state *= retention
    state += sample
    return state[0]


def _state_variable(state: Array, sample: Array, warped: Array, scale: Array) -> Array:
    band = scale * (state[0] + warped * (sample - state[1]))
    low = state[1] + warped * band
    state[0], state[1] = 2 * band - state[0], 2 * low - state[1]
    return low


def _run(step: Callable[..., Array], order: int, samples: Array, *coefficients: Array) -> Array:
    """Run a linear filter, whose `step` updates its `order` states in place and returns its output.

    A block's output is its response to its own samples from rest, plus its response in silence to the state
    that it inherits. So all blocks are tried at once: trial 0 from rest, and one more for each unit state.
    """
    frames = len(samples)
    size = math.isqrt(frames // 2) + 1
    blocks = -(-frames // size)
    own, *settings = (
        np.pad(values, (0, blocks * size - frames)).reshape(blocks, size).T.copy()
        for values in (samples, *coefficients)
    )
    state = np.repeat(np.eye(order, order + 1, 1)[:, :, np.newaxis], blocks, axis=2)
    trials = np.zeros((size, order + 1, blocks))
    trials[:, 0] = own
    for frame in range(size):
        trials[frame] = step(state, trials[frame], *(values[frame] for values in settings))
    weights = np.zeros((blocks, order + 1))
    weights[:, 0] = 1
    for block in range(1, blocks):
        weights[block, 1:] = state[:, :, block - 1] @ weights[block - 1]
    return np.einsum("ftb,bt->bf", trials, weights).reshape(-1)[:frames]
