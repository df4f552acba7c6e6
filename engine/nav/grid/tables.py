"""A grid, the scratch for searching it, and its flow fields, laid out for kernels."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, Table
from engine.level.grid import Grid
from engine.tables import Tables
from engine.world.records import record

STRAIGHT_COST, DIAGONAL_COST = 1000, 1414

MOVES = 8
MOVE_X = np.array([1, 0, -1, 0, 1, -1, -1, 1])
MOVE_Y = np.array([0, 1, 0, -1, 1, 1, -1, -1])
"""Origin's order of neighbours, which settles ties."""

NO_CELL = -1
NO_MOVE = -1
UNREACHED = -1
CLOSED = -1

NOTE = record(
    cost="i8",
    visit="i8",  # the search that wrote this note, so that none has to clear them
    parent="i4",
    slot="i4",  # its place in the heap, or `CLOSED`
)
ENTRY = record(total="i8", estimate="i8", order="i8", cell="i8")
TALLY = record(visit="i8", waiting="i8", pushed="i8", expanded="i8")


@dataclass(frozen=True, eq=False)
class Cells(Tables):
    """A cell's number is its row times the width, plus its column."""

    costs: Array
    origin_u: float
    origin_v: float
    cell_size: float
    flat: bool

    @classmethod
    def of(cls, grid: Grid, flat: bool) -> "Cells":
        u, v = grid.origin
        return cls(grid.walking_costs.copy(), float(u), float(v), float(grid.cell_size), flat)


@dataclass(frozen=True, eq=False)
class GridSearch(Tables):
    """The scratch is as large as the grid, but the system provides only the pages that searches touch."""

    cells: Cells
    weighted: Array
    """One flag: whether any cost is above 1, which rules out jumping."""
    notes: Table
    heap: Table
    tally: Table
    points: Array
    """The last path found."""

    @classmethod
    def over(cls, cells: Cells) -> "GridSearch":
        count = cells.costs.size
        return cls(
            cells,
            weighted=np.array([(cells.costs > 1).any()]),
            notes=np.zeros(count, NOTE),
            heap=np.zeros(count, ENTRY),
            tally=np.zeros(1, TALLY),
            points=np.zeros((count + 1, 3), np.float32),
        )


@dataclass(frozen=True, eq=False)
class Flows(Tables):
    """Flow fields over one grid, by field, row and column."""

    cells: Cells
    costs: Array
    """To the cheapest target, or `UNREACHED`."""
    moves: Array
    """An index into `MOVE_X` and `MOVE_Y`, or `NO_MOVE`."""

    @classmethod
    def over(cls, cells: Cells, count: int) -> "Flows":
        shape = (count, *cells.costs.shape)
        return cls(cells, np.zeros(shape, np.int64), np.zeros(shape, np.int8))
