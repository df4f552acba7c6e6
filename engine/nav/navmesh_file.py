"""`type navmesh` files: what to bake, and for what size of agent.

Origin passes over most slips in silence and uses a default. So does this reader, but with a warning.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Quat, Vec3
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Place, Report
from engine.ogt.schema import BadValue, Field, Kind, Schema, nearest_name, report_unknown
from engine.ogt.tokens import excerpt

LEAST_TILE_SIZE, MOST_TILE_SIZE = 8, 256

_MOST_CELLS = 1 << 26  # keeps an absurd setting a whole number that kernels can hold
_ZERO, _ONE, _NO_TURN = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0), (0.0, 0.0, 0.0, 1.0)
_QUATERNION = Field("quaternion", Kind.QUAT, _NO_TURN, "Its turn, as x y z w.")

AGENT = Schema(
    "agent",
    "The body that the mesh is baked for.",
    (
        Field("radius", Kind.F32, 0.4, "The margin kept from walls and drops.", low=0, high=10, unit="m"),
        Field("height", Kind.F32, 1.8, "The headroom needed.", low=0, high=50, unit="m"),
        Field("climb", Kind.F32, 0.4, "The largest step, up or down.", low=0, high=10, unit="m"),
        Field("slope", Kind.F32, 45.0, "The steepest triangle that is floor.", low=0, high=90, unit="°"),
    ),
)
CELLS = Schema(
    "navmesh",
    "How finely the level is sampled.",
    (
        Field("cellSize", Kind.F32, 0.2, "A column's width on x and z.", low=0.001, high=100, unit="m"),
        Field("cellHeight", Kind.F32, 0.1, "The vertical step.", low=0.001, high=100, unit="m"),
        Field(
            "tileSize",
            Kind.I32,
            32,
            "A tile's side. An obstacle rebuilds whole tiles.",
            low=LEAST_TILE_SIZE,
            high=MOST_TILE_SIZE,
            unit="cells",
        ),
        Field("maxError", Kind.F32, 1.3, "How far a wall's outline may stray.", low=0, high=20, unit="cells"),
    ),
)
BOX = Schema(
    "box",
    "A solid block.",
    (
        Field("center", Kind.VEC3, _ZERO, "Its middle.", unit="m"),
        Field("size", Kind.VEC3, _ONE, "Its full extent.", low=0, unit="m"),
        _QUATERNION,
    ),
)
MODEL = Schema(
    "model",
    "A glTF's triangles: scaled, then turned, then moved.",
    (
        Field("position", Kind.VEC3, _ZERO, "Where its origin goes.", unit="m"),
        _QUATERNION,
        Field("scale", Kind.VEC3, _ONE, "Its stretch along each axis."),
    ),
)
TERRAIN = Schema(
    "terrain",
    "A terrain's surface.",
    (
        Field("position", Kind.VEC3, _ZERO, "Where its centre goes.", unit="m"),
        Field("step", Kind.I32, 1, "Height samples to a quad's side.", low=1),
    ),
)
BOUNDS = Schema(
    "bounds",
    "The part of the level that is baked.",
    (
        Field("min", Kind.VEC3, (-10.0, -10.0, -10.0), "Its lowest corner.", unit="m"),
        Field("max", Kind.VEC3, (10.0, 10.0, 10.0), "Its highest corner.", unit="m"),
    ),
)

_SOURCE_ORDER = ("scene", "box", "model", "terrain")
_SINGLE_KEYS = ("agent", "bounds", "scene", *CELLS.by_name)
_KEYS = (*_SINGLE_KEYS, "box", "model", "terrain")
_LATER_KEYS = ("area", "link")


class Bounds(NamedTuple):
    low: Vec3
    high: Vec3


@dataclass(frozen=True)
class BakeSettings:
    """Metres and degrees; `tile_size` and `max_error` are in cells."""

    radius: float = AGENT.by_name["radius"].default
    height: float = AGENT.by_name["height"].default
    climb: float = AGENT.by_name["climb"].default
    slope: float = AGENT.by_name["slope"].default
    cell_size: float = CELLS.by_name["cellSize"].default
    cell_height: float = CELLS.by_name["cellHeight"].default
    tile_size: int = CELLS.by_name["tileSize"].default
    max_error: float = CELLS.by_name["maxError"].default

    def __post_init__(self) -> None:
        object.__setattr__(self, "tile_size", int(min(max(self.tile_size, LEAST_TILE_SIZE), MOST_TILE_SIZE)))

    @cached_property
    def radius_cells(self) -> int:
        return _in_cells(self.radius, self.cell_size, math.ceil)

    @cached_property
    def height_cells(self) -> int:
        return max(1, _in_cells(self.height, self.cell_height, math.ceil))

    @cached_property
    def climb_cells(self) -> int:
        return _in_cells(self.climb, self.cell_height, math.floor)

    @property
    def steepest_ramp(self) -> float:
        """Degrees. Whatever `slope` says, a ramp along an axis may rise only a climb over two cells."""
        return math.degrees(math.atan2(self.climb_cells * self.cell_height, 2 * self.cell_size))


def _in_cells(length: float, cell: float, rounded: Callable[[float], int]) -> int:
    """Divided in 32 bits, as Origin does: 0.3 / 0.1 is 3 there, and just under it in 64."""
    with np.errstate(all="ignore"):
        cells = float(np.float32(length) / np.float32(cell))
    return rounded(min(cells, _MOST_CELLS)) if cells > 0 else 0


@dataclass(frozen=True)
class SceneSource:
    entry: Entry
    path: Path


@dataclass(frozen=True)
class BoxSource:
    entry: Entry
    center: Vec3
    size: Vec3
    quaternion: Quat


@dataclass(frozen=True)
class ModelSource:
    entry: Entry | None
    """None for a loose model, which no file names."""
    path: Path
    position: Vec3 = _ZERO
    quaternion: Quat = _NO_TURN
    scale: Vec3 = _ONE


@dataclass(frozen=True)
class TerrainSource:
    entry: Entry
    path: Path
    position: Vec3
    step: int


Source = SceneSource | BoxSource | ModelSource | TerrainSource


@dataclass(frozen=True)
class NavmeshFile:
    file: str
    settings: BakeSettings
    bounds: Bounds | None
    sources: tuple[Source, ...]
    """In the order that their triangles are gathered."""
    cell_size_line: int = 1


def recipe_for_model(path: Path) -> NavmeshFile:
    return NavmeshFile(str(path), BakeSettings(), None, (ModelSource(None, path),))


def read_navmesh(document: Document, assets: Assets, report: Report) -> NavmeshFile:
    root, reported = document.root, len(report)
    if document.type not in ("navmesh", ""):  # with no type, the header's own problem says so
        message = f"This is a file of type {excerpt(document.type)}, not a navmesh."
        report.error(Place(document.file), "wrong-type", message, "Name a file that starts `type navmesh`.")
        return NavmeshFile(document.file, BakeSettings(), None, ())
    _check_keys(root, report)
    settings, bounds = _read_settings(root, report), _read_bounds(root.first("bounds"), report)
    entries = [entry for key in _SOURCE_ORDER for entry in root.all(key)[: 1 if key == "scene" else None]]
    sources = tuple(filter(None, (_read_source(entry, assets, report) for entry in entries)))
    if document.type and not sources and not Report(report[reported:]).errors:
        fix = "Add a `box`, `model`, `scene` or `terrain` line."
        report.error(Place(document.file), "no-triangles", "There are no triangles to bake.", fix)
    return NavmeshFile(document.file, settings, bounds, sources, (root.first("cellSize") or root).line)


def _check_keys(root: Entry, report: Report) -> None:
    seen = set()
    for entry in root.children:
        if entry.key in _LATER_KEYS:
            message = f"`{entry.key}` belongs to a later Origin. It is kept but not baked; 0.1.0 refuses it."
            report.warning(entry, "later-line", message, "Remove it if the game runs on 0.1.0.")
        elif entry.key in AGENT.by_name:
            message = f"`{entry.key}` cannot stand at the top of a navmesh."
            report.error(entry, "unknown-entry", message, "Move it into the `agent { }` block.")
        elif entry.key not in _KEYS:
            report_unknown(report, entry, "a line of a navmesh", _KEYS)
        elif entry.key in seen and entry.key in _SINGLE_KEYS:
            _warn_repeated(entry, report)
        seen.add(entry.key)


def _warn_repeated(entry: Entry, report: Report) -> None:
    message = f"`{entry.key}` is set twice, and the first counts."
    report.warning(entry, "repeated-field", message, "Remove this one.", *edits.remove(entry))


def _read_settings(root: Entry, report: Report) -> BakeSettings:
    agent = _read_block(AGENT, root.first("agent"), report)
    cell_size, cell_height, tile_size, max_error = (
        _read_value(field, root.first(field.name), report) for field in CELLS.fields
    )
    return BakeSettings(
        **agent, cell_size=cell_size, cell_height=cell_height, tile_size=tile_size, max_error=max_error
    )


def _read_bounds(block: Entry | None, report: Report) -> Bounds | None:
    if block is None:
        return None
    bounds = Bounds(*_read_block(BOUNDS, block, report).values())
    if axes := [axis for axis, low, high in zip("xyz", *bounds, strict=True) if low > high]:
        message = f"`min` is above `max` on {' and '.join(axes)}, so little or nothing is baked."
        report.warning(block, "inverted-bounds", message, "Swap those numbers.")
    return bounds


def _read_source(entry: Entry, assets: Assets, report: Report) -> Source | None:
    if entry.key == "box":
        return BoxSource(entry, **_read_block(BOX, entry, report))
    if not (entry.values and entry.spellings[0].startswith('"')):
        place, fix = entry.value_place(), "Give its path in quotes."
        if entry.key == "scene":
            report.warning(place, "no-path", "`scene` has no quoted path, so it is ignored.", fix)
        else:
            report.error(place, "no-path", f"`{entry.key}` has no quoted path.", fix)
        return None
    path = assets.locate(entry, report)
    if entry.key == "scene":
        return SceneSource(entry, path) if path else None
    if entry.key == "terrain":
        values = _read_block(TERRAIN, entry, report)
        return TerrainSource(entry, path, values["position"], max(values["step"], 1)) if path else None
    values = _read_block(MODEL, entry, report)
    if path and path.suffix.lower() == ".obj":
        message = "Playbench bakes this OBJ, but Origin's cook wants glTF."
        report.warning(entry.value_place(), "obj-model", message, "Export it as .glb for the game.")
    if math.prod(values["scale"]) < 0:
        message = "This scale mirrors the model. Origin does not correct that, so its floors face down."
        report.warning(entry, "mirrored-model", message, "Mirror it in the modelling tool instead.")
    return ModelSource(entry, path, **values) if path else None


def _read_block(schema: Schema, block: Entry | None, report: Report) -> dict[str, Any]:
    firsts: dict[str, Entry] = {}
    for entry in block.children if block else ():
        if entry.key not in schema.by_name:
            _warn_unknown(schema, entry, report)
        elif firsts.setdefault(entry.key, entry) is not entry:
            _warn_repeated(entry, report)
    return {field.name: _read_value(field, firsts.get(field.name), report) for field in schema.fields}


def _warn_unknown(schema: Schema, entry: Entry, report: Report) -> None:
    message = f"{excerpt(entry.key)} is not a field of `{schema.name}`, so it is ignored."
    if meant := nearest_name(entry.key, schema.by_name):
        report.warning(
            entry, "unknown-field", message, f"Change it to `{meant}`.", *edits.set_key(entry, meant)
        )
    else:
        report.warning(entry, "unknown-field", message, f"Use one of: {', '.join(schema.by_name)}.")


def _read_value(field: Field, entry: Entry | None, report: Report) -> Any:
    if entry is None:
        return field.default
    place, default = entry.value_place(), " ".join(field.spell(field.default))
    example = f"For example: `{field.name} {default}`."
    numbers = [token.number for token in entry.values[: field.kind.lanes]]
    if field.kind.is_whole:
        numbers = [number and float(np.trunc(np.clip(number, -1e9, 1e9))) for number in numbers]
    try:
        value = field.coerce(numbers)
    except BadValue as error:
        report.warning(place, "bad-value", f"{error} The default, {default}, is used.", example)
        return field.default
    if len(entry.values) > field.kind.lanes:
        message = f"`{field.name}` takes {field.kind.wanted}; the rest is ignored."
        report.warning(entry.value_place(field.kind.lanes), "bad-value", message, example)
    if field.name in ("cellSize", "cellHeight") and not np.float32(value) > 0:
        report.error(place, "bad-cell", f"`{field.name}` must be above 0.", example)
    elif value != field.clamp(value):
        used = f" {field.clamp(value)} is used." if field.kind.is_whole else ""
        report.warning(place, "odd-value", f"`{field.name}` should be {field.range_text}.{used}", example)
    return value
