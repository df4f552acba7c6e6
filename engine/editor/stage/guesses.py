"""Starting values for the game's fields that a behaviour reads, chosen so that its main branch runs.

A check that stands before the chase or the patrol is a gate, and should hold. One that stands before fleeing
or standing still is an interruption, and should not. Each field gets the value that suits most of its checks.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.ai import grammar
from engine.ai.behaviour import Behaviour
from engine.ai.comparisons import TESTS
from engine.ai.node import Node, Value
from engine.ai.operands import split_field
from engine.ai.terms import BUILT_IN_KEYS

WALKING_SPEED = 2.5
THRESHOLD = 2.0

_ORIGIN = (0.0, 0.0, 0.0)
_HEALTH = re.compile(r"(.*\.)(hp|health|life|lives|hitPoints)", re.IGNORECASE)
_MAIN_KINDS = grammar.CHASE, grammar.PATROL, grammar.WANDER
_ACTIVE_KINDS = *_MAIN_KINDS, grammar.MOVE_TO, grammar.COMMAND


class _Wish(NamedTuple):
    operator: str
    right: bool | float
    holds: bool
    weight: int

    def is_met_by(self, value: bool | float) -> bool:
        return TESTS[self.operator](value, self.right) == self.holds

    @property
    def candidates(self) -> tuple[bool | float, ...]:
        """The roundest and the farthest from the threshold come first."""
        right = self.right
        return (
            (True, False)
            if isinstance(right, bool)
            else (0.0, 5 * right if right > 0 else 100.0, right, right - 1)
        )


def guess_fields(behaviour: Behaviour) -> dict[tuple[str, str], Value]:
    """By record and field."""
    guesses, wishes = dict[str, Value](), defaultdict[str, list[_Wish]](list)
    for node in sorted(behaviour.every_node, key=lambda node: node.entry.line):
        for operand, value in _plain_guesses(node):
            guesses.setdefault(operand, value)
        if node.test and not isinstance(node.test.right, tuple) and split_field(node.test.left):
            left, test, right = node.test
            number = True if right is None else THRESHOLD if isinstance(right, str) else right
            assert not isinstance(number, tuple)
            wishes[left].append(_Wish(test or "is", number, *_should_hold(behaviour, node)))
    for operand, own in wishes.items():
        if not isinstance(guesses[operand], tuple):
            candidates = [value for wish in own for value in wish.candidates]
            guesses[operand] = max(candidates, key=lambda x: sum(w.weight * w.is_met_by(x) for w in own))
    names = (
        (split_field(operand), value)
        for operand, value in guesses.items()
        if operand not in behaviour.all_keys
    )
    return {
        (name.record, name.field): value if name.lane is None else _ORIGIN for name, value in names if name
    }


def _plain_guesses(node: Node) -> Iterator[tuple[str, Value]]:
    if isinstance(speed := node.options.get("speed"), str):
        yield speed, WALKING_SPEED
    if isinstance(node.subject, str):
        yield node.subject, _ORIGIN
    for score in node.scores:
        if isinstance(score.input, str):
            yield score.input, (score.low + score.high) / 2
    if node.test:
        left, _, right = node.test
        if isinstance(right, str):
            yield right, THRESHOLD
        yield left, right if isinstance(right, tuple) else THRESHOLD


def _should_hold(behaviour: Behaviour, check: Node) -> tuple[bool, int]:
    """Whether a check should hold at the start, and how sure that is."""
    assert check.test
    if _HEALTH.fullmatch(check.test.left) and check.test.operator not in ("is", "not"):
        return check.test.operator not in ("below", "atMost"), 4
    passes = True
    while (parent := behaviour.parent(check)) and parent.kind is grammar.INVERT:
        check, passes = parent, not passes
    beside, guarded = _surroundings(behaviour, check)
    if _any_of(guarded, grammar.FLEE):
        return not passes, 3
    if any(node.test and node.test.left in BUILT_IN_KEYS for node in beside):
        return passes, 2
    is_all_it_does = not _any_of(set(behaviour.nodes) - set(guarded), *_ACTIVE_KINDS)
    return passes == (_any_of(guarded, *_MAIN_KINDS) or (is_all_it_does and bool(guarded))), 1


def _surroundings(behaviour: Behaviour, check: Node) -> tuple[Iterable[Node], list[Node]]:
    """The nodes that stand beside a check, and those that run only if it holds."""
    for transition in behaviour.transitions:
        if check in transition.checks:
            is_onward = transition.target not in (None, behaviour.initial)
            body = behaviour.states[transition.target or 0].body if is_onward else None
            return transition.checks, list(body.walk()) if body else []
    parent = behaviour.parent(check)
    siblings = parent.children if parent and parent.kind is not grammar.SELECTOR else (check,)
    return siblings, [node for later in siblings[siblings.index(check) + 1 :] for node in later.walk()]


def _any_of(nodes: Iterable[Node], *kinds: object) -> bool:
    return any(node.kind in kinds for node in nodes)
