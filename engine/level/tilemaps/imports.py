"""The settings for a Tiled or LDtk map, in the `type import` file beside it."""

from dataclasses import dataclass, field
from pathlib import Path

from engine.level.lines import read_fields, whole_numbers
from engine.level.tilemaps.tilemap import UNIT
from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.ogt.schema import Schema

_SETTINGS = Schema("tilemap's import settings", "", (UNIT,))
_HIGHEST_VALUE = 2**31 - 1


@dataclass(frozen=True)
class ImportSettings:
    unit: float = UNIT.default
    tileset: Path | None = None
    level: str | None = None
    """An LDtk level's name or number."""
    solid: tuple[int, ...] = (1,)
    """The LDtk IntGrid values that block."""
    files: list[Path] = field(default_factory=list)
    outside: dict[str, Path] = field(default_factory=dict)
    """The declared tileset for each outside one, by the path that the map has for it."""


def load_import_settings(map_path: Path, assets: Assets, report: Report) -> ImportSettings:
    """Raises `Refused` if the file is there and faulty."""
    path = assets.settings_path(map_path)
    if path not in assets.unsaved and not path.is_file():
        return ImportSettings()
    document = assets.document(path)
    problems, block = Report(document.problems), document.root.first("tilemap")
    settings = ImportSettings(files=[path])
    if block:
        declared = ["outside"] * document.is_declaration
        unit = read_fields(_SETTINGS, block, problems, others=("tileset", "level", "solid", *declared))[
            "unit"
        ]
        tileset, level, solid = map(block.first, ("tileset", "level", "solid"))
        values = whole_numbers(solid, 1, _HIGHEST_VALUE) if solid else settings.solid
        if solid and not values:
            problems.error(solid, "bad-value", "`solid` lists IntGrid values.", "For example: `solid 1 3`.")
        tileset_path = assets.locate(tileset, problems) if tileset else None
        level_name = level.values[0].text if level and level.values else None
        files = [*filter(None, (path, tileset_path))]
        outside = {
            line.name or "": found
            for line in block.all(*declared)
            if (found := assets.find(line, problems, index=1))
        }
        settings = ImportSettings(unit, tileset_path, level_name, tuple(values or ()), files, outside)
    problems.refuse_errors()
    report += problems
    return settings
