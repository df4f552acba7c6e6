"""Tiled's `.tmj` maps, as far as Origin accepts them."""

import base64
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

import msgspec
import numpy as np

from engine.arrays import Array
from engine.level.files import file_beside, parse_json, read_bytes
from engine.level.tilemaps.imports import ImportSettings
from engine.level.tilemaps.ogt import load_tileset
from engine.level.tilemaps.tilemap import Layer, Tilemap, check_size
from engine.level.tilemaps.tileset import NO_TILE, Shape, Tileset
from engine.ogt.assets import Assets
from engine.ogt.problems import Place, Refused, Report
from engine.ogt.tokens import excerpt

_ID_BITS = 0x0FFFFFFF  # the rest say how a tile is mirrored or turned
_TURNED = 0x30000000

_Id = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]
_Pixels = Annotated[int, msgspec.Meta(ge=1, lt=2**16)]


class _Property(msgspec.Struct):
    name: str
    value: Any = None


class _Annotated(msgspec.Struct):
    properties: tuple[_Property, ...] = ()

    def value_of(self, name: str) -> Any:
        return next((each.value for each in self.properties if each.name == name), None)


class _Object(msgspec.Struct):
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0
    rotation: float = 0
    ellipse: bool = False

    @property
    def is_rectangle(self) -> bool:
        return bool(self.width and self.height and not self.ellipse)


class _Layer(_Annotated):
    name: str = ""
    type: str = ""
    data: list[_Id] | str = ""
    compression: str = ""
    offsetx: float = 0
    offsety: float = 0
    objects: tuple[_Object, ...] = ()
    layers: "tuple[_Layer, ...]" = ()


class _Tile(_Annotated):
    id: _Id = 0
    objectgroup: _Layer | None = None

    @property
    def drawn(self) -> tuple[_Object, ...]:
        """The shapes drawn in Tiled's collision editor."""
        return self.objectgroup.objects if self.objectgroup else ()


class _Tileset(msgspec.Struct):
    firstgid: _Id
    source: str = ""
    tilecount: _Id = 0
    tilewidth: _Pixels = 1
    tileheight: _Pixels = 1
    tiles: tuple[_Tile, ...] = ()


class _Map(msgspec.Struct):
    width: _Id
    height: _Id
    tilewidth: _Pixels
    tileheight: _Pixels
    orientation: str = "orthogonal"
    infinite: bool = False
    layers: tuple[_Layer, ...] = ()
    tilesets: tuple[_Tileset, ...] = ()


def load_tiled(path: Path, settings: ImportSettings, assets: Assets, report: Report) -> Tilemap:
    tiled = parse_json(path, read_bytes(path), _Map)
    if tiled.orientation != "orthogonal" or tiled.infinite:
        message = "Origin reads only finite, orthogonal maps."
        raise Refused.file(path, "bad-map", message, "Change that in Tiled's Map Properties.")
    flat = list(_flatten(tiled.layers, 0, 0))
    check_size(path, tiled.width, tiled.height, sum(layer.type == "tilelayer" for layer, _, _ in flat))
    sources = {
        each.firstgid: _outside(path, each.source, settings, assets) for each in tiled.tilesets if each.source
    }
    tilesets = {each.firstgid: _embedded(each) for each in tiled.tilesets}
    tilesets |= {first: load_tileset(source, assets, report) for first, source in sources.items()}
    layers, across, down = [], tiled.tilewidth, tiled.tileheight
    for layer, x, y in flat:
        if layer.type == "tilelayer":
            ids = _read_ids(path, layer, tiled)
            tiles, tileset = _tiles(path, layer, ids, tilesets)
            collides = layer.value_of("collision") is True
            for fault, fix in _lost_collision(tiled, ids) if collides else ():
                report.warning(
                    Place(str(path)), "tile-collision", f"In layer {excerpt(layer.name)}, {fault}.", fix
                )
            layers.append(Layer(layer.name, tiles, tileset, collides, (x / across, y / down)))
    files = [*settings.files, *sources.values()]
    return Tilemap(tiled.width, tiled.height, settings.unit, down / across, tuple(layers), files)


def _flatten(layers: tuple[_Layer, ...], x: float, y: float) -> Iterator[tuple[_Layer, float, float]]:
    """Layers out of their groups, each with its whole offset in pixels."""
    for layer in layers:
        yield layer, x + layer.offsetx, y + layer.offsety
        yield from _flatten(layer.layers, x + layer.offsetx, y + layer.offsety)


