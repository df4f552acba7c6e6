"""Brings the mixer's voices into line with the cues of a tick."""

import math

import numpy as np

from engine.arrays import Array, Row
from engine.audio.components import RATE
from engine.audio.mixer.feed import CUES, Feed
from engine.audio.mixer.filters import limited_cutoff
from engine.audio.mixer.headphones import aim_ears
from engine.audio.mixer.tables import (
    LEFT,
    LEFT_INTO_RIGHT,
    LONGEST_STRIDE,
    RIGHT,
    RIGHT_INTO_LEFT,
    SMOOTHING,
    MixerTables,
)
from engine.audio.playhead import DEFAULT_RAMP, FRACTION_BITS, ramp_frames, stride_of, wrapped
from engine.kernel import inlined, subkernel
from engine.scalars import boolean, f32, i64

_NOT_FOUND = -1


@subkernel
def follow_cues(tables: MixerTables, feed: Feed, lane: int, count: int, late: int) -> None:
    """Play the feed's next `count` cues, whose time came `late` frames ago."""
    state, slot = tables.state[0], i64(0)
    for number in range(count):
        cue = feed.cues[(feed.flow[0].cues_read + number) % CUES]
        found = _find(tables, lane, cue, slot)
        if found != _NOT_FOUND:
            _steer(tables.voices[found], cue, state.rate)
        elif state.voices < len(tables.voices):
            found, state.voices = state.voices, state.voices + 1
            _begin(tables.voices[found], cue, lane, late, state.rate)
        else:
            continue
        tables.voices[found].cued = tables.strips[cue.bus].awake = True
        slot = found + 1
    for slot in range(state.voices):
        voice = tables.voices[slot]
        if voice.lane == lane and not voice.cued:
            let_go(voice)
        voice.cued = False


@inlined
def _find(tables: MixerTables, lane: int, cue: Row, likeliest: int) -> int:
    """Cues and voices are both oldest first, so the search rarely takes a second step.

    A voice whose file has been edited has other samples, and counts as another voice.
    """
    count = tables.state[0].voices
    for slot in range(likeliest, likeliest + count):
        slot = slot if slot < count else slot - count
        voice = tables.voices[slot]
        if voice.id == cue.id and voice.pages == cue.pages and voice.lane == lane and not voice.orphan:
            return slot
    return _NOT_FOUND


@subkernel
def let_go(voice: Row) -> None:
    """A voice that was ending anyway rings out, for the mixer may be behind its world. Others fade."""
    if not (voice.orphan or voice.ends):
        _take_stock(voice)
        for coefficient in range(SMOOTHING):
            voice.goal[coefficient] = 0
        _start_ramp(voice, DEFAULT_RAMP)
        voice.hold = 0
    voice.orphan = True


@inlined
def _begin(voice: Row, cue: Row, lane: int, late: int, rate: int) -> None:
    voice.pages, voice.page_frames = cue.pages, cue.page_frames
    voice.frames, voice.channels = cue.frames, cue.channels
    voice.id, voice.lane, voice.on_beat, voice.cursor = cue.id, lane, cue.on_beat, cue.cursor
    voice.orphan, voice.hold, voice.ramp_left = False, 0, 0
    voice.filtered[0] = voice.filtered[1] = 0
    voice.lapped, voice.hrtf = 0, False
    delay = cue.delay * rate // RATE
    missed = max(late - delay, 0) if cue.on_beat else 0
    voice.wait, voice.spent = max(delay - late, 0), False
    voice.cursor += missed * stride_of(cue.speed, rate)
    if cue.fresh and missed == 0:
        _set_coefficients(voice.goal, voice, cue, cue.level, rate)
        _steer(voice, cue, rate)
    else:  # it is joined part-way, so it fades in to where its ramp has got to, and the next cue aims it
        _follow_playhead(voice, cue, rate)
        _set_coefficients(voice.goal, voice, cue, f32(0), rate)
        _aim(voice, cue, cue.gain if cue.ramp_left <= DEFAULT_RAMP else cue.level, DEFAULT_RAMP, rate)


