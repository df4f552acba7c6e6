"""What a frame and a timeline show, in words."""

from engine.ai.components import AI_AGENT, PERCEIVABLE, PERCEPTION
from engine.editor.stage.phrases import Phrase
from engine.nav.components import NAV_AGENT
from engine.sim.frames.frame import Frame
from engine.sim.frames.sight import SightLine, pairs_around
from engine.sim.frames.source import RunSource
from engine.sim.history.rows import Kind
from engine.sim.history.timeline import Timeline
from engine.sim.script.verbs import as_argument
from engine.sim.stage.conditions import COMPARE, FORMS
from engine.sim.stage.description import Stage
from engine.sim.stage.references import entity_id

_MARKS_IN_A_TIP = 8
_POSITION_TOLERANCE = "0.5"
_MARK_WORDS = {Kind.SIGHT: "sees", Kind.HEARD: "hears a noise", Kind.COMMAND: "raises", Kind.SOUND: "plays"}


def sight_lines(source: RunSource, frame: Frame, index: int, most: int | None = None) -> list[SightLine]:
    return [source.sight(*pair) for pair in pairs_around(frame, index)[:most]]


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


def moment_in_words(timeline: Timeline, lane: str, first: int, last: int) -> str:
    """What a lane holds around some ticks."""
    tick = (first + last) // 2
    lines = [
        span.label for kind in (Kind.STATE, Kind.NODE) for span in timeline.spans(lane, kind, tick, tick)
    ]
    for mark in timeline.marks(lane, first, last)[:_MARKS_IN_A_TIP]:
        what = "loses sight" if mark.kind is Kind.SIGHT and not mark.label else _MARK_WORDS[mark.kind]
        lines.append(f"Tick {mark.tick}: {what} {mark.label}")
    return "\n".join(lines + [flag.sentence for flag in timeline.flags(lane, tick, tick)])
