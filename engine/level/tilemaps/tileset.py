"""`type tileset`: which tiles collide, and how terrains choose their tiles."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.level.grid import MAX_SIDE
from engine.level.lines import has_type, read_fields, required_sizes, whole_numbers
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Report
from engine.ogt.schema import Field, Kind, Schema

NO_TILE = -1

_MASKS = 256
_NORTH, _EAST, _SOUTH, _WEST = (-1, 0), (0, 1), (1, 0), (0, -1)
_SIDES = (_NORTH, _EAST, _SOUTH, _WEST)
_ROUND = (_NORTH, (-1, 1), _EAST, (1, 1), _SOUTH, (1, -1), _WEST, (-1, -1))

_TILESET = Schema("tileset", "", ())
_TILE = Schema("tile", "", (Field("collide", Kind.QUAT, (0.0, 0.0, 16.0, 8.0)),))
_TERRAIN = Schema(
    "terrain",
    "",
    (
        Field("mode", Kind.ENUM, 0, choices=("bitmask16", "blob47")),
        Field("edge", Kind.ENUM, 0, choices=("filled", "empty")),
    ),
)


class Shape(NamedTuple):
    """A rectangle from a tile's top left, y down, in tiles."""

    x: float = 0
    y: float = 0
    width: float = 1
    height: float = 1

    @classmethod
    def from_pixels(cls, rectangle: tuple[float, ...], tile_width: int, tile_height: int) -> "Shape":
        x, y, width, height = rectangle
        return cls(x / tile_width, y / tile_height, width / tile_width, height / tile_height)


@dataclass(frozen=True, eq=False)
class AutoTiling:
    by_mask: Array
    counts_corners: bool
    edge_is_filled: bool

    def tiles(self, filled: Array) -> Array:
        """The tile for each cell of a layer, top row first."""
        around, (rows, columns) = np.pad(filled, 1, constant_values=self.edge_is_filled), filled.shape

        def neighbour(down: int, right: int) -> Array:
            return around[1 + down : 1 + down + rows, 1 + right : 1 + right + columns]

        masks = np.zeros(filled.shape, np.uint8)
        for bit, (down, right) in enumerate(_ROUND if self.counts_corners else _SIDES):
            masks[neighbour(down, right) & neighbour(down, 0) & neighbour(0, right)] |= 1 << bit
        return np.where(filled, self.by_mask[masks], NO_TILE)


@dataclass(frozen=True, eq=False)
class Tileset:
    count: int
    shapes: Mapping[int, Shape]
    """What collides, by tile."""
    terrains: Mapping[str, AutoTiling] = field(default_factory=dict)


def read_tileset(document: Document, assets: Assets, report: Report) -> Tileset | None:
    if not has_type(document, "tileset", report):
        return None
    root = document.root
    lines = ("texture", "grid", "margin", "spacing", "filter", "solid", "tile", "terrain")
    read_fields(_TILESET, root, report, others=lines)
    if not root.first("texture") and not document.is_declaration:
        report.error(
            root, "no-path", "A tileset needs a `texture`.", 'For example: `texture "tiles/city.png"`.'
        )
    sizes = required_sizes(root, "grid 16 16 8 4", MAX_SIDE, report)
    if sizes is None:
        return None
    width, height, columns, rows = sizes
    count = columns * rows
    shapes = {tile: Shape() for line in root.all("solid") for tile in _tile_ids(line, count, report)}
    for block in root.all("tile"):
        rectangle = read_fields(_TILE, block, report, others=("frames", "fps", "durations"))["collide"]
        for tile in _tile_ids(block, count, report):
            if block.first("collide"):
                shapes.setdefault(tile, Shape.from_pixels(rectangle, width, height))
    terrains = {block.name or "": _read_terrain(block, count, report) for block in root.all("terrain")}
    return Tileset(count, shapes, terrains)


def _tile_ids(entry: Entry, count: int, report: Report) -> list[int]:
    ids = whole_numbers(entry, 0, count - 1)
    if not ids:
        message = f"`{entry.key}` takes tile ids from 0 to {count - 1}."
        report.error(entry.value_place(), "bad-tile", message, "Ids count from 0 along the rows of `grid`.")
    return ids or []


def _read_terrain(block: Entry, count: int, report: Report) -> AutoTiling:
    values = read_fields(_TERRAIN, block, report, others=("rule", "default"))
    by_mask = np.full(_MASKS, NO_TILE, np.int32)
    if default := block.first("default"):
        by_mask[:] = next(iter(_tile_ids(default, count, report)), NO_TILE)
    for rule in block.all("rule"):
        match whole_numbers(rule, 0, max(count, _MASKS)):
            case [mask, tile] if mask < _MASKS and tile < count:
                by_mask[mask] = tile
            case _:
                message = f"`rule` takes a mask below {_MASKS} and a tile id below {count}."
                report.error(rule.value_place(), "bad-tile", message, "For example: `rule 15 0`.")
    return AutoTiling(by_mask, counts_corners=values["mode"] == 1, edge_is_filled=values["edge"] == 0)
