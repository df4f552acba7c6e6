"""`type terrain`: a heightmap as triangles."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.arrays import Array, Vec3
from engine.level.files import decode_png
from engine.level.lines import has_type, read_fields
from engine.level.mesh import MAX_TRIANGLES, Mesh, check_range, check_triangle_count
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Refused, Report
from engine.ogt.project_file import project_settings
from engine.ogt.schema import Field, Kind, Schema

TERRAIN = Schema(
    "terrain",
    "Ground whose heights are an image.",
    (
        Field("height", Kind.VEC2, (0.0, 100.0), "The heights of black and of white.", unit="m"),
        Field(
            "size", Kind.VEC2, (1.0, 1.0), "Its extent on x and z; a metre a sample if left out.", unit="m"
        ),
    ),
)

MAX_SIDE = 4097

_SOURCES = ("heightmap", "generate")
_FIELD, _FIELD_LINES = "heightfield", ("columns", "rows", "heights")
_REWORKING = ("process", "edits")
_GENERATED_SIDES = (257.0, 257.0)
_DRAWING = ("control", "layer", "layers", "layerNormals", "heightBlend", "tile", "lod", "castShadows")
_LUMA = (0.2126, 0.7152, 0.0722)


@dataclass(frozen=True, eq=False)
class Terrain:
    file: str
    samples: Array
    """Shades of 8 or 16 bits, or floats whose white is 1. Rows run along +z and columns along +x."""
    height: tuple[float, float]
    size: tuple[float, float]
    holes: Array | None
    """Whether each cell between the samples is cut out."""
    files: list[Path]
    picks_diagonals: bool = False
    """Later releases split a quad along the diagonal whose ends differ less in height."""

    def mesh(self, position: Vec3, step: int = 1, bounds: tuple[Vec3, Vec3] | None = None) -> Mesh:
        """Centred on `position`, with a quad every `step` samples. Raises `Refused` if that is too many."""
        columns, xs = self._lines(0, position, step, bounds)
        rows, zs = self._lines(2, position, step, bounds)
        count = 2 * max(len(rows) - 1, 0) * max(len(columns) - 1, 0)
        fitting = math.ceil(step * math.sqrt(count / MAX_TRIANGLES))
        check_triangle_count(self.file, count, f"Bake it with `step {fitting}` or more, or with `bounds`.")
        low, high = self.height
        white = 1 if self.samples.dtype.kind == "f" else np.iinfo(self.samples.dtype).max
        shades = self.samples[np.ix_(rows, columns)] / white
        with np.errstate(over="ignore"):
            heights = position[1] + low + shades * (high - low)
            points = np.stack(np.broadcast_arrays(xs, heights, zs[:, None]), axis=2, dtype=np.float32)
        start, along_x, along_z, across = points[:-1, :-1], points[:-1, 1:], points[1:, :-1], points[1:, 1:]
        quads = np.stack([start, along_z, across, start, across, along_x], axis=2)
        if self.picks_diagonals:
            is_flatter = abs(along_x - along_z)[..., 1] < abs(start - across)[..., 1]
            quads[is_flatter] = np.stack([start, along_z, along_x, along_x, along_z, across], axis=2)[
                is_flatter
            ]
        if self.holes is not None and count:
            quads = quads[~_mostly(self.holes, rows, columns)]
        return check_range(self.file, Mesh(quads), "The terrain")

    def _lines(
        self, axis: int, centre: Vec3, step: int, bounds: tuple[Vec3, Vec3] | None
    ) -> tuple[Array, Array]:
        """Along x or z: the samples that the kept quads lie between, and their coordinates."""
        cells, extent = self.samples.shape[1 - axis // 2] - 1, self.size[axis // 2]
        lines = np.append(np.arange(0, cells, min(step, cells)), cells)
        places = centre[axis] + extent * (lines / cells - 0.5)
        if bounds is None:
            return lines, places
        touching = np.flatnonzero((places[1:] >= bounds[0][axis]) & (places[:-1] <= bounds[1][axis]))
        kept = slice(touching[0], touching[-1] + 2) if len(touching) else slice(0)
        return lines[kept], places[kept]


def read_terrain(document: Document, assets: Assets, report: Report) -> Terrain | None:
    """Nothing for a faulty terrain, or for one that only Origin's cook can make."""
    if not has_type(document, "terrain", report):
        return None
    root, errors = document.root, len(report.errors)
    declared = (_FIELD, *_REWORKING) if document.is_declaration else ()
    values = read_fields(
        TERRAIN, root, report, others=(*_SOURCES, *declared, "holes", "collision", *_DRAWING)
    )
    for line in root.all(*_REWORKING) if declared else ():
        message = f"Only Origin's cook can apply `{line.key}`, so the bake takes the heights without it."
        report.warning(line, "reworked-terrain", message, "Export the final heights as a 16-bit PNG.")
    size, holes = root.first("size"), root.first("holes")
    if size and min(values["size"]) <= 0:
        report.error(
            size.value_place(), "bad-value", "Both sizes must be above 0.", "For example: `size 64 64`."
        )
    beside = Path(document.file).parent
    samples = _written_samples(root, values["height"], report)
    heightmap = _find_heightmap(root, assets, report, beside) if samples is None else None
    holes_path = assets.locate(holes, report, beside) if holes else None
    if len(report.errors) > errors:
        return None
    try:
        samples = _read_samples(heightmap) if heightmap else samples
        if samples is None:
            return None
        cut = _read_holes(holes_path, samples.shape) if holes_path else None
    except Refused as refusal:
        report += refusal.problems
        return None
    extent = values["size"] if size else (samples.shape[1] - 1, samples.shape[0] - 1)
    height = (0.0, 1.0) if root.first(_FIELD) else values["height"]
    is_late = document.is_declaration or project_settings(assets).generation.is_late
    return Terrain(
        document.file, samples, height, extent, cut, [*filter(None, (heightmap, holes_path))], is_late
    )


