"""A score's curve for drawing. The kernel in `runtime/utility.py` decides, and a test holds them together."""

import numpy as np
from numpy.typing import ArrayLike

from engine.ai.node import Score
from engine.ai.terms import Curve
from engine.arrays import Array


def score_at(score: Score, inputs: ArrayLike) -> Array:
    given = np.asarray(inputs, float)
    if not isinstance(score.input, str):
        return np.full_like(given, score.input)
    span = score.high - score.low
    t = np.clip((given - score.low) / span, 0, 1) if span else (given >= score.high).astype(float)
    shapes = {
        Curve.LINEAR: t,
        Curve.INVERSE: 1 - t,
        Curve.QUADRATIC: t * t,
        Curve.SQRT: np.sqrt(t),
        Curve.SMOOTH: t * t * (3 - 2 * t),
        Curve.STEP: np.floor(t),
    }
    return shapes[score.curve]


def shown_range(score: Score) -> tuple[float, float]:
    """The inputs to draw: from its lower end to its higher, and a little past both."""
    low, high = sorted((score.low, score.high))
    margin = (high - low) * 0.15 or 1.0
    return low - margin, high + margin
