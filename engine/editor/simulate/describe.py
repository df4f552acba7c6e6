"""What the world shows at the tick under the cursor, in words."""

from typing import TYPE_CHECKING

import numpy as np

from engine.ai.components import AI_AGENT, PERCEIVABLE, PERCEPTION
from engine.ai.wording import title
from engine.arrays import Array
from engine.editor.stage.phrases import Phrase
from engine.nav.components import NAV_AGENT
from engine.ogt.schema import Schema
from engine.sim.history.rows import Kind
from engine.sim.history.timeline import Timeline
from engine.sim.script.verbs import as_argument
from engine.sim.stage.conditions import COMPARE, FORMS
from engine.sim.stage.description import Stage
from engine.sim.stage.references import entity_id
from engine.world.records import PRESENT

if TYPE_CHECKING:
    from engine.ai.perception.inspect import Sighting
    from engine.sim.simulation import Simulation

MAX_PAIRS = 8
_POSITION_TOLERANCE = "0.5"
_MARK_WORDS = {Kind.SIGHT: "sees", Kind.HEARD: "hears a noise", Kind.COMMAND: "raises", Kind.SOUND: "plays"}


def living(simulation: "Simulation", *schemas: Schema) -> Array:
    """The indices of the stage's entities that are alive, and that have any of some components."""
    world = simulation.world
    count = len(simulation.stage.entities)
    chosen = world.entities["alive"][:count]
    if schemas:
        chosen = chosen & np.any([world.table(schema)[PRESENT][:count] for schema in schemas], axis=0)
    return np.flatnonzero(chosen)


def doing(simulation: "Simulation", index: int) -> str:
    """An agent's state, or in a tree the node that it reports; nothing before its first think."""
    mind, behaviour = simulation.world.table(AI_AGENT)[index], simulation.ai.behaviour_of(index)
    if behaviour is None or not mind["status"]:
        return ""
    return (
        behaviour.states[mind["state"]].name if behaviour.is_machine else title(behaviour.nodes[mind["node"]])
    )


def sightings(simulation: "Simulation", index: int) -> list["Sighting"]:
    """Whom an entity might see and who might see it, nearest first."""
    from engine.ai.perception.inspect import sighting

    world, pairs = simulation.world, []
    if world.has(index, PERCEPTION):
        pairs += [(index, other) for other in _nearest(simulation, index, PERCEIVABLE)]
    if world.has(index, PERCEIVABLE):
        pairs += [(other, index) for other in _nearest(simulation, index, PERCEPTION)]
    return [sighting(simulation.ai, *pair) for pair in pairs[:MAX_PAIRS]]


def _nearest(simulation: "Simulation", index: int, schema: Schema) -> list[int]:
    others, positions = living(simulation, schema), simulation.world.poses["position"]
    others = others[others != index]
    return list(
        others[np.linalg.norm(positions[others] - positions[index], axis=1).argsort()[:MAX_PAIRS]].tolist()
    )


def facts(simulation: "Simulation", index: int) -> list[Phrase]:
    """Conditions that hold of an entity right now, from which "Expect this" chooses."""
    name, world = entity_id(simulation.stage, index), simulation.world
    found = []
    if (behaviour := simulation.ai.behaviour_of(index)) and doing(simulation, index):
        path = f"{name}.{'state' if behaviour.is_machine else 'node'}"
        found.append(Phrase(FORMS[COMPARE], (path, "is", simulation.get(path))))
        if world.has(index, PERCEPTION):
            sees = as_argument(bool(world.table(PERCEPTION)[index]["sees"]))
            found.append(Phrase(FORMS[COMPARE], (f"{name}.sees", "is", sees)))
    place = as_argument([round(lane, 1) for lane in world.poses[index]["position"].tolist()])
    return [*found, Phrase(FORMS["distance"], (name, place, "below", _POSITION_TOLERANCE))]


def is_seen(sighting: "Sighting") -> bool:
    return sighting.verdict.name == "SEEN"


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
    for mark in timeline.marks(lane, first, last)[:MAX_PAIRS]:
        what = "loses sight" if mark.kind is Kind.SIGHT and not mark.label else _MARK_WORDS[mark.kind]
        lines.append(f"Tick {mark.tick}: {what} {mark.label}")
    return "\n".join(lines + [flag.sentence for flag in timeline.flags(lane, tick, tick)])
