"""Voices into their buses: resample, filter, gain and pan.

A low-pass waits on its own last result, so the channels of several voices go through it side by side.
The voices are then added one after another, so that the sum does not depend on how they were grouped.
"""

from engine.arrays import Row
from engine.audio.memory import address_of, copy_row
from engine.audio.mixer.headphones import add_to_ears, forget_ears
from engine.audio.mixer.resampler import resample
from engine.audio.mixer.tables import (
    LEFT,
    LEFT_INTO_RIGHT,
    RIGHT,
    RIGHT_INTO_LEFT,
    ROW,
    SMOOTHING,
    MixerTables,
)
from engine.audio.playhead import FRACTION_BITS, wrapped
from engine.kernel import inlined, kernel, subkernel
from engine.native.simd import WIDTH, clamp, counting, load, multiply_add, splat, store, transpose, zero_below
from engine.scalars import f32, i64

_UNHEARD = -1
_BIAS, _FAINTEST = f32(1e-28), f32(1e-22)
"""A bias keeps a dying filter clear of slow denormals, and is taken out again as too faint to hear."""


@kernel
def mix_voices(tables: MixerTables) -> None:
    """Sum a slice of the voices on each bus, and drop the orphans that have nothing more to say."""
    state, frames, first, rows = tables.state[0], tables.state[0].slice, i64(0), 0
    for bus in range(len(tables.strips)):
        for frame in range(frames if tables.strips[bus].awake else 0):
            tables.sums[bus, 0, frame] = tables.sums[bus, 1, frame] = 0
    for slot in range(state.voices):
        voice = tables.voices[slot]
        voice.row, voice.first, voice.end = _UNHEARD, min(voice.wait, frames), _end_in_slice(voice, frames)
        if voice.first < voice.end and not _is_silent(voice):
            if rows + voice.channels > WIDTH:
                _mix_group(tables, first, slot)
                first, rows = slot, 0
            voice.row, rows = rows, rows + voice.channels
            _read(tables, voice)
    if rows:
        _mix_group(tables, first, state.voices)
    _move_on(tables)
    for bus in range(len(tables.strips)):
        block, sums = tables.buses[bus], tables.sums[bus]
        for frame in range(frames if tables.strips[bus].awake else 0):
            block[2 * frame], block[2 * frame + 1] = sums[0, frame], sums[1, frame]


@inlined
def _is_silent(voice: Row) -> bool:
    return voice.ramp_left == 0 and voice.goal[LEFT] == 0 and voice.goal[RIGHT] == 0


