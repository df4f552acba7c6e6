"""A bus's equaliser, distortion and echo."""

import math

import numpy as np

from engine.arrays import Array, Row
from engine.audio.components import MAX_DELAY, MAX_FEEDBACK
from engine.audio.laws import MOST_DRIVE
from engine.audio.mixer.dsp import advance, aim, retention
from engine.audio.mixer.filters import apply_biquad, forget, limited_cutoff
from engine.kernel import inlined, subkernel
from engine.scalars import i64

_LOW_SHELF, _PEAK, _HIGH_SHELF = map(i64, (1, 0, -1))
"""A shelf's number is the sign of the cosine in its formula."""
_AT_ONCE = i64(0)
_FAINTEST_ECHO, _LOUDEST_ECHO = 1e-12, 1e30
_GAUGE_SECONDS = 0.3


@subkernel
def tune_inserts(strip: Row, effects: Row, rate: int, frames: int) -> None:
    """Settings move over `frames`. One that is switched off fades out as it was."""
    _aim_band(strip.low, effects.eqLow, effects.eqLowFreq, effects.eqMidQ, frames)
    _aim_band(strip.mid, effects.eqMid, effects.eqMidFreq, effects.eqMidQ, frames)
    _aim_band(strip.high, effects.eqHigh, effects.eqHighFreq, effects.eqMidQ, frames)
    if effects.distortion > 0:
        aim(
            strip.drive,
            1 + (MOST_DRIVE - 1) * effects.distortion,
            frames if strip.distorted.value else _AT_ONCE,
        )
    aim(strip.distorted, np.float64(effects.distortionMix) if effects.distortion > 0 else 0.0, frames)
    echo, length = strip.echo, i64(min(effects.delay, MAX_DELAY) * rate + 0.5) if effects.delay > 0 else 0
    if length != echo.length and (length or not frames):
        echo.length, echo.at, echo.is_full = length, 0, False
    echo.is_on = length > 0
    if echo.is_on:
        echo.feedback = min(effects.delayFeedback, MAX_FEEDBACK)
    aim(echo.mix, np.float64(effects.delayMix) if echo.is_on else 0.0, frames)


@subkernel
def _aim_band(band: Row, decibels: float, hertz: float, q: float, frames: int) -> None:
    """A band that glides to 0 dB runs on, as it still rings. One that jumps there is off."""
    glide = frames if band.decibels.value else _AT_ONCE
    if decibels == 0 and frames == 0:
        band.biquad.cutoff = 0
    aim(band.log_hertz, math.log(max(np.float64(hertz), 1.0)), glide)
    aim(band.q, max(np.float64(q), 0.1), glide)
    aim(band.decibels, np.float64(decibels), frames)


@inlined
def _is_heard(ramp: Row) -> bool:
    return ramp.value != 0 or ramp.left > 0


@subkernel
def equalise(strip: Row, block: Array, frames: int, rate: int) -> None:
    is_on = _is_heard(strip.low.decibels) or _is_heard(strip.mid.decibels) or _is_heard(strip.high.decibels)
    before = _energy(block, frames) if is_on else 0.0
    _apply_band(strip.low, _LOW_SHELF, block, frames, rate)
    _apply_band(strip.mid, _PEAK, block, frames, rate)
    _apply_band(strip.high, _HIGH_SHELF, block, frames, rate)
    _gauge(strip.equaliser_gauge, is_on, before, block, frames, rate)


@subkernel
def _apply_band(band: Row, shape: int, block: Array, frames: int, rate: int) -> None:
    moving = min(max(band.decibels.left, band.log_hertz.left, band.q.left), frames)
    for frame in range(moving):
        _tune_band(band.biquad, shape, advance(band.decibels), advance(band.log_hertz), advance(band.q), rate)
        apply_biquad(band.biquad, block, frame, frame + 1)
    if moving < frames:
        _tune_band(band.biquad, shape, band.decibels.value, band.log_hertz.value, band.q.value, rate)
        apply_biquad(band.biquad, block, moving, frames)


