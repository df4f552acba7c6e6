"""The kernel that follows a stage's expectations and measures through a run. It only reads the world.

`engine.sim.conditions.Judge` defines what a condition means. This kernel settles the plain cases, and asks
Python about the rest: a number within rounding of its limit, a vector, the mixer's level.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.ai.records import POINT, UNKNOWN
from engine.arrays import Array, Row, Table
from engine.kernel import inlined, intrinsic, kernel, subkernel
from engine.tables import Tables
from engine.world.records import NOBODY, record

NO, YES, ABSENT, UNSURE = range(4)
"""Answers. A condition about something that is absent does not hold."""
ASK, COMPARE, ONE_OF, RUNNING, DISTANCE, COMMAND, PLAYING = range(7)
"""Forms."""
TRUTHY, IS, NOT, BELOW, ABOVE, AT_MOST, AT_LEAST = range(7)
"""Comparisons, in the order of `OPERATORS`."""
HOLDS_THROUGHOUT, HOLDS_ONCE, NEVER_HOLDS, MEASURED = range(4)
"""What is wanted of a condition."""
LITERAL, BYTE, FLOAT, DOUBLE, INT, UNSIGNED, LONG = range(7)
"""How an operand is stored."""
NO_TICK = -1

_CLOSE = 2e-6
"""Numbers that differ by less than this share may compare otherwise once they are rounded for people."""

_bytes, _floats, _doubles, _ints, _unsigned, _longs = (
    intrinsic("view", np.dtype(kind)) for kind in ("u1", "f4", "f8", "i4", "u4", "i8")
)

OPERAND = record(
    address="i8",
    present="i8",  # the address of the byte that says whether it is there
    mind="i8",  # for a part of a mind: the address of the behaviour that its agent last thought with
    type="i8",  # for a key: the address of its type
    number="f8",  # a literal's
    behaviour="i4",  # the one whose layout `address` assumes
    storage="i1",
    is_point="?",
)

WATCH = record(
    first="i4",  # the ticks that it judges
    last="i4",
    judged="i4",  # the latest of those that it has
    form="i1",
    comparison="i1",
    wanted="i1",
    is_decided="?",
    passed="?",
    held="?",  # at the tick before
    asks="?",  # Python is to give `answer`
    needs_words="?",  # Python is to say what it found
    answer="i1",
    answered="i4",  # the tick that `answer` is for
    blind_since="i4",  # the tick from which it has been about something absent, or 0
    first_held="i4",
    ticks_held="i4",
    times="i4",
    item="i4",  # its stretch of `items`
    item_count="i4",
    entity="i4",
    is_close="?",  # it asks about a close call
    close_answer="i1",  # what Python last said of a close call, and of which numbers
    close_left="f8",
    close_right="f8",
)


@dataclass(frozen=True, eq=False)
class Judging(Tables):
    clock: Table
    raised: Table
    raised_count: Array
    voices: Table
    audio_state: Table
    watches: Table
    lefts: Table
    rights: Table
    places: Table
    """For a distance, three operands for each end."""
    items: Array
    """By form: the indices that match, the addresses of nodes' `running`, commands' rows, or a sound."""
    wants_python: Array
    explains: int
    """Whether a failure stops the run, so that Python can say what it found."""


@kernel
def judge_tick(judging: Judging) -> int:
    """Judge the state that the world is in. Returns 1 until Python has cleared `wants_python`."""
    tick, watches, lefts, rights = judging.clock[0].tick, judging.watches, judging.lefts, judging.rights
    for index in range(len(watches)):
        watch = watches[index]
        if watch.is_decided or watch.judged == tick or not watch.first <= tick <= watch.last:
            continue
        answer = _answer(judging, watch, lefts[index], rights[index])
        if answer == UNSURE:
            if watch.answered != tick:
                watch.asks, judging.wants_python[0] = True, 1
                continue
            answer = watch.answer
        watch.judged = tick
        if watch.wanted == MEASURED:
            _measure(judging, watch, answer == YES)
        else:
            _decide(judging, watch, answer, tick)
    return int(judging.wants_python[0])


@inlined
def _decide(judging: Judging, watch: Row, answer: int, tick: int) -> None:
    watch.blind_since = (watch.blind_since or tick) if answer == ABSENT else 0
    is_well = (answer == YES) != (watch.wanted == NEVER_HOLDS)
    if tick == watch.last or is_well == (watch.wanted == HOLDS_ONCE):
        watch.is_decided, watch.passed = True, is_well
        if watch.blind_since != 0 if is_well else judging.explains != 0:
            watch.needs_words, judging.wants_python[0] = True, 1


@subkernel
def _measure(judging: Judging, watch: Row, holds: bool) -> None:
    if holds:
        watch.first_held = watch.judged if watch.first_held == NO_TICK else watch.first_held
        watch.ticks_held += watch.judged > 0
        watch.times += _count_raised(judging, watch) if watch.form == COMMAND else int(not watch.held)
    watch.held = holds


@inlined
def _answer(judging: Judging, watch: Row, left: Row, right: Row) -> int:
    if watch.form == ASK:
        return UNSURE
    if watch.form == COMMAND:
        return YES if _count_raised(judging, watch) else ABSENT if _presence(left) == ABSENT else NO
    if watch.form == PLAYING:
        return YES if _is_playing(judging, watch) else NO
    presence = _presence(left)
    if presence == YES:
        presence = _presence(right)
    if presence != YES:
        return presence
    if watch.form == COMPARE:
        return _compare(watch, _read(left), _read(right))
    if watch.form == DISTANCE:
        return _compare_distance(judging, watch, _read(right))
    is_found, index = False, _read(left)
    for at in range(watch.item, watch.item + watch.item_count):
        item = judging.items[at]
        is_found |= _bytes(item)[0] != 0 if watch.form == RUNNING else item == index
    return YES if is_found != (watch.comparison == NOT) else NO


@inlined
def _presence(operand: Row) -> int:
    if operand.present and not _bytes(operand.present)[0]:
        return ABSENT
    if operand.mind:
        behaviour = _ints(operand.mind)[0]
        if behaviour != operand.behaviour:
            return UNSURE if behaviour else ABSENT
        if operand.type:
            held = _ints(operand.type)[0]
            if held == UNKNOWN or (held == POINT) != operand.is_point:
                return ABSENT
    return YES


@inlined
def _read(operand: Row) -> float:
    storage, address = operand.storage, operand.address
    if storage == LITERAL:
        return float(operand.number)
    if storage == FLOAT:
        return np.float64(_floats(address)[0])
    if storage == DOUBLE:
        return np.float64(_doubles(address)[0])
    if storage == BYTE:
        return np.float64(_bytes(address)[0])
    if storage == INT:
        return np.float64(_ints(address)[0])
    return np.float64(_unsigned(address)[0]) if storage == UNSIGNED else np.float64(_longs(address)[0])


@inlined
def _compare(watch: Row, left: float, right: float) -> int:
    comparison = watch.comparison
    if comparison == TRUTHY:
        return YES if left != 0 else NO
    if left == right or abs(left - right) <= _CLOSE * max(abs(left), 1.0):
        if left != watch.close_left or right != watch.close_right:
            watch.close_left, watch.close_right, watch.close_answer = left, right, UNSURE
        watch.is_close = watch.close_answer == UNSURE
        return int(watch.close_answer)
    if comparison <= NOT:
        return YES if comparison == NOT else NO
    return YES if (left < right if comparison in (BELOW, AT_MOST) else left > right) else NO


@subkernel
def _compare_distance(judging: Judging, watch: Row, metres: float) -> int:
    places, first, squares = judging.places, watch.item, 0.0
    if _presence(places[first + 3]) != YES:
        return ABSENT
    for axis in range(first, first + 3):
        squares += (_read(places[axis]) - _read(places[axis + 3])) ** 2
    return _compare(watch, math.sqrt(squares), metres)


@inlined
def _count_raised(judging: Judging, watch: Row) -> int:
    count = 0
    for place in range(judging.raised_count[0]):
        command = judging.raised[place]
        if watch.entity == NOBODY or watch.entity == command.entity:
            for at in range(watch.item, watch.item + watch.item_count):
                count += judging.items[at] == command.row
    return count


@subkernel
def _is_playing(judging: Judging, watch: Row) -> bool:
    for place in range(judging.audio_state[0].voices):
        if judging.voices[place].sound == judging.items[watch.item] and not judging.voices[place].fading:
            return True
    return False
