"""One tick of a tree. It walks down by child links and up by parent links, so it needs no stack."""

from engine.ai import grammar
from engine.ai.records import FAILURE, IDLE, NONE, SUCCESS, opcode
from engine.ai.runtime import branches, leaves, movers
from engine.ai.runtime.lifecycle import enter, leave, memory_of
from engine.ai.runtime.tables import AiTables
from engine.arrays import Row
from engine.kernel import inlined, subkernel

_SELECTOR = opcode(grammar.SELECTOR)
_SEQUENCE = opcode(grammar.SEQUENCE)
_STEPS = opcode(grammar.STEPS)
_PARALLEL = opcode(grammar.PARALLEL)
_INVERT = opcode(grammar.INVERT)
_SUCCEED = opcode(grammar.SUCCEED)
_REPEAT = opcode(grammar.REPEAT)
_COOLDOWN = opcode(grammar.COOLDOWN)
_TIMEOUT = opcode(grammar.TIMEOUT)
_CHECK = opcode(grammar.CHECK)
_MOVE_TO = opcode(grammar.MOVE_TO)
_CHASE = opcode(grammar.CHASE)
_FLEE = opcode(grammar.FLEE)
_PATROL = opcode(grammar.PATROL)
_WANDER = opcode(grammar.WANDER)
_WAIT = opcode(grammar.WAIT)
_STOP = opcode(grammar.STOP)
_SET = opcode(grammar.SET)
_COMMAND = opcode(grammar.COMMAND)


@subkernel
def run(ai: AiTables, think: Row, root: int) -> int:
    row, child, answer = root, NONE, IDLE
    while True:
        node, memory = ai.instructions[row], memory_of(ai, think, row)
        if child == NONE:
            enter(ai, think, node, memory)
        if node.is_leaf:
            answer, following = _tick_leaf(ai, think, node, memory), NONE
        else:
            answer, following = _tick_branch(ai, think, node, memory, child, answer)
        if following != NONE:
            row, child = following, NONE
            continue
        leave(ai, think, node, memory, answer)
        if row == root:
            return answer
        row, child = node.parent, row


@inlined
def _tick_branch(ai: AiTables, think: Row, node: Row, memory: Row, child: int, answer: int) -> branches.Move:
    kind = node.opcode
    if kind in (_SELECTOR, _SEQUENCE):
        return branches.in_order(ai, think, node, child, answer, FAILURE if kind == _SELECTOR else SUCCESS)
    if kind == _STEPS:
        return branches.steps(ai, node, memory, child, answer)
    if kind == _PARALLEL:
        return branches.parallel(ai, think, node, child)
    if kind == _INVERT:
        return branches.invert(node, child, answer)
    if kind == _SUCCEED:
        return branches.succeed(node, child, answer)
    if kind == _REPEAT:
        return branches.repeat(ai, think, node, memory, child, answer)
    if kind == _COOLDOWN:
        return branches.cooldown(think, node, memory, child, answer)
    if kind == _TIMEOUT:
        return branches.timeout(ai, think, node, memory, child, answer)
    return branches.transition(ai, think, node, memory, child, answer)


@inlined
def _tick_leaf(ai: AiTables, think: Row, node: Row, memory: Row) -> int:
    kind = node.opcode
    if kind == _CHECK:
        return leaves.check(ai, think, node, memory)
    if kind == _WAIT:
        return leaves.wait(think, node, memory)
    if kind == _SET:
        return leaves.assign(ai, think, node)
    if kind == _COMMAND:
        return leaves.command(ai, think, node, memory)
    if kind == _MOVE_TO:
        return movers.move_to(ai, think, node, memory)
    if kind == _CHASE:
        return movers.chase(ai, think, node, memory)
    if kind == _FLEE:
        return movers.flee(ai, think, node, memory)
    if kind == _PATROL:
        return movers.patrol(ai, think, node, memory)
    if kind == _WANDER:
        return movers.wander(ai, think, node, memory)
    return SUCCESS if kind == _STOP else FAILURE
