"""Nodes that Origin runs otherwise than most people would expect."""

from collections.abc import Mapping

from engine.ai import grammar
from engine.ai.behaviour import Behaviour, Node, State
from engine.ai.grammar import Dialect, Status
from engine.ai.lint.catalogue import Lint
from engine.ai.lint.logic import SEQUENCES, Traits
from engine.ai.lint.repairs import run_as_steps
from engine.ai.wording import mention
from engine.ogt import edits
from engine.ogt.problems import Report

_SIGHT = {"sees", "sinceSeen"}


def lint_traps(behaviour: Behaviour, traits: Mapping[Node, Traits], report: Report) -> None:
    for node in behaviour.nodes:
        if node.kind in SEQUENCES:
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
        later = last_mover if child.kind is grammar.MOVE_TO else last_runner
        if later and later.index > child.index and (trap := _rerun_trap(child)):
            lint, effect = trap
            message = f"While {mention(later)} runs, the sequence starts over on every think, so {effect}."
            fix = f"Run these nodes as `{grammar.STEPS.spelt(dialect)}`, which resumes where it was."
            lint.warn(report, child.entry, message, fix, *run_as_steps(sequence, children[place:], dialect))
            return


def _rerun_trap(node: Node) -> tuple[Lint, str] | None:
    if node.kind is grammar.COMMAND and node.option("cooldown") > 0:
        return Lint.COMMAND_REPEATS, "this command fails during its cooldown and cuts that node short"
    if node.kind is grammar.COMMAND:
        return Lint.COMMAND_REPEATS, "this command is raised every time"
    if node.kind is grammar.WAIT and node.amount > 0:
        return Lint.WAIT_RESTARTS, "this wait starts again and that node gets only one think at a time"
    if node.kind is grammar.MOVE_TO:
        return Lint.MOVE_RESTARTS, "this move pulls the agent back as soon as it leaves"
    return None


def _parallel_moves(parallel: Node, traits: Mapping[Node, Traits], report: Report) -> None:
    movers = [mover for child in parallel.children if (mover := traits[child].mover)]
    if len(movers) > 1:
        message = f"The last move of a think wins, so this one is ignored while {mention(movers[-1])} runs."
        Lint.TWO_MOVERS.warn(
            report, movers[0].entry, message, "Keep one, or choose between them with a selector."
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
                report, timer.entry, message, "Use a `timeout` or a selector instead."
            )
            return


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
    for child in node.children:
        if node.kind is not grammar.SELECTOR and any(_SIGHT & {*inner.operands} for inner in child.walk()):
            return
        _chases(child, report)
