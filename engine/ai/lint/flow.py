"""Branches, states and transitions that can never run."""

from collections import deque
from collections.abc import Mapping, Sequence
from itertools import combinations, groupby

from engine.ai import grammar
from engine.ai.behaviour import Behaviour, State, Transition
from engine.ai.lint.catalogue import Lint
from engine.ai.lint.logic import LOOKBACK, Traits, entails, excludes, guards_of, proves_target
from engine.ai.lint.repairs import move_before
from engine.ai.node import Node
from engine.ai.terms import Status
from engine.ai.wording import mention
from engine.ogt import edits
from engine.ogt.problems import Report
from engine.ogt.tokens import excerpt


def lint_branches(behaviour: Behaviour, traits: Mapping[Node, Traits], report: Report) -> None:
    for node in behaviour.own_nodes:
        if node.kind is grammar.SELECTOR:
            _selector(node, traits, report)
        elif node.kind.is_reactive_sequence or node.kind is grammar.STEPS:
            _sequence(node, traits, report)
        elif node.kind is grammar.TIMEOUT and node.children:
            child = node.children[0]
            if child.kind is grammar.WAIT and child.amount >= node.amount > 0:
                message = "This timeout ends before the wait in it can succeed, so it always fails."
                Lint.ALWAYS_TIMES_OUT.warn(report, node.entry, message, "Make the timeout the longer one.")


def _selector(selector: Node, traits: Mapping[Node, Traits], report: Report) -> None:
    """A branch that cannot fail once its guards hold hides each later one that needs those guards too."""
    blockers: deque[tuple[Node, list[Node]]] = deque(maxlen=LOOKBACK)
    for branch in selector.children:
        guards = guards_of(branch)
        if found := next((pair for pair in blockers if entails(guards, pair[1])), None):
            blocker, conditions = found
            reason = "takes every case that it could run in" if conditions else "never fails"
            message = f"This branch can never run: {mention(blocker)} comes first and {reason}."
            if _decides(branch, guards, traits) and entails(conditions, guards):
                Lint.NEVER_RUNS.warn(report, branch.entry, message, "Remove it.", *edits.remove(branch.entry))
            else:
                repair = move_before(branch.entry, blocker.entry)
                Lint.NEVER_RUNS.warn(report, branch.entry, message, "Move it above that one.", *repair)
        elif _decides(branch, guards, traits):
            blockers.append((branch, guards))


def _decides(branch: Node, guards: Sequence[Node], traits: Mapping[Node, Traits]) -> bool:
    rest = (branch.children if branch.kind.is_reactive_sequence else (branch,))[len(guards) :]
    sure = (grammar.CHASE, grammar.FLEE) if proves_target(guards) else ()
    return all(
        Status.FAILURE not in traits[node].answers or (node.kind in sure and node.subject == "target")
        for node in rest
    )


def _sequence(sequence: Node, traits: Mapping[Node, Traits], report: Report) -> None:
    for _, checks in groupby(sequence.children, key=lambda child: child.kind):
        _contradiction(list(checks), report)
    for child, following in zip(sequence.children, sequence.children[1:], strict=False):
        if Status.SUCCESS not in traits[child].answers:
            message = f"This can never run: {mention(child)} comes first and never succeeds."
            if traits[following].can_run:
                Lint.NEVER_RUNS.warn(
                    report, following.entry, message, "Let that node end, or remove this one."
                )
            else:
                repair = move_before(following.entry, child.entry)
                Lint.NEVER_RUNS.warn(report, following.entry, message, "Move it above that one.", *repair)
            return


def _contradiction(checks: Sequence[Node], report: Report) -> None:
    for one, other in combinations(checks[:LOOKBACK], 2):
        if one.test and other.test and excludes(one.test, other.test):
            message = f"This check and {mention(one)} can never both hold."
            Lint.NEVER_HOLDS.warn(report, other.entry, message, "Change or remove one of them.")
            return


def lint_machine(behaviour: Behaviour, report: Report) -> None:
    states = behaviour.states
    reached = _reachable(behaviour) if states else set()
    for state in states:
        name = excerpt(state.name)
        if state.index not in reached:
            message = f"No transitions lead from the initial state to {name}."
            Lint.UNREACHABLE_STATE.warn(report, state.entry, message, "Add a transition to it, or remove it.")
        elif len(states) > 1 and all(way.target == state.index for way in state.transitions):
            message = f"No transition leaves {name}, so the agent stays there until it is restarted."
            Lint.DEAD_END_STATE.warn(
                report, state.entry, message, "Add one, unless this is meant as the end."
            )
        _transitions(state, report)


def _reachable(behaviour: Behaviour) -> set[int]:
    reached, waiting = {behaviour.initial}, [behaviour.initial]
    while waiting:
        ways = behaviour.states[waiting.pop()].transitions
        new = {way.target for way in ways if way.target is not None} - reached
        reached |= new
        waiting += new
    return reached


def _transitions(state: State, report: Report) -> None:
    earlier: deque[Transition] = deque(maxlen=LOOKBACK)
    for way in state.transitions:
        _contradiction(way.checks, report)
        if first := next((other for other in earlier if _shadows(other, way)), None):
            message = (
                f"This transition is never taken: {mention(first)} comes first and holds whenever it does."
            )
            if _shadows(way, first):
                fix, repair = "Remove it.", edits.remove(way.entry)
            else:
                fix, repair = "Move it above that one.", move_before(way.entry, first.entry)
            Lint.SHADOWED_TRANSITION.warn(report, way.entry, message, fix, *repair)
        else:
            earlier.append(way)


def _shadows(first: Transition, second: Transition) -> bool:
    return first.after <= second.after and entails(second.checks, first.checks)
