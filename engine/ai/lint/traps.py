"""Nodes that Origin runs otherwise than most people would expect."""

from collections.abc import Mapping

from engine.ai import grammar
from engine.ai.behaviour import Behaviour, State
from engine.ai.lint.catalogue import Lint
from engine.ai.lint.logic import Traits
from engine.ai.lint.repairs import run_as_steps
from engine.ai.node import Node
from engine.ai.terms import Dialect, Rerun, Status
from engine.ai.wording import mention
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Report

_SIGHT = {"sees", "sinceSeen"}
_RERUNS = {
    Rerun.REPEATS: Lint.COMMAND_REPEATS,
    Rerun.RESTARTS: Lint.WAIT_RESTARTS,
    Rerun.PULLS_BACK: Lint.MOVE_RESTARTS,
}


def lint_traps(behaviour: Behaviour, traits: Mapping[Node, Traits], report: Report) -> None:
    for node in behaviour.own_nodes:
        if node.kind.is_reactive_sequence:
            _sequence(node, behaviour.dialect, traits, report)
        elif node.kind is grammar.PARALLEL:
            _parallel_moves(node, traits, report)
            _parallel_timers(node, traits, report)
    for state in behaviour.states:
        _hooks(state, traits, report)
        if state.body and not any(_SIGHT & {*c.operands} for way in state.transitions for c in way.checks):
            _chases(state.body, report)
    if behaviour.root and behaviour.root.children:
        _chases(behaviour.root, report)


def _sequence(sequence: Node, dialect: Dialect, traits: Mapping[Node, Traits], report: Report) -> None:
    """One warning is enough, as its fix covers every later child."""
    children = sequence.children
    last_runner = next((child for child in children[::-1] if traits[child].can_run), None)
    last_mover = next((child for child in children[::-1] if traits[child].mover), None)
    for place, child in enumerate(children):
        trap = child.kind.rerun(child)
        later = last_mover if trap and trap[0] is Rerun.PULLS_BACK else last_runner
        if trap and later and later.index > child.index:
            lint, effect = _RERUNS[trap[0]], trap[1]
            message = f"While {mention(later)} runs, the sequence starts over on every think, so {effect}."
            fix = f"Run these nodes as `{grammar.STEPS.spelt(dialect)}`, which resumes where it was."
            lint.warn(report, child.entry, message, fix, *run_as_steps(sequence, children[place:], dialect))
            return


def _parallel_moves(parallel: Node, traits: Mapping[Node, Traits], report: Report) -> None:
    movers = [mover for child in parallel.children if (mover := traits[child].mover)]
    if len(movers) > 1:
        message = f"The last move of a think wins, so this one is ignored while {mention(movers[-1])} runs."
        Lint.TWO_MOVERS.warn(
            report, _own(parallel, movers[0]), message, "Keep one, or choose between them with a selector."
        )
    for child in parallel.children:
        if child.kind is grammar.STOP and movers:
            message = (
                f"`stop` does not cancel the move that {mention(movers[-1])} asks for in the same think."
            )
            Lint.STOP_IGNORED.warn(report, child.entry, message, "Remove it.", *edits.remove(child.entry))


def _parallel_timers(parallel: Node, traits: Mapping[Node, Traits], report: Report) -> None:
    timed = [child for child in parallel.children if traits[child].timer]
    decisive = Status.SUCCESS if parallel.option("policy") else Status.FAILURE
    deciders = [child for child in parallel.children if decisive in traits[child].answers][:2]
    if len(timed) > 1 and decisive is Status.FAILURE and Status.SUCCESS in traits[parallel].answers:
        message = (
            "Children that finish start again, so this succeeds only when their waits end on the same think."
        )
        Lint.PARALLEL_TIMERS.warn(
            report, parallel.entry, message, "Keep only the longest wait, or use `steps`."
        )
        return
    for child in timed:
        timer, decider = traits[child].timer, next((other for other in deciders if other is not child), None)
        if timer and decider and Status.SUCCESS in traits[child].answers:
            message = f"This wait is not reset when {mention(decider)} ends the parallel, so it ends early."
            Lint.PARALLEL_LEFTOVER.warn(
                report, _own(parallel, timer), message, "Use a `timeout` or a selector instead."
            )
            return


def _own(parent: Node, node: Node) -> Entry:
    """Where to warn of a node, which a `use` may have brought in."""
    return (parent if node.calls else node).entry


def _hooks(state: State, traits: Mapping[Node, Traits], report: Report) -> None:
    for action in (*state.enter, *state.exit):
        cooldown = action.entry.first("cooldown")
        if cooldown and action.options.get("cooldown"):
            message = "A cooldown is ignored in `enter` and `exit`: the command is raised every time."
            repair = edits.remove_children(action.entry, [cooldown])
            Lint.COOLDOWN_IGNORED.warn(report, cooldown, message, "Remove it.", *repair)
    mover = traits[state.body].mover if state.body else None
    for action in state.enter:
        if action.kind is grammar.STOP and mover:
            message = f"`stop` does nothing on entering: {mention(mover)} moves the agent in the same think."
            Lint.STOP_IGNORED.warn(report, action.entry, message, "Remove it.", *edits.remove(action.entry))


def _chases(node: Node, report: Report) -> None:
    """Looks for a chase with no test of sight before it."""
    if node.kind is grammar.CHASE and node.subject == "target":
        message = (
            "A chase follows a remembered target at its true position, through walls, until memory ends."
        )
        Lint.CHASE_UNSEEN.warn(
            report, node.entry, message, "Guard it with `check sees`, or use `move_to lastSeen`."
        )
    if any(score.input in _SIGHT for score in node.scores):
        return
    for child in node.children if node.kind.has_children else ():  # a used file is linted by itself
        if node.kind not in (grammar.SELECTOR, grammar.UTILITY) and any(
            _SIGHT & {*inner.operands} for inner in child.walk()
        ):
            return
        _chases(child, report)
