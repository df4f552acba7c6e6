"""`type tilemap`: Origin's own maps."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from engine.arrays import Array
from engine.level.grid import MAX_SIDE
from engine.level.lines import has_type, read_fields, required_sizes, whole_numbers
from engine.level.tilemaps.tilemap import UNIT, Layer, Tilemap, check_size
from engine.level.tilemaps.tileset import NO_TILE, Tileset, read_tileset
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Refused, Report
from engine.ogt.schema import Field, Kind, Schema
from engine.ogt.tokens import TokenKind, excerpt

_MAP = Schema("tilemap", "", (UNIT,))
_LAYER = Schema(
    "layer",
    "",
    (
        Field("collision", Kind.BOOL, False),
        Field("tileset", Kind.U32, 0),
        Field("terrain", Kind.TEXT, ""),
        Field("offset", Kind.VEC2, (0.0, 0.0)),
    ),
)
_OBJECT = Schema(
    "map object",
    "",
    (Field("kind", Kind.TEXT, ""), Field("at", Kind.VEC2, (0.0, 0.0)), Field("rect", Kind.QUAT, (0.0,) * 4)),
)
_DRAWING = ("z", "parallax", "repeat", "opacity", "visible", "lit", "colliderLayers", "colliderMask")
_LOWEST_ID = -(2**31)

Value = TypeVar("Value")


def read_tilemap(document: Document, assets: Assets, report: Report) -> Tilemap | None:
    """Nothing if the map or one of its tilesets is faulty."""
    if not has_type(document, "tilemap", report):
        return None
    root, errors = document.root, len(report.errors)
    unit = read_fields(_MAP, root, report, others=("size", "tile", "tileset", "layer", "object"))["unit"]
    size, tile = (required_sizes(root, example, MAX_SIDE, report) for example in ("size 32 18", "tile 16 16"))
    paths = [assets.locate(entry, report) for entry in root.all("tileset")]
    if not paths:
        report.error(root, "no-path", "A map needs a `tileset`.", 'For example: `tileset "tiles/city.ogt"`.')
    try:
        by_path = {path: load_tileset(path, assets, report) for path in dict.fromkeys(paths) if path}
        if size is None or tile is None or len(report.errors) > errors:
            return None
        check_size(document.file, size[0], size[1], len(root.all("layer")))
    except Refused as refusal:
        report += refusal.problems
        return None
    aspect, tilesets = tile[1] / tile[0], [by_path[path] for path in paths if path]
    layers = _read_layers(root, (size[1], size[0]), (unit, unit * aspect), tilesets, report)
    for block in root.all("object"):  # only checked, since they do not collide
        read_fields(_OBJECT, block, report, others=("prop",))
    tilemap = Tilemap(size[0], size[1], unit, aspect, layers, list(by_path))
    return None if len(report.errors) > errors else tilemap


def load_whole(
    read: Callable[[Document, Assets, Report], Value | None], path: Path, assets: Assets, report: Report
) -> Value:
    """Raises `Refused` with the file's errors; warnings go to the report."""
    document = assets.document(path)
    problems = Report(document.problems)
    value = read(document, assets, problems)
    if value is None or problems.errors:
        raise Refused(*problems.errors)
    report += problems
    return value


def load_tileset(path: Path, assets: Assets, report: Report) -> Tileset:
    return load_whole(read_tileset, path, assets, report)


def _read_layers(
    root: Entry,
    shape: tuple[int, int],
    tile_size: tuple[float, float],
    tilesets: list[Tileset],
    report: Report,
) -> tuple[Layer, ...]:
    layers: dict[str, Layer] = {}
    for block in root.all("layer"):
        values = read_fields(_LAYER, block, report, others=("legend", "row", *_DRAWING))
        name, terrain, (right, up) = block.name or "", values["terrain"], values["offset"]
        if name in layers or not name:
            report.error(block, "layer-name", "Each layer needs a name of its own.", "Rename this one.")
        elif values["tileset"] >= len(tilesets):
            message = f"There is no tileset {values['tileset']}; the map has {len(tilesets)}."
            report.error(block.first("tileset") or block, "bad-value", message, "Tilesets count from 0.")
        elif terrain and terrain not in tilesets[values["tileset"]].terrains:
            message, fix = (
                f"The tileset has no terrain {excerpt(terrain)}.",
                "Name one of its `terrain` blocks.",
            )
            report.error(block.first("terrain") or block, "bad-value", message, fix)
        else:
            tileset = tilesets[values["tileset"]]
            cells = _read_rows(block, shape, 1 if terrain else tileset.count - 1, report)
            tiles = tileset.terrains[terrain].tiles(cells > 0) if terrain else cells
            offset = right / tile_size[0], -up / tile_size[1]
            layers[name] = Layer(name, tiles, tileset, values["collision"], offset)
    return tuple(layers.values())


def _read_rows(layer: Entry, shape: tuple[int, int], highest: int, report: Report) -> Array:
    cells, rows, legend = (
        np.full(shape, NO_TILE, np.int32),
        layer.all("row"),
        _read_legend(layer, highest, report),
    )
    if len(rows) not in (0, shape[0]):
        message = f"This layer has {len(rows)} rows, and the map is {shape[0]} high."
        report.error(layer, "row-count", message, "Give it every row, or none.")
    for row, into in zip(rows, cells, strict=False):
        ids = _read_row(row, legend, highest, report)
        if ids is not None and len(ids) != shape[1]:
            message = f"This row has {len(ids)} cells, and the map is {shape[1]} wide."
            report.error(row, "row-width", message, "Make it exactly that wide.")
        elif ids is not None:
            into[:] = ids
    return cells


def _read_row(row: Entry, legend: dict[str, int], highest: int, report: Report) -> list[int] | None:
    if len(row.values) == 1 and row.values[0].kind is TokenKind.STRING:
        text = row.values[0].text
        if unlisted := sorted(set(text) - legend.keys()):
            message = f"{excerpt(unlisted[0])} is not in this layer's legend."
            report.error(row.value_place(), "bad-tile", message, 'List it, as in `legend "#" 4`.')
            return None
        return [legend[character] for character in text]
    ids = whole_numbers(row, _LOWEST_ID, highest)
    if ids is None:
        message = f"A row is one quoted text, or ids up to {highest}."
        report.error(row.value_place(), "bad-tile", message, "Write -1 for an empty cell.")
    return ids


def _read_legend(layer: Entry, highest: int, report: Report) -> dict[str, int]:
    legend = {".": NO_TILE}
    for line in layer.all("legend"):
        character, tile = line.name or "", line.values[1].number if len(line.values) == 2 else None
        is_valid = len(character) == 1 and tile is not None and tile.is_integer() and tile <= highest
        legend[character] = int(max(tile or 0, NO_TILE)) if is_valid else NO_TILE
        if not is_valid:
            message = f"`legend` takes one character and an id up to {highest}."
            report.error(line.value_place(), "bad-tile", message, 'For example: `legend "#" 1`.')
    return legend
