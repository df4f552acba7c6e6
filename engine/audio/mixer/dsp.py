"""The small parts that the mixer's stages are made of. A block is float64: left, right, left and so on."""

import math

from engine.arrays import Array, Row
from engine.audio.laws import HIGHEST_CUTOFF, LOWEST_CUTOFF
from engine.kernel import inlined, subkernel

_VANISHING = 1e-60
"""Far below what a 32-bit float can hold, and far above the denormals that slow a processor down."""


@inlined
def flushed(value: float) -> float:
    return value if abs(value) > _VANISHING else 0.0


@inlined
def gain_of(decibels: float) -> float:
    return 10.0 ** (decibels / 20.0)


@inlined
def retention(seconds: float, rate: int) -> float:
    """What a smoother keeps of its error each frame, to lose 63% of it in `seconds`."""
    return math.exp(-1.0 / (seconds * rate))


@inlined
def limited_cutoff(cutoff: float, rate: int) -> float:
    return min(max(cutoff, LOWEST_CUTOFF), HIGHEST_CUTOFF, 0.45 * rate)


@subkernel
def aim(ramp: Row, goal: float, frames: int) -> None:
    """Head for a new goal from the present value. With no frames, jump."""
    if frames == 0:
        ramp.value = ramp.goal = goal
        ramp.left = 0
    elif goal != ramp.goal:
        ramp.goal, ramp.slope, ramp.left = goal, (goal - ramp.value) / frames, frames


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


@inlined
def forget(biquad: Row) -> None:
    biquad.near[0] = biquad.near[1] = biquad.far[0] = biquad.far[1] = 0


@subkernel
def tune_biquad(biquad: Row, cutoff: float, is_highpass: bool, rate: int) -> None:
    """A Butterworth section from the RBJ cookbook. A cutoff of 0 is off."""
    if cutoff == biquad.cutoff:
        return
    if biquad.cutoff == 0:
        forget(biquad)
    angle = 2 * math.pi * limited_cutoff(cutoff, rate) / rate
    cosine, alpha = math.cos(angle), math.sin(angle) / math.sqrt(2.0)
    biquad.b1 = (-1 - cosine if is_highpass else 1 - cosine) / (1 + alpha)
    biquad.b0 = biquad.b2 = abs(biquad.b1) / 2
    biquad.cutoff, biquad.a1, biquad.a2 = cutoff, -2 * cosine / (1 + alpha), (1 - alpha) / (1 + alpha)


@subkernel
def apply_biquad(biquad: Row, block: Array, frames: int) -> None:
    if biquad.cutoff == 0:
        return
    b0, b1, b2, a1, a2 = biquad.b0, biquad.b1, biquad.b2, biquad.a1, biquad.a2
    for channel in range(2):
        near, far = biquad.near[channel], biquad.far[channel]
        for frame in range(frames):
            sample = block[2 * frame + channel]
            block[2 * frame + channel] = out = b0 * sample + near
            near, far = b1 * sample + far - a1 * out, b2 * sample - a2 * out
        biquad.near[channel], biquad.far[channel] = flushed(near), flushed(far)
