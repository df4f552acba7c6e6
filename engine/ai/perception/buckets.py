"""Points sorted into ground cells, so that finding an agent's neighbours does not depend on the crowd's size.

The cells wrap around a square that has about one for each point, so any extent of world fits.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, Table, Vec3
from engine.kernel import inlined, subkernel
from engine.tables import Tables
from engine.vectors import distance, load, store
from engine.world.records import record

_CELL = 8.0
_LAST_CELL = 1e9
_POINTS_PER_CELL = 2

_ITEM = record(point=("f4", 3), id="i4", cell="i4")
_FOUND = record(item="i4", distance="f4")
_FILLING = record(side="i8", count="i8")  # the side is a power of two


@dataclass(frozen=True, eq=False)
class Buckets(Tables):
    """Filled by `clear`, `put` and `sort`, and then asked by `gather`."""

    filling: Table
    unsorted: Table
    items: Table
    """In order of cell."""
    starts: Array
    """Cell c holds the items from `starts[c]` up to `starts[c + 1]`."""
    found: Table
    ground_axis: int
    """The lane that makes the ground plane with x."""


def buckets_for(capacity: int, flat: bool) -> Buckets:
    return Buckets(
        filling=np.zeros(1, _FILLING),
        unsorted=np.zeros(capacity, _ITEM),
        items=np.zeros(capacity, _ITEM),
        starts=np.zeros(4 * capacity // _POINTS_PER_CELL + 2, np.int32),
        found=np.zeros(capacity, _FOUND),
        ground_axis=1 if flat else 2,
    )


@subkernel
def clear(buckets: Buckets, count: int) -> None:
    """Make ready for up to `count` points."""
    side = 1
    while side * side * _POINTS_PER_CELL < count:
        side *= 2
    buckets.filling[0].side, buckets.filling[0].count = side, 0
    for cell in range(side * side + 1):
        buckets.starts[cell] = 0


@subkernel
def put(buckets: Buckets, id: int, point: Vec3) -> None:
    filling = buckets.filling[0]
    item, side = buckets.unsorted[filling.count], filling.side
    column, row = _cell(np.float64(point[0])), _cell(np.float64(point[buckets.ground_axis]))
    item.id, item.cell = id, (row & side - 1) * side + (column & side - 1)
    store(item.point, point)
    buckets.starts[item.cell] += 1
    filling.count += 1


@subkernel
def sort(buckets: Buckets) -> int:
    """Answers how many items there are."""
    filling, starts = buckets.filling[0], buckets.starts
    for cell in range(filling.side * filling.side):
        starts[cell + 1] += starts[cell]
    for index in range(filling.count):
        item = buckets.unsorted[index]
        starts[item.cell] -= 1
        buckets.items[starts[item.cell]] = item
    return filling.count


@subkernel
def gather(buckets: Buckets, centre: Vec3, reach: float) -> int:
    """Fill `found` with the items within `reach`, in no order, and answer how many there are."""
    side, count = buckets.filling[0].side, 0
    first_column, columns = _span(centre[0], reach, side)
    first_row, rows = _span(centre[buckets.ground_axis], reach, side)
    for row in range(first_row, first_row + rows):
        for column in range(first_column, first_column + columns):
            cell = (row & side - 1) * side + (column & side - 1)
            for item in range(buckets.starts[cell], buckets.starts[cell + 1]):
                gap = distance(centre, load(buckets.items[item].point))
                buckets.found[count].item, buckets.found[count].distance = item, gap
                count += gap <= reach  # no branch, since it could not be predicted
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
