"""Playheads and time for kernels, shared by the world and the mixer so that the two agree to the frame.

A playhead is a 32.32 fixed-point count of source frames. Whole numbers add without rounding, so where
a playhead gets to does not depend on how the time was cut into blocks.
"""

import math

import numpy as np

from engine.kernel import inlined
from engine.scalars import i64

FRACTION_BITS = 32
ONE_FRAME = 1 << FRACTION_BITS
DEFAULT_RAMP = i64(256)

_NEVER = 2.0**60


@inlined
def stride_of(speed: float, rate: int) -> int:
    """A playhead's move for each output frame. Rounded up, so that a sound never outlasts its length."""
    return math.ceil(speed * ONE_FRAME / rate)


@inlined
def wrapped(cursor: int, loop_start: int, loop_end: int) -> int:
    """A playhead brought back into its loop, with the overshoot. `loop_end` is 0 for a one-shot."""
    start, end = i64(loop_start) << FRACTION_BITS, i64(loop_end) << FRACTION_BITS
    return start + (cursor - start) % (end - start) if 0 < end <= cursor else cursor


@inlined
def frame_at(seconds: float, rate: int) -> int:
    return math.floor(min(np.float64(seconds) * rate + 0.5, _NEVER))


@inlined
def ramp_frames(fade: float, rate: int) -> int:
    return max(1, int(np.float32(fade) * np.float32(rate))) if fade > 0 else DEFAULT_RAMP
