"""Which nodes of a behaviour can fall into a trap, as far as its text tells."""

import re
from collections.abc import Iterator

from engine.ai import grammar
from engine.ai.behaviour import Behaviour
from engine.ai.node import Node
from engine.sim.traps.risks import Risk

_CLOCKS = frozenset({"elapsed", "sinceSeen", "sinceHeard"})
_CLUES = frozenset({"lastSeen", "heardAt", "heard"})
_SEARCH_NAME = re.compile(r"search|investigat|hunt|look", re.IGNORECASE)


def suspects(behaviour: Behaviour) -> Iterator[tuple[Node, Risk]]:
    for node in behaviour.nodes:
        if node.kind in (grammar.MOVE_TO, grammar.PATROL, grammar.WANDER):
            yield node, Risk.FALSE_ARRIVAL
            if not _is_timed(behaviour, node):
                yield node, Risk.ENDLESS_MOVE
        if node.kind is grammar.WANDER and _is_search(behaviour, node):
            yield node, Risk.WANDER_FROM_HOME
        if node.kind is grammar.PARALLEL and node.kind.operation(node).needs_all:
            yield node, Risk.OUT_OF_STEP


def _is_timed(behaviour: Behaviour, node: Node) -> bool:
    state = behaviour.state_of(node)
    for way in state.transitions if state else ():
        if way.after or any(_CLOCKS.intersection(check.operands) for check in way.checks):
            return True
    for above in behaviour.path(node)[:-1]:
        is_race = above.kind is grammar.PARALLEL and not above.kind.operation(above).needs_all
        if above.kind is grammar.TIMEOUT or is_race:
            return True
        if any(_CLOCKS.intersection(child.operands) for child in above.children):
            return True
    return False


def _is_search(behaviour: Behaviour, node: Node) -> bool:
    """By its state's or branch's name, by a clue that led there, or by being a short stay."""
    state, branches = behaviour.state_of(node), behaviour.path(node)[:-1]
    if state and state.index == behaviour.initial:
        state = None  # the agent is at home there
    if any(_SEARCH_NAME.search(each.name) for each in filter(None, [state, *branches])):
        return True
    steps = [child for above in branches if above.kind is not grammar.SELECTOR for child in above.children]
    ways_in = [way for way in behaviour.transitions if state and way.target == state.index]
    if any(map(_follows_clue, [*steps, *(check for way in ways_in for check in way.checks)])):
        return True
    is_brief = state is not None and any(way.after for way in state.transitions)
    senses = {"sees", "sinceSeen", "sinceHeard"}
    return is_brief and any(senses.intersection(check.operands) for way in ways_in for check in way.checks)


def _follows_clue(node: Node) -> bool:
    test = node.test
    is_recent = test and test.left in ("sinceSeen", "sinceHeard") and test.operator in ("below", "atMost")
    return bool(is_recent or _CLUES.intersection(node.operands))
