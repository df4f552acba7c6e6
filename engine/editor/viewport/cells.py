"""Boxes, runs of cells and grids as things to draw."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Array, Vec3
from engine.level.grid import BLOCKED, Grid
from engine.view import figures
from engine.view.colours import Role
from engine.view.drawing import Drawing, Ruling, Shades, Triangles
from engine.view.geometry import Box

WALL_HEIGHT = 1.0
"""Of a blocked cell in 3D, in cells."""
COST_ROLES: tuple[Role, ...] = ("hover", "yellow", "orange", "red")
DEAREST_SHOWN = 50

_CORNER_SIDES = (np.arange(8)[:, None] >> np.arange(3) & 1).astype(bool)
_TOP_FACE, _FRONT_FACE = 3, 5
_TOP, _FRONT = figures.BOX_QUADS[[_TOP_FACE]], figures.BOX_QUADS[[_FRONT_FACE]]
IS_TOP = np.arange(12) // 2 == _TOP_FACE
"""For each triangle of one of the `solids`."""


def _faces(boxes: Array, quads: Array) -> Array:
    """Triangles for some faces of boxes that are given as (box, low or high, axis)."""
    corners = np.where(_CORNER_SIDES[quads.ravel()], boxes[:, 1, None], boxes[:, 0, None])
    return figures.split_quads(corners)


def tops(boxes: Array) -> Array:
    """Two triangles a box."""
    return _faces(boxes, _TOP)


def solids(boxes: Array) -> Array:
    """Twelve triangles a box."""
    return _faces(boxes, figures.BOX_QUADS)


def lift(plane: Array, flat: bool, height: float = 0.0) -> Array:
    """Points of the ground plane as points of the world."""
    return np.insert(np.asarray(plane, float), 2 if flat else 1, height, axis=-1)


def on_plane(point: Vec3, flat: bool) -> tuple[float, float]:
    return point[0], point[1 if flat else 2]


def grid_box(grid: Grid, flat: bool) -> Box:
    far = np.add(grid.origin, np.multiply((grid.width, grid.height), grid.cell_size))
    return Box.around(lift(np.array([grid.origin, far]), flat))


def runs(grid: Grid, values: Array, flat: bool) -> tuple[Array, Array]:
    """Each row's runs of equal values as flat boxes, and the value of each."""
    is_first = np.ones(values.shape, bool)
    is_first[:, 1:] = values[:, 1:] != values[:, :-1]
    starts = np.flatnonzero(is_first)
    rows, columns = np.divmod(starts, grid.width)
    lows = np.stack([columns, rows], axis=1)
    highs = np.stack([columns + np.diff(starts, append=values.size), rows + 1], axis=1)
    return lift(np.stack([lows, highs], axis=1) * grid.cell_size + grid.origin, flat), values.ravel()[starts]


def ground_faces(boxes: Array, flat: bool) -> Array:
    return _faces(boxes, _FRONT if flat else _TOP)


def grid_drawings(grid: Grid, flat: bool) -> Iterator[Drawing]:
    """Open cells tinted by cost, the margin that `inflate` closes, and the blocked cells."""
    ruling = Ruling(grid.cell_size, grid_box(grid, flat).low)
    boxes, costs = runs(grid, grid.costs, flat)
    is_open = costs != BLOCKED
    dearness = np.log(costs[is_open].astype(float)) / np.log(DEAREST_SHOWN) * (len(COST_ROLES) - 1)
    shades = Shades(COST_ROLES, dearness.repeat(2))
    yield Triangles(ground_faces(boxes[is_open], flat), shades, ruling=ruling)
    if grid.inflate:
        margins, is_margin = runs(grid, grid.walking_costs != grid.costs, flat)
        yield Triangles(ground_faces(margins[is_margin], flat), "dim", opacity=0.3)
    walls = boxes[~is_open]
    if flat:
        yield Triangles(ground_faces(walls, flat), "dim", ruling=ruling)
    else:
        walls[:, 1, 1] = WALL_HEIGHT * grid.cell_size
        yield Triangles(solids(walls), "dim", lit=True, ruling=ruling)
