"""A recording and a prediction in one form: a row for each entity of the stage, in each frame."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from engine.ai.components import AI_AGENT, PERCEPTION
from engine.arrays import Array, Table
from engine.link.sample import is_games_own
from engine.nav.components import NAV_AGENT, STEERING
from engine.ogt.schema import Schema
from engine.sim.frames.frame import Frame
from engine.sim.stage.binding import bind
from engine.sim.stage.description import Stage
from engine.sim.stage.references import Reference
from engine.world.components import TRANSFORM
from engine.world.records import PRESENT, layout, record
from engine.world.world import World

TOLERANCE = 0.05
"""In metres."""

_COLUMNS = {
    TRANSFORM.name: ("position", "quaternion"),
    AI_AGENT.name: ("state", "node", "status", "changes"),
    NAV_AGENT.name: ("seeking", "speed", "target", "waypoint", "remaining", "velocity", "plans"),
    PERCEPTION.name: ("sees", "lastSeen", "heardAt", "sinceHeard"),
    STEERING.name: ("wanderAngle",),
}
_SCHEMAS = (TRANSFORM, AI_AGENT, NAV_AGENT, PERCEPTION, STEERING)
_ROW = record(
    alive="?",
    journey="i4",  # the NavAgent's status
    ruled="f8",  # the sum of its own fields that rules write
    **{name: layout(schema)[name] for schema in _SCHEMAS for name in _COLUMNS[schema.name]},
)


class Written(NamedTuple):
    record: str
    field: str


class Track:
    def __init__(self, frames: Sequence[Frame], stage: Stage) -> None:
        self.frames, self.stage = frames, stage
        self.ticks = np.array([frame.tick for frame in frames])
        self.ruled = _written_by_rules(stage)
        """The fields that the stage's rules and steps write."""
        self._summed = [
            each
            for each in self.ruled
            if is_games_own(each.record) and each.record in stage.records.components
        ]
        places = {
            theirs: np.array([theirs.indices.get(each.name, -1) for each in stage.entities], np.int64)
            for theirs in {frame.stage for frame in frames}
        }
        self.rows = np.stack([self._of_frame(frame, places[frame.stage]) for frame in frames])
        """By frame and entity."""

    def of_world(self, world: World) -> Table:
        places = np.arange(len(self.stage.entities))
        return self._rows(world.table, world.entities["alive"], places)

    def gap(self, at: int) -> int:
        """How many ticks before a frame went unrecorded."""
        return int(self.ticks[at] - self.ticks[at - 1] - 1) if at else 0

    def first(self, at: int, holds: Array) -> int:
        """The first frame from `at` on of which something holds, or one past the last."""
        return at + int(np.append(holds[at:], True).argmax())

    def _of_frame(self, frame: Frame, places: Array) -> Table:
        return self._rows(frame.table, np.append(frame.alive, False), places)

    def _rows(self, table_of: Callable[[Schema], Table], alive: Array, places: Array) -> Table:
        rows = np.zeros(len(places), _ROW)
        rows["alive"], rows["journey"] = alive[places], table_of(NAV_AGENT)["status"][places]
        for schema in _SCHEMAS:
            table = table_of(schema)
            for name in _COLUMNS[schema.name]:
                rows[name] = table[name][places]
        for name, field in self._summed:
            if field in ((table := table_of(self.stage.records.components[name])).dtype.names or ()):
                sums = table[field][places].reshape(len(places), -1).sum(axis=1)
                rows["ruled"] += sums * table[PRESENT][places]
        return rows


def apart(ours: Table, theirs: Table, name: str) -> Array:
    return np.linalg.norm(ours[name] - theirs[name], axis=-1)


def discrepancies(ours: Table, theirs: Table) -> Array:
    """For each entity, how many things differ. Most of these show a wrong guess before its place does."""
    exact = [ours[name] != theirs[name] for name in ("state", "node", "status", "seeking", "sees")]
    numbers = [~np.isclose(ours[name], theirs[name]) for name in ("speed", "ruled")]
    points = [theirs["seeking"] & (apart(ours, theirs, name) > TOLERANCE) for name in ("target", "waypoint")]
    return np.sum([*exact, *numbers, *points, apart(ours, theirs, "velocity") > TOLERANCE], axis=0)


def _written_by_rules(stage: Stage) -> set[Written]:
    written = set()
    lines = [(line.step, True) for rule in stage.rules for line in rule.lines]
    for step, in_rule in [*lines, *((each.step, False) for each in stage.steps)]:
        if not step.verb.assigns:
            continue
        target: Reference = bind(stage, step, in_rule=in_rule).values[0]
        if target.record and target.field and target.field.name in (layout(target.record).names or ()):
            written.add(Written(target.record.name, target.field.name))
    return written
