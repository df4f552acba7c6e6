"""What a frame alone tells of who sees whom. A source that has the level's walls can tell more."""

import math
from typing import NamedTuple

import numpy as np

from engine.ai.components import PERCEIVABLE, PERCEPTION
from engine.arrays import Array, Vec3
from engine.ogt.schema import Schema
from engine.sim.frames.frame import Frame
from engine.sim.stage.references import entity_id
from engine.world.records import INDEX_MASK


class SightLine(NamedTuple):
    is_seen: bool
    sentence: str
    eye: Vec3
    other_eye: Vec3
    blocked_at: Vec3 | None = None


def pairs_around(frame: Frame, index: int) -> list[tuple[int, int]]:
    """Whom an entity might see, and then who might see it, nearest first: each as watcher and watched."""
    watched = _nearest(frame, index, PERCEIVABLE) if frame.has(index, PERCEPTION) else []
    watchers = _nearest(frame, index, PERCEPTION) if frame.has(index, PERCEIVABLE) else []
    return [*((index, other) for other in watched), *((other, index) for other in watchers)]


def target_of(frame: Frame, watcher: int) -> int | None:
    """The entity that a watcher sees now."""
    senses = frame.table(PERCEPTION)[watcher]
    return int(senses["target"]) & INDEX_MASK if senses["sees"] and senses["target"] else None


def reported_sight(frame: Frame, watcher: int, other: int) -> SightLine:
    eye, other_eye = _eye(frame, watcher, PERCEPTION), _eye(frame, other, PERCEIVABLE)
    is_seen, gap = target_of(frame, watcher) == other, math.dist(eye, other_eye)
    name, other_name = entity_id(frame.stage, watcher), entity_id(frame.stage, other)
    verb = "sees" if is_seen else "does not report seeing"
    return SightLine(is_seen, f"{name} {verb} {other_name}, {gap:.2f} m away.", eye, other_eye)


def headings(frame: Frame, watchers: Array) -> Array:
    """Where cones point along the ground: as set, or else as last walked, or else as the body faces."""
    x, y, z, w = frame.poses["quaternion"][watchers].T
    if frame.stage.flat:
        facing, ground = (1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 0 * x), (1, 1, 0)
    else:
        facing, ground = (2 * (x * z + y * w), 0 * x, 1 - 2 * (x * x + y * y)), (1, 0, 1)
    ways = np.stack(facing, axis=-1)
    for stronger in (frame.strides, frame.table(PERCEPTION)["forward"]):
        if stronger is not None:
            ways = np.where(stronger[watchers].any(-1, keepdims=True), stronger[watchers], ways)
    ways = ways * ground
    return ways / np.maximum(np.linalg.norm(ways, axis=-1, keepdims=True), 1e-9)


def open_cones(frame: Frame, watchers: Array, rays: int) -> Array:
    """A fan on the floor for each watcher, as if there were no walls: its foot, then the rim."""
    senses, ways = frame.table(PERCEPTION)[watchers], headings(frame, watchers)
    ahead = 1 if frame.stage.flat else 2
    middles = np.arctan2(ways[:, ahead], ways[:, 0])
    angles = middles[:, None] + np.outer(np.radians(senses["fov"]), np.linspace(-0.5, 0.5, rays))
    fans = np.repeat(frame.poses["position"][watchers, None], rays + 1, axis=1)
    fans[:, 1:, 0] += np.cos(angles) * senses["sight"][:, None]
    fans[:, 1:, ahead] += np.sin(angles) * senses["sight"][:, None]
    return fans


def _nearest(frame: Frame, index: int, schema: Schema) -> list[int]:
    others, positions = frame.living(schema), frame.poses["position"]
    others = others[others != index]
    return list(others[np.linalg.norm(positions[others] - positions[index], axis=1).argsort()].tolist())


def _eye(frame: Frame, index: int, schema: Schema) -> Vec3:
    x, y, z = frame.poses["position"][index].tolist()
    return x, y + float(frame.table(schema)["eyeHeight"][index]), z
