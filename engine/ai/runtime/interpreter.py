"""One tick of a tree. It walks down by child links and up by parent links, so it needs no stack."""

from engine.ai.records import FAILURE, IDLE, NONE, SUCCESS
from engine.ai.runtime import branches, leaves, movers
from engine.ai.runtime.lifecycle import enter, leave, memory_of
from engine.ai.runtime.tables import AiTables
from engine.ai.runtime.utility import utility
from engine.ai.terms import Opcode
from engine.arrays import Row
from engine.kernel import inlined, subkernel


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
    is_selector = kind == Opcode.SELECTOR
    if is_selector or kind == Opcode.SEQUENCE:
        return branches.in_order(ai, think, node, child, answer, FAILURE if is_selector else SUCCESS)
    if kind == Opcode.STEPS:
        return branches.steps(ai, node, memory, child, answer)
    if kind == Opcode.PARALLEL:
        return branches.parallel(ai, think, node, child)
    if kind == Opcode.INVERT:
        return branches.invert(node, child, answer)
    if kind == Opcode.SUCCEED:
        return branches.succeed(node, child, answer)
    if kind == Opcode.REPEAT:
        return branches.repeat(ai, think, node, memory, child, answer)
    if kind == Opcode.COOLDOWN:
        return branches.cooldown(think, node, memory, child, answer)
    if kind == Opcode.TIMEOUT:
        return branches.timeout(ai, think, node, memory, child, answer)
    if kind == Opcode.UTILITY:
        return utility(ai, think, node, child, answer)
    if kind == Opcode.SKIP:
        return branches.skip(ai, think, node, memory)
    return branches.transition(ai, think, node, memory, child, answer)


@inlined
def _tick_leaf(ai: AiTables, think: Row, node: Row, memory: Row) -> int:
    kind = node.opcode
    if kind == Opcode.CHECK:
        return leaves.check(ai, think, node, memory)
    if kind == Opcode.WAIT:
        return leaves.wait(think, node, memory)
    if kind == Opcode.SET:
        return leaves.assign(ai, think, node)
    if kind == Opcode.COMMAND:
        return leaves.command(ai, think, node, memory)
    if kind == Opcode.MOVE_TO:
        return movers.move_to(ai, think, node, memory)
    if kind == Opcode.CHASE:
        return movers.chase(ai, think, node, memory)
    if kind == Opcode.FLEE:
        return movers.flee(ai, think, node, memory)
    if kind == Opcode.PATROL:
        return movers.patrol(ai, think, node, memory)
    if kind == Opcode.WANDER:
        return movers.wander(ai, think, node, memory)
    if kind == Opcode.ACTION:
        return leaves.action(ai, think, node, memory)
    return SUCCESS if kind == Opcode.STOP else FAILURE
