"""On a grid, an obstacle blocks every cell that it overlaps."""

import math
from collections.abc import Iterable

import numpy as np

from engine.arrays import Array
from engine.level.grid import BLOCKED, Grid
from engine.nav.shapes import Bounds, Shape


def with_obstacles(costs: Array, grid: Grid, shapes: Iterable[Shape], flat: bool) -> Array:
    """A copy of a grid's costs. In a flat world shapes are seen from the side, where each is a rectangle."""
    costs, across = costs.copy(), 1 if flat else 2
    for shape in shapes:
        low, high = shape.bounds
        columns = _overlapped(low[0], high[0], grid.origin[0], grid.cell_size)
        rows = _overlapped(low[across], high[across], grid.origin[1], grid.cell_size)
        part = costs[rows, columns]
        if flat or isinstance(shape, Bounds):
            part[:] = BLOCKED
        else:
            outline = (shape.outline - grid.origin) / grid.cell_size - (columns.start, rows.start)
            part[_touched(outline, *part.shape)] = BLOCKED
    return costs


def _overlapped(low: float, high: float, origin: float, cell_size: float) -> slice:
    first = math.floor(round((low - origin) / cell_size, 4))
    stop = max(math.ceil(round((high - origin) / cell_size, 4)), first + 1)
    return slice(max(first, 0), max(stop, 0))


def _touched(outline: Array, depth: int, width: int) -> Array:
    """The cells that the normal of no side parts from a convex outline, which is in cells."""
    v, u = np.ogrid[0.5:depth, 0.5:width]
    touched = np.ones((depth, width), bool)
    for run_u, run_v in np.roll(outline, -1, axis=0) - outline:
        shadow, cells, half = outline @ (run_v, -run_u), u * run_v - v * run_u, (abs(run_u) + abs(run_v)) / 2
        touched &= (cells - half <= shadow.max()) & (cells + half >= shadow.min())
    return touched
