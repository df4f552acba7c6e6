"""One level of an LDtk project. Its IntGrid layers collide."""

from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import field

from engine.arrays import Array
from engine.level.files import file_beside, parse_json, read_bytes
from engine.level.tilemaps.imports import ImportSettings
from engine.level.tilemaps.ogt import load_tileset
from engine.level.tilemaps.tilemap import Layer, Tilemap, check_size
from engine.level.tilemaps.tileset import NO_TILE, Shape, Tileset
from engine.ogt.assets import Assets
from engine.ogt.problems import Place, Refused, Report
from engine.ogt.tokens import excerpt

_Whole = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
_SAVE_AGAIN = "Save the project again in LDtk."


class _Tile(msgspec.Struct):
    px: tuple[int, int]
    t: _Whole


class _Layer(msgspec.Struct, rename="camel"):
    identifier: str = field(name="__identifier")
    type: str = field(name="__type")
    width: _Whole = field(name="__cWid")
    height: _Whole = field(name="__cHei")
    grid_size: Annotated[int, msgspec.Meta(ge=1, lt=2**16)] = field(name="__gridSize")
    offset_x: float = field(name="__pxTotalOffsetX", default=0)
    offset_y: float = field(name="__pxTotalOffsetY", default=0)
    int_grid_csv: tuple[_Whole, ...] = ()
    grid_tiles: tuple[_Tile, ...] = ()
    auto_layer_tiles: tuple[_Tile, ...] = ()


class _Level(msgspec.Struct, rename="camel"):
    identifier: str
    layer_instances: tuple[_Layer, ...] | None = None
    external_rel_path: str | None = None


class _World(msgspec.Struct):
    levels: tuple[_Level, ...]


class _Project(_World):
    worlds: tuple[_World, ...] = ()


def load_ldtk(path: Path, settings: ImportSettings, assets: Assets, report: Report) -> Tilemap:
    level, files = _choose_level(path, settings.level), list(settings.files)
    if level.layer_instances is None and level.external_rel_path:
        files.append(file_beside(path, level.external_rel_path))
        level = parse_json(files[-1], read_bytes(files[-1]), _Level)
    if not level.layer_instances:
        raise Refused.file(
            path, "bad-map", f"Level {excerpt(level.identifier)} has no layers.", "Add an IntGrid."
        )
    main = min(level.layer_instances, key=lambda layer: layer.type != "IntGrid")
    check_size(path, main.width, main.height, len(level.layer_instances))
    values = Tileset(max(settings.solid) + 1, dict.fromkeys(settings.solid, Shape()))
    tileset = load_tileset(settings.tileset, assets, report) if settings.tileset else Tileset(0, {})
    layers = []
    for layer in level.layer_instances:
        offset = layer.offset_x / main.grid_size, layer.offset_y / main.grid_size
        if layer.type == "Entities":
            continue
        if (layer.width, layer.height, layer.grid_size) != (main.width, main.height, main.grid_size):
            message = f"Layer {excerpt(layer.identifier)} is left out: its grid size differs from the map's."
            report.warning(Place(str(path)), "layer-grid", message, f"Give it {main.grid_size} px cells.")
        elif layer.type == "IntGrid":
            layers.append(Layer(layer.identifier, _values(path, layer), values, True, offset))
        else:
            layers.append(Layer(layer.identifier, _tiles(layer), tileset, False, offset))
    return Tilemap(main.width, main.height, settings.unit, 1.0, tuple(layers), files)


def _choose_level(path: Path, wanted: str | None) -> _Level:
    project = parse_json(path, read_bytes(path), _Project)
    levels = [level for world in (project, *project.worlds) for level in world.levels]
    for number, level in enumerate(levels):
        if wanted in (None, level.identifier, str(number)):
            return level
    names = ", ".join(excerpt(level.identifier) for level in levels[:10])
    fix = f"Set `level` in {path.name}.ogt to one of: {names}." if levels else "Add a level in LDtk."
    raise Refused.file(path, "bad-map", f"The project has no level {excerpt(wanted or '0')}.", fix)


def _values(path: Path, layer: _Layer) -> Array:
    if len(layer.int_grid_csv) != layer.width * layer.height:
        message = f"Layer {excerpt(layer.identifier)} does not hold a value for each cell."
        raise Refused.file(path, "bad-map", message, _SAVE_AGAIN)
    return np.array(layer.int_grid_csv, np.int32).reshape(layer.height, layer.width)


def _tiles(layer: _Layer) -> Array:
    tiles = np.full((layer.height, layer.width), NO_TILE, np.int32)
    for tile in (*layer.grid_tiles, *layer.auto_layer_tiles):
        column, row = (pixels // layer.grid_size for pixels in tile.px)
        if 0 <= column < layer.width and 0 <= row < layer.height:
            tiles[row, column] = tile.t
    return tiles
