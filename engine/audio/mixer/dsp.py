"""The small parts that the mixer's stages are made of. A block is float64: left, right, left and so on."""

import math

from engine.arrays import Array, Row
from engine.kernel import inlined, subkernel

_VANISHING = 1e-60
"""Far below what a 32-bit float can hold, and far above the denormals that slow a processor down."""


@inlined
def flushed(value: float) -> float:
    """A state to carry to the next slice. One that has run away starts again from silence."""
    return value if _VANISHING < abs(value) < 1 / _VANISHING else 0.0


@inlined
def gain_of(decibels: float) -> float:
    return 10.0 ** (decibels / 20.0)


@inlined
def retention(seconds: float, rate: int) -> float:
    """What a smoother keeps of its error each frame, to lose 63% of it in `seconds`."""
    return math.exp(-1.0 / (seconds * rate))


@subkernel
def aim(ramp: Row, goal: float, frames: int) -> None:
    """Head for a new goal from the present value. With no frames, jump."""
    if frames == 0:
        ramp.value = ramp.goal = goal
        ramp.left = 0
    elif goal != ramp.goal:
        ramp.goal, ramp.slope, ramp.left = goal, (goal - ramp.value) / frames, frames


@inlined
def advance(ramp: Row) -> float:
    """A ramp's value for this frame. It then moves on to the next."""
    value = ramp.value
    if ramp.left:
        ramp.left -= 1
        ramp.value = value + ramp.slope if ramp.left else ramp.goal
    return value


@subkernel
def apply_ramp(ramp: Row, block: Array, frames: int) -> None:
    moving, value, slope = min(ramp.left, frames), ramp.value, ramp.slope
    for frame in range(moving):
        block[2 * frame] *= value
        block[2 * frame + 1] *= value
        value += slope
    ramp.left -= moving
    ramp.value = value = value if ramp.left else ramp.goal
    if value != 1:
        for sample in range(max(2 * moving, 0), 2 * frames):
            block[sample] *= value


@subkernel
def clear(block: Array, frames: int) -> None:
    for sample in range(2 * frames):
        block[sample] = 0


@subkernel
def add_into(total: Array, block: Array, frames: int) -> None:
    for sample in range(2 * frames):
        total[sample] += block[sample]
