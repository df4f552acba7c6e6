"""Any tile map file, by its suffix."""

from pathlib import Path

from engine.level.tilemaps.imports import load_import_settings
from engine.level.tilemaps.ldtk import load_ldtk
from engine.level.tilemaps.ogt import load_whole, read_tilemap
from engine.level.tilemaps.tiled import load_tiled
from engine.level.tilemaps.tilemap import Tilemap
from engine.ogt.assets import Assets
from engine.ogt.parser import is_document
from engine.ogt.problems import Place, Refused, Report

_IMPORTERS = {".tmj": load_tiled, ".ldtk": load_ldtk}
TILEMAP_SUFFIXES = (".ogt", ".ts", *_IMPORTERS)


def load_tilemap(path: Path, assets: Assets, report: Report) -> Tilemap:
    """Raises `Refused` with the errors; warnings go to the report."""
    suffix = path.suffix.lower()
    if suffix in _IMPORTERS:
        tilemap = _IMPORTERS[suffix](path, load_import_settings(path, assets, report), assets, report)
    elif is_document(path):
        tilemap = load_whole(read_tilemap, path, assets, report)
    else:
        message = "This is not a kind of map that can be read."
        raise Refused.file(path, "map-format", message, f"Save it as {', '.join(TILEMAP_SUFFIXES)}.")
    if tilemap.aspect != 1:
        message = "The tiles are not square, so the grid's square cells will not line up with them."
        report.warning(Place(str(path)), "oblong-tiles", message, "Use square tiles for navigation.")
    return tilemap
