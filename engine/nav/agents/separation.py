"""Steering's push away from other agents."""

import math

from engine.arrays import Row, Vec3
from engine.kernel import inlined, subkernel
from engine.nav.agents.plane import TINY, capped, lower
from engine.nav.agents.spatial_hash import cell_at, fill_hash, in_row
from engine.nav.agents.tables import AgentTables
from engine.scalars import f32
from engine.vectors import ZERO, add, dot, flatten, load, scale, sub, vec

_LEAST_RANGE, _MOST_RANGE = f32(0.01), f32(1e4)
_WIDEST_SPAN = f32(8)  # cells that the largest range may reach across


@subkernel
def prepare_separation(tables: AgentTables) -> None:
    """Cells are twice the mean range, so that most agents look into four."""
    total, widest, count = f32(0), f32(0), 0
    for entity in tables.members:
        steering = tables.steerings[entity]
        if steering.present and steering.separation > 0:
            reach = _range(tables.agents[entity], steering)
            total, widest, count = total + reach, max(widest, reach), count + 1
    if count:
        fill_hash(tables, tables.separation, max(f32(2) * total / f32(count), widest / _WIDEST_SPAN))


@inlined
def separation(tables: AgentTables, entity: int, position: Vec3) -> Vec3:
    """The push from the agents nearby, of at most unit length."""
    places, here, push = tables.separation, flatten(position, tables.flat), ZERO
    reach = _range(tables.agents[entity], tables.steerings[entity])
    u, v = lower(here, tables.flat)
    for cell_v in range(cell_at(places, v - reach), cell_at(places, v + reach) + 1):
        cell_u, last_u = cell_at(places, u - reach), cell_at(places, u + reach)
        while cell_u <= last_u:
            near, end_u = in_row(places, cell_u, last_u, cell_v)
            for place in near:
                other = places.neighbours[place]
                if cell_u <= other.cell_u < end_u and other.cell_v == cell_v and other.entity != entity:
                    push = add(push, _push(sub(here, load(other.position)), reach, entity < other.entity))
            cell_u = end_u
    return capped(push, f32(1))


@inlined
def _push(away: Vec3, reach: float, is_earlier: bool) -> Vec3:
    if not dot(away, away) < reach * reach:
        return ZERO
    gap = math.sqrt(dot(away, away))
    if gap < TINY:  # on one spot, so they part along x
        return vec(-1 if is_earlier else 1, 0, 0)
    return scale(away, (f32(1) - gap / reach) / gap)


@inlined
def _range(agent: Row, steering: Row) -> float:
    reach = max(steering.separationRadius, f32(2) * agent.radius)
    return min(reach, _MOST_RANGE) if reach > _LEAST_RANGE else _LEAST_RANGE
