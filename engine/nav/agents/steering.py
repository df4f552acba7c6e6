"""The Steering component's urges, each a wanted velocity on the ground plane."""

import math

import numpy as np

from engine.arrays import Row, Vec3
from engine.kernel import inlined, subkernel
from engine.level.rays.queries import first_hit
from engine.nav.agents.plane import TINY, lift, lower, resized, towards
from engine.nav.agents.separation import separation
from engine.nav.agents.tables import AgentTables
from engine.nav.components import NavStatus
from engine.scalars import f32, i64
from engine.vectors import ZERO, add, dot, flatten, length, load, scale, sub
from engine.world.kernels import FNV_START, fnv1a, index_of
from engine.world.records import NOBODY

_LONGEST_LEAD = f32(2)  # seconds
_WEAKEST_FLIGHT = f32(0.25)
_WHISKER_ANGLES = (f32(0), f32(math.radians(30)), f32(math.radians(-30)))
_NOISE_BITS = 24
_EAST = (f32(1), f32(0), f32(0))


@subkernel
def steer(tables: AgentTables, entity: int, position: Vec3, velocity: Vec3, seeking: Vec3) -> Vec3:
    """The weighted sum of the urges. `seeking` is what the path or the flow field asks for."""
    agent, steering = tables.agents[entity], tables.steerings[entity]
    wanted = scale(seeking, steering.seek)
    if steering.flee > 0:
        wanted = add(wanted, scale(_flee(tables, entity, position, load(steering.fleeFrom)), steering.flee))
    if steering.wander > 0:
        wanted = add(wanted, resized(_wander(tables, entity, velocity), agent.speed * steering.wander))
    quarry, threat = index_of(tables.entities, steering.pursue), index_of(tables.entities, steering.evade)
    if quarry != NOBODY and steering.pursueWeight > 0:
        offset = towards(position, _predict(tables, quarry, position, agent.speed), tables.flat)
        wanted, agent.status = (
            add(wanted, resized(offset, agent.speed * steering.pursueWeight)),
            NavStatus.MOVING.value,
        )
    if threat != NOBODY and steering.evadeWeight > 0:
        coming = _predict(tables, threat, position, agent.speed)
        wanted = add(wanted, scale(_flee(tables, entity, position, coming), steering.evadeWeight))
    if steering.separation > 0:
        wanted = add(wanted, scale(separation(tables, entity, position), agent.speed * steering.separation))
    if steering.avoidance > 0:
        forward = resized(velocity if length(velocity) > TINY else wanted, f32(1))
        wanted = add(
            wanted, scale(_avoid(tables, entity, position, forward), agent.speed * steering.avoidance)
        )
    return wanted


@subkernel
def _flee(tables: AgentTables, entity: int, position: Vec3, danger: Vec3) -> Vec3:
    away, radius = towards(danger, position, tables.flat), tables.steerings[entity].fleeRadius
    gap = length(away)
    if 0 < radius <= gap:
        return ZERO
    urge = max(_WEAKEST_FLIGHT, f32(1) - gap / radius) if radius > 0 else f32(1)
    return resized(away if gap > TINY else _EAST, tables.agents[entity].speed * urge)


@inlined
def _wander(tables: AgentTables, entity: int, velocity: Vec3) -> Vec3:
    """The offset of a spot that drifts round a circle held ahead."""
    steering, clock = tables.steerings[entity], tables.clock[0]
    bits = fnv1a(fnv1a(FNV_START, tables.entities[entity].handle), clock.tick) >> np.uint64(64 - _NOISE_BITS)
    noise = f32(bits) / f32(1 << (_NOISE_BITS - 1)) - f32(1)
    steering.wanderAngle += noise * steering.wanderJitter * clock.dt
    ahead = resized(velocity if length(velocity) > TINY else _EAST, steering.wanderDistance)
    on_circle = lift(math.cos(steering.wanderAngle), math.sin(steering.wanderAngle), tables.flat)
    return add(ahead, scale(on_circle, steering.wanderRadius))


@subkernel
def _predict(tables: AgentTables, other: int, position: Vec3, speed: float) -> Vec3:
    """Where another entity will be by the time that an agent could get to it."""
    there, body, agent = (
        load(tables.transforms[other].position),
        tables.velocities[other],
        tables.agents[other],
    )
    motion = load(body.linear) if body.present else load(agent.velocity) if agent.present else ZERO
    gap = length(towards(position, there, tables.flat))
    return add(there, scale(motion, gap / speed if gap < speed * _LONGEST_LEAD else _LONGEST_LEAD))


@inlined
def _avoid(tables: AgentTables, entity: int, position: Vec3, forward: Vec3) -> Vec3:
    """Away from and along the nearest thing that a whisker touches, of at most unit length."""
    steering, flat = tables.steerings[entity], tables.flat
    gap, normal = _feel_ahead(tables, entity, steering, position, forward)
    if not gap < steering.avoidDistance:
        return ZERO
    outward = resized(flatten(normal, flat), f32(1))
    tangent = sub(forward, scale(outward, dot(forward, outward)))
    if length(tangent) <= TINY:  # head on, so either way along the wall will do
        u, v = lower(outward, flat)
        tangent = lift(-v, u, flat)
    return resized(add(outward, resized(tangent, f32(1))), f32(1) - gap / steering.avoidDistance)


@inlined
def _feel_ahead(
    tables: AgentTables, entity: int, steering: Row, position: Vec3, forward: Vec3
) -> tuple[float, Vec3]:
    gap, normal, mask = steering.avoidDistance, ZERO, i64(steering.avoidMask)
    u, v = lower(forward, tables.flat)
    if u != 0 or v != 0:
        for angle in _WHISKER_ANGLES:
            cos, sin = math.cos(angle), math.sin(angle)
            whisker = lift(u * cos - v * sin, u * sin + v * cos, tables.flat)
            distance, touched, facing, _ = first_hit(tables.rays, position, whisker, gap, mask, entity)
            if touched != NOBODY:
                gap, normal = distance, facing
    return gap, normal
