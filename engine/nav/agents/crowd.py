"""Separation, through a spatial hash so that a tick grows in step with the number of agents."""

import math

from engine.arrays import Row, Vec3
from engine.kernel import inlined, subkernel
from engine.nav.agents.plane import TINY, capped, lower
from engine.nav.agents.tables import AgentTables, Crowd
from engine.scalars import f32, i64
from engine.vectors import ZERO, add, dot, flatten, load, scale, store, sub, vec

_LEAST_RANGE, _MOST_RANGE = f32(0.01), f32(1e4)
_WIDEST_SPAN = f32(8)  # cells that the largest range may reach across
_LAST_CELL = f32(2**30)
_ROW_STRIDE = 0x9E3779B1


@subkernel
def hash_crowd(walking: AgentTables) -> None:
    """Sort the agents into buckets by counting; nothing, if none of them separates."""
    crowd, starts = walking.crowd, walking.crowd.starts
    if not _choose_cell_size(walking):
        return
    for bucket in range(len(starts)):
        starts[bucket] = 0
    count = 0
    for entity in walking.members:
        if walking.agents[entity].present:
            entry, position = (
                crowd.unsorted[count],
                flatten(load(walking.transforms[entity].position), walking.flat),
            )
            u, v = lower(position, walking.flat)
            store(entry.position, position)
            entry.cell_u, entry.cell_v, entry.entity = _cell(crowd, u), _cell(crowd, v), entity
            starts[_bucket(crowd, entry.cell_u, entry.cell_v)] += 1
            count += 1
    for bucket in range(1, len(starts)):
        starts[bucket] += starts[bucket - 1]
    for index in range(count - 1, -1, -1):
        entry = crowd.unsorted[index]
        bucket = _bucket(crowd, entry.cell_u, entry.cell_v)
        starts[bucket] -= 1
        crowd.neighbours[starts[bucket]] = entry


@inlined
def separation(walking: AgentTables, entity: int, position: Vec3) -> Vec3:
    """The push from the agents nearby, of at most unit length."""
    crowd, here, push = walking.crowd, flatten(position, walking.flat), ZERO
    reach = _range(walking.agents[entity], walking.steerings[entity])
    u, v = lower(here, walking.flat)
    for cell_v in range(_cell(crowd, v - reach), _cell(crowd, v + reach) + 1):
        for cell_u in range(_cell(crowd, u - reach), _cell(crowd, u + reach) + 1):
            bucket = _bucket(crowd, cell_u, cell_v)
            for place in range(crowd.starts[bucket], crowd.starts[bucket + 1]):
                other = crowd.neighbours[place]
                if other.cell_u == cell_u and other.cell_v == cell_v and other.entity != entity:
                    push = add(push, _push(sub(here, load(other.position)), reach, entity < other.entity))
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


@inlined
def _choose_cell_size(walking: AgentTables) -> bool:
    """Twice the mean range, so that most agents look into four cells."""
    total, widest, count = f32(0), f32(0), 0
    for entity in walking.members:
        steering = walking.steerings[entity]
        if steering.present and steering.separation > 0:
            reach = _range(walking.agents[entity], steering)
            total, widest, count = total + reach, max(widest, reach), count + 1
    walking.crowd.cell_size[0] = max(f32(2) * total / f32(max(count, 1)), widest / _WIDEST_SPAN)
    return count > 0


@inlined
def _cell(crowd: Crowd, lane: float) -> int:
    cells = lane / crowd.cell_size[0]
    return math.floor(min(cells, _LAST_CELL) if cells > -_LAST_CELL else -_LAST_CELL)


@inlined
def _bucket(crowd: Crowd, cell_u: int, cell_v: int) -> int:
    """Cells side by side on a row get buckets side by side."""
    return (i64(cell_u) + i64(cell_v) * _ROW_STRIDE) & (len(crowd.starts) - 2)