@inlined
def _end_in_slice(voice: Row, frames: int) -> int:
    left = (voice.frames << FRACTION_BITS) - voice.cursor
    if voice.spent:
        return min(voice.wait, frames)
    if voice.loop_end or left >= frames * voice.stride:
        return frames
    return min(voice.wait + (left + voice.stride - 1) // voice.stride, frames)


@inlined
def _read(tables: MixerTables, voice: Row) -> None:
    """Put a voice's samples in its rows, and the settings of its low-pass beside those of the others."""
    resample(tables, voice, voice.first, voice.end)
    lowpasses = tables.lowpasses[0]
    for row in range(voice.row, voice.row + voice.channels):
        for frame in range(voice.first):
            tables.rows[row, frame] = 0
        lowpasses.goal[row], lowpasses.slope[row] = voice.goal[SMOOTHING], voice.slope[SMOOTHING]
        lowpasses.due[row], lowpasses.length[row] = voice.wait + voice.hold + voice.ramp_left, voice.ramp_left
        lowpasses.level[row] = voice.filtered[row - voice.row]


@subkernel
def _mix_group(tables: MixerTables, first: int, end: int) -> None:
    _filter_rows(tables)
    for slot in range(first, end):
        voice = tables.voices[slot]
        if voice.row == _UNHEARD:
            continue
        for channel in range(voice.channels):
            voice.filtered[channel] = tables.lowpasses[0].level[voice.row + channel]
            for frame in range(voice.end, voice.end + WIDTH):
                tables.rows[voice.row + channel, frame] = 0
        if voice.hrtf:
            add_to_ears(tables, voice)
            continue
        _pan(tables, voice, voice.row, i64(LEFT), i64(RIGHT if voice.channels == 1 else LEFT_INTO_RIGHT))
        if voice.channels == 2:
            _pan(tables, voice, voice.row + 1, i64(RIGHT_INTO_LEFT), i64(RIGHT))


@inlined
def _filter_rows(tables: MixerTables) -> None:
    settings, square, frames = tables.lowpasses[0], address_of(tables.square), tables.state[0].slice
    goal, slope = load(address_of(settings.goal), 0), load(address_of(settings.slope), 0)
    due, length = load(address_of(settings.due), 0), load(address_of(settings.length), 0)
    level, zero, one = load(address_of(settings.level), 0), splat(f32(0)), splat(f32(1))
    back = zero - slope
    for first in range(0, frames, WIDTH):
        rows = address_of(tables.rows) + first * tables.rows.itemsize
        transpose(rows, ROW, square, WIDTH)
        for frame in range(min(WIDTH, frames - first)):
            share = multiply_add(back, clamp(due, zero, length), goal)
            taken = multiply_add(share, load(square, frame * WIDTH), splat(_BIAS))
            level, due = multiply_add(one - share, level, taken), due - one
            store(square, frame * WIDTH, zero_below(level, _FAINTEST))
        transpose(square, WIDTH, rows, ROW)
    store(address_of(settings.level), 0, level)


@subkernel
def _pan(tables: MixerTables, voice: Row, row: int, to_left: int, to_right: int) -> None:
    """Add a row to its bus. A gain is reckoned back from its ramp's end, and so gathers no rounding."""
    samples, zero = address_of(tables.rows[row]), splat(f32(0))
    left, right = address_of(tables.sums[voice.bus, 0]), address_of(tables.sums[voice.bus, 1])
    left_goal, left_back = splat(f32(voice.goal[to_left])), splat(f32(-voice.slope[to_left]))
    right_goal, right_back = splat(f32(voice.goal[to_right])), splat(f32(-voice.slope[to_right]))
    due, length = (
        splat(f32(voice.wait + voice.hold + voice.ramp_left)) - counting(),
        splat(f32(voice.ramp_left)),
    )
    for frame in range(0, voice.end, WIDTH):
        sample, to_go = load(samples, frame), clamp(due, zero, length)
        store(left, frame, multiply_add(sample, multiply_add(left_back, to_go, left_goal), load(left, frame)))
        store(
            right,
            frame,
            multiply_add(sample, multiply_add(right_back, to_go, right_goal), load(right, frame)),
        )
        due = due - splat(f32(WIDTH))


@inlined
def _move_on(tables: MixerTables) -> None:
    state, kept = tables.state[0], 0
    for slot in range(state.voices):
        voice = tables.voices[slot]
        _advance(voice, voice.end - voice.first)
        if not (voice.orphan and (voice.spent or _is_silent(voice))):
            if kept != slot:
                copy_row(tables.voices[kept], voice)
            kept += 1
    state.voices = kept


@inlined
def _advance(voice: Row, frames: int) -> None:
    reached, held = voice.cursor + frames * voice.stride, min(voice.hold, frames)
    voice.cursor = wrapped(reached, voice.loop_start, voice.loop_end)
    voice.lapped += (reached - voice.cursor) >> FRACTION_BITS
    voice.spent = voice.spent or voice.cursor >> FRACTION_BITS >= voice.frames
    voice.wait, voice.hold = voice.wait - voice.first, voice.hold - held
    voice.ramp_left, voice.glide_left = (
        max(voice.ramp_left - frames + held, 0),
        max(voice.glide_left - frames, 0),
    )
    if _is_silent(voice) and voice.row != _UNHEARD:  # wherever in the slice that began
        voice.filtered[0] = voice.filtered[1] = 0
        forget_ears(voice)
