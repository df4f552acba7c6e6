"""The grid of columns that a bake fills, and the rectangles of it that are baked at one go."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec3
from engine.nav.mesh.tables import STEP_X, STEP_Z
from engine.nav.settings import BakeSettings
from engine.nav.shapes import Bounds
from engine.ogt.problems import Place, Refused

MAX_COLUMNS = 16_000_000
MAX_LEVELS = 1 << 24  # past this, 32-bit floats skip levels
MAX_RADIUS_CELLS = 500

_BLOCK_CELLS = 128  # large enough that borders cost little, small enough to stay in the processor's cache


class TileBlock(NamedTuple):
    """A rectangle of tiles, and the columns that decide them: their own and a border."""

    tile_x: int
    tile_z: int
    tiles_wide: int
    tiles_deep: int
    x: int
    z: int
    width: int
    depth: int


@dataclass(frozen=True)
class Lattice:
    settings: BakeSettings
    bounds: Bounds
    is_bounded: bool
    """Whether the file sets the bounds. If not, they are the box around its triangles."""
    origin: Vec3
    columns: tuple[int, int]
    top_level: int
    """Geometry wholly above it is dropped."""

    @property
    def tiles(self) -> tuple[int, int]:
        return _cover(self.columns, self.settings.tile_size)

    @property
    def border(self) -> int:
        """How far a column's effect reaches: erosion, a ledge before that, and a look over the seam."""
        return self.settings.radius_cells + 2

    @property
    def block_tiles(self) -> int:
        """Tiles along the side of a block: the unit of work, into which triangles are sorted."""
        return max(1, max(_BLOCK_CELLS, 2 * self.border) // self.settings.tile_size)

    @property
    def blocks(self) -> tuple[int, int]:
        return _cover(self.tiles, self.block_tiles)

    @property
    def cell(self) -> Array:
        """A cell's size along x, y and z."""
        return np.array([self.settings.cell_size, self.settings.cell_height, self.settings.cell_size], "f4")

    def lines_up_with(self, other: "Lattice") -> bool:
        """Whether the same triangles give the same tiles in both."""
        names = ("settings", "origin", "columns", "top_level")
        return all(getattr(self, name) == getattr(other, name) for name in names)

    def to_cells(self, points: Array | Vec3) -> Array:
        """World points in columns and levels, fractions kept."""
        with np.errstate(over="ignore"):
            cells = (np.asarray(points, "f4") - np.array(self.origin, "f4")) / self.cell
        return np.clip(cells, -2 * MAX_LEVELS, 2 * MAX_LEVELS)

    def to_world(self, cells: Array | Vec3) -> Array:
        return np.array(self.origin, "f4") + np.asarray(cells, "f4") * self.cell

    def tiles_under(self, low: Array | Vec3, high: Array | Vec3, margin: int) -> tuple[slice, slice]:
        """The rows and columns of tiles within `margin` columns of a box given in cells."""
        size = self.settings.tile_size

        def along(axis: int, count: int) -> slice:
            first, last = math.floor(low[axis] - margin) // size, math.floor(high[axis] + margin) // size
            return slice(min(max(first, 0), count), min(max(last + 1, 0), count))

        return along(2, self.tiles[1]), along(0, self.tiles[0])

    def windows(self, wanted: Array | None = None) -> Iterator[TileBlock]:
        """Windows that cover every tile, or those marked in `wanted`, which has a row for each z."""
        side, (wide, deep) = self.block_tiles, self.tiles
        rows, columns = np.nonzero(np.ones((deep, wide), bool) if wanted is None else wanted)
        blocks = rows // side * wide + columns // side
        order = np.argsort(blocks, kind="stable")
        firsts = np.flatnonzero(np.diff(blocks[order], prepend=-1))
        tiles = np.column_stack([columns, rows])[order]
        lows, highs = np.minimum.reduceat(tiles, firsts), np.maximum.reduceat(tiles, firsts) + 1
        for low, high in zip(lows.tolist(), highs.tolist(), strict=True):
            yield self._window(*low, *high)

    def _window(self, tile_x: int, tile_z: int, end_x: int, end_z: int) -> TileBlock:
        size, border = self.settings.tile_size, self.border
        wide, deep = end_x - tile_x, end_z - tile_z
        bare = TileBlock(tile_x, tile_z, wide, deep, tile_x * size, tile_z * size, wide * size, deep * size)
        return self.widened(bare, border)

    def widened(self, window: TileBlock, margin: int) -> TileBlock:
        """With more columns on every side, as far as the lattice goes."""
        x, z = max(0, window.x - margin), max(0, window.z - margin)
        width = min(self.columns[0], window.x + window.width + margin) - x
        depth = min(self.columns[1], window.z + window.depth + margin) - z
        return window._replace(x=x, z=z, width=width, depth=depth)

    def tiles_of(self, window: TileBlock) -> list[int]:
        rows = range(window.tile_z, window.tile_z + window.tiles_deep)
        wide = self.tiles[0]
        return [z * wide + x for z in rows for x in range(window.tile_x, window.tile_x + window.tiles_wide)]

    def tiles_beside(self, tiles: Array) -> Array:
        """For each tile, the one on each of its sides, or -1."""
        wide, deep = self.tiles
        z, x = np.divmod(tiles[:, None], wide)
        x, z = x + STEP_X, z + STEP_Z
        return np.where((x >= 0) & (x < wide) & (z >= 0) & (z < deep), z * wide + x, -1)

    def with_neighbours(self, tiles: Iterable[int]) -> set[int]:
        own = np.fromiter(tiles, int)
        return {*own.tolist(), *self.tiles_beside(own).ravel().tolist()} - {-1}

    def blocks_of(self, window: TileBlock) -> list[int]:
        """The blocks that between them list every triangle of a window."""
        side = self.block_tiles * self.settings.tile_size

        def along(first: int, count: int, columns: int) -> range:
            start = first + self.border if first else 0
            end = first + count - self.border if first + count < columns else columns
            start, end = min(start, end - 1), max(end, start + 1)
            return range(max(start, 0) // side, (min(end, columns) - 1) // side + 1)

        rows = along(window.z, window.depth, self.columns[1])
        return [z * self.blocks[0] + x for z in rows for x in along(window.x, window.width, self.columns[0])]


def fit_lattice(settings: BakeSettings, extent: Bounds, bounds: Bounds | None, place: Place) -> Lattice:
    """The lattice over `bounds`, or else the triangles' `extent`. Raises `Refused` past the limits."""
    low, high = np.array(bounds or extent, "f4")
    cell_size, cell_height = np.float32(settings.cell_size), np.float32(settings.cell_height)
    if not (cell_size > 0 and cell_height > 0):
        raise _refusal(place, "bad-cell", "`cellSize` and `cellHeight` must be above 0.", "Try 0.2 and 0.1.")
    with np.errstate(over="ignore"):
        width, _, depth = np.maximum(np.ceil((high - low) / cell_size), 1).tolist()
        origin = float(low[0]), float(low[1] - cell_height), float(low[2])
        top = float(np.ceil((high[1] + np.float32(settings.height) - np.float32(origin[1])) / cell_height))
    if width * depth > MAX_COLUMNS:
        raise _too_many_columns(place, width, depth, high.astype(float) - low)
    if (float(min(high[1], extent.high[1])) - origin[1]) / settings.cell_height > MAX_LEVELS:
        message = f"The level is over {MAX_LEVELS:,} cells high, from y {low[1]:g} to {high[1]:g}."
        raise _refusal(place, "too-many-levels", message, "Add `bounds` around it, or raise `cellHeight`.")
    if settings.radius_cells > MAX_RADIUS_CELLS:
        message = f"Radius {settings.radius:g} is over the limit of {MAX_RADIUS_CELLS} cells."
        raise _refusal(place, "radius-too-large", message, "Give the radius in metres, or raise `cellSize`.")
    top_level = int(np.clip(top, 0, MAX_LEVELS)) if bounds else MAX_LEVELS
    return Lattice(
        settings, bounds or extent, bounds is not None, origin, (int(width), int(depth)), top_level
    )


def _cover(counts: tuple[int, int], size: int) -> tuple[int, int]:
    return -(-counts[0] // size), -(-counts[1] // size)


def _refusal(place: Place, code: str, message: str, fix: str) -> Refused:
    return Refused.file(place.file, code, message, fix, place.line)


def _too_many_columns(place: Place, width: float, depth: float, size: Array) -> Refused:
    along_x, _, along_z = np.maximum(size, 0).tolist()
    message = (
        f"The level is {along_x:,.6g} by {along_z:,.6g} m, which makes {width:,.10g} × {depth:,.10g} "
        f"columns; the limit is {MAX_COLUMNS:,}."
    )
    fix = f"Set `cellSize` to {_fitting_cell_size(along_x, along_z):g} or more, or bake less with `bounds`."
    if max(along_x, along_z) >= 500:
        fix += " If the level is in centimetres, scale its model by 0.01."
    return _refusal(place, "too-many-columns", message, fix)


def _fitting_cell_size(along_x: float, along_z: float) -> float:
    """The least cell size of two digits that stays under the limit."""
    least = max(math.sqrt(along_x * along_z / MAX_COLUMNS), max(along_x, along_z) / MAX_COLUMNS)
    step = 10.0 ** (math.floor(math.log10(least)) - 1)
    size = math.ceil(least / step) * step
    while np.ceil(np.array([along_x, along_z]) / size * (1 + 1e-6)).clip(1).prod() > MAX_COLUMNS:
        size += step
    return size
