"""A think as marks on the parts of its behaviour, whole or up to one of its events."""

from typing import NamedTuple

from engine.ai import explain, wording
from engine.ai.behaviour import Part, State, Transition
from engine.ai.breakpoints import Trigger
from engine.ai.comparisons import show
from engine.ai.editing.structure import parent_of
from engine.ai.grammar import BODY, HOOKS
from engine.ai.node import Factor, Node, NodeId, Rating
from engine.ai.terms import FAR, Status
from engine.ai.trace import Event, Happening, Trace

_TRIGGERS = {Status.SUCCESS: Trigger.SUCCEEDED, Status.FAILURE: Trigger.FAILED}


class Mark(NamedTuple):
    """A part that was ticked. While stepping, one that has not yet returned is `IDLE`."""

    status: Status
    note: str = ""
    """Such as a check's live values."""
    short_note: str = ""
    """The same for a card that has less room."""
    was_preempted: bool = False

    def edited(self) -> "Mark":
        return self._replace(note=f"edited since; then {self.note or 'it ran'}", short_note="edited since")


class ScoreBar(NamedTuple):
    """An option's score, whether or not it won."""

    share: float
    inertia_share: float
    """Both are of 1, or of the best score if that is higher."""
    note: str
    factors: tuple[Factor, ...]


def of_think(trace: Trace, *, is_timed: bool = True) -> dict[NodeId, Mark]:
    """A live game does not say how long a state has lasted."""
    marks = up_to(trace, len(trace.events))
    if trace.state:
        lasted = f"for {(trace.tick - trace.entered) / trace.rate:.1f} s" if is_timed else ""
        marks[trace.state.id] = Mark(Status.RUNNING, lasted)
    return marks


def up_to(trace: Trace, step: int) -> dict[NodeId, Mark]:
    marks = {trace.previous_state.id: Mark(Status.RUNNING)} if trace.previous_state else {}
    for kind, part, answer, _ in trace.events[: step + 1]:
        if kind is Happening.PREEMPTED:
            marks.setdefault(part.id, Mark(Status.IDLE, "pre-empted", was_preempted=True))
        elif isinstance(part, State):
            marks[part.id] = Mark(Status.SUCCESS, "left") if kind is Happening.LEFT else Mark(Status.RUNNING)
        elif not (isinstance(part, Node) and part.kind is BODY):
            marks[part.id] = _returned(trace, part, answer)
            if parent_of(part.entry).key in HOOKS:
                marks[NodeId.of(parent_of(part.entry))] = Mark(Status.SUCCESS)
    return marks


def _returned(trace: Trace, part: Part, answer: Status) -> Mark:
    if answer and isinstance(part, Node):
        return Mark(answer, explain.check_values(trace, part), explain.check_values(trace, part, brief=True))
    return Mark(answer)


def score_bars(trace: Trace) -> dict[NodeId, ScoreBar]:
    bars: dict[NodeId, ScoreBar] = {}
    for visit in trace.visits.values():
        full = max([1.0, *(rating.total for rating in visit.ratings)])
        bars |= {rating.option.id: _bar(rating, full) for rating in visit.ratings}
    return bars


def _bar(rating: Rating, full: float) -> ScoreBar:
    bonus = f", with {show(rating.inertia)} inertia" if rating.inertia else ""
    share = rating.total / full if 0 < rating.total < float("inf") else float(rating.total > 0)
    inertia = min(max(rating.inertia, 0) / full, share)
    return ScoreBar(share, inertia, f"score {rating.total:.2f}{bonus}", rating.factors)


def factor_note(factor: Factor) -> str:
    """Such as "70 → 0.30"."""
    read = "?" if factor.input is None else "none" if factor.input == FAR else f"{factor.input:.3g}"
    return f"{read} → {factor.value:.2f}"


def trigger(event: Event) -> Trigger:
    """The breakpoints that an event would stop."""
    if isinstance(event.part, Transition):
        return ~Trigger(0) if event.answer is Status.SUCCESS else Trigger(0)
    if event.kind in (Happening.PREEMPTED, Happening.LEFT):
        return Trigger.PREEMPTED
    return Trigger.ENTERED if event.kind is Happening.ENTERED else _TRIGGERS.get(event.answer, Trigger(0))


def describe(trace: Trace, event: Event) -> str:
    part = event.part
    name = f"the state {part.name}" if isinstance(part, State) else wording.mention(part)
    match event.kind:
        case Happening.ANSWERED:
            return f"{name[0].upper()}{name[1:]}. {explain.why(trace, part)}"
        case Happening.PREEMPTED if event.cause:
            return f"Resets {name}, which {wording.mention(event.cause)} has pre-empted."
        case Happening.LEFT:
            return f"Leaves {name}."
    if isinstance(part, Transition):
        return f"Tests {name}."
    return f"{'Resumes' if event.kind is Happening.RESUMED else 'Enters'} {name}."


def summary(trace: Trace, agent: str) -> str:
    doing = [trace.state.name] if trace.state else []
    running = [node for node in trace.path[-1:] if node in trace.running]
    doing += map(wording.title, running)
    now = " › ".join(doing) or "nothing is running"
    if chooser := next(
        (node for node in trace.path[::-1] if node in trace.visits and trace.visits[node].ratings), None
    ):
        return f"{agent}: {now}. Why: {chooser.kind.reason(chooser, trace.visits)}."
    return f"{agent}: {now}. Select a card to see why it did or did not run."
