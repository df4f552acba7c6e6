"""Points sorted into ground cells, so that finding an agent's neighbours does not depend on the crowd's size.

The cells wrap around a square that has about one for each point, so any extent of world fits.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.ai.records import NONE
from engine.arrays import Array, Table, Vec3
from engine.kernel import inlined, subkernel
from engine.tables import Tables
from engine.vectors import distance, load, store
from engine.world.records import record

_CELL = 8.0
_LAST_CELL = 1e9
_POINTS_PER_CELL = 2

_ITEM = record(point=("f4", 3), next="i4")
_FOUND = record(item="i4", distance="f4")


@dataclass(frozen=True, eq=False)
class Buckets(Tables):
    items: Table
    heads: Array
    side: Array
    """How many cells the square in use has along each edge: a power of two."""
    found: Table
    ground_axis: int
    """The lane that makes the ground plane with x."""


def buckets_for(capacity: int, flat: bool) -> Buckets:
    heads = np.zeros(max(4 * capacity // _POINTS_PER_CELL, 1), np.int32)
    items, found = np.zeros(capacity, _ITEM), np.zeros(capacity, _FOUND)
    return Buckets(items, heads, np.ones(1, np.int64), found, 1 if flat else 2)


@inlined
def clear(buckets: Buckets, count: int) -> None:
    """Make ready for up to `count` points."""
    side = 1
    while side * side * _POINTS_PER_CELL < count:
        side *= 2
    buckets.side[0] = side
    for cell in range(side * side):
        buckets.heads[cell] = NONE


@inlined
def put(buckets: Buckets, item: int, point: Vec3) -> None:
    side = buckets.side[0]
    column, row = _cell(np.float64(point[0])), _cell(np.float64(point[buckets.ground_axis]))
    cell = (row & side - 1) * side + (column & side - 1)
    store(buckets.items[item].point, point)
    buckets.items[item].next, buckets.heads[cell] = buckets.heads[cell], item


@subkernel
def gather(buckets: Buckets, centre: Vec3, reach: float) -> int:
    """Fill `found` with the points within `reach`, in no order, and answer how many there are."""
    side, count = buckets.side[0], 0
    first_column, columns = _span(centre[0], reach, side)
    first_row, rows = _span(centre[buckets.ground_axis], reach, side)
    for row in range(first_row, first_row + rows):
        for column in range(first_column, first_column + columns):
            item = buckets.heads[(row & side - 1) * side + (column & side - 1)]
            while item != NONE:
                gap = distance(centre, load(buckets.items[item].point))
                if gap <= reach:
                    buckets.found[count].item, buckets.found[count].distance = item, gap
                    count += 1
                item = buckets.items[item].next
    return count


@inlined
def _span(centre: float, reach: float, side: int) -> tuple[int, int]:
    margin = reach * 1.001  # a distance may round down to `reach`
    first = _cell(centre - margin)
    return first, min(_cell(centre + margin) - first + 1, side)


@inlined
def _cell(coordinate: float | np.float64) -> int:
    cells = coordinate / _CELL
    return math.floor(min(cells, _LAST_CELL) if cells > -_LAST_CELL else -_LAST_CELL)  # NaN too
