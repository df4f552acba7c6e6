"""A tile map from any editor, and the collision grid that Origin makes of it."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.level.grid import MAX_SIDE, Grid
from engine.level.tilemaps.tileset import Tileset
from engine.ogt.problems import Refused
from engine.ogt.schema import Field, Kind

MAX_CELLS = 64_000_000
"""Over all of a map's layers."""

UNIT = Field("unit", Kind.F32, 1.0, "The width of a tile.", low=0.01, high=100, unit="m")


@dataclass(frozen=True, eq=False)
class Layer:
    name: str
    tiles: Array
    """Ids in the tileset, top row first; negative where empty."""
    tileset: Tileset
    collides: bool
    offset: tuple[float, float]
    """In cells, y down."""

    def blocked(self) -> Array:
        """The cells whose centre is strictly inside a tile's shape."""
        height, width = self.tiles.shape
        spans = {
            tile: (
                *_covered(shape.y + self.offset[1], shape.height, height),
                *_covered(shape.x + self.offset[0], shape.width, width),
            )
            for tile, shape in sorted(self.tileset.shapes.items())
        }
        ids = np.array(list(spans), np.int64)
        rows, columns = (axis.astype(np.int16) for axis in np.nonzero(np.isin(self.tiles, ids)))
        reach = np.array(list(spans.values()), np.int16).reshape(-1, 4)
        top, bottom, left, right = reach[np.searchsorted(ids, self.tiles[rows, columns])].T
        # Each shape marks only its corners; running sums then count the shapes over every cell.
        marks = np.zeros((height + 1, width + 1), np.int32)
        for down, across, sign in ((top, left, 1), (top, right, -1), (bottom, left, -1), (bottom, right, 1)):
            np.add.at(marks, ((rows + down).clip(0, height), (columns + across).clip(0, width)), sign)
        return marks.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)[:-1, :-1] > 0


@dataclass(frozen=True, eq=False)
class Tilemap:
    width: int
    height: int
    unit: float
    """A tile's width in metres."""
    aspect: float
    """A tile's height over its width."""
    layers: tuple[Layer, ...]
    files: list[Path]
    """The other files that it was read from."""

    def grid(
        self, position: tuple[float, ...] = (0, 0), layers: Collection[str] = (), inflate: int = 0
    ) -> Grid:
        """With the map's top left at `position`, from the named layers or else those that collide."""
        blocked = np.zeros((self.height, self.width), bool)
        for layer in self.layers:
            if layer.name in layers if layers else layer.collides:
                blocked |= layer.blocked()
        origin = position[0], position[1] - self.height * self.unit * self.aspect
        return Grid(~blocked[::-1], self.unit, origin, inflate)


def check_size(file: object, width: int, height: int, layers: int) -> None:
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE) or width * height * layers > MAX_CELLS:
        message = (
            f"The map has {layers} layers of {width:,} × {height:,} cells. "
            f"The limits are 1 to {MAX_SIDE:,} cells a side and {MAX_CELLS:,} in all."
        )
        raise Refused.file(file, "too-large", message, "Split it into several maps.")


def _covered(start: float, length: float, cells: int) -> tuple[int, int]:
    """From and up to how many cells past its own a shape covers centres, along one axis."""
    low, high = (float(np.clip(np.nan_to_num(edge), -cells, cells)) for edge in (start, start + length))
    first = math.floor(low - 0.5) + 1
    return first, max(math.ceil(high - 0.5), first)