def _written_samples(root: Entry, height: tuple[float, float], report: Report) -> Array | None:
    """The heights that a declaration lists, or the plane that is generated between equal heights."""
    heights: tuple[float, ...] = ()
    if source := root.first(_FIELD):
        columns, rows, heights = (line.numbers if line else () for line in map(source.first, _FIELD_LINES))
        sides = (*rows, *columns)
    elif (source := root.first("generate")) and height[0] == height[1] and not root.first("heightmap"):
        counts = source.first("samples")
        sides = counts.numbers[::-1] if counts else _GENERATED_SIDES
    else:
        return None
    if len(sides) != 2 or not all(side in range(2, MAX_SIDE + 1) for side in sides):
        message = f"A terrain has 2 to {MAX_SIDE:,} columns and rows."
        report.error(source, "bad-value", message, "Give both as whole numbers.")
        return np.zeros((2, 2))
    shape = int(sides[0]), int(sides[1])
    if heights and len(heights) != math.prod(shape):
        message = f"There are {len(heights):,} heights for {math.prod(shape):,} samples."
        report.error(source, "bad-value", message, "Give columns × rows of them.")
        return np.zeros((2, 2))
    return np.reshape(heights, shape) if heights else np.broadcast_to(0.0, shape)


def _find_heightmap(root: Entry, assets: Assets, report: Report, beside: Path) -> Path | None:
    sources = root.all(*_SOURCES)
    if not sources and root.document.is_declaration:
        return None  # its source is computed or faulty, and the declaration says so
    if len(sources) != 1:
        message, fix = (
            "A terrain needs exactly one `heightmap` or `generate`.",
            'For example: `heightmap "land.png"`.',
        )
        report.error(sources[1] if sources else root, "terrain-source", message, fix)
        return None
    source, fix = sources[0], "Export its heights as a 16-bit PNG, and name that as the `heightmap`."
    if source.key == "generate":
        message = "This terrain is left out: only Origin's cook can generate its heights."
        report.warning(source, "generated-terrain", message, fix)
    elif (source.name or "").lower().endswith(".exr"):
        report.warning(source, "exr-terrain", "This terrain is left out: its heightmap is an EXR.", fix)
    else:
        return assets.locate(source, report, beside)
    return None


def _read_samples(path: Path) -> Array:
    pixels = decode_png(path)
    if min(pixels.shape[:2]) < 2:
        raise Refused.file(
            path, "bad-image", "A heightmap needs at least 2 × 2 pixels.", "Use a larger image."
        )
    if pixels.shape[2] < len(_LUMA):
        return pixels[..., 0]
    return np.rint(sum(pixels[..., colour] * np.float32(share) for colour, share in enumerate(_LUMA))).astype(
        pixels.dtype
    )


def _read_holes(path: Path, samples: tuple[int, ...]) -> Array:
    pixels = decode_png(path)
    is_low, has_alpha = pixels <= np.iinfo(pixels.dtype).max // 2, pixels.shape[2] in (2, 4)
    cut = np.asarray(is_low[..., :-1].all(axis=2) | is_low[..., -1] if has_alpha else is_low.all(axis=2))
    under_centres = (
        ((np.arange(count - 1) + 0.5) * side / (count - 1)).astype(int)
        for count, side in zip(samples, cut.shape, strict=True)
    )
    return cut[np.ix_(*under_centres)]


def _mostly(holes: Array, rows: Array, columns: Array) -> Array:
    """Whether over half the cells of each quad are holes."""
    inside = holes[: rows[-1], : columns[-1]]
    by_row = np.add.reduceat(inside, rows[:-1], axis=0, dtype=np.int32)
    return 2 * np.add.reduceat(by_row, columns[:-1], axis=1) > np.outer(np.diff(rows), np.diff(columns))
