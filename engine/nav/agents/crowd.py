"""The Crowd component: which agents and walls an agent dodges, and the velocity that does so."""

import math

import numpy as np

from engine.arrays import Row, Table, Vec3
from engine.kernel import inlined, subkernel
from engine.nav.agents import orca
from engine.nav.agents.plane import capped, lift, lower
from engine.nav.agents.spatial_hash import bucket_of, cell_at, fill_hash
from engine.nav.agents.tables import AgentTables, is_mesh, search_of
from engine.nav.mesh.locate import closest_on_edge, edge_from, squared_gap, tiles_near
from engine.nav.mesh.tables import WALL, NavMesh
from engine.scalars import f32, i64, u64
from engine.vectors import dot, flatten, load, sub

_LEAST_CELL, _MOST_CELL = f32(0.1), f32(1e4)
_RINGS = 2
"""Of cells, that the longest range reaches across."""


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
    for near in scratch.agents[: _nearest_agents(tables, entity, position) if crowd.horizon > 0 else 0]:
        other = scratch.places.neighbours[near.index]
        share = crowd.weight if tables.crowds[other.entity].present else f32(1)
        if share > 0:
            offset = _on_plane(sub(load(other.position), position), flat)
            closing, both = (
                own - _on_plane(load(other.velocity), flat),
                radius + tables.agents[other.entity].radius,
            )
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
    """Look through rings of cells, until the next is farther than the farthest that has been kept."""
    agent, crowd, places = tables.agents[entity], tables.crowds[entity], tables.crowd.places
    kept, here, count = tables.crowd.agents[: crowd.neighbours], flatten(position, tables.flat), i64(0)
    u, v = lower(here, tables.flat)
    own_u, own_v = cell_at(places, u), cell_at(places, v)
    for ring in range(_RINGS + 1):
        for cell_v in range(own_v - ring, own_v + ring + 1):
            stride = 1 if abs(cell_v - own_v) == ring else 2 * ring
            for cell_u in range(own_u - ring, own_u + ring + 1, stride):
                for place in bucket_of(places, cell_u, cell_v):
                    other = places.neighbours[place]
                    if other.cell_u != cell_u or other.cell_v != cell_v or other.entity == entity:
                        continue
                    theirs, offset = tables.agents[other.entity], sub(load(other.position), here)
                    reach = agent.radius + theirs.radius + crowd.horizon * (agent.speed + theirs.speed)
                    if dot(offset, offset) <= reach * reach < np.inf:
                        count = _keep(kept, count, dot(offset, offset), i64(other.entity), i64(place))
        if count == len(kept) and (
            not count or kept[-1].squared_distance < (ring * places.cell_size[0]) ** 2
        ):
            break
    return count


@inlined
def _keep(kept: Table, count: int, squared_distance: float, owner: int, index: int) -> int:
    """Put something in a list of the nearest, which is sorted by distance and then by owner."""
    at, rank = count, (np.float64(squared_distance), owner)
    while at and rank < (kept[at - 1].squared_distance, kept[at - 1].owner):
        if at < len(kept):
            kept[at] = kept[at - 1]
        at -= 1
    if at < len(kept):
        kept[at].squared_distance, kept[at].owner, kept[at].index = squared_distance, owner, index
    return min(count + 1, len(kept))


@subkernel
def _limit_by_walls(
    tables: AgentTables, entity: int, position: Vec3, velocity: complex, radius: float
) -> int:
    agent, scratch, horizon = (
        tables.agents[entity],
        tables.crowd,
        np.float64(tables.crowds[entity].obstacleHorizon),
    )
    mesh, count = search_of(tables, agent.nav).mesh, 0
    for wall in scratch.walls[
        : _nearest_walls(mesh, position, radius + horizon * agent.speed, scratch.walls)
    ]:
        a, b = edge_from(mesh, mesh.polygons[wall.owner], wall.index)
        first, second = _on_plane(sub(a, position), tables.flat), _on_plane(sub(b, position), tables.flat)
        if not orca.is_shielded(scratch.limits[:count], first, second, radius, horizon):
            limit = scratch.limits[count]
            limit.point, limit.direction = orca.wall_limit(first, second, velocity, radius, horizon)
            count += math.isfinite(limit.point.real + limit.point.imag)
    return count


@subkernel
def _nearest_walls(mesh: NavMesh, position: Vec3, reach: float, kept: Table) -> int:
    """On the agent's own storey."""
    first_x, end_x = tiles_near(mesh, 0, position[0], f32(reach), mesh.tiles_wide)
    first_z, end_z = tiles_near(mesh, 2, position[2], f32(reach), mesh.tiles_deep)
    count = i64(0)
    for z in range(first_z, end_z):
        for tile in mesh.tiles[z * mesh.tiles_wide + first_x : z * mesh.tiles_wide + end_x]:
            for number in range(tile.first_polygon, tile.end_polygon):
                polygon = mesh.polygons[number]
                if max(_outside(polygon, position, 0), _outside(polygon, position, 2)) > reach:
                    continue
                for corner in range(polygon.first_corner, polygon.first_corner + polygon.corner_count):
                    if mesh.corners[corner].across == WALL:
                        a, b = edge_from(mesh, polygon, corner)
                        closest = closest_on_edge(a, b, position)
                        gap = squared_gap(closest, position)
                        if gap <= reach * reach and abs(closest[1] - position[1]) <= mesh.agent_height:
                            count = _keep(kept, count, gap, i64(number), i64(corner))
    return count


@inlined
def _outside(polygon: Row, point: Vec3, axis: int) -> float:
    return max(polygon.low[axis] - point[axis], point[axis] - polygon.high[axis])
