"""A sample as a frame of a stage."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from engine.ai.components import PERCEPTION
from engine.ai.node import Handle, Value
from engine.ai.terms import BUILT_IN_KEYS
from engine.ai.values import as_points
from engine.arrays import Array, Table
from engine.link.recollection import Recollection
from engine.link.replies import Fields, Point
from engine.link.sample import FOLLOWED, Sample
from engine.nav.components import NAV_AGENT, NavStatus
from engine.ogt.schema import BadValue, Kind, Schema
from engine.sim.frames.frame import CORNER, Frame
from engine.sim.stage.description import Stage
from engine.world.components import TRANSFORM
from engine.world.records import INDEX_BITS, POSE, PRESENT, layout

_SAME_CORNER = 1e-3
_SLOWEST_STRIDE = 0.05
"""In m/s. A slower agent goes on looking the way that it last walked."""
_WALKING = (NavStatus.MOVING, NavStatus.PARTIAL, NavStatus.ON_LINK)
_SENSED = [name for name in PERCEPTION.by_name if name in BUILT_IN_KEYS]


class Framer:
    def __init__(self, stage: Stage, sample: Sample, unreadable: Callable[[str], object]) -> None:
        """`unreadable` is told of each field whose value does not fit its type."""
        self._stage, self._sample, self._unreadable = stage, sample, unreadable

    def frame(self, known: Recollection) -> Frame:
        stage, sample = self._stage, self._sample
        rows = [sample.entities.get(entity.name) for entity in stage.entities]
        used = {TRANSFORM.name}.union(*(entity.components for entity in stage.entities))
        tables = {
            name: self._table(stage.records.components[name], [row and row.get(name) for row in rows])
            for name in used
        }
        for name in stage.resources:
            tables[name] = self._table(stage.records.resources[name], [sample.resources.get(name)])
        poses = np.zeros(len(rows), POSE)
        for part in POSE.names or ():
            poses[part] = tables[TRANSFORM.name][part][: len(rows)]
        alive = np.array([row is not None for row in rows], bool)
        closed = np.array([obstacle.closed for obstacle in stage.obstacles], bool)
        keys: dict[int, dict[str, Value]] = {}
        corners, strides = self._corners(tables, known), np.zeros((len(rows), 3), np.float32)
        frame = Frame(stage, sample.tick, alive, poses, tables, closed, corners, strides, keys=keys)
        walking = frame.table(NAV_AGENT)["velocity"] * ((1, 1, 0) if stage.flat else (1, 0, 1))
        is_walking = np.linalg.norm(walking, axis=1) > _SLOWEST_STRIDE
        for index in frame.living().tolist():
            agent = known.agents[frame.name(index)]
            strides[index] = agent.stride = walking[index] if is_walking[index] else agent.stride
            if stage.entities[index].behaviour:
                keys[index] = self._keys(frame, index, known.board(agent))
        return frame

    def _table(self, schema: Schema, rows: Sequence[Any]) -> Table:
        table = np.zeros(max(len(rows), 1), layout(schema))
        stored = [field for field in schema.fields if field.kind is not Kind.TEXT]
        for field in stored:
            table[field.name] = field.default
        for index, fields in enumerate(rows):
            table[PRESENT][index] = isinstance(fields, dict)
            for field in stored if fields else ():
                if field.name in fields:
                    value = fields[field.name]
                    try:
                        is_link = field.kind is Kind.ENTITY
                        table[field.name][index] = self._handle(value) if is_link else field.coerce(value)
                    except BadValue:
                        if not (schema.name in FOLLOWED and field.name in ("behaviour", "nav")):
                            self._unreadable(f"{schema.name}.{field.name}")
        return table

    def _handle(self, handle: object) -> Handle:
        """The game's handle as the stage's. An entity that is not followed is nobody."""
        name = self._sample.handles.get(handle) if isinstance(handle, int) else None
        index = self._stage.indices.get(name) if name else None
        return Handle(0 if index is None else (1 << INDEX_BITS) + index)

    def _keys(self, frame: Frame, index: int, board: Fields) -> dict[str, Value]:
        """A dump may be some ticks old, so what the components tell takes its place."""
        keys = {name: key for name, value in board.items() if (key := self._key(value)) is not None}
        keys["self"] = Handle((1 << INDEX_BITS) + index)
        keys["position"] = frame.read(index, TRANSFORM)["position"]
        if frame.has(index, PERCEPTION):
            senses = frame.read(index, PERCEPTION)
            keys |= {name: senses[name] for name in _SENSED} | {"target": Handle(senses["target"])}
        return keys

    def _key(self, value: Any) -> Value | None:
        match value:
            case bool():
                return value
            case int() | float() if abs(value) < 1e300:
                return float(value)
            case {"entity": handle}:
                return self._handle(handle)
            case {"x": int() | float() as x, "y": int() | float() as y, "z": int() | float() as z}:
                return (float(x), float(y), float(z)) if max(map(abs, (x, y, z))) < 1e30 else None
        return None

    def _corners(self, tables: Mapping[str, Table], known: Recollection) -> Table:
        rows = []
        for index, agent in enumerate(tables.get(NAV_AGENT.name, ())):
            if agent[PRESENT] and agent["status"] in _WALKING:
                path = known.agents[self._stage.entities[index].name].path
                rows += [(index, corner) for corner in _ahead(path, agent["waypoint"])]
        return np.array(rows, CORNER)


def _ahead(path: Sequence[Point], waypoint: Array) -> Array:
    """A dumped path that does not pass the present waypoint is out of date."""
    corners = as_points([(each.x, each.y, each.z) for each in path]).reshape(-1, 3)
    at = np.flatnonzero(np.abs(corners - waypoint).max(axis=1) < _SAME_CORNER)
    return corners[at[0] :] if len(at) else waypoint[None]
