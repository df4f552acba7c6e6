"""Closed obstacles, open links and changed costs. They are world state; the ground is derived from them."""

import numpy as np

from engine.arrays import Array
from engine.world.world import World

MAX_CHANGED_CELLS = 4096

_CHANGED_CELL = np.dtype([("x", "u2"), ("y", "u2"), ("cost", "u1"), ("used", "?")])


class GroundChanges:
    """Cells are kept sorted, so the same changes give the same bytes in whatever order they were made."""

    def __init__(self, world: World, obstacles: int, links: int, cells: int) -> None:
        self.closed_obstacles = world.allocate("nav.obstacles", bool, obstacles)
        self.open_links = world.allocate("nav.links", bool, links)
        self._cells = world.allocate("nav.costs", _CHANGED_CELL, min(cells, MAX_CHANGED_CELLS))

    @property
    def stamp(self) -> bytes:
        """Equal exactly when the ground's shape is. Searches read the links as they are."""
        return self.closed_obstacles.tobytes() + self._cells.tobytes()

    def set_cost(self, x: int, y: int, cost: int | None) -> None:
        """No cost gives the cell back the grid's own."""
        rows = [row for row in self._cells[self._cells["used"]].tolist() if row[:2] != (x, y)]
        if cost is not None:
            rows.append((x, y, cost, True))
        if len(rows) > len(self._cells):
            raise ValueError(f"At most {MAX_CHANGED_CELLS:,} cells can differ from the grid at once.")
        self._cells[: len(rows)] = sorted(rows)
        self._cells[len(rows) :] = np.zeros(1, _CHANGED_CELL)

    def with_costs(self, costs: Array) -> Array:
        changed, rows = costs.copy(), self._cells[self._cells["used"]]
        changed[rows["y"], rows["x"]] = rows["cost"]
        return changed
