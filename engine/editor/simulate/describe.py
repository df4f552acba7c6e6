"""What frames, timelines and breakpoints show, in words."""

from collections.abc import Callable
from pathlib import PurePath
from typing import NamedTuple, TypeAlias

from engine.ai.behaviour import Part, State, Transition
from engine.ai.breakpoints import Breakpoint, Trigger
from engine.ai.components import AI_AGENT, PERCEIVABLE, PERCEPTION
from engine.ai.wording import mention
from engine.editor.stage.phrases import Phrase
from engine.nav.components import NAV_AGENT
from engine.sim.frames.frame import Frame
from engine.sim.frames.source import RunSource
from engine.sim.history.breakpoints import AnyBreakpoint, CommandBreak, ConditionBreak
from engine.sim.history.rows import Kind
from engine.sim.history.timeline import Flag
from engine.sim.script.verbs import as_argument
from engine.sim.stage.conditions import COMPARE, FORMS
from engine.sim.stage.description import Stage
from engine.sim.stage.references import entity_id

Cause: TypeAlias = Callable[[Flag], str]
"""Returns why an agent is flagged, where that is known."""

_MARKS_IN_A_TIP = 8
_POSITION_TOLERANCE = "0.5"
_MARK_WORDS = {Kind.SIGHT: "sees", Kind.HEARD: "hears a noise", Kind.COMMAND: "raises", Kind.SOUND: "plays"}
_MOMENTS = {
    Trigger.ENTERED: "is entered",
    Trigger.SUCCEEDED: "succeeds",
    Trigger.FAILED: "fails",
    Trigger.PREEMPTED: "is pre-empted",
}


class Alert(NamedTuple):
    """A run's warning, or a flag on an agent."""

    tick: int
    lane: str
    sentence: str
    fix: str = ""


def alerts(source: RunSource, cause: Cause = lambda flag: "") -> list[Alert]:
    """In order of tick."""
    warnings = [Alert(it.tick or 0, it.entity, it.sentence, it.fix) for it in source.warnings]
    flags = [
        Alert(it.start, it.lane, f"Tick {it.start}: {it.sentence}", cause(it))
        for it in source.timeline.flags()
    ]
    return sorted(warnings + flags)


def part_at(point: AnyBreakpoint, stage: Stage | None) -> Part | None:
    """The node, state or transition that a breakpoint is on, if the stage runs it."""
    if not (stage and isinstance(point, Breakpoint)):
        return None
    parts = (part for behaviour in stage.behaviours.values() for part in behaviour.parts.values())
    return next((part for part in parts if point.node.covers(part.id)), None)


def breakpoint_in_words(point: AnyBreakpoint, stage: Stage | None) -> str:
    if isinstance(point, CommandBreak):
        return f"When the command {point.command} is raised"
    if isinstance(point, ConditionBreak):
        return f"When {point.text}"
    file, part = PurePath(point.node.file).name, part_at(point, stage)
    if part is None:
        return f"{file}: on something that this stage does not run"
    if isinstance(part, Transition):
        return f"{file}: when {mention(part)} is taken"
    name = f"the state {part.name}" if isinstance(part, State) else mention(part)
    moments = _MOMENTS | ({Trigger.PREEMPTED: "is left"} if isinstance(part, State) else {})
    return f"{file}: when {name} {' or '.join(moments[trigger] for trigger in point.on)}"


def facts(frame: Frame, index: int) -> list[Phrase]:
    """Conditions that hold of an entity in a frame, from which "Expect this" chooses."""
    name, found = entity_id(frame.stage, index), []
    if (behaviour := frame.behaviour(index)) and frame.doing(index):
        if behaviour.is_machine:
            path, value = f"{name}.state", frame.doing(index)
        else:
            path, value = f"{name}.node", behaviour.nodes[frame.read(index, AI_AGENT)["node"]].dump_name
        found.append(Phrase(FORMS[COMPARE], (path, "is", value)))
        if frame.has(index, PERCEPTION):
            sees = as_argument(frame.read(index, PERCEPTION)["sees"])
            found.append(Phrase(FORMS[COMPARE], (f"{name}.sees", "is", sees)))
    place = as_argument([round(part, 1) for part in frame.poses[index]["position"].tolist()])
    return [*found, Phrase(FORMS["distance"], (name, place, "below", _POSITION_TOLERANCE))]


def lane_names(stage: Stage) -> list[str]:
    """Those who think, walk or are seen, and then those who only sound."""
    actors = {AI_AGENT.name, NAV_AGENT.name, PERCEIVABLE.name}
    ranks = {at: not actors & each.components.keys() for at, each in enumerate(stage.entities)}
    shown = (at for at, is_prop in ranks.items() if not is_prop or stage.entities[at].sound)
    return [entity_id(stage, at) for at in sorted(shown, key=ranks.__getitem__)]


def moment_in_words(
    source: RunSource, lane: str | None, first: int, last: int, cause: Cause = lambda flag: ""
) -> str:
    """What a lane holds around some ticks. With no lane, the warnings of all of them."""
    timeline, tick, lines = source.timeline, (first + last) // 2, []
    if any(tick in gap for gap in source.gaps):
        lines.append("Nothing was recorded here.")
    if lane is not None:
        lines += [
            it.label for kind in (Kind.STATE, Kind.NODE) for it in timeline.spans(lane, kind, tick, tick)
        ]
        marks = timeline.marks(lane, first, last)
        for mark in marks[:_MARKS_IN_A_TIP]:
            what = "loses sight" if mark.kind is Kind.SIGHT and not mark.label else _MARK_WORDS[mark.kind]
            lines.append(f"Tick {mark.tick}: {what} {mark.label}")
        if len(marks) > _MARKS_IN_A_TIP:
            lines.append(f"Zoom in for {len(marks) - _MARKS_IN_A_TIP:,} more.")
        lines += [f"{flag.sentence} {cause(flag)}".strip() for flag in timeline.flags(lane, tick, tick)]
    warnings = (it for it in source.warnings if first <= (it.tick or 0) <= last and lane in (None, it.entity))
    return "\n".join(lines + [f"{it.sentence} {it.fix}" for it in warnings])
