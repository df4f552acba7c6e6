"""Starting values for the game's fields that a behaviour reads, judged by how it uses them."""

from collections.abc import Iterator

from engine.ai.behaviour import Behaviour, Node, Value
from engine.ai.operands import split_field

WALKING_SPEED = 2.5
THRESHOLD = 2.0
WELL_ABOVE = 5
"""A field that is checked for being low, as health is, starts at this many times the threshold."""

_ORIGIN = (0.0, 0.0, 0.0)


def guess_fields(behaviour: Behaviour) -> dict[tuple[str, str], Value]:
    """By record and field. A gate such as `Game.phase is 1` starts open, and health starts high."""
    guesses: dict[tuple[str, str], Value] = {}
    for node in sorted(behaviour.every_node, key=lambda node: node.entry.line):
        for operand, value in _guesses(node):
            if operand not in behaviour.keys and (name := split_field(operand)):
                guesses.setdefault((name.record, name.field), value if name.lane is None else _ORIGIN)
    return guesses


def _guesses(node: Node) -> Iterator[tuple[str, Value]]:
    if isinstance(speed := node.options.get("speed"), str):
        yield speed, WALKING_SPEED
    if isinstance(node.subject, str):
        yield node.subject, _ORIGIN
    if node.test:
        left, operator, right = node.test
        if isinstance(right, str):
            yield right, THRESHOLD
        yield left, _left_side(operator, THRESHOLD if isinstance(right, str) else right)


def _left_side(operator: str, right: Value | None) -> Value:
    if right is None:
        return True
    return right * WELL_ABOVE if operator in ("below", "atMost") and isinstance(right, float) else right
