"""The plain data that the steps of a bake hand to one another. Lengths are in cells unless noted."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from engine.arrays import Array, Table
from engine.nav.bake.lattice import Lattice
from engine.tables import Tables
from engine.world.records import record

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
        ("status", "u1"),
        ("area", "u1"),
    ],
    align=True,
)
"""The top of a span and the room above it."""

RUN = record(
    x="i4",
    region="i4",
    region_above="i4",  # the first that it meets in the row before
    shared="i4",  # how many of its cells meet that region
    area="u1",
    is_mixed="?",
)
"""Joined floor cells along one row of one tile."""

REGION = record(x="i4", z="i4", shared="i4", area="u1")
"""Runs of consecutive rows, one to a row. It starts at column `x`, `z`."""

SEAM = -2

POINT = record(
    x="i4",
    z="i4",
    level="i4",
    region="i4",  # counted from 0 in each tile
    across="i4",  # what the edge from here faces: a region, `WALL` or `SEAM`
    crossing="i4",
    side="u2",
    area="u2",
)
"""A point of a region's outline before it is straightened.

A seam is one cell of a tile's border with floor beyond it. Its `crossing` is the floor's level on the
border's low side, by which it finds its twin in the next tile.
"""

TILE_ENDS = record(region="i4", point="i4")
"""Where each tile of a window ends in the arrays that its tiles share."""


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
        )


def least_up(slope: float) -> float:
    return max(math.cos(math.radians(slope)) - _SLOPE_SLACK, _SLOPE_SLACK)


@dataclass(frozen=True, eq=False)
class BakeBuffers(Tables):
    """One thread's arrays, which hold every step of the window that it baked last."""

    config: BakeConfig
    spans: Table
    first_cells: Array
    """For each column, and one past the last: where its cells start, lowest first."""
    cells: Table
    runs: Table
    regions: Table
    points: Table
    """The regions' outlines."""
    tile_ends: Table

    @classmethod
    def sized(cls, lattice: Lattice, room: int) -> "BakeBuffers":
        """With room for that many spans. Pages that are never written cost no memory."""
        cells = np.empty(room + 1, CELL)
        cells[NO_CELL] = (0, 0, 0, NO_CELL, NO_RUN, -1, CellStatus.STEEP, 0)
        runs = np.empty(room + 1, RUN)
        runs[NO_RUN]["region"] = NO_REGION
        return cls(
            config=BakeConfig.of(lattice),
            spans=np.empty(room, SPAN),
            first_cells=np.empty(room + 1, "u4"),
            cells=cells,
            runs=runs,
            regions=np.empty(room, REGION),
            points=np.empty(room, POINT),
            tile_ends=np.empty(lattice.block_tiles**2, TILE_ENDS),
        )
