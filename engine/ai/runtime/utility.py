"""Scoring a utility's options, in 32-bit floats as Origin does."""

import math

from engine.ai.records import BOOLEAN, FAILURE, NONE, NUMBER, UNKNOWN
from engine.ai.runtime.branches import Move
from engine.ai.runtime.leaves import note_unknown
from engine.ai.runtime.lifecycle import memory_of, reset
from engine.ai.runtime.operands import read
from engine.ai.runtime.tables import AiTables
from engine.ai.terms import Curve, Opcode
from engine.arrays import Row
from engine.kernel import inlined, subkernel
from engine.scalars import f32


@inlined
def utility(ai: AiTables, think: Row, node: Row, child: int, answer: int) -> Move:
    """The winner's status is the utility's, so a failure does not try the runner-up."""
    return (FAILURE, _choose(ai, think, node)) if child == NONE else (answer, NONE)


@subkernel
def _choose(ai: AiTables, think: Row, node: Row) -> int:
    """Returns the winning option or NONE, having reset a loser that was running."""
    winner, best, incumbent = NONE, f32(0), NONE
    row = node.child
    while row != NONE:
        option, memory = ai.instructions[row], memory_of(ai, think, row)
        if memory.running:
            incumbent = row
        if option.opcode != Opcode.SKIP:
            product, inertia = _product(ai, think, option), node.inertia if memory.running else f32(0)
            memory.left, memory.right = product, inertia
            if product + inertia > best:
                winner, best = row, product + inertia
        row = option.sibling
    if incumbent not in (NONE, winner):
        reset(ai, think, incumbent, node.row if winner == NONE else winner)
    return winner


@inlined
def _product(ai: AiTables, think: Row, option: Row) -> float:
    product = f32(1)
    for row in range(option.first, option.first + option.count):
        score, memory = ai.instructions[row], memory_of(ai, think, row)
        value_type, number, _ = read(ai, think, score.operand)
        if value_type == UNKNOWN:
            note_unknown(ai, think, option, score.operand)
        is_number = value_type in (NUMBER, BOOLEAN)
        value = _curved(score, f32(number)) if is_number else f32(0)
        memory.left, memory.right = number if is_number else math.nan, value
        product *= value
    return product


@inlined
def _curved(score: Row, number: float) -> float:
    curve, one = score.comparison, f32(1)
    if curve == Curve.CONSTANT:
        return number
    if score.low == score.high:
        t = f32(number >= score.high)
    else:
        t = min(max((number - score.low) / (score.high - score.low), f32(0)), one)
    if curve == Curve.INVERSE:
        return one - t
    if curve == Curve.QUADRATIC:
        return t * t
    if curve == Curve.SQRT:
        return f32(math.sqrt(t))
    if curve == Curve.SMOOTH:
        return t * t * (f32(3) - f32(2) * t)
    return f32(t >= one) if curve == Curve.STEP else t
