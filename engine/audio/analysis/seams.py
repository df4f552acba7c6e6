"""Where a loop can be cut, and whether its seam will be heard."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Array

_CONTEXT = 256
_ORDER = 4
_QUIETEST_CLICK = 0.002
_STANDS_OUT = 2.0


def nearest_zero_crossing(read: Callable[[int, int], Array], frame: int, reach: int) -> int | None:
    """The nearest frame within `reach` at which the wave has just risen through zero.

    Only rising crossings count, so that any two of them join with the same slope.
    """
    start = max(frame - reach - 1, 0)
    wave = read(start, frame + reach + 1).sum(axis=1)
    crossings = start + 1 + np.flatnonzero((wave[:-1] < 0) & (wave[1:] >= 0))
    return int(crossings[np.abs(crossings - frame).argmin()]) if len(crossings) else None


def seam_click(read: Callable[[int, int], Array], start: int, end: int) -> float:
    """The size of the jump from a loop's end back to its start, or 0 if the sound around it hides it."""
    tail, head = read(max(end - _CONTEXT, start), end), read(start, min(start + _CONTEXT, end))
    if len(tail) <= _ORDER:
        return 0.0
    slopes = np.array([tail[-1] - tail[-2], head[1] - head[0]])
    jump = np.abs(head[0] - tail[-1] - slopes.mean(axis=0))
    # A cut may miss by up to one sample's rise even on zero crossings, and noise is as rough as any seam.
    is_off = jump > np.maximum(np.abs(slopes).max(axis=0), _QUIETEST_CLICK)
    seam = np.concatenate([tail[-_ORDER:], head[:_ORDER]])
    stands_out = _roughness(seam) > _STANDS_OUT * np.maximum(_roughness(tail), _roughness(head))
    return float(np.max(jump * (is_off & stands_out)))


def _roughness(samples: Array) -> Array:
    """Repeated differences all but cancel a tone, and leave a click."""
    return np.abs(np.diff(samples, _ORDER, axis=0)).max(axis=0)