@subkernel
def _steer(voice: Row, cue: Row, rate: int) -> None:
    _follow_playhead(voice, cue, rate)
    if cue.changed:
        _aim(voice, cue, cue.gain, ramp_frames(cue.fade, rate), rate)
        voice.hold = cue.ramp_delay * rate // RATE
    elif cue.swept:
        _aim(voice, cue, cue.gain, max(cue.ramp_left * rate // RATE, 1), rate)
        voice.ramp_left = max(voice.ramp_left - 1, 0)
    elif (voice.gain, voice.pan, voice.cutoff, voice.hrtf) != (cue.gain, cue.pan, cue.cutoff, cue.hrtf):
        _aim(voice, cue, cue.gain, max(cue.ramp_left * rate // RATE, DEFAULT_RAMP), rate)


@subkernel
def _follow_playhead(voice: Row, cue: Row, rate: int) -> None:
    voice.bus, voice.ends, voice.speed, voice.sinc = cue.bus, cue.ends, cue.speed, cue.sinc
    voice.stride = min(max(stride_of(cue.speed, rate), 1), LONGEST_STRIDE)
    fits = cue.loop_start < cue.loop_end <= voice.frames
    loop_end = cue.loop_end if fits else 0
    if voice.loop_start != cue.loop_start or voice.loop_end != loop_end:
        voice.loop_start, voice.loop_end, voice.lapped = cue.loop_start, loop_end, 0
    voice.cursor = wrapped(voice.cursor, voice.loop_start, voice.loop_end)
    voice.spent = voice.cursor >> FRACTION_BITS >= voice.frames


@subkernel
def _aim(voice: Row, cue: Row, gain: float, frames: int, rate: int) -> None:
    if cue.hrtf and (cue.pan != voice.pan or not voice.hrtf):
        aim_ears(voice, cue.pan, rate, boolean(voice.hrtf))
    voice.gain, voice.pan, voice.cutoff, voice.hrtf = gain, cue.pan, cue.cutoff, cue.hrtf
    _take_stock(voice)
    _set_coefficients(voice.goal, voice, cue, gain, rate)
    _start_ramp(voice, frames)


@inlined
def _take_stock(voice: Row) -> None:
    """Note where the coefficients have got to, before they are given new goals."""
    for coefficient in range(len(voice.start)):
        voice.start[coefficient] = voice.goal[coefficient] - voice.slope[coefficient] * voice.ramp_left


@inlined
def _start_ramp(voice: Row, frames: int) -> None:
    voice.ramp_left = 0
    for coefficient in range(len(voice.start)):
        voice.slope[coefficient] = (voice.goal[coefficient] - voice.start[coefficient]) / frames
        if voice.slope[coefficient] != 0:
            voice.ramp_left = frames


@subkernel
def _set_coefficients(out: Array, voice: Row, cue: Row, gain: float, rate: int) -> None:
    """A mono sound is panned at equal power. A stereo one folds its far channel into the near one."""
    pan, quarter = np.float64(cue.pan), math.pi / 2
    if cue.hrtf:
        out[LEFT] = out[RIGHT] = math.sqrt(0.5)
        out[RIGHT_INTO_LEFT] = out[LEFT_INTO_RIGHT] = 0
    elif voice.channels == 1:
        out[LEFT], out[RIGHT] = math.sin((1 - pan) * quarter / 2), math.sin((1 + pan) * quarter / 2)
        out[RIGHT_INTO_LEFT] = out[LEFT_INTO_RIGHT] = 0
    else:
        leftward, rightward = max(-pan, 0.0), max(pan, 0.0)
        out[LEFT], out[LEFT_INTO_RIGHT] = math.sin((1 - rightward) * quarter), math.sin(rightward * quarter)
        out[RIGHT], out[RIGHT_INTO_LEFT] = math.sin((1 - leftward) * quarter), math.sin(leftward * quarter)
    for coefficient in range(SMOOTHING):
        out[coefficient] *= gain
    cutoff = limited_cutoff(np.float64(cue.cutoff), rate)
    out[SMOOTHING] = 1 - math.exp(-2 * math.pi * cutoff / rate) if cue.cutoff else 1
