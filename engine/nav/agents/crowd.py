"""The Crowd component: which agents and walls an agent dodges, and the velocity that does so."""

import math

import numpy as np

from engine.arrays import Array, Vec3
from engine.kernel import inlined, subkernel
from engine.nav.agents import orca
from engine.nav.agents.plane import capped, lift, lower
from engine.nav.agents.spatial_hash import cell_at, fill_hash, in_row
from engine.nav.agents.tables import MAX_NEIGHBOURS, MAX_WALLS, AgentTables, CrowdScratch, is_mesh, search_of
from engine.nav.mesh.locate import TOLERANCE, closest_on_edge, squared_gap, tiles_near
from engine.nav.mesh.tables import NavMesh
from engine.scalars import f32, i64, u32, u64
from engine.vectors import dot, flatten, greater, lesser, load, sub

_LEAST_CELL, _MOST_CELL = f32(0.1), f32(1e4)
_RINGS = 2
"""Of cells, that the longest range reaches across."""
_ROWS = 0, -1, 1, -2, 2


@subkernel
def prepare_crowd(tables: AgentTables) -> None:
    radius = speed = f32(0)
    horizon = f32(-1)
    for entity in tables.members:
        agent, crowd = tables.agents[entity], tables.crowds[entity]
        radius, speed = _greater(agent.radius, radius), _greater(agent.speed, speed)
        horizon = _greater(crowd.horizon, horizon) if crowd.present else horizon
    if horizon > 0:
        longest = f32(2) * (radius + horizon * speed)
        fill_hash(tables, tables.crowd.places, min(max(longest / f32(_RINGS), _LEAST_CELL), _MOST_CELL))


@inlined
def _greater(value: float, most: float) -> float:
    """Values that are not finite are passed over, so that they harm only their own agent."""
    return value if most < value < np.inf else most


@subkernel
def dodge(tables: AgentTables, entity: int, velocity: Vec3, wanted: Vec3) -> Vec3:
    """The velocity nearest to the wanted one that touches no neighbour or wall within the horizons."""
    agent, crowd, scratch, flat = tables.agents[entity], tables.crowds[entity], tables.crowd, tables.flat
    position, own = load(tables.transforms[entity].position), _on_plane(velocity, flat)
    radius = agent.radius * (1 + 0.05 * _unit_hash(tables.entities[entity].handle))
    hard = i64(0)
    if crowd.obstacleHorizon > 0 and is_mesh(tables, agent.nav):
        hard = _limit_by_walls(tables, entity, position, own, radius)
    count = hard
    for near in scratch.nearest[: _nearest_agents(tables, entity, position) if crowd.horizon > 0 else 0]:
        other = scratch.places.unsorted[u32(near)]
        share = crowd.weight if tables.crowds[u32(other.entity)].present else f32(1)
        if share > 0:
            offset = _on_plane(sub(load(other.position), position), flat)
            closing, both = own - _on_plane(load(other.velocity), flat), radius + other.radius
            horizon = float(crowd.horizon if orca.dot(offset, offset) > both * both else tables.clock[0].dt)
            apart = -1 + 0j if entity < other.entity else 1 + 0j
            change, direction = orca.agent_limit(offset, closing, both, horizon, apart)
            scratch.limits[count].point, scratch.limits[count].direction = own + change * share, direction
            count += 1
    preferred = _on_plane(capped(wanted, agent.speed), flat)
    best = orca.best_velocity(
        scratch.limits[:count], hard, preferred, np.float64(agent.speed), scratch.relaxed
    )
    return lift(best.real, best.imag, flat)


@inlined
def _on_plane(v: Vec3, flat: bool) -> complex:
    u, w = lower(v, flat)
    return complex(np.float64(u), np.float64(w))


@inlined
def _unit_hash(handle: int) -> float:
    """SplitMix64, from 0 up to 1. Radii that differ a little break the deadlock of two who meet head on."""
    bits = u64(handle) + u64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> u64(27))) * u64(0x94D049BB133111EB)
    return float((bits ^ (bits >> u64(31))) >> u64(11)) / 2.0**53


