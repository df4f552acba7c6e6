"""What can be known of nodes without running them. In doubt, everything is possible."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from engine.ai.behaviour import Behaviour
from engine.ai.comparisons import TESTS
from engine.ai.node import Comparison, Node
from engine.ai.terms import Family, Status

LOOKBACK = 24
"""How many earlier siblings a branch or a transition is compared with, and by how many of its checks."""

_ANY = frozenset({Status.RUNNING, Status.SUCCESS, Status.FAILURE})


class Traits(NamedTuple):
    answers: frozenset[Status]
    """Those that it might give."""
    mover: Node | None
    """The first node in its subtree that moves the agent."""
    timer: Node | None
    """The first that waits."""

    @property
    def can_run(self) -> bool:
        return Status.RUNNING in self.answers


def traits_of(behaviour: Behaviour) -> dict[Node, Traits]:
    traits: dict[Node, Traits] = {}
    for node in behaviour.every_node:
        kind, below = node.kind, [traits[child] for child in node.children]
        movers = [node] if kind.family is Family.MOVEMENT else [child.mover for child in below]
        timers = [node] if kind.waits(node) else [child.timer for child in below]
        is_empty = kind.has_children and not below
        answers = _ANY if is_empty else kind.outcomes(node, [child.answers for child in below])
        traits[node] = Traits(answers, next(filter(None, movers), None), next(filter(None, timers), None))
    return traits


def guards_of(node: Node) -> list[Node]:
    """The checks that a branch begins with."""
    candidates = node.children if node.kind.is_reactive_sequence else [node]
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
    return frozenset((TESTS[one.operator](value, a), TESTS[other.operator](value, b)) for value in values)