def _outside(path: Path, source: str, settings: ImportSettings, assets: Assets) -> Path:
    if source in settings.outside:
        return settings.outside[source]
    if assets.is_typescript:
        message = f"Nothing says which tileset {excerpt(source)} stands for."
        raise Refused.file(path, "missing-file", message, "Add it to `tilesets` in the map's `file.import`.")
    return file_beside(path, source.removesuffix(PurePosixPath(source).suffix) + ".ogt")


def _embedded(tileset: _Tileset) -> Tileset:
    shapes = {}
    for tile in tileset.tiles:
        rectangles = [(o.x, o.y, o.width, o.height) for o in tile.drawn if o.is_rectangle]
        if tile.value_of("solid") is True:
            shapes[tile.id] = Shape()
        elif rectangles:
            shapes[tile.id] = Shape.from_pixels(rectangles[0], tileset.tilewidth, tileset.tileheight)
    return Tileset(tileset.tilecount, shapes)


def _lost_collision(tiled: _Map, ids: Array) -> Iterator[tuple[str, str]]:
    """Where a layer's tiles block less in Origin than Tiled shows, each with its remedy."""
    used = set(np.unique(ids & _ID_BITS).tolist())
    for tileset in tiled.tilesets:
        size = tileset.tilewidth, tileset.tileheight
        for tile in tileset.tiles:
            is_solid = tile.value_of("solid") is True
            if tileset.firstgid + tile.id not in used or not (is_solid or tile.drawn):
                continue
            if size != (tiled.tilewidth, tiled.tileheight):
                yield (
                    f"tile {tile.id} is {size[0]} × {size[1]} pixels on a grid of {tiled.tilewidth} × "
                    f"{tiled.tileheight}, and Origin fits its collision into one cell",
                    "Paint the collision with tiles of the grid's size, on a layer of their own.",
                )
            elif loss := None if is_solid else _lost_shapes(tile.drawn):
                fix = "Draw one upright rectangle, or give the tile a true property called `solid`."
                yield f"tile {tile.id} {loss}", fix


def _lost_shapes(drawn: tuple[_Object, ...]) -> str | None:
    if not any(shape.is_rectangle for shape in drawn):
        return "blocks nothing, because Origin reads no polygons or ellipses"
    if len(drawn) > 1:
        return f"has {len(drawn)} collision shapes, of which Origin reads only the first rectangle"
    return "has a turned rectangle, which Origin reads as upright" if drawn[0].rotation else None


def _refusal(path: Path, layer: _Layer, fault: str, fix: str) -> Refused:
    return Refused.file(path, "bad-map", f"Layer {excerpt(layer.name)} {fault}.", fix)


def _read_ids(path: Path, layer: _Layer, tiled: _Map) -> Array:
    if layer.compression:
        raise _refusal(path, layer, "is compressed, which Origin refuses", "Set Tile Layer Format to CSV.")
    try:
        data = layer.data
        ids = np.frombuffer(base64.b64decode(data), "<u4") if isinstance(data, str) else np.array(data, "u4")
        return ids.reshape(tiled.height, tiled.width)
    except ValueError as error:
        raise _refusal(
            path, layer, "does not hold a tile for each cell", "Save it again in Tiled."
        ) from error


def _tiles(path: Path, layer: _Layer, flagged: Array, tilesets: dict[int, Tileset]) -> tuple[Array, Tileset]:
    if (flagged & _TURNED).any():
        raise _refusal(path, layer, "has rotated tiles, which Origin refuses", "Only mirror tiles.")
    ids = (flagged & _ID_BITS).astype(np.int32)
    filled = ids > 0
    if not filled.any():
        return ids + NO_TILE, Tileset(0, {})
    lowest, highest = int(ids[filled].min()), int(ids.max())
    first = max((first for first in tilesets if first <= highest), default=None)
    if first is None or lowest < first:
        raise _refusal(path, layer, "does not keep to one tileset", "Split it into a layer for each.")
    terrain, tileset = layer.value_of("autotile"), tilesets[first]
    if not terrain:
        return np.where(filled, ids - first, NO_TILE), tileset
    if str(terrain) not in tileset.terrains:
        fault = f"asks for the terrain {excerpt(str(terrain))}, which its tileset lacks"
        raise _refusal(path, layer, fault, "Name a `terrain` block of the tileset's .ogt file.")
    return tileset.terrains[str(terrain)].tiles(filled), tileset
