"""The kernel that follows a stage's expectations and measures through a run. It only reads the world."""

import math
from dataclasses import dataclass

from engine.arrays import Array, Row, Table
from engine.kernel import inlined, kernel, subkernel
from engine.sim.compiled.conditions import (
    CLOSE,
    COMMAND,
    COMPARE,
    DISTANCE,
    Conditions,
    answer,
    count_raised,
    left_side,
)
from engine.sim.compiled.operands import ABSENT, LITERAL, UNSURE, YES
from engine.tables import Tables
from engine.world.records import record

HOLDS_THROUGHOUT, HOLDS_ONCE, NEVER_HOLDS, MEASURED = range(4)
"""What is wanted of a condition."""
NO_TICK = -1

WATCH = record(
    low="f8",  # while its left side stays between these, the answer is the last one
    high="f8",
    left="f8",  # its left side, as of `read_on`
    read_on="i4",
    reader="i4",  # the first watch with the same left side, which reads it for all
    first="i4",  # the ticks that it judges
    last="i4",
    judged="i4",  # the latest of those on which it was answered afresh
    answered="i4",  # the tick that `answer` is for
    blind_since="i4",  # the tick from which it has been about something absent, or 0
    first_held="i4",
    ticks_held="i4",
    times="i4",
    wanted="i1",
    answer="i1",
    is_decided="?",
    passed="?",
    held="?",  # at the tick before
    asks="?",  # Python is to give `answer`
    needs_words="?",  # Python is to say what it found
)


@dataclass(frozen=True, eq=False)
class Judging(Tables):
    clock: Table
    conditions: Conditions
    watches: Table
    """One for each condition."""
    wants_python: Array
    explains: int
    """Whether a failure stops the run, so that Python can say what it found."""


@kernel
def judge_tick(judging: Judging) -> int:
    """Judge the state that the world is in. Returns 1 until Python has cleared `wants_python`."""
    tick, watches, conditions = judging.clock[0].tick, judging.watches, judging.conditions
    rows = conditions.rows
    for index in range(len(watches)):
        watch = watches[index]
        if watch.low < watch.high and tick < watch.last:
            reader = watches[watch.reader]
            if reader.read_on != tick:
                reader.left, reader.read_on = left_side(conditions, rows[index]), tick
            if watch.low < reader.left < watch.high:
                continue
        if not watch.is_decided and watch.judged != tick and watch.first <= tick <= watch.last:
            _judge(judging, watch, rows[index], tick)
    return int(judging.wants_python[0])


@subkernel
def _judge(judging: Judging, watch: Row, row: Row, tick: int) -> None:
    found, watch.low, watch.high = answer(judging.conditions, row), 0, 0
    if found == UNSURE:
        if watch.answered != tick:
            watch.asks, judging.wants_python[0] = True, 1
            return
        found = watch.answer
    watch.judged = tick
    if watch.wanted == MEASURED:
        _measure(judging.conditions, watch, row, found == YES)
    else:
        _decide(judging, watch, found, tick)
        if not watch.is_decided and found != ABSENT and row.form in (COMPARE, DISTANCE):
            _rest(judging.conditions, watch, row)


@inlined
def _decide(judging: Judging, watch: Row, found: int, tick: int) -> None:
    watch.blind_since = (watch.blind_since or tick) if found == ABSENT else 0
    is_well = (found == YES) != (watch.wanted == NEVER_HOLDS)
    if tick == watch.last or is_well == (watch.wanted == HOLDS_ONCE):
        watch.is_decided, watch.passed = True, is_well
        if watch.blind_since != 0 if is_well else judging.explains != 0:
            watch.needs_words, judging.wants_python[0] = True, 1


@inlined
def _rest(conditions: Conditions, watch: Row, row: Row) -> None:
    """Nothing can change until the number comes near its limit."""
    limit, left = conditions.operands[row.operand + 1], left_side(conditions, row)
    margin = 2 * CLOSE * max(abs(limit.number), 1.0)
    if limit.storage == LITERAL and left > limit.number + margin:
        watch.low, watch.high = limit.number + margin, math.inf
    elif limit.storage == LITERAL and left < limit.number - margin:
        watch.low, watch.high = -math.inf, limit.number - margin


@inlined
def _measure(conditions: Conditions, watch: Row, row: Row, holds: bool) -> None:
    if holds:
        watch.first_held = watch.judged if watch.first_held == NO_TICK else watch.first_held
        watch.ticks_held += watch.judged > 0
        watch.times += count_raised(conditions, row) if row.form == COMMAND else int(not watch.held)
    watch.held = holds