@subkernel
def _tune_band(biquad: Row, shape: int, decibels: float, log_hertz: float, q: float, rate: int) -> None:
    """A peak or a shelf from the RBJ cookbook."""
    if decibels == 0 and biquad.cutoff == 0:
        return
    if biquad.cutoff == 0:
        forget(biquad)
    biquad.cutoff = limited_cutoff(math.exp(log_hertz), rate)
    gain, angle = 10 ** (decibels / 40), 2 * math.pi * biquad.cutoff / rate
    if shape == _PEAK:
        alpha, middle = math.sin(angle) / (2 * q), -2 * math.cos(angle)
        b, a = (1 + alpha * gain, middle, 1 - alpha * gain), (1 + alpha / gain, middle, 1 - alpha / gain)
    else:
        more, less, cosine, k = (
            gain + 1,
            gain - 1,
            shape * math.cos(angle),
            math.sin(angle) * math.sqrt(2 * gain),
        )
        top, bottom = more - less * cosine, more + less * cosine
        b = gain * (top + k), shape * 2 * gain * (less - more * cosine), gain * (top - k)
        a = bottom + k, shape * -2 * (less + more * cosine), bottom - k
    biquad.b0, biquad.b1, biquad.b2 = b[0] / a[0], b[1] / a[0], b[2] / a[0]
    biquad.a1, biquad.a2 = a[1] / a[0], a[2] / a[0]


@subkernel
def distort(strip: Row, block: Array, frames: int, rate: int) -> None:
    is_on = _is_heard(strip.distorted)
    before, drive, ceiling = _energy(block, frames) if is_on else 0.0, 0.0, 1.0
    for frame in range(frames if is_on else 0):
        share, wanted = advance(strip.distorted), advance(strip.drive)
        if wanted != drive:
            drive, ceiling = wanted, math.tanh(wanted)
        for sample in range(2 * frame, 2 * frame + 2):
            block[sample] += share * (math.tanh(drive * block[sample]) / ceiling - block[sample])
    _gauge(strip.distortion_gauge, is_on, before, block, frames, rate)


@subkernel
def add_echo(strip: Row, line: Array, block: Array, frames: int, rate: int) -> None:
    echo = strip.echo
    is_on = echo.length > 0
    before = _energy(block, frames) if is_on else 0.0
    for frame in range(frames if is_on else 0):
        mix = advance(echo.mix)
        for channel in range(2):
            sample, heard = block[2 * frame + channel], line[echo.at, channel] if echo.is_full else 0.0
            kept = sample + echo.feedback * heard
            line[echo.at, channel] = kept if _FAINTEST_ECHO < abs(kept) < _LOUDEST_ECHO else 0.0
            block[2 * frame + channel] = sample + mix * heard
        echo.at += 1
        if echo.at == echo.length:
            echo.at, echo.is_full = 0, True
    if not (echo.is_on or _is_heard(echo.mix)):
        echo.length = 0
    _gauge(strip.echo_gauge, is_on, before, block, frames, rate)


@subkernel
def forget_inserts(strip: Row) -> None:
    forget(strip.low.biquad)
    forget(strip.mid.biquad)
    forget(strip.high.biquad)
    strip.echo.at, strip.echo.is_full = 0, False


@subkernel
def _energy(block: Array, frames: int) -> float:
    total = 0.0
    for sample in range(2 * frames):
        total += block[sample] * block[sample]
    return total


@subkernel
def _gauge(gauge: Row, is_on: bool, before: float, block: Array, frames: int, rate: int) -> None:
    """What these inserts do to a level depends on the sound, so it is measured."""
    if is_on and math.isfinite(gauge.before + gauge.after):
        kept = retention(_GAUGE_SECONDS / frames, rate)
        gauge.before, gauge.after = gauge.before * kept + before, gauge.after * kept + _energy(block, frames)
    else:
        gauge.before = gauge.after = 0
