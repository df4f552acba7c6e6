"""From a wanted velocity to a new position and facing."""

import math

import numpy as np

from engine.arrays import Row, Vec3
from engine.kernel import inlined, subkernel
from engine.nav.agents.plane import capped, towards
from engine.nav.agents.tables import GRID, AgentTables, is_mesh, search_of
from engine.nav.grid.cells import cell_under, in_cells, in_sight
from engine.nav.grid.tables import NO_CELL, Cells
from engine.nav.mesh.locate import holds, nearest
from engine.nav.mesh.slide import slide
from engine.nav.mesh.tables import NO_POLYGON, NavMesh
from engine.scalars import f32, i64
from engine.vectors import add, dot, length, load, load_quat, rotate, scale, store, sub, vec

_SLOWEST_TO_FACE = f32(0.05)


@inlined
def accelerate(agent: Row, velocity: Vec3, wanted: Vec3, dt: float) -> Vec3:
    wanted = capped(wanted, agent.speed)
    change, most = sub(wanted, velocity), agent.acceleration * dt
    return wanted if length(change) <= most else capped(add(velocity, capped(change, most)), agent.speed)


@inlined
def move(tables: AgentTables, slot: int, velocity: Vec3) -> Vec3:
    """Move an agent's Transform for a tick, and return the velocity that it really had."""
    entity, walker, dt = tables.members[slot], tables.walkers[slot], tables.clock[0].dt
    agent, place = tables.agents[entity], tables.transforms[entity].position
    start = load(place)
    wanted = end = add(start, scale(velocity, dt))
    is_free = True
    if is_mesh(tables, agent.nav):
        end = _over_mesh(search_of(tables, agent.nav).mesh, walker, agent.radius, start, wanted)
        is_free = walker.polygon == NO_POLYGON
    elif tables.ground == GRID and is_steered(walker):
        end = _round_walls(tables.grid_search.cells, start, wanted)
        is_free = end == wanted
    store(place, end)
    made = towards(start, end, tables.flat)
    return velocity if is_free else (made[0] / dt, made[1] / dt, made[2] / dt)


@inlined
def is_steered(walker: Row) -> bool:
    return dot(load(walker.steered), load(walker.steered)) > 0


@inlined
def _over_mesh(mesh: NavMesh, walker: Row, radius: float, start: Vec3, wanted: Vec3) -> Vec3:
    """An agent that has lost its polygon takes the nearest, but is not pulled onto it."""
    polygon = i64(walker.polygon)
    if not holds(mesh, polygon, start):
        sideways = max(f32(1), f32(2) * radius)
        polygon = nearest(mesh, start, (sideways, f32(mesh.agent_height), sideways))[0]
    if polygon != NO_POLYGON:
        polygon, wanted, walker.sliding = slide(mesh, polygon, start, wanted)
    walker.polygon = polygon
    return wanted


@subkernel
def _round_walls(cells: Cells, start: Vec3, wanted: Vec3) -> Vec3:
    """The whole move, else its part along one axis. Blocked cells stop only an agent that a player steers."""
    if cell_under(cells, start) == NO_CELL:
        return wanted
    u, v = in_cells(cells, start)
    for end in (wanted, (wanted[0], start[1], start[2]), (start[0], wanted[1], wanted[2])):
        to_u, to_v = in_cells(cells, end)
        if in_sight(cells.costs, np.float64(u), np.float64(v), np.float64(to_u), np.float64(to_v)):
            return end
    return start


@subkernel
def face(transform: Row, velocity: Vec3, most: float, flat: bool) -> None:
    """Turn towards a velocity by at most an angle: +Z about Y, or in a flat world +X about Z."""
    if not length(velocity) > _SLOWEST_TO_FACE:
        return
    forward = rotate(load_quat(transform.quaternion), vec(1, 0, 0) if flat else vec(0, 0, 1))
    angle = _bearing(forward, flat)
    short_way = (_bearing(velocity, flat) - angle + math.pi) % (2 * math.pi) - math.pi
    half = (angle + min(max(short_way, -most), most)) / 2
    store(transform.quaternion, vec(0, 0, math.sin(half)) if flat else vec(0, math.sin(half), 0))
    transform.quaternion[3] = math.cos(half)


@inlined
def _bearing(v: Vec3, flat: bool) -> float:
    return math.atan2(v[1], v[0]) if flat else math.atan2(v[0], v[2])
