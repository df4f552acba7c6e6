"""Reads a voice's sound at its own speed, into a row of floats for each channel."""

from engine.arrays import Row
from engine.audio.memory import address_of, addresses_at, floats_at
from engine.audio.mixer.sinc import NARROWEST, WIDEST
from engine.audio.mixer.tables import WINDOW, MixerTables
from engine.audio.playhead import FRACTION_BITS, ONE_FRAME
from engine.kernel import inlined, subkernel
from engine.native.simd import WIDTH, interpolate, load, multiply_add, store, transpose
from engine.scalars import i64

_FLOAT_BYTES = 4
_ROOM = (WINDOW - 2 * WIDEST - 2 * WIDTH) * ONE_FRAME
"""How far a playhead may move within one window."""


@subkernel
def resample(tables: MixerTables, voice: Row, first: int, end: int) -> None:
    """Fill the voice's rows from frame `first` to `end` of the slice. A few floats after that are spoiled."""
    reach = min(max(-(-NARROWEST * voice.stride >> FRACTION_BITS), NARROWEST), WIDEST) if voice.sinc else 1
    taps = tables.sinc_banks[reach].taps if voice.sinc else 2
    cursor = voice.cursor
    while first < end:
        frames, position = (end - first + WIDTH - 1) & -WIDTH, cursor & (ONE_FRAME - 1)
        if frames * voice.stride > _ROOM:
            frames = _ROOM // voice.stride & -WIDTH
        needed = ((position + (frames - 1) * voice.stride) >> FRACTION_BITS) + taps
        start = (cursor >> FRACTION_BITS) + voice.lapped + 1 - reach
        in_place, run = _find_run(voice, start, needed)
        if not (in_place and run == needed and voice.channels == 1):
            in_place = 0
            _fill_windows(tables, voice, start, needed)
        for channel in range(voice.channels):
            window = in_place if in_place else address_of(tables.windows[channel])
            out = address_of(tables.rows[voice.row + channel, first:])
            if voice.sinc:
                _band_limit(tables, tables.sinc_banks[reach], window, position, voice.stride, out, frames)
            else:
                _interpolate(window, position, voice.stride, out, frames)
        first, cursor = first + frames, cursor + frames * voice.stride


@subkernel
def _find_run(voice: Row, index: int, count: int) -> tuple[int, int]:
    """The address of a frame, or 0 for silence, and how many of `count` frames lie together from there."""
    end = voice.loop_end if voice.loop_end else voice.frames
    if 0 < voice.loop_end <= index:
        index = voice.loop_start + (index - voice.loop_start) % (voice.loop_end - voice.loop_start)
    if not 0 <= index < end:
        return 0, min(count, -index) if index < 0 else count
    page, within = divmod(index, voice.page_frames)
    samples, run = addresses_at(voice.pages)[page], min(count, end - index, voice.page_frames - within)
    return samples + within * voice.channels * _FLOAT_BYTES if samples else 0, run


@subkernel
def _fill_windows(tables: MixerTables, voice: Row, first: int, count: int) -> None:
    """Lay frames end to end as they are played, so that the loops below meet no chunk, loop or end."""
    done = 0
    while done < count:
        samples, run = _find_run(voice, first + done, count - done)
        left, right = address_of(tables.windows[0, done:]), address_of(tables.windows[1, done:])
        _copy(samples, voice.channels, left, right, run)
        done += run


@inlined
def _copy(address: int, channels: int, left_window: int, right_window: int, frames: int) -> None:
    samples, left, right = floats_at(address), floats_at(left_window), floats_at(right_window)
    if address == 0:
        for frame in range(frames):
            left[frame] = right[frame] = 0
    elif channels == 1:
        for frame in range(frames):
            left[frame] = samples[frame]
    else:
        for frame in range(frames):
            left[frame], right[frame] = samples[2 * frame], samples[2 * frame + 1]


@inlined
def _interpolate(window: int, position: int, stride: int, out: int, frames: int) -> None:
    for frame in range(0, frames, WIDTH):
        store(out, frame, interpolate(window, position + frame * stride, stride))


@subkernel
def _band_limit(
    tables: MixerTables, bank: Row, window: int, position: int, stride: int, out: int, frames: int
) -> None:
    """Each frame's taps add up to one vector. Transposed, eight of those add up to eight frames."""
    weights, taps = address_of(tables.sinc_weights[bank.start :]), bank.taps
    shift, whole_frame = FRACTION_BITS - bank.phase_bits, (1 << bank.phase_bits) + 1
    square, half = address_of(tables.square), 1 << (shift - 1)
    for frame in range(0, frames, WIDTH):
        for place in range(WIDTH):
            index, fraction = position >> FRACTION_BITS, position & (ONE_FRAME - 1)
            row = ((fraction + half) >> shift if fraction else whole_frame) * taps
            total = load(window, index) * load(weights, row)
            total = multiply_add(load(window, index + WIDTH), load(weights, row + WIDTH), total)
            for tap in range(2 * WIDTH, taps, WIDTH):
                total = multiply_add(load(window, index + tap), load(weights, row + tap), total)
            store(square, place * WIDTH, total)
            position += stride
        transpose(square, WIDTH, square, WIDTH)
        total = load(square, i64(0))
        for place in range(1, WIDTH):
            total = total + load(square, place * WIDTH)
        store(out, frame, total)
