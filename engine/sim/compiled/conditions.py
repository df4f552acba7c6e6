"""The common conditions, for kernels. `Judge` defines what each means, and answers the rest."""

import math
from dataclasses import dataclass

from engine.arrays import Array, Row, Table
from engine.kernel import inlined, subkernel
from engine.sim.compiled.operands import (
    ABSENT,
    NO,
    UNSURE,
    YES,
    bytes_at,
    holds_fraction,
    presence,
    read,
    read_as_written,
)
from engine.tables import Tables
from engine.world.records import NOBODY, record

ASK, COMPARE, ONE_OF, RUNNING, DISTANCE, COMMAND, PLAYING = range(7)
"""Forms."""
TRUTHY, IS, NOT, BELOW, ABOVE, AT_MOST, AT_LEAST = range(7)
"""Comparisons, in the order of `OPERATORS`."""

ROUNDING, MOST_SLACK, HALF_A_32_BIT_STEP = 1e-6, 1e-3, 2.0**-24
"""How far apart two fractions may be and still be equal."""
CLOSE = 2 * ROUNDING
"""Numbers that differ by less than this share may compare otherwise once they are rounded for people."""

CONDITION = record(
    operand="i4",  # its left side, then its right; for a distance, then three for each end
    item="i4",  # its stretch of `items`
    item_count="i4",
    entity="i4",
    form="i1",
    comparison="i1",
)


@dataclass(frozen=True, eq=False)
class Conditions(Tables):
    rows: Table
    operands: Table
    items: Array
    """By form: the indices that match, the addresses of nodes' `running`, commands' rows, or a sound."""
    raised: Table
    raised_count: Array
    voices: Table
    audio_state: Table


@subkernel
def answer(conditions: Conditions, row: Row) -> int:
    left, right = conditions.operands[row.operand], conditions.operands[row.operand + 1]
    if row.form == ASK:
        return UNSURE
    if row.form == COMMAND:
        return YES if count_raised(conditions, row) else ABSENT if presence(left) == ABSENT else NO
    if row.form == PLAYING:
        return YES if _is_playing(conditions, row) else NO
    is_there = presence(left)
    if is_there == YES:
        is_there = presence(right)
    if is_there != YES:
        return is_there
    if row.form == DISTANCE and presence(conditions.operands[row.operand + 5]) != YES:
        return ABSENT
    if row.form in (COMPARE, DISTANCE):
        return YES if _compare(row, left_side(conditions, row), left, right) else NO
    is_found, index = False, read(left)
    for at in range(row.item, row.item + row.item_count):
        item = conditions.items[at]
        is_found |= bytes_at(item)[0] != 0 if row.form == RUNNING else item == index
    return YES if is_found != (row.comparison == NOT) else NO


@inlined
def left_side(conditions: Conditions, row: Row) -> float:
    """The number that it compares, or NaN if that is not there."""
    operands, first, squares = conditions.operands, row.operand, 0.0
    if presence(operands[first]) != YES:
        return math.nan
    if row.form != DISTANCE:
        return read(operands[first])
    for axis in range(first + 2, first + 5):
        gap = read(operands[axis]) - read(operands[axis + 3])
        squares += gap * gap
    return math.sqrt(squares) if presence(operands[first + 5]) == YES else math.nan


@inlined
def _compare(row: Row, ours: float, left: Row, right: Row) -> bool:
    comparison, theirs, is_equal = row.comparison, read(right), False
    if comparison == TRUTHY:
        return ours != 0
    if ours == theirs or abs(ours - theirs) <= CLOSE * max(abs(ours), 1.0):
        ours, theirs = ours if row.form == DISTANCE else read_as_written(left), read_as_written(right)
        has_slack = row.form == DISTANCE or holds_fraction(left)
        is_equal = ours == theirs or (has_slack and _is_near(ours, theirs))
    if comparison <= NOT:
        return is_equal == (comparison == IS)
    if ours == theirs:
        return comparison >= AT_MOST
    return ours < theirs if comparison in (BELOW, AT_MOST) else ours > theirs


@inlined
def _is_near(ours: float, theirs: float) -> bool:
    slack = max(min(max(abs(ours), 1.0) * ROUNDING, MOST_SLACK), abs(ours) * HALF_A_32_BIT_STEP)
    return (ours % 1 != 0 or theirs % 1 != 0) and abs(ours - theirs) <= slack < math.inf


@inlined
def count_raised(conditions: Conditions, row: Row) -> int:
    count = 0
    for place in range(conditions.raised_count[0]):
        command = conditions.raised[place]
        if row.entity == NOBODY or row.entity == command.entity:
            for at in range(row.item, row.item + row.item_count):
                count += conditions.items[at] == command.row
    return count


@inlined
def _is_playing(conditions: Conditions, row: Row) -> bool:
    for place in range(conditions.audio_state[0].voices):
        voice = conditions.voices[place]
        if voice.sound == conditions.items[row.item] and not voice.fading:
            return True
    return False
