"""Checks, and the actions that do not move the agent."""

import math

from engine.ai.records import COMPARISONS, FAILURE, IDLE, RAISED, RUNNING, SUCCESS, TRUTHY, UNKNOWN
from engine.ai.runtime.lifecycle import tell_game
from engine.ai.runtime.operands import read
from engine.ai.runtime.tables import AiTables
from engine.ai.terms import SAME
from engine.arrays import Row
from engine.kernel import inlined, subkernel
from engine.scalars import i64
from engine.vectors import load, store
from engine.world.incidents import note

_IS, _NOT, _BELOW, _ABOVE, _AT_MOST = (
    COMPARISONS[name] for name in ("is", "not", "below", "above", "atMost")
)


@inlined
def check(ai: AiTables, think: Row, node: Row, memory: Row) -> int:
    memory.left = math.nan
    if node.comparison != TRUTHY:
        right_type, memory.right, _ = read(ai, think, node.value)
        if right_type == UNKNOWN:
            return note_unknown(ai, think, node, node.value)
    left_type, memory.left, _ = read(ai, think, node.operand)
    if left_type == UNKNOWN:
        return note_unknown(ai, think, node, node.operand)
    return SUCCESS if _holds(memory.left, node.comparison, memory.right) else FAILURE


@inlined
def _holds(left: float, comparison: int, right: float) -> bool:
    if comparison == TRUTHY:
        return left != 0
    if comparison in (_IS, _NOT):
        return (left == right or abs(left - right) < SAME) == (comparison == _IS)
    if comparison == _BELOW:
        return left < right
    if comparison == _ABOVE:
        return left > right
    return left <= right if comparison == _AT_MOST else left >= right


@inlined
def note_unknown(ai: AiTables, think: Row, node: Row, operand: int) -> int:
    note(ai.unknown[operand], think.tick, think.entity, node.row, operand)
    return FAILURE


@inlined
def wait(think: Row, node: Row, memory: Row) -> int:
    return SUCCESS if think.tick >= memory.since + node.ticks else RUNNING


@subkernel
def assign(ai: AiTables, think: Row, node: Row) -> int:
    slot, value = ai.blackboards[think.agent, node.slot], ai.operands[node.value]
    if slot.type != value.type or slot.number != value.number or load(slot.point) != load(value.point):
        slot.type, slot.number = value.type, value.number
        store(slot.point, load(value.point))
        slot.writer, slot.changed = node.row - think.first_row, think.tick
    return SUCCESS


@inlined
def command(ai: AiTables, think: Row, node: Row, memory: Row) -> int:
    if think.tick < memory.until:
        return FAILURE
    memory.until = think.tick + node.ticks
    if ai.raised_count[0] < len(ai.raised):
        raised = ai.raised[ai.raised_count[0]]
        raised.entity, raised.row = think.entity, node.row
        ai.raised_count[0] += 1
    think.notices |= RAISED
    return SUCCESS


@inlined
def action(ai: AiTables, think: Row, node: Row, memory: Row) -> int:
    """The game finishes it by writing a status to `memory.cursor`."""
    if memory.running and memory.cursor == IDLE:
        return RUNNING
    status = i64(memory.cursor) if memory.running else RUNNING
    memory.cursor = IDLE
    tell_game(ai, think, node.row, status)
    return status
