"""Where an item's text puts it. An entity's pose is relative to its parent's."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from engine.arrays import Array, Quat
from engine.audio.components import REVERB_ZONE, VOLUME
from engine.editor.shapes import pose_of, turn_of, yaw_of
from engine.editor.stage.items import ENTITY, OBSTACLE, WALL
from engine.editor.stage.stage_edits import Setting, find_line
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.schema import Schema
from engine.ogt.spelling import spell_point
from engine.sim.stage import schemas
from engine.sim.stage.ground_reader import read_obstacle_shape
from engine.view.geometry import Pose, as_point, combine, rotate, turn_about, up_axis
from engine.world.components import TRANSFORM

BOXES = {OBSTACLE.value: schemas.OBSTACLE, WALL.value: schemas.WALL}

_DECIMALS = 4
_BOX_KEYS = ("center",), (), ("size",)
_ENTITY_KEYS = (TRANSFORM.name, "position"), (TRANSFORM.name, "quaternion")


def written_pose(entry: Entry) -> Pose:
    """Its size is that of a box or of a reverb zone."""
    if entry.key == OBSTACLE:
        box = BOXES[entry.key].values(entry)
        around = pose_of(read_obstacle_shape(entry, box, Report()))
        return Pose(box["center"], turn_of(box["yaw"]), around.size)
    if entry.key != ENTITY:
        box = BOXES[entry.key].values(entry)
        return Pose(box["center"], size=box["size"])
    transform, shape = TRANSFORM.values(find_line(entry, [TRANSFORM.name])), _zone_shape(entry)
    pose = Pose(transform["position"], transform["quaternion"])
    if find_line(entry, [REVERB_ZONE.name]) is None:
        return pose
    return pose._replace(size=shape.values(find_line(entry, [shape.name]))["size"])


def _zone_shape(entry: Entry) -> Schema:
    """The record that holds the size of an entity's zone."""
    return VOLUME if find_line(entry, [VOLUME.name]) else REVERB_ZONE


def pose_settings(entry: Entry, pose: Pose) -> Iterator[Setting]:
    """Only for the lines that differ."""
    lines = (*_ENTITY_KEYS, (_zone_shape(entry).name, "size")) if entry.key == ENTITY else _BOX_KEYS
    start = written_pose(entry)
    if entry.key == OBSTACLE and math.dist(start.quaternion, pose.quaternion) > 10**-_DECIMALS:
        yield Setting(entry, ("yaw",), spell_point(yaw_of(pose.quaternion), decimals=_DECIMALS))
    if entry.key == OBSTACLE and schemas.OBSTACLE.values(entry)["radius"] and start.size != pose.size:
        across = pose.size[2] if pose.size[0] == start.size[0] else pose.size[0]
        pose = pose._replace(size=(across, pose.size[1], across))
        yield Setting(entry, ("radius",), spell_point(across / 2, decimals=_DECIMALS))
    for keys, old, new in zip(lines, start, pose, strict=True):
        if keys and math.dist(old, new) > 10**-_DECIMALS:
            yield Setting(entry, keys, spell_point(*new, decimals=_DECIMALS))


def within(parent: Any, pose: Pose) -> Pose:
    """A pose in the world as a child writes it. `parent` is a row of the world's poses."""
    back = parent["quaternion"] * (-1, -1, -1, 1)
    position = rotate(back, pose.position - parent["position"]) / divisor(parent["scale"])
    return Pose(as_point(position), as_turn(combine(back, pose.quaternion)), pose.size)


def divisor(scale: Array) -> Array:
    return np.where(scale == 0, 1.0, scale.astype(float))


def as_turn(quaternion: Array) -> Quat:
    x, y, z, w = quaternion.tolist()
    return x, y, z, w


def forward_axis(flat: bool) -> Array:
    return np.array([1.0, 0.0, 0.0] if flat else [0.0, 0.0, 1.0])


def heading_of(quaternion: Quat, flat: bool) -> float:
    """Degrees anticlockwise from forward, seen from above."""
    x, y, z = rotate(quaternion, forward_axis(flat))
    return round(math.degrees(math.atan2(y, x) if flat else math.atan2(x, z)), 1)


def turn_to(heading: float, flat: bool) -> Quat:
    return as_turn(turn_about(up_axis(flat), math.radians(heading)))
