"""What can be known of nodes without running them. In doubt, everything is possible."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from engine.ai import grammar
from engine.ai.behaviour import Behaviour, Comparison, Node
from engine.ai.grammar import Family, Status

LOOKBACK = 24
"""How many earlier siblings a branch or a transition is compared with, and by how many of its checks."""

SEQUENCES = (grammar.SEQUENCE, grammar.BODY)

_RUNNING, _SUCCESS, _FAILURE = Status.RUNNING, Status.SUCCESS, Status.FAILURE
_ANY = frozenset({_RUNNING, _SUCCESS, _FAILURE})
_TESTS: dict[str, Callable[[float, float], bool]] = {
    "": operator.ne,
    "is": operator.eq,
    "not": operator.ne,
    "below": operator.lt,
    "above": operator.gt,
    "atMost": operator.le,
    "atLeast": operator.ge,
}


class Traits(NamedTuple):
    answers: frozenset[Status]
    """Those that it might give."""
    mover: Node | None
    """The first node in its subtree that moves the agent."""
    timer: Node | None
    """The first that waits."""

    @property
    def can_run(self) -> bool:
        return _RUNNING in self.answers


def traits_of(behaviour: Behaviour) -> dict[Node, Traits]:
    traits: dict[Node, Traits] = {}
    for node in behaviour.every_node:
        below = [traits[child] for child in node.children]
        movers = [node] if node.kind.family is Family.MOVEMENT else [child.mover for child in below]
        timers = [node] if node.kind is grammar.WAIT and node.amount > 0 else [child.timer for child in below]
        answers = _branch_answers(node, [child.answers for child in below]) if below else _leaf_answers(node)
        traits[node] = Traits(
            frozenset(answers), next(filter(None, movers), None), next(filter(None, timers), None)
        )
    return traits


def _leaf_answers(node: Node) -> Iterable[Status]:
    match node.kind:
        case grammar.CHECK:
            return {_SUCCESS, _FAILURE}
        case grammar.STOP | grammar.SET:
            return {_SUCCESS}
        case grammar.COMMAND:
            return {_SUCCESS, _FAILURE} if node.option("cooldown") > 0 else {_SUCCESS}
        case grammar.WAIT:
            return {_SUCCESS, _RUNNING} if node.amount > 0 else {_SUCCESS}
        case grammar.PATROL if not node.option("loop"):
            return {_SUCCESS, _RUNNING}
        case grammar.PATROL | grammar.WANDER:
            return {_RUNNING}
    return _ANY


def _branch_answers(node: Node, children: Sequence[frozenset[Status]]) -> Iterable[Status]:
    first = children[0]
    match node.kind:
        case grammar.INVERT:
            return {{_SUCCESS: _FAILURE, _FAILURE: _SUCCESS}.get(answer, answer) for answer in first}
        case grammar.SUCCEED:
            return {_SUCCESS if answer is _FAILURE else answer for answer in first}
        case grammar.REPEAT:
            ends = first if node.amount else first - {_SUCCESS}
            return ends if node.amount == 1 else ends | {_RUNNING}
        case grammar.COOLDOWN | grammar.TIMEOUT:
            return first | {_FAILURE}
        case grammar.PARALLEL:
            unanimous = _FAILURE if node.option("policy") else _SUCCESS
            answers = frozenset[Status]().union(*children)
            return answers if all(unanimous in child for child in children) else answers - {unanimous}
    go_on, reached = _FAILURE if node.kind is grammar.SELECTOR else _SUCCESS, set[Status]()
    for child in children:
        reached |= child - {go_on}
        if go_on not in child:
            return reached
    return reached | {go_on}


def guards_of(node: Node) -> list[Node]:
    """The checks that a branch begins with."""
    candidates = node.children if node.kind in SEQUENCES else [node]
    return list(takewhile(lambda child: child.test, candidates))


def entails(checks: Sequence[Node], consequences: Sequence[Node]) -> bool:
    """Whether all of `consequences` hold whenever all of `checks` do."""
    first = checks[:LOOKBACK]
    return len(consequences) <= LOOKBACK and all(
        any(check.test and wanted.test and _implies(check.test, wanted.test) for check in first)
        for wanted in consequences
    )


def proves_target(checks: Iterable[Node]) -> bool:
    facts = Comparison("sees"), Comparison("target")
    return any(check.test and _implies(check.test, fact) for check in checks for fact in facts)


def excludes(one: Comparison, other: Comparison) -> bool:
    outcomes = _outcomes(one, other)
    return bool(outcomes) and (True, True) not in outcomes


def _implies(one: Comparison, other: Comparison) -> bool:
    if one.left != other.left:
        return False
    outcomes = _outcomes(one, other)
    return one == other or (bool(outcomes) and (True, False) not in outcomes)


@lru_cache(maxsize=1 << 12)
def _outcomes(one: Comparison, other: Comparison) -> frozenset[tuple[bool, bool]]:
    """How two tests of one operand against literals can come out together; nothing for other tests."""
    a, b = one.right, other.right
    if one.left != other.left or isinstance(a, str | tuple) or isinstance(b, str | tuple):
        return frozenset()
    a, b = float(a or 0), float(b or 0)
    values = (0, 1) if one.left in ("sees", "heard") else (min(a, b) - 1, a, (a + b) / 2, b, max(a, b) + 1)
    return frozenset((_TESTS[one.operator](value, a), _TESTS[other.operator](value, b)) for value in values)
