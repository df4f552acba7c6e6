"""Voices into their buses: resample, filter, gain and pan."""

import numpy as np

from engine.arrays import Array, Row
from engine.audio.memory import addresses_at, copy_row, doubles_at, floats_at
from engine.audio.mixer.dsp import clear, flushed
from engine.audio.mixer.tables import LEFT, LEFT_INTO_RIGHT, RIGHT, RIGHT_INTO_LEFT, SMOOTHING, MixerTables
from engine.audio.playhead import FRACTION_BITS, ONE_FRAME, wrapped
from engine.kernel import inlined, kernel, subkernel
from engine.scalars import boolean, i64

_FRACTION = np.float32(1 / ONE_FRAME)


@kernel
def mix_voices(tables: MixerTables) -> None:
    """Sum a slice of the voices on each bus, and drop the orphans that have nothing more to say."""
    state, frames, kept = tables.state[0], tables.state[0].slice, 0
    for bus in range(len(tables.strips)):
        if tables.strips[bus].awake:
            clear(tables.buses[bus], frames)
    for slot in range(state.voices):
        voice = tables.voices[slot]
        done = min(voice.wait, frames)
        voice.wait -= done
        while done < frames and not voice.spent:
            done += _mix_run(tables, voice, done, frames - done)
        if not (voice.orphan and (voice.spent or is_silent(voice))):
            if kept != slot:
                copy_row(tables.voices[kept], voice)
            kept += 1
    state.voices = kept


@inlined
def is_silent(voice: Row) -> bool:
    return voice.ramp_left == 0 and voice.now[LEFT] == 0 and voice.now[RIGHT] == 0


@inlined
def _mix_run(tables: MixerTables, voice: Row, at: int, frames: int) -> int:
    """Mix as many frames as lie in one stretch of memory and one leg of the ramp, and answer how many."""
    ramping = voice.ramp_left > 0 and voice.hold == 0
    frames = min(frames, voice.ramp_left if ramping else voice.hold if voice.hold else frames)
    samples, position, stride, frames = _find_samples(voice, tables.seam, frames)
    if not is_silent(voice):
        out = i64(tables.buses[voice.bus].ctypes.data) + 2 * at * tables.buses.itemsize
        if voice.channels == 2:
            _mix_stereo(voice, samples, position, stride, out, frames, ramping)
        elif ramping:
            _mix_mono(voice, samples, position, stride, out, frames, boolean(True))
        else:
            _mix_mono(voice, samples, position, stride, out, frames, boolean(False))
    voice.cursor = wrapped(voice.cursor + frames * voice.stride, voice.loop_start, voice.loop_end)
    voice.spent = voice.cursor >> FRACTION_BITS >= voice.frames
    voice.hold = max(voice.hold - frames, 0)
    if ramping:
        voice.ramp_left -= frames
        for coefficient in range(len(voice.now) if voice.ramp_left == 0 else 0):
            voice.now[coefficient] = voice.goal[coefficient]
    return frames


@inlined
def _find_samples(voice: Row, seam: Array, frames: int) -> tuple[int, int, int, int]:
    """An address, a playhead from it, its stride, and for how many of `frames` they hold.

    Interpolation reads two frames. At the end of a chunk or a loop they lie apart, so they are brought
    together in `seam`.
    """
    index, end = voice.cursor >> FRACTION_BITS, voice.loop_end if voice.loop_end else voice.frames
    page = index // voice.page_frames
    first = page * voice.page_frames
    last, samples = min(first + voice.page_frames, end) - 1, addresses_at(voice.pages)[page]
    reach = (max(last, index + 1) << FRACTION_BITS) - voice.cursor
    frames = min(frames, (reach + voice.stride - 1) // voice.stride)
    if index < last and samples:
        return samples, voice.cursor - (first << FRACTION_BITS), voice.stride, frames
    pair, following = (
        i64(seam.ctypes.data),
        voice.loop_start if index + 1 == voice.loop_end else index + 1,
    )
    for channel in range(voice.channels):
        floats_at(pair)[channel] = _sample(voice, index, channel) if samples else 0
        floats_at(pair)[voice.channels + channel] = _sample(voice, following, channel) if samples else 0
    return pair, voice.cursor % ONE_FRAME, voice.stride if samples else 0, frames


@subkernel
def _sample(voice: Row, index: int, channel: int) -> float:
    samples = addresses_at(voice.pages)[index // voice.page_frames] if index < voice.frames else 0
    return floats_at(samples)[index % voice.page_frames * voice.channels + channel] if samples else 0.0


@inlined
def _mix_mono(
    voice: Row, address: int, position: int, stride: int, bus: int, frames: int, ramps: bool
) -> None:
    samples, out, now, slope = floats_at(address), doubles_at(bus), voice.now, voice.slope
    left, right, smoothing, level = now[LEFT], now[RIGHT], now[SMOOTHING], voice.filtered[0]
    left_slope, right_slope, smoothing_slope = slope[LEFT], slope[RIGHT], slope[SMOOTHING]
    for frame in range(frames):
        index, fraction = position >> FRACTION_BITS, np.float32(position & (ONE_FRAME - 1)) * _FRACTION
        sample = samples[index] + (samples[index + 1] - samples[index]) * fraction
        level = smoothing * sample + (1 - smoothing) * level
        out[2 * frame] += level * left
        out[2 * frame + 1] += level * right
        position += stride
        if ramps:
            left, right, smoothing = left + left_slope, right + right_slope, smoothing + smoothing_slope
    now[LEFT], now[RIGHT], now[SMOOTHING], voice.filtered[0] = left, right, smoothing, flushed(level)


@subkernel
def _mix_stereo(
    voice: Row, address: int, position: int, stride: int, bus: int, frames: int, ramps: bool
) -> None:
    samples, out, now = floats_at(address), doubles_at(bus), voice.now
    left, right = voice.filtered[0], voice.filtered[1]
    for frame in range(frames):
        index, fraction = 2 * (position >> FRACTION_BITS), np.float32(position & (ONE_FRAME - 1)) * _FRACTION
        left_sample = samples[index] + (samples[index + 2] - samples[index]) * fraction
        right_sample = samples[index + 1] + (samples[index + 3] - samples[index + 1]) * fraction
        left = now[SMOOTHING] * left_sample + (1 - now[SMOOTHING]) * left
        right = now[SMOOTHING] * right_sample + (1 - now[SMOOTHING]) * right
        out[2 * frame] += left * now[LEFT] + right * now[RIGHT_INTO_LEFT]
        out[2 * frame + 1] += right * now[RIGHT] + left * now[LEFT_INTO_RIGHT]
        position += stride
        if ramps:
            for coefficient in range(len(now)):
                now[coefficient] += voice.slope[coefficient]
    voice.filtered[0], voice.filtered[1] = flushed(left), flushed(right)
