"""Biquads, and the bus filters that are made of them."""

import math

from engine.arrays import Array, Row
from engine.audio.laws import HIGHEST_CUTOFF, LOWEST_CUTOFF
from engine.audio.mixer.dsp import advance, aim, flushed
from engine.kernel import inlined, subkernel
from engine.scalars import i64

_AT_ONCE = i64(0)


@inlined
def limited_cutoff(cutoff: float, rate: int) -> float:
    return min(max(cutoff, LOWEST_CUTOFF), HIGHEST_CUTOFF, 0.45 * rate)


@subkernel
def forget(biquad: Row) -> None:
    for channel in range(2):
        for place in range(4):
            biquad.past[channel, place] = 0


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
def apply_biquad(biquad: Row, block: Array, first: int, frames: int) -> None:
    """Filter a block from frame `first` up to `frames`."""
    if biquad.cutoff == 0:
        return
    b0, b1, b2, a1, a2, past = biquad.b0, biquad.b1, biquad.b2, biquad.a1, biquad.a2, biquad.past
    for channel in range(2):
        in1, in2, out1, out2 = past[channel, 0], past[channel, 1], past[channel, 2], past[channel, 3]
        for frame in range(first, frames):
            sample = block[2 * frame + channel]
            block[2 * frame + channel] = out = b0 * sample + b1 * in1 + b2 * in2 - a2 * out2 - a1 * out1
            in1, in2, out1, out2 = sample, in1, out, out1
        past[channel, 0], past[channel, 1] = in1, in2
        past[channel, 2], past[channel, 3] = flushed(out1), flushed(out2)


@subkernel
def aim_filter(bus_filter: Row, cutoff: float, frames: int) -> None:
    """Glide to a cutoff, or fade out for 0. A filter that was off fades in at its cutoff."""
    if cutoff > 0:
        aim(bus_filter.log_cutoff, math.log(cutoff), frames if bus_filter.wet.value else _AT_ONCE)
    aim(bus_filter.wet, 1.0 if cutoff > 0 else 0.0, frames)


@subkernel
def apply_filter(bus_filter: Row, is_highpass: bool, block: Array, frames: int, rate: int) -> None:
    biquad, log_cutoff, wet = bus_filter.biquad, bus_filter.log_cutoff, bus_filter.wet
    moving = min(max(log_cutoff.left, wet.left), frames)
    for frame in range(moving):
        left, right, share = block[2 * frame], block[2 * frame + 1], advance(wet)
        tune_biquad(biquad, math.exp(advance(log_cutoff)), is_highpass, rate)
        apply_biquad(biquad, block, frame, frame + 1)
        block[2 * frame] = left + (block[2 * frame] - left) * share
        block[2 * frame + 1] = right + (block[2 * frame + 1] - right) * share
    if moving < frames:
        tune_biquad(biquad, math.exp(log_cutoff.value) if wet.value else 0.0, is_highpass, rate)
        apply_biquad(biquad, block, moving, frames)