@subkernel
def _nearest_agents(tables: AgentTables, entity: int, position: Vec3) -> int:
    """Row by row outwards, and no farther than the farthest that has been kept once there are enough."""
    agent, crowd, scratch = tables.agents[entity], tables.crowds[entity], tables.crowd
    places, kept, here = (
        scratch.places,
        scratch.nearest[: min(crowd.neighbours, MAX_NEIGHBOURS)],
        flatten(position, tables.flat),
    )
    u, v = lower(here, tables.flat)
    own_u, own_v, rings, count = cell_at(places, u), cell_at(places, v), _RINGS, u64(0)
    for row in _ROWS:
        cell_u, found = own_u - rings, u64(0)
        while abs(row) <= rings and cell_u <= own_u + rings:
            near, end_u = in_row(places, cell_u, own_u + rings, own_v + row)
            for place in near:
                other = places.neighbours[place]
                offset = sub(load(other.position), here)
                reach = agent.radius + other.radius + crowd.horizon * (agent.speed + other.speed)
                scratch.found[found] = _ranked(dot(offset, offset), other.rank)
                is_near = (dot(offset, offset) <= reach * reach) & (reach * reach < np.inf)
                is_asked = (cell_u <= other.cell_u) & (other.cell_u < end_u) & (other.cell_v == own_v + row)
                found += u64(is_near & is_asked & (other.entity != entity))
            cell_u = end_u
        count = _keep(kept, count, scratch.found[:found])
        if 0 < count == len(kept) and kept[-1] < _ranked(places.cell_size[0] ** 2, 0):
            rings = 1
    return i64(count)


@inlined
def _ranked(squared_distance: float, index: int) -> int:
    """One number, which sorts by distance and then by index."""
    return u64(f32(squared_distance).view(np.uint32)) << u64(32) | u64(index)


@inlined
def _keep(kept: Array, count: int, found: Array) -> int:
    """Add to a sorted list of the least. Each passes through all of it, which has no branch to mispredict."""
    for new in found:
        for at in range(count):
            kept[at], new = min(kept[at], new), max(kept[at], new)
        if count < len(kept):
            kept[count], count = new, count + u64(1)
    return count


@subkernel
def _limit_by_walls(
    tables: AgentTables, entity: int, position: Vec3, velocity: complex, radius: float
) -> int:
    agent, scratch, count = tables.agents[entity], tables.crowd, 0
    mesh, horizon = search_of(tables, agent.nav).mesh, np.float64(tables.crowds[entity].obstacleHorizon)
    for near in scratch.nearest[: _nearest_walls(mesh, position, radius + horizon * agent.speed, scratch)]:
        a, b = load(mesh.walls[u32(near)].start), load(mesh.walls[u32(near)].end)
        first, second = _on_plane(sub(a, position), tables.flat), _on_plane(sub(b, position), tables.flat)
        if not orca.is_shielded(scratch.limits[:count], first, second, radius, horizon):
            limit = scratch.limits[count]
            limit.point, limit.direction = orca.wall_limit(first, second, velocity, radius, horizon)
            count += math.isfinite(limit.point.real + limit.point.imag)
    return count


@subkernel
def _nearest_walls(mesh: NavMesh, position: Vec3, reach: float, scratch: CrowdScratch) -> int:
    """On the agent's own storey."""
    first_x, end_x = tiles_near(mesh, 0, position[0], f32(reach), mesh.tiles_wide)
    first_z, end_z = tiles_near(mesh, 2, position[2], f32(reach), mesh.tiles_deep)
    kept, count, found, span = scratch.nearest[:MAX_WALLS], u64(0), u64(0), f32(reach + TOLERANCE)
    for z in range(first_z, end_z):
        row = z * mesh.tiles_wide
        for index in range(mesh.first_walls[u64(row + first_x)], mesh.first_walls[u64(row + end_x)]):
            a, b = sub(load(mesh.walls[index].start), position), sub(load(mesh.walls[index].end), position)
            low, high = (
                greater(lesser(a[0], b[0]), lesser(a[2], b[2])),
                lesser(greater(a[0], b[0]), greater(a[2], b[2])),
            )
            scratch.found[found], found = index, found + u64(greater(low, -high) <= span)
            if found == len(scratch.found):
                count, found = _keep_walls(mesh, kept, count, scratch.found, position, reach), u64(0)
    return i64(_keep_walls(mesh, kept, count, scratch.found[:found], position, reach))


@subkernel
def _keep_walls(mesh: NavMesh, kept: Array, count: int, walls: Array, position: Vec3, reach: float) -> int:
    """Those of some indices that are in reach. Their ranks are written over them."""
    found = u64(0)
    for index in walls:
        closest = closest_on_edge(load(mesh.walls[index].start), load(mesh.walls[index].end), position)
        gap = squared_gap(closest, position)
        walls[found] = _ranked(gap, index)
        found += u64((gap <= reach * reach) & (abs(closest[1] - position[1]) <= mesh.agent_height))
    return _keep(kept, count, walls[:found])
