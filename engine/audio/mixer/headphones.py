"""Origin's headphone panner: each ear hears a voice later and duller as the head comes between them."""

import math

import numpy as np

from engine.arrays import Row
from engine.audio.mixer.dsp import flushed
from engine.audio.mixer.tables import EAR_HISTORY, LEFT, MixerTables
from engine.audio.playhead import DEFAULT_RAMP
from engine.kernel import inlined, subkernel

_HEAD_SECONDS = 0.0875 / 343
"""The time that sound takes to cross the radius of a head."""
_DELAY, _BRIGHTNESS = range(2)


@subkernel
def forget_ears(voice: Row) -> None:
    for frame in range(EAR_HISTORY):
        voice.history[frame] = 0
    for ear in range(2):
        voice.ear_past[ear, 0] = voice.ear_past[ear, 1] = 0


@subkernel
def aim_ears(voice: Row, pan: float, rate: int, glides: bool) -> None:
    """`pan` is the cosine of the voice's angle from the right ear's axis."""
    if not glides:
        forget_ears(voice)
    for ear in range(2):
        angle = math.acos(np.float64(pan if ear else -pan))
        path = 1 - math.cos(angle) if angle < math.pi / 2 else 1 + angle - math.pi / 2
        goals = path * _HEAD_SECONDS * rate, 1.05 + 0.95 * math.cos(1.2 * angle)
        for part in range(2):
            now = voice.ear_goal[ear, part] - voice.ear_slope[ear, part] * voice.glide_left
            voice.ear_goal[ear, part] = goals[part]
            voice.ear_slope[ear, part] = (goals[part] - now) / DEFAULT_RAMP if glides else 0.0
    voice.glide_left = DEFAULT_RAMP


@subkernel
def add_to_ears(tables: MixerTables, voice: Row) -> None:
    """Add the mean of a voice's rows to its bus."""
    head, rows, sums = _HEAD_SECONDS * tables.state[0].rate, tables.rows, tables.sums[voice.bus]
    scale, due = 1 / (1 + head), voice.wait + voice.hold + voice.ramp_left
    for frame in range(voice.first, voice.end):
        now, to_glide = tables.state[0].frame + frame, max(voice.glide_left - frame + voice.first, 0)
        voice.history[now % EAR_HISTORY] = (
            rows[voice.row, frame] + rows[voice.row + voice.channels - 1, frame]
        ) / 2
        gain = voice.goal[LEFT] - voice.slope[LEFT] * min(max(due - frame, 0), voice.ramp_left)
        for ear in range(2):
            sample = _delayed(
                voice, now, voice.ear_goal[ear, _DELAY] - voice.ear_slope[ear, _DELAY] * to_glide
            )
            treble = head * (voice.ear_goal[ear, _BRIGHTNESS] - voice.ear_slope[ear, _BRIGHTNESS] * to_glide)
            fed = (1 + treble) * sample + (1 - treble) * voice.ear_past[ear, 0]
            out = fed * scale - (1 - head) * scale * voice.ear_past[ear, 1]
            voice.ear_past[ear, 0], voice.ear_past[ear, 1] = sample, out
            sums[ear, frame] += gain * out
    for ear in range(2):
        voice.ear_past[ear, 1] = flushed(voice.ear_past[ear, 1])


@inlined
def _delayed(voice: Row, now: int, frames: float) -> float:
    whole = int(frames)
    later, earlier = (
        voice.history[(now - whole) % EAR_HISTORY],
        voice.history[(now - whole - 1) % EAR_HISTORY],
    )
    return later + (earlier - later) * (frames - whole)
