"""Points, cells and lines of sight on a grid."""

import math

import numpy as np

from engine.arrays import Array, Vec3
from engine.kernel import inlined, subkernel
from engine.level.grid import BLOCKED, MAX_SIDE
from engine.nav.grid.tables import NO_CELL, Cells
from engine.scalars import f32, i64

SNAP_RINGS = 4

_FAR_OUTSIDE = f32(2 * MAX_SIDE)
_SAME_CROSSING = 1e-6


@inlined
def is_open(costs: Array, x: int, y: int) -> bool:
    column, row = np.uint64(x), np.uint64(y)  # a negative one wraps round, far outside
    if column >= np.uint64(costs.shape[1]) or row >= np.uint64(costs.shape[0]):
        return False
    return costs[row, column] != BLOCKED


@inlined
def can_step(costs: Array, x: int, y: int, step_x: int, step_y: int) -> bool:
    """From an open cell. A diagonal needs both side cells open."""
    return (
        is_open(costs, x + step_x, y + step_y)
        and is_open(costs, x + step_x, y)
        and is_open(costs, x, y + step_y)
    )


@inlined
def in_cells(cells: Cells, point: Vec3) -> tuple[float, float]:
    """A point measured in cells from the origin. One that is far off, or not a number, is outside."""
    u = (point[0] - f32(cells.origin_u)) / f32(cells.cell_size)
    v = ((point[1] if cells.flat else point[2]) - f32(cells.origin_v)) / f32(cells.cell_size)
    return u if abs(u) < _FAR_OUTSIDE else _FAR_OUTSIDE, v if abs(v) < _FAR_OUTSIDE else _FAR_OUTSIDE


@inlined
def cell_under(cells: Cells, point: Vec3) -> int:
    """`NO_CELL` if it is blocked or outside."""
    u, v = in_cells(cells, point)
    x, y = math.floor(u), math.floor(v)
    return y * cells.costs.shape[1] + x if is_open(cells.costs, x, y) else NO_CELL


@inlined
def place_of(costs: Array, cell: int) -> tuple[int, int]:
    """A cell's column and row."""
    row = i64(np.uint32(cell) // np.uint32(costs.shape[1]))
    return cell - row * costs.shape[1], row


@inlined
def centre_of(cells: Cells, cell: int, level_with: Vec3) -> Vec3:
    x, y = place_of(cells.costs, cell)
    u = f32(cells.origin_u) + f32(x + 0.5) * f32(cells.cell_size)
    v = f32(cells.origin_v) + f32(y + 0.5) * f32(cells.cell_size)
    return (u, v, level_with[2]) if cells.flat else (u, level_with[1], v)


@subkernel
def snap(cells: Cells, point: Vec3) -> int:
    """The open cell under a point, else the nearest in the first square ring that has one, else `NO_CELL`."""
    u, v = in_cells(cells, point)
    column, row = math.floor(u), math.floor(v)
    found, least = NO_CELL, math.inf
    for ring in range(SNAP_RINGS + 1):
        for y in range(row - ring, row + ring + 1):
            for x in range(column - ring, column + ring + 1):
                gap = (x + 0.5 - u) ** 2 + (y + 0.5 - v) ** 2
                if gap < least and is_open(cells.costs, x, y):
                    found, least = y * cells.costs.shape[1] + x, gap
        if found != NO_CELL:
            break
    return found


@subkernel
def in_sight(costs: Array, u: float, v: float, to_u: float, to_v: float) -> bool:
    """Whether a line, measured in cells, touches only open ones."""
    x, y, end_x, end_y = math.floor(u), math.floor(v), math.floor(to_u), math.floor(to_v)
    step_x, step_y = 1 if end_x > x else -1, 1 if end_y > y else -1
    if not is_open(costs, x, y):
        return False
    while x != end_x or y != end_y:
        next_x = (x + (step_x > 0) - u) / (to_u - u) if x != end_x else math.inf
        next_y = (y + (step_y > 0) - v) / (to_v - v) if y != end_y else math.inf
        move_x = step_x if next_x <= next_y + _SAME_CROSSING else 0
        move_y = step_y if next_y <= next_x + _SAME_CROSSING else 0
        if not can_step(costs, x, y, move_x, move_y):
            return False
        x, y = x + move_x, y + move_y
    return True
