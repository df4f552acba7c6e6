"""A think as marks on the lines of its behaviour, whole or up to one of its events."""

from typing import NamedTuple

from engine.ai import explain, wording
from engine.ai.behaviour import Behaviour, Node, Part, State, Transition
from engine.ai.breakpoints import Trigger
from engine.ai.editing.structure import parent_of
from engine.ai.grammar import HOOKS, Status
from engine.ai.trace import Event, Happening, Trace

_TRIGGERS = {Status.SUCCESS: Trigger.SUCCEEDED, Status.FAILURE: Trigger.FAILED}


class Mark(NamedTuple):
    """A part that was ticked. While stepping, one that has not yet answered is `IDLE`."""

    answer: Status
    note: str = ""
    """A check's live values."""
    short_note: str = ""
    """The same without the operands' names, for a card that has no room for those."""
    was_preempted: bool = False


def parts_by_line(behaviour: Behaviour) -> dict[int, Part]:
    """A state shares its line with the sequence of its nodes, and wins."""
    parts: tuple[Part, ...] = (*behaviour.every_node, *behaviour.transitions, *behaviour.states)
    return {part.entry.line: part for part in parts}


def of_think(trace: Trace) -> dict[int, Mark]:
    marks = up_to(trace, len(trace.events))
    if trace.state:
        marks[trace.state.entry.line] = Mark(
            Status.RUNNING, f"for {(trace.tick - trace.entered) / trace.rate:.1f} s"
        )
    return marks


def up_to(trace: Trace, step: int) -> dict[int, Mark]:
    marks = {trace.previous_state.entry.line: Mark(Status.RUNNING)} if trace.previous_state else {}
    for kind, part, answer, _ in trace.events[: step + 1]:
        line = part.entry.line
        if kind is Happening.PREEMPTED:
            marks.setdefault(line, Mark(Status.IDLE, "pre-empted", was_preempted=True))
        elif isinstance(part, State):
            marks[line] = Mark(Status.SUCCESS, "left") if kind is Happening.LEFT else Mark(Status.RUNNING)
        elif part.entry.key != "state":
            marks[line] = _answered(trace, part, answer)
            if parent_of(part.entry).key in HOOKS:
                marks[parent_of(part.entry).line] = Mark(Status.SUCCESS)
    return marks


def _answered(trace: Trace, part: Part, answer: Status) -> Mark:
    if answer and isinstance(part, Node):
        return Mark(answer, explain.check_values(trace, part), explain.check_values(trace, part, brief=True))
    return Mark(answer)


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
    return f"{agent}: {now}. Select a card to see why it did or did not run."
