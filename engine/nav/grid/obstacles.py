"""On a grid, an obstacle blocks every cell that it overlaps."""

import math
from collections.abc import Iterable

from engine.arrays import Array
from engine.level.grid import BLOCKED, Grid
from engine.nav.navmesh_file import Bounds


def with_obstacles(costs: Array, grid: Grid, boxes: Iterable[Bounds], flat: bool) -> Array:
    """A copy of a grid's costs."""
    costs, across = costs.copy(), 1 if flat else 2
    for low, high in boxes:
        columns = _overlapped(low[0], high[0], grid.origin[0], grid.cell_size)
        costs[_overlapped(low[across], high[across], grid.origin[1], grid.cell_size), columns] = BLOCKED
    return costs


def _overlapped(low: float, high: float, origin: float, cell_size: float) -> slice:
    first = math.floor(round((low - origin) / cell_size, 4))
    stop = max(math.ceil(round((high - origin) / cell_size, 4)), first + 1)
    return slice(max(first, 0), max(stop, 0))
