"""A node's life cycle: entering, returning and being reset. Each is recorded and trapped here alone."""

from engine.ai.records import (
    BROKE,
    ENTERED,
    FAILED,
    FAILURE,
    INTERRUPTED,
    NONE,
    PREEMPTED,
    RAISED,
    RUNNING,
    SUCCEEDED,
    SUCCESS,
)
from engine.ai.runtime.tables import AiTables
from engine.ai.terms import Opcode
from engine.arrays import Row
from engine.kernel import inlined, subkernel
from engine.world.records import NOBODY


@inlined
def memory_of(ai: AiTables, think: Row, row: int) -> Row:
    return ai.memories[think.memory + row]


@inlined
def enter(ai: AiTables, think: Row, node: Row, memory: Row) -> None:
    """Until it leaves, `memory.running` still tells whether the node is resuming or starting."""
    think.latest = node.row
    memory.ticked = think.tick
    if not memory.running:
        memory.since = think.tick
        _trap(ai, think, node.row, ENTERED)


@inlined
def leave(ai: AiTables, think: Row, node: Row, memory: Row, answer: int) -> None:
    memory.answer, memory.running = answer, answer == RUNNING
    runs = ai.runs[node.row]
    runs.ticked += 1
    if answer == SUCCESS:
        runs.succeeded += 1
    if answer != RUNNING:
        _trap(ai, think, node.row, FAILED if answer == FAILURE else SUCCEEDED)
    if node.is_leaf:
        if think.first_leaf == NONE:
            think.first_leaf = node.row
        if answer == RUNNING:
            think.running_leaf = node.row


@subkernel
def reset(ai: AiTables, think: Row, root: int, cause: int) -> None:
    """Make a subtree start afresh. Cooldowns and pauses go on."""
    for row in range(ai.instructions[root].lowest, root + 1):
        memory = memory_of(ai, think, row)
        memory.cursor = 0
        if memory.running:
            memory.running = False
            memory.preempted, memory.preempted_by = think.tick, cause - think.first_row
            _trap(ai, think, row, PREEMPTED)
            interrupt(ai, think, row)


@inlined
def interrupt(ai: AiTables, think: Row, row: int) -> None:
    """The game must know when one of its actions stops running."""
    if ai.instructions[row].opcode == Opcode.ACTION:
        tell_game(ai, think, row, INTERRUPTED)


@subkernel
def tell_game(ai: AiTables, think: Row, row: int, result: int) -> None:
    if ai.action_event_count[0] < len(ai.action_events):
        event = ai.action_events[ai.action_event_count[0]]
        event.entity, event.row, event.result = think.entity, row, result
        ai.action_event_count[0] += 1
    think.notices |= RAISED


@inlined
def _trap(ai: AiTables, think: Row, row: int, trigger: int) -> None:
    if ai.traps[row].triggers & trigger:
        _record_hit(ai, think, row, trigger)


@subkernel
def _record_hit(ai: AiTables, think: Row, row: int, trigger: int) -> None:
    entity = ai.traps[row].entity
    if entity in (NOBODY, think.entity) and ai.hit_count[0] < len(ai.hits):
        hit = ai.hits[ai.hit_count[0]]
        hit.row, hit.trigger, hit.entity = row, trigger, think.entity
        ai.hit_count[0] += 1
        think.notices |= BROKE
