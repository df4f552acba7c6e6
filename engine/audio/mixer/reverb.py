"""The shared reverb: Freeverb's eight combs and four all-passes for each ear."""

import numpy as np

from engine.arrays import Array, Row, Table
from engine.audio.memory import doubles_at
from engine.audio.mixer.tables import ALL_PASSES, COMBS, SLICE, STEREO_SPREAD, TUNING_RATE, MixerTables
from engine.kernel import inlined, subkernel
from engine.scalars import i64

INPUT_GAIN = 0.015
_IDLE_SECONDS = 8
_FAINTEST_INPUT = 1e-30


def lay_out_lines(tables: MixerTables, rate: int) -> None:
    start = 0
    for table, lengths in ((tables.combs, COMBS), (tables.all_passes, ALL_PASSES)):
        for channel, number in np.ndindex(table.shape):
            length = (lengths[number] + channel * STEREO_SPREAD) * rate // TUNING_RATE
            table[channel, number] = start, length, 0, 0
            start += length
    tables.lines[:start] = 0


@subkernel
def silence_reverb(tables: MixerTables) -> None:
    last = tables.all_passes[1, len(ALL_PASSES) - 1]
    for index in range(last.start + last.length):
        tables.lines[index] = 0
    for number in range(len(COMBS)):
        tables.combs[0, number].damped = tables.combs[1, number].damped = 0
    tables.reverb[0].ringing = False


@subkernel
def add_reverb(tables: MixerTables, block: Array, frames: int, is_sent_to: bool) -> None:
    """Add the return of `rack.sends` to a block."""
    reverb, now = tables.reverb[0], tables.state[0].frame
    if reverb.ringing and now % SLICE == 0 and now - reverb.last_input > _IDLE_SECONDS * tables.state[0].rate:
        silence_reverb(tables)
    for frame in range(frames - 1 if is_sent_to else -1, -1, -1):
        if abs(tables.sends[frame]) > _FAINTEST_INPUT:
            reverb.last_input, reverb.ringing = now + frame, True
            break
    if not reverb.ringing:
        return
    tail = tables.ducks[0]  # free by now
    for channel in range(2):
        for frame in range(frames):
            tail[frame] = 0
        for first in range(0, len(COMBS), 4):
            _run_four_combs(tables, tables.combs[channel, first:], tail, frames)
        for number in range(len(ALL_PASSES)):
            _run_all_pass(tables.lines, tables.all_passes[channel, number], tail, frames)
        for frame in range(frames):
            block[2 * frame + channel] += tail[frame]


@subkernel
def _run_four_combs(tables: MixerTables, combs: Table, tail: Array, frames: int) -> None:
    """Each comb waits on its own last result, so four together take little longer than one."""
    a, b, c, d, done = combs[0], combs[1], combs[2], combs[3], 0
    feedback, damping = tables.reverb[0].feedback, tables.reverb[0].damping
    damped_a, damped_b, damped_c, damped_d = a.damped, b.damped, c.damped, d.damped
    while done < frames:
        run = min(frames - done, a.length - a.at, b.length - b.at, c.length - c.at, d.length - d.at)
        line_a, line_b = _take(tables.lines, a, run), _take(tables.lines, b, run)
        line_c, line_d = _take(tables.lines, c, run), _take(tables.lines, d, run)
        sends, out = _from(tables.sends, done), _from(tail, done)
        for frame in range(run):
            sent, old_a, old_b, old_c, old_d = (
                sends[frame],
                line_a[frame],
                line_b[frame],
                line_c[frame],
                line_d[frame],
            )
            out[frame] += (old_a + old_b) + (old_c + old_d)
            damped_a = old_a * (1 - damping) + damped_a * damping
            damped_b = old_b * (1 - damping) + damped_b * damping
            damped_c = old_c * (1 - damping) + damped_c * damping
            damped_d = old_d * (1 - damping) + damped_d * damping
            line_a[frame], line_b[frame] = sent + damped_a * feedback, sent + damped_b * feedback
            line_c[frame], line_d[frame] = sent + damped_c * feedback, sent + damped_d * feedback
        done += run
    a.damped, b.damped, c.damped, d.damped = damped_a, damped_b, damped_c, damped_d


@subkernel
def _run_all_pass(lines: Array, all_pass: Row, tail: Array, frames: int) -> None:
    done = 0
    while done < frames:
        run = min(frames - done, all_pass.length - all_pass.at)
        line, samples = _take(lines, all_pass, run), _from(tail, done)
        for frame in range(run):
            line[frame], samples[frame] = samples[frame] + 0.5 * line[frame], line[frame] - samples[frame]
        done += run


@inlined
def _take(lines: Array, line: Row, frames: int) -> Array:
    """The next `frames` cells of a delay line, which must not pass its end."""
    cells = _from(lines, line.start + line.at)
    line.at = line.at + frames if line.at + frames < line.length else 0
    return cells


@inlined
def _from(samples: Array, first: int) -> Array:
    return doubles_at(i64(samples.ctypes.data) + first * samples.itemsize)
