"""A path between two points of a grid: snapped, searched, reduced to its turns and smoothed."""

import math

from engine.arrays import Vec3
from engine.kernel import inlined, kernel, subkernel
from engine.nav.grid.cells import cell_under, centre_of, in_cells, in_sight, snap
from engine.nav.grid.routes import find_route, heading_into
from engine.nav.grid.tables import NO_CELL, Cells, GridSearch
from engine.scalars import i64
from engine.vectors import load, store

_WIDEST_MARGIN = 0.45  # of a cell, so that a radius never closes a gap


@kernel
def find_grid_path(
    search: GridSearch, start: Vec3, end: Vec3, smooth: bool, radius: float, astar: bool
) -> tuple[int, bool]:
    """How many of `search.points` the path has, and whether it is complete.

    It has none if an end does not snap. With no route it is only the start, and incomplete.
    """
    cells, points = search.cells, search.points
    first, last = snap(cells, start), snap(cells, end)
    if first == NO_CELL or last == NO_CELL:
        return 0, False
    store(points[0], start)
    if not find_route(search, first, last, not (astar or search.weighted[0])):
        return 1, False
    complete = last == cell_under(cells, end)
    count = 1 if complete and first == last else 2 + _store_turns(search, first, last, start)
    level_end = (end[0], end[1], start[2]) if cells.flat else (end[0], start[1], end[2])
    store(points[count - 1], level_end if complete else centre_of(cells, last, start))
    return _smooth(search, count, radius) if smooth else count, complete


@kernel
def nearest_open(cells: Cells, point: Vec3) -> tuple[bool, Vec3]:
    """Whether a point snaps, and where a path to it would end."""
    cell = snap(cells, point)
    return cell != NO_CELL, point if cell == cell_under(cells, point) else centre_of(cells, cell, point)


@subkernel
def _store_turns(search: GridSearch, first: int, last: int, start: Vec3) -> int:
    """Put the centres of the cells where the route turns after the first point, and return how many."""
    points, turns, cell = search.points, 0, last
    while cell != first:
        parent = i64(search.notes[cell].parent)
        if parent != first and heading_into(search, parent) != heading_into(search, cell):
            turns += 1
            store(points[turns], centre_of(search.cells, parent, start))
        cell = parent
    for index in range(1, turns // 2 + 1):
        early, late = load(points[index]), load(points[turns + 1 - index])
        store(points[index], late)
        store(points[turns + 1 - index], early)
    return turns


@subkernel
def _smooth(search: GridSearch, count: int, radius: float) -> int:
    """From each point, go straight to the farthest one in sight."""
    points, kept, index = search.points, 1, 0
    margin = min(radius / search.cells.cell_size, _WIDEST_MARGIN) if radius > 0 else 0.0
    while index < count - 1:
        here, farthest = load(points[index]), count - 1
        while farthest > index + 1 and not _is_clear(search.cells, here, load(points[farthest]), margin):
            farthest -= 1
        store(points[kept], load(points[farthest]))
        kept, index = kept + 1, farthest
    return kept


@inlined
def _is_clear(cells: Cells, start: Vec3, end: Vec3, margin: float) -> bool:
    (u, v), (to_u, to_v) = in_cells(cells, start), in_cells(cells, end)
    length = max(math.sqrt((to_u - u) ** 2 + (to_v - v) ** 2), 1e-9)
    for side in (0.0, margin, -margin):
        off_u, off_v = (v - to_v) / length * side, (to_u - u) / length * side
        if not in_sight(cells.costs, u + off_u, v + off_v, to_u + off_u, to_v + off_v):
            return False
    return True
