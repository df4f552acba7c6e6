"""The plain data that the stages of a bake hand to one another. Lengths are in cells unless noted."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from engine.arrays import Array, Table
from engine.nav.bake.lattice import Lattice
from engine.nav.mesh.tables import CORNER
from engine.tables import Tables

NO_CELL = 0
"""Cell 0 stands for every missing neighbour, so that loops over cells need no test for one."""
NO_RUN = 0
NO_REGION = -1
SKY = 1 << 30
"""The ceiling of a cell with nothing above it."""

_SLOPE_SLACK = 1e-6  # a ramp built at exactly `slope` is floor


class CellStatus(IntEnum):
    """What became of the top of a span: it is floor, or the first rule that removed it."""

    FLOOR = 0
    STEEP = 1
    HEADROOM = 2
    LEDGE = 3
    HIDDEN_SLOPE = 4
    ERODED = 5
    OBSTACLE = 6


SPAN = np.dtype([("bottom", "i4"), ("top", "i4"), ("above", "u4"), ("is_floor", "?")], align=True)
"""Solid levels of one column. A column's lowest span has the column's own index, and `top` 0 if empty."""

CELL = np.dtype(
    [
        ("bottom", "i4"),
        ("level", "i4"),
        ("ceiling", "i4"),
        ("beside", "u4", 4),  # the cell one step away on each side
        ("run", "u4"),
        ("clearance", "i2"),  # half cells to the nearest edge of the floor
        ("fate", "u1"),
    ],
    align=True,
)
"""The top of a span and the room above it."""

RUN = np.dtype(
    [(name, "i4") for name in ("first_cell", "x", "end_x", "region", "region_above", "shared")], align=True
)
"""Joined floor cells along one row of one tile."""

REGION = np.dtype(
    [
        (name, "i4")
        for name in (
            *("tile", "first_cell", "x", "z", "last_run", "shared"),
            *("first_point", "end_point", "first_corner", "end_corner"),
        )
    ],
    align=True,
)
"""Runs of consecutive rows, one to a row. It starts at column `x`, `z`; its outline is a range of points."""

TILE_ENDS = np.dtype([("region", "i4"), ("crossing", "i4"), ("corner", "i4")])
"""Where each tile of a window ends in the arrays that its tiles share."""

BLOCKER = np.dtype([("low", "i4", 3), ("high", "i4", 3)])
"""The floor cells that an obstacle takes, both ends included."""


@dataclass(frozen=True, eq=False)
class BakeConfig(Tables):
    origin: Array
    cell_size: float
    cell_height: float
    width: int
    depth: int
    top_level: int
    least_up: float
    """The least y of a floor's unit normal."""
    radius: int
    height: int
    climb: int
    tile_size: int
    max_error: float

    @classmethod
    def of(cls, lattice: Lattice) -> "BakeConfig":
        settings = lattice.settings
        return cls(
            np.array(lattice.origin, "f4"),
            float(settings.cell_size),
            float(settings.cell_height),
            *lattice.columns,
            lattice.top_level,
            least_up(settings.slope),
            settings.radius_cells,
            settings.height_cells,
            settings.climb_cells,
            settings.tile_size,
            float(settings.max_error),
        )


def least_up(slope: float) -> float:
    return max(math.cos(math.radians(slope)) - _SLOPE_SLACK, _SLOPE_SLACK)


@dataclass(frozen=True, eq=False)
class BakeBuffers(Tables):
    """One thread's arrays, which hold every stage of the window that it baked last."""

    rules: BakeConfig
    spans: Table
    first_cells: Array
    """For each column, and one past the last: where its cells start, lowest first."""
    cells: Table
    runs: Table
    regions: Table
    points: Table
    """The regions' outlines."""
    corners: Table
    """The convex polygons."""
    crossings: Array
    tile_ends: Table
    ring: Table
    """Scratch for one outline."""
    kept: Array
    pieces: Table
    """Scratch: a stack of outlines still to be cut."""
    piece_ends: Array

    @classmethod
    def sized(cls, lattice: Lattice, room: int) -> "BakeBuffers":
        """With room for that many spans. Pages that are never written cost no memory."""
        tile_size = lattice.settings.tile_size
        longest_outline = 8 * tile_size  # each row adds four turns, and the two ends a portal per cell
        cells = np.empty(room + 1, CELL)
        cells[NO_CELL] = (0, 0, 0, NO_CELL, NO_RUN, -1, CellStatus.STEEP)
        runs = np.empty(room + 1, RUN)
        runs[NO_RUN]["region"] = NO_REGION
        return cls(
            rules=BakeConfig.of(lattice),
            spans=np.empty(room, SPAN),
            first_cells=np.empty(room + 1, "u4"),
            cells=cells,
            runs=runs,
            regions=np.empty(room, REGION),
            points=np.empty(room, CORNER),
            corners=np.empty(room, CORNER),
            crossings=np.empty(room, "i4"),
            tile_ends=np.empty(lattice.block_tiles**2, TILE_ENDS),
            ring=np.empty(longest_outline, CORNER),
            kept=np.empty(longest_outline, bool),
            pieces=np.empty(3 * longest_outline, CORNER),
            piece_ends=np.empty(longest_outline, "i8"),
        )
