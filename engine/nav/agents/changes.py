"""Obstacles and changed cell costs. They are world state, and the ground is always derived from them."""

import numpy as np

from engine.arrays import Array, Vec3
from engine.level.mesh import MAX_COORDINATE
from engine.nav.navmesh_file import Bounds
from engine.world.records import record
from engine.world.world import World

MAX_OBSTACLES = 64
MAX_NAME_BYTES = 64
MAX_CHANGED_CELLS = 4096

Box = tuple[Vec3, Vec3]

_OBSTACLE = record(name=f"S{MAX_NAME_BYTES}", low=("f4", 3), high=("f4", 3))
_CHANGED_CELL = np.dtype([("x", "u2"), ("y", "u2"), ("cost", "u1"), ("used", "?")])


class GroundChanges:
    """Rows are kept sorted, so the same changes give the same bytes in whatever order they were made."""

    def __init__(self, world: World, cells: int) -> None:
        self._obstacles = world.allocate("nav.obstacles", _OBSTACLE, MAX_OBSTACLES)
        self._cells = world.allocate("nav.costs", _CHANGED_CELL, min(cells, MAX_CHANGED_CELLS))

    @property
    def stamp(self) -> bytes:
        """Equal exactly when the changes are."""
        return self._obstacles.tobytes() + self._cells.tobytes()

    @property
    def obstacles(self) -> dict[str, Bounds]:
        rows = self._obstacles[self._obstacles["name"] != b""]
        return {
            row["name"].decode(): Bounds(tuple(row["low"].tolist()), tuple(row["high"].tolist()))
            for row in rows
        }

    def set_obstacle(self, name: str, box: Box | None) -> None:
        if not 0 < len(name.encode()) <= MAX_NAME_BYTES or "\0" in name:
            raise ValueError(f"An obstacle's name is 1 to {MAX_NAME_BYTES} bytes long.")
        if box is not None and not (np.abs(box) <= MAX_COORDINATE).all():
            raise ValueError(f"An obstacle's corners must be numbers within {MAX_COORDINATE:g} m.")
        boxes = {other: corners for other, corners in self.obstacles.items() if other != name}
        if box is not None:
            boxes[name] = Bounds(tuple(np.minimum(*box)), tuple(np.maximum(*box)))
        if len(boxes) > MAX_OBSTACLES:
            raise ValueError(f"There can be at most {MAX_OBSTACLES} obstacles at once.")
        _fill(self._obstacles, [(other.encode(), *boxes[other]) for other in sorted(boxes)])

    def set_cost(self, x: int, y: int, cost: int | None) -> None:
        """No cost gives the cell back the grid's own."""
        rows = [row for row in self._cells[self._cells["used"]].tolist() if row[:2] != (x, y)]
        if cost is not None:
            rows.append((x, y, cost, True))
        if len(rows) > len(self._cells):
            raise ValueError(f"At most {MAX_CHANGED_CELLS:,} cells can differ from the grid at once.")
        _fill(self._cells, sorted(rows))

    def with_costs(self, costs: Array) -> Array:
        changed, rows = costs.copy(), self._cells[self._cells["used"]]
        changed[rows["y"], rows["x"]] = rows["cost"]
        return changed


def _fill(table: Array, rows: list[tuple[object, ...]]) -> None:
    table[: len(rows)] = rows
    table[len(rows) :] = np.zeros(1, table.dtype)
