"""Nodes with children.

Each is called on entering, with `child` NONE, and again with every child's status. It returns its own status
and NONE, or else the child to tick next.
"""

from typing import TypeAlias

from engine.ai.records import FAILURE, IDLE, NONE, RUNNING, SUCCESS
from engine.ai.runtime.lifecycle import memory_of, reset
from engine.ai.runtime.operands import ELAPSED
from engine.ai.runtime.tables import AiTables
from engine.arrays import Row
from engine.kernel import inlined

Move: TypeAlias = tuple[int, int]

_TIME_SLACK = 1e-6


@inlined
def in_order(ai: AiTables, think: Row, node: Row, child: int, answer: int, go_on: int) -> Move:
    """A selector goes on past failures, and a sequence past successes."""
    if child == NONE:
        return go_on, node.child
    later = ai.instructions[child].sibling
    if answer == go_on:
        return go_on, later
    # A failure is blamed on the guard that gave way, however deep it is.
    cause = think.latest if answer == FAILURE else child
    while later != NONE:
        if memory_of(ai, think, later).running:
            reset(ai, think, later, cause)
        later = ai.instructions[later].sibling
    return answer, NONE


@inlined
def steps(ai: AiTables, node: Row, memory: Row, child: int, answer: int) -> Move:
    if child == NONE:
        return IDLE, node.child + memory.cursor
    memory.cursor = child - node.child if answer == RUNNING else 0
    return answer, ai.instructions[child].sibling if answer == SUCCESS else NONE


@inlined
def parallel(ai: AiTables, think: Row, node: Row, child: int) -> Move:
    following = node.child if child == NONE else ai.instructions[child].sibling
    if following != NONE:
        return IDLE, following
    decisive, verdict = (FAILURE, SUCCESS) if node.needs_all else (SUCCESS, FAILURE)
    row = node.child
    while row != NONE:
        answer = memory_of(ai, think, row).answer
        if answer == decisive:
            return decisive, NONE
        if answer == RUNNING:
            verdict = RUNNING
        row = ai.instructions[row].sibling
    return verdict, NONE


@inlined
def invert(node: Row, child: int, answer: int) -> Move:
    if child == NONE:
        return IDLE, node.child
    return FAILURE if answer == SUCCESS else SUCCESS if answer == FAILURE else RUNNING, NONE


@inlined
def succeed(node: Row, child: int, answer: int) -> Move:
    if child == NONE:
        return IDLE, node.child
    return RUNNING if answer == RUNNING else SUCCESS, NONE


@inlined
def repeat(ai: AiTables, think: Row, node: Row, memory: Row, child: int, answer: int) -> Move:
    if child == NONE:
        return IDLE, node.child
    if answer == SUCCESS:
        memory.cursor += 1
        if node.count == 0 or memory.cursor < node.count:
            reset(ai, think, child, node.row)
            return RUNNING, NONE
    if answer != RUNNING:
        memory.cursor = 0
    return answer, NONE


@inlined
def cooldown(think: Row, node: Row, memory: Row, child: int, answer: int) -> Move:
    if child == NONE:
        return FAILURE, NONE if think.tick < memory.until else node.child
    if answer == SUCCESS:
        memory.until = think.tick + max(node.ticks, 1)
    return answer, NONE


@inlined
def timeout(ai: AiTables, think: Row, node: Row, memory: Row, child: int, answer: int) -> Move:
    if child != NONE:
        return answer, NONE
    if memory.running and think.tick >= memory.since + node.ticks:
        reset(ai, think, node.child, node.row)
        return FAILURE, NONE
    return IDLE, node.child


@inlined
def transition(ai: AiTables, think: Row, node: Row, memory: Row, child: int, answer: int) -> Move:
    """Succeeds if the state has lasted long enough and every check holds."""
    if child != NONE:
        return answer, ai.instructions[child].sibling if answer == SUCCESS else NONE
    memory.left = ai.blackboards[think.agent, ELAPSED].number
    return (SUCCESS, node.child) if memory.left + _TIME_SLACK >= node.after else (FAILURE, NONE)


@inlined
def skip(ai: AiTables, think: Row, node: Row, memory: Row) -> Move:
    """A node that is switched off, perhaps while it was running."""
    if memory.running:
        reset(ai, think, node.row, node.row)
    return node.status, NONE
