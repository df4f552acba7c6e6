"""One user's view of a grid: its own costs, and its own scratch for queries."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec3
from engine.level.grid import MAX_COST, Grid
from engine.nav.grid.flows import fill_flow, flow_at
from engine.nav.grid.paths import find_grid_path, nearest_open
from engine.nav.grid.tables import MOVE_X, MOVE_Y, NO_MOVE, UNREACHED, Cells, Flows, GridSearch
from engine.scalars import f32

_MOVES = np.stack([MOVE_X, MOVE_Y], axis=1)
_DIRECTIONS = np.vstack([_MOVES / np.linalg.norm(_MOVES, axis=1, keepdims=True), (0, 0)], dtype=np.float32)


class Path(NamedTuple):
    points: Array
    length: float
    complete: bool
    expanded: int
    algorithm: str
    """`jps` or `astar`."""


class FlowField(NamedTuple):
    """One of some flows. It follows the costs as they were when it was last filled."""

    flows: Flows
    field: int

    @property
    def costs(self) -> Array:
        """By row and column: the cost of reaching a target, 1000 a plain step, or `UNREACHED`."""
        return self.flows.costs[self.field]

    @property
    def directions(self) -> Array:
        """By row and column: a unit vector on the plane, or zero."""
        return _DIRECTIONS[self.flows.moves[self.field]]

    def at(self, point: Vec3) -> Vec3:
        return flow_at(self.flows, self.field, _lanes(point))[0]


class GridQuery:
    """Not for two threads at once; make one for each. The `Grid` itself is never changed."""

    def __init__(self, grid: Grid, flat: bool = True) -> None:
        self.grid = grid
        self.tables = GridSearch.over(Cells.of(grid, flat))

    @property
    def costs(self) -> Array:
        """As they are now, with the grid's margin. Change them only through this class."""
        return self.tables.cells.costs

    def check_cost(self, x: int, y: int, cost: int) -> None:
        """Raises `ValueError` unless `set_cost` can take these."""
        if not (0 <= x < self.grid.width and 0 <= y < self.grid.height):
            raise ValueError(f"Cell {x}, {y} is outside the {self.grid.width} × {self.grid.height} grid.")
        if not 0 <= cost <= MAX_COST:
            raise ValueError(f"A cost is from 0 to {MAX_COST}, not {cost}.")

    def set_cost(self, x: int, y: int, cost: int) -> None:
        self.check_cost(x, y, cost)
        self.costs[y, x] = cost
        self.set_costs(self.costs)

    def set_costs(self, costs: Array) -> None:
        self.costs[:] = costs
        self.tables.weighted[0] = costs.max(initial=0) > 1

    def nearest(self, point: Vec3) -> Vec3 | None:
        """The point if its cell is open, else the centre of the cell that it snaps to."""
        found, spot = nearest_open(self.tables.cells, _lanes(point))
        return spot if found else None

    def find_path(
        self, start: Vec3, end: Vec3, smooth: bool = True, radius: float = 0, astar: bool = False
    ) -> Path | None:
        """None if either end is too far from an open cell."""
        search = self.tables
        count, complete = find_grid_path(search, _lanes(start), _lanes(end), smooth, f32(radius), astar)
        if not count:
            return None
        points = search.points[:count].copy()
        length = float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())
        algorithm = "astar" if astar or search.weighted[0] else "jps"
        return Path(points, length, complete, int(search.tally[0]["expanded"]), algorithm)

    def flow_field(self, targets: Sequence[Vec3]) -> FlowField:
        """Targets that are outside or on blocked cells are skipped."""
        return self.flow_fields(Flows.over(self.tables.cells, 1), [targets])[0]

    def flow_fields(self, flows: Flows, targets: Sequence[Sequence[Vec3]]) -> list[FlowField]:
        """Fill each of `flows` afresh, towards its own targets."""
        flows.costs[:], flows.moves[:] = UNREACHED, NO_MOVE
        for field, points in enumerate(targets):
            fill_flow(self.tables, flows, field, np.array(points, np.float32).reshape(-1, 3))
        return [FlowField(flows, field) for field in range(len(targets))]


def _lanes(point: Vec3) -> Vec3:
    return f32(point[0]), f32(point[1]), f32(point[2])
