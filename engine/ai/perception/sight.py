"""Whether one agent can see one point. Perception and its explanations share these rules."""

import math

from engine.ai.perception.tables import PerceptionTables
from engine.ai.records import code
from engine.arrays import Row, Vec3
from engine.kernel import inlined, kernel, subkernel
from engine.level.rays.queries import is_blocked
from engine.scalars import f32, i64
from engine.vectors import ZERO, dot, flatten, length, load, load_quat, rotate, scale, sub, vec

SEEN, TOO_FAR, OUTSIDE_CONE, BLOCKED = map(code, range(4))

RAY_SLACK = f32(0.05)
"""A wall this close to the other's eyes does not hide them."""

_WALKING = f32(0.05)
_TOUCHING = f32(1e-4)
_EDGE_SLACK = 1e-6
_ALL_ROUND = 360


@inlined
def eye_at(position: Vec3, height: float) -> Vec3:
    return position[0], position[1] + height, position[2]


@inlined
def walking_heading(senses: PerceptionTables, entity: int) -> Vec3:
    """The way that the agent is walking; zero if it stands, or if `forward` rules."""
    nav = senses.nav_agents[entity]
    if not nav.present or load(senses.perceptions[entity].forward) != ZERO:
        return ZERO
    velocity = flatten(load(nav.velocity), senses.clock[0].flat)
    return velocity if length(velocity) > _WALKING else ZERO


@kernel
def heading_of(senses: PerceptionTables, agent: int) -> Vec3:
    """Where the cone points on the ground plane, at any length."""
    entity, flat = senses.agents[agent].entity, senses.clock[0].flat
    heading = load(senses.perceptions[entity].forward)
    if heading == ZERO:
        heading = load(senses.sensed[agent].heading)
    if heading == ZERO:
        ahead = vec(1.0, 0.0, 0.0) if flat else vec(0.0, 0.0, 1.0)
        heading = rotate(load_quat(senses.transforms[entity].quaternion), ahead)
    return flatten(heading, flat)


@subkernel
def judge(
    senses: PerceptionTables, entity: int, eye: Vec3, heading: Vec3, other: int, other_eye: Vec3
) -> int:
    perception = senses.perceptions[entity]
    line = sub(other_eye, eye)
    gap = length(line)
    if not gap <= perception.sight:
        return TOO_FAR
    if not _is_in_cone(perception, heading, flatten(line, senses.clock[0].flat)):
        return OUTSIDE_CONE
    if perception.occlude and gap > RAY_SLACK:
        direction, layers = scale(line, f32(1) / gap), i64(perception.occluders)
        if is_blocked(senses.rays, eye, direction, gap - RAY_SLACK, layers, entity, other):
            return BLOCKED
    return SEEN


@inlined
def _is_in_cone(perception: Row, heading: Vec3, line: Vec3) -> bool:
    if perception.fov >= _ALL_ROUND or length(heading) == 0 or length(line) <= _TOUCHING:
        return True
    cosine = dot(heading, line) / (length(heading) * length(line))
    return cosine >= math.cos(math.radians(perception.fov / 2)) - _EDGE_SLACK
