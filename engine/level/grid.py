"""A grid of walking costs, and the block of text that describes one."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.level.lines import read_fields, whole_numbers
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.schema import Field, Kind, Schema

MAX_SIDE = 4096
BLOCKED = 0
MAX_COST = 255

INFLATE = Field("inflate", Kind.U32, 0, "How far agents keep from blocked cells.", high=8, unit="cells")

GRID = Schema(
    "grid",
    "Square cells on the ground plane, each blocked or with a cost to enter.",
    (
        Field("width", Kind.U32, 32, "The number of columns.", low=1, high=MAX_SIDE, unit="cells"),
        Field("height", Kind.U32, 32, "The number of rows.", low=1, high=MAX_SIDE, unit="cells"),
        Field("cellSize", Kind.F32, 1.0, "The side of a cell.", low=0.01, high=100, unit="m"),
        Field("origin", Kind.VEC2, (0.0, 0.0), "The low corner of the first cell.", unit="m"),
        INFLATE,
    ),
)


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells on the ground plane: x and y in a 2D project, x and z in a 3D one."""

    costs: Array
    """A byte a cell, by row and column. Row 0 is the lowest, and a cost of 0 is blocked."""
    cell_size: float = 1.0
    origin: tuple[float, float] = (0.0, 0.0)
    inflate: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "costs", np.require(self.costs, np.uint8, ("C", "W")))

    @property
    def width(self) -> int:
        return int(self.costs.shape[1])

    @property
    def height(self) -> int:
        return int(self.costs.shape[0])

    @cached_property
    def walking_costs(self) -> Array:
        """The costs with `inflate` more cells blocked around each blocked one. Rays ignore that margin."""
        blocked = self.costs == BLOCKED
        for view in (blocked, blocked.T):
            for _ in range(self.inflate):
                view[1:] |= view[:-1]
                view[:-1] |= view[1:]
        return np.where(blocked, np.uint8(BLOCKED), self.costs)

    def cell_at(self, u: float, v: float) -> tuple[int, int, bool]:
        """The column and row under a point of the plane, and whether that is inside the grid."""
        offset = np.subtract((u, v), self.origin, dtype=np.float32) / np.float32(self.cell_size)
        x, y = map(math.floor, offset)
        return x, y, 0 <= x < self.width and 0 <= y < self.height

    def centre(self, x: int, y: int) -> tuple[float, float]:
        return self.origin[0] + (x + 0.5) * self.cell_size, self.origin[1] + (y + 0.5) * self.cell_size


NO_GRID = Grid(np.zeros((0, 0)))


def read_grid(block: Entry, report: Report) -> Grid:
    """A block of `GRID` fields and `costs` lines, which together list every cell from row 0."""
    values = read_fields(GRID, block, report, others=["costs"])
    costs = np.ones((values["height"], values["width"]), np.uint8)
    lines = block.all("costs")
    listed = [cost for line in lines for cost in _read_costs(line, report)]
    if len(listed) == costs.size:
        costs.flat[:] = listed
    elif listed:
        message = f"{len(listed):,} costs are listed for {costs.shape[1]} × {costs.shape[0]} cells."
        report.error(lines[0], "grid-costs", message, f"List {costs.size:,}, or none for an open grid.")
    return Grid(costs, values["cellSize"], values["origin"], values["inflate"])


def spell_costs(costs: Array) -> list[str]:
    """The `costs` lines that `read_grid` reads back, one a row."""
    return [" ".join(["costs", *map(str, row)]) for row in costs.tolist()]


def _read_costs(line: Entry, report: Report) -> list[int]:
    if (costs := whole_numbers(line, 0, MAX_COST)) is not None:
        return costs
    message = f"Costs are whole numbers from 0 to {MAX_COST}."
    report.error(
        line.value_place(), "grid-costs", message, "Write 0 for a blocked cell and 1 for an open one."
    )
    return [1] * len(line.values)
