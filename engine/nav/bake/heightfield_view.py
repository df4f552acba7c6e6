"""A window's cells as NumPy arrays, for views and explanations. A bake keeps none: they are made again."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array, Table, Vec3
from engine.nav.bake.buffers import NO_CELL, BakeBuffers, CellStatus
from engine.nav.bake.lattice import Lattice, TileBlock
from engine.nav.bake.stamps import NO_STAMPS, Stamps
from engine.nav.bake.tile_builder import SortedLevel, TileBuilder
from engine.nav.mesh.tables import EAST, NORTH, SOUTH, WEST

BEFORE_EROSION = (CellStatus.FLOOR, CellStatus.ERODED, CellStatus.OBSTACLE)
"""The statuses of cells that were floor until the agent's radius came into it."""


@dataclass(frozen=True, eq=False)
class HeightfieldView:
    """Valid until its builder bakes again. Cells within the lattice's `border` of a cut edge may be wrong."""

    level: SortedLevel
    window: TileBlock
    buffers: BakeBuffers

    @classmethod
    def of(cls, builder: TileBuilder, window: TileBlock) -> "HeightfieldView":
        return cls(builder.level, window, builder.bake(window))

    @classmethod
    def with_margin(cls, builder: TileBuilder, window: TileBlock) -> "HeightfieldView":
        """Wide enough to see the far end of a door in the window's own tiles."""
        lattice = builder.level.lattice
        return cls.of(builder, lattice.widened(window, min(2 * lattice.border + 4, 64)))

    @classmethod
    def around(cls, level: SortedLevel, point: Vec3, obstacles: Stamps = NO_STAMPS) -> "HeightfieldView":
        """Far enough round a point to hold any door that it is in."""
        x, z = column_of(level.lattice, point)
        window = level.lattice.widened(TileBlock(0, 0, 0, 0, x, z, 1, 1), 4 * level.lattice.border + 16)
        return cls(level, window, TileBuilder(level).bake(window, obstacles))

    @property
    def lattice(self) -> Lattice:
        return self.level.lattice

    @cached_property
    def cells(self) -> Table:
        return self.buffers.cells[: self._first_cells[-1]]

    @cached_property
    def places(self) -> Array:
        """Each cell's column and level, as x, y, z in the lattice."""
        columns = np.repeat(np.arange(len(self._first_cells) - 1), np.diff(self._first_cells))
        z, x = np.divmod(np.concatenate([[0], columns]), self.window.width)
        return np.column_stack([x + self.window.x, self.cells["level"], z + self.window.z])

    @cached_property
    def is_own(self) -> Array:
        """Marks the cells of the window's own tiles."""
        window, size = self.window, self.lattice.settings.tile_size
        x, z = self.places[:, 0] // size - window.tile_x, self.places[:, 2] // size - window.tile_z
        own = (x >= 0) & (x < window.tiles_wide) & (z >= 0) & (z < window.tiles_deep)
        own[NO_CELL] = False
        return own

    @property
    def _first_cells(self) -> Array:
        return self.buffers.first_cells[: self.window.width * self.window.depth + 1]

    def column(self, x: int, z: int) -> range | None:
        """The cells of a column, lowest first. None outside the window."""
        x, z = x - self.window.x, z - self.window.z
        if not (0 <= x < self.window.width and 0 <= z < self.window.depth):
            return None
        return range(*self._first_cells[z * self.window.width + x :][:2])

    def tops(self, cells: Array | int) -> Array:
        """The middle of each cell's floor, in metres."""
        return self.lattice.to_world(self.places[cells] + np.array([0.5, 0, 0.5]))

    def status(self, cell: int) -> CellStatus:
        return CellStatus(self.cells["status"][cell])

    def narrowest(self, cell: int) -> list[int]:
        """The cells of the shorter stretch of floor, along x or z, through a cell before erosion."""
        lines = (
            [*self._stretch(cell, back)[::-1], cell, *self._stretch(cell, on)]
            for back, on in ((WEST, EAST), (NORTH, SOUTH))
        )
        return min(lines, key=len)

    def _stretch(self, cell: int, side: int) -> list[int]:
        beside, statuses, found = self.cells["beside"], self.cells["status"], []
        while statuses.item(cell := beside.item(cell, side)) in BEFORE_EROSION:
            found.append(cell)
        return found


def column_of(lattice: Lattice, point: Vec3) -> tuple[int, int]:
    """The column that a point is in, or else the nearest."""
    x, z = np.clip(lattice.to_cells(point)[::2], 0, np.array(lattice.columns) - 1).astype(int).tolist()
    return x, z
