"""Sorting agents into cells, so that a tick grows in step with their number."""

import math

from engine.arrays import Vec3
from engine.kernel import inlined, subkernel
from engine.nav.agents.plane import lower
from engine.nav.agents.tables import AgentTables, SpatialHash
from engine.scalars import f32, i64, u32, u64
from engine.vectors import flatten, load, store

_LAST_CELL = f32(2**30)
_ROW_STRIDE = 0x9E3779B1


@subkernel
def fill_hash(tables: AgentTables, places: SpatialHash, cell_size: float) -> None:
    """A counting sort into buckets."""
    starts, count = places.starts, 0
    places.cell_size[0] = cell_size
    starts.fill(0)
    for entity in tables.members:
        if tables.agents[entity].present:
            entry = places.unsorted[count]
            position = flatten(load(tables.transforms[entity].position), tables.flat)
            u, v = lower(position, tables.flat)
            store(entry.position, position)
            store(entry.velocity, flatten(motion_of(tables, entity), tables.flat))
            entry.cell_u, entry.cell_v, entry.entity = cell_at(places, u), cell_at(places, v), entity
            entry.radius, entry.speed, entry.rank = (
                tables.agents[entity].radius,
                tables.agents[entity].speed,
                count,
            )
            starts[_bucket(places, entry.cell_u, entry.cell_v)] += 1
            count += 1
    for bucket in range(1, len(starts)):
        starts[bucket] += starts[bucket - 1]
    for index in range(count - 1, -1, -1):
        entry = places.unsorted[index]
        bucket = _bucket(places, entry.cell_u, entry.cell_v)
        starts[bucket] -= 1
        places.neighbours[starts[bucket]] = entry


@inlined
def motion_of(tables: AgentTables, entity: int) -> Vec3:
    body = tables.velocities[entity]
    return load(body.linear) if body.present else load(tables.agents[entity].velocity)


@inlined
def cell_at(places: SpatialHash, coordinate: float) -> int:
    cells = coordinate / places.cell_size[0]
    return math.floor(min(cells, _LAST_CELL) if cells > -_LAST_CELL else -_LAST_CELL)


@inlined
def in_row(places: SpatialHash, first_u: int, last_u: int, cell_v: int) -> tuple[range, int]:
    """The neighbours that may be in some cells of a row, and the first cell that is still to be asked for.

    Other cells share their buckets.
    """
    bucket = _bucket(places, first_u, cell_v)
    cells = min(last_u + 1 - first_u, len(places.starts) - 1 - bucket)
    return range(u32(places.starts[u64(bucket)]), u32(places.starts[u64(bucket + cells)])), first_u + cells


@inlined
def _bucket(places: SpatialHash, cell_u: int, cell_v: int) -> int:
    """Cells side by side on a row get buckets side by side."""
    return (i64(cell_u) + i64(cell_v) * _ROW_STRIDE) & (len(places.starts) - 2)
