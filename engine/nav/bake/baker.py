"""From triangles to a navmesh that can be queried."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest

import numpy as np

from engine.arrays import Array
from engine.nav.bake.binning import measure
from engine.nav.bake.gather import Geometry, gather
from engine.nav.bake.lattice import Lattice, fit_lattice
from engine.nav.bake.polygons import cut_tiles
from engine.nav.bake.stamps import Stamps, area_stamp
from engine.nav.bake.tile_builder import SortedLevel, TileBuilder, map_windows
from engine.nav.markup import NO_MARKUP, Markup
from engine.nav.mesh.assembly import assemble
from engine.nav.mesh.tables import NavMesh
from engine.nav.navmesh_file import NavmeshFile
from engine.nav.settings import BakeSettings
from engine.nav.shapes import Bounds
from engine.ogt.assets import Assets
from engine.ogt.problems import Place, Refused, Report
from engine.progress import Progress

FLAT_SETTINGS = BakeSettings(cell_size=0.25)

_MAX_CHANGES_TRACED = 2000  # past this many changed triangles, one box around them all marks the tiles


@dataclass(frozen=True, eq=False)
class Bake:
    """It never changes, so any number of simulations and threads may share it."""

    level: SortedLevel
    markup: Markup
    outlines: tuple[bytes, ...]
    """Each tile's `POINT` records."""
    tiles: tuple[bytes, ...]
    """Each tile's `CORNER` records."""
    mesh: NavMesh
    rebuilt_tiles: int
    milliseconds: float

    @property
    def triangles(self) -> Array:
        return self.level.triangles

    @property
    def lattice(self) -> Lattice:
        return self.level.lattice

    @property
    def settings(self) -> BakeSettings:
        return self.level.lattice.settings


def bake(
    triangles: Array,
    settings: BakeSettings,
    bounds: Bounds | None = None,
    *,
    markup: Markup = NO_MARKUP,
    file: str = "",
    line: int = 1,
    threads: int | None = None,
    progress: Progress | None = None,
    previous: Bake | None = None,
) -> Bake:
    """Bake triangles of shape (n, 3, 3), which the caller must leave unchanged from then on.

    Tiles that no change since `previous` can reach are taken from it. A refusal names `file` and `line`.
    """
    _load_kernels()
    return _bake(triangles, settings, bounds, markup, Place(file, line), threads, progress, previous)


@cache
def _load_kernels() -> None:
    """So that the first bake's time is that of the bake."""
    _bake(_quad(0, 0, 1, 1, y=0), BakeSettings(), None, NO_MARKUP, Place(""), 1, None, None)


def _bake(
    triangles: Array,
    settings: BakeSettings,
    bounds: Bounds | None,
    markup: Markup,
    place: Place,
    threads: int | None,
    progress: Progress | None,
    previous: Bake | None,
) -> Bake:
    began = time.perf_counter()
    triangles = np.ascontiguousarray(triangles, "f4").reshape(-1, 3, 3)
    triangles.flags.writeable = False
    lattice = fit_lattice(settings, extent_of(triangles, place.file), bounds, place)
    areas = Stamps.of([area_stamp(lattice, area) for area in markup.areas])
    level = SortedLevel.of(triangles, lattice, place.file, areas)
    if previous and previous.lattice.lines_up_with(lattice):
        outlines, tiles = dict(enumerate(previous.outlines)), dict(enumerate(previous.tiles))
        windows = list(lattice.windows(_changed_tiles(level, markup, previous)))
    else:
        outlines, tiles, windows = {}, {}, list(lattice.windows())
    parts = map_windows(level, windows, TileBuilder.outlines, progress, threads)
    traced = {tile: points for part in parts for tile, points in part.items()}
    outlines |= traced
    tiles |= cut_tiles(lattice, outlines, lattice.with_neighbours(traced))
    all_outlines, all_tiles = (tuple(each[index] for index in range(len(each))) for each in (outlines, tiles))
    mesh = assemble(lattice, all_tiles, markup.links)
    return Bake(
        level, markup, all_outlines, all_tiles, mesh, len(traced), 1000 * (time.perf_counter() - began)
    )


def bake_file(navmesh: NavmeshFile, assets: Assets, report: Report) -> Bake:
    """Gather a file's triangles and bake them. Warnings go to `report`; any error raises `Refused`."""
    return bake_gathered(navmesh, gather(navmesh, assets, report))


def bake_gathered(
    navmesh: NavmeshFile,
    geometry: Geometry,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
    previous: Bake | None = None,
) -> Bake:
    """For the file's first profile."""
    return bake(
        geometry.triangles,
        navmesh.settings,
        navmesh.bounds,
        markup=navmesh.markup,
        file=navmesh.file,
        line=navmesh.cell_size_line,
        threads=threads,
        progress=progress,
        previous=previous,
    )


def bake_flat(floor: Bounds, blockers: Sequence[Bounds] = (), settings: BakeSettings = FLAT_SETTINGS) -> Bake:
    """What Origin's `build` makes at run time: the top of a floor box, less what the other boxes block.

    Each blocker that an agent would touch becomes a lid too low to pass under and too high to step on.
    """
    (west, _, north), (east, ground, south) = floor
    lid = ground + settings.climb + 3 * settings.cell_height
    faces = [_quad(west, north, east, south, ground)]
    for low, high in blockers:
        if high[1] > ground and low[1] < ground + settings.height:
            faces.append(_quad(low[0], low[2], high[0], high[2], lid)[:, ::-1])
    return bake(np.concatenate(faces), settings, Bounds((west, ground, north), (east, lid, south)))


def _quad(west: float, north: float, east: float, south: float, y: float) -> Array:
    corners = np.array([(west, y, north), (west, y, south), (east, y, south), (east, y, north)])
    return corners[[[0, 1, 2], [0, 2, 3]]]


def extent_of(triangles: Array, file: str = "") -> Bounds:
    """The box around read-only triangles. Raises `Refused` if there are none, or one is not finite."""
    if not len(triangles):
        fix = "Export the model with its faces, or give the navmesh a `box`, `model`, `scene` or `terrain`."
        raise Refused.file(file, "no-triangles", "There are no triangles to bake.", fix)
    extent = np.empty((2, 3), "f4")
    if not measure(triangles, extent):
        index = np.argmin(np.isfinite(triangles).all(axis=(1, 2)))
        message = f"Triangle {index + 1:,} has a corner that is not a finite number."
        raise Refused.file(file, "not-finite", message, "Check the scales, or export the model again.")
    return Bounds(*map(tuple, extent.tolist()))


def _changed_tiles(level: SortedLevel, markup: Markup, previous: Bake) -> Array:
    """Marks the tiles that an added, removed or moved triangle or area can reach."""
    lattice = level.lattice
    changed = lattice.to_cells(_differing(previous.triangles, level.triangles))
    if len(changed) > _MAX_CHANGES_TRACED:
        changed = changed.reshape(1, -1, 3)
    marks = np.zeros(lattice.tiles[::-1], bool)
    for low, high in zip(changed.min(axis=1).tolist(), changed.max(axis=1).tolist(), strict=True):
        marks[lattice.tiles_under(low, high, lattice.border)] = True
    for before, after in zip_longest(previous.markup.areas, markup.areas):
        for area in filter(None, (before, after) if before != after else ()):
            marks[lattice.tiles_under(*area_stamp(lattice, area).cells, 0)] = True
    return marks


def _differing(before: Array, after: Array) -> Array:
    """The triangles of either list that the other lacks in the same place, counted from its nearer end."""
    if len(before) == len(after):
        moved = np.unique(np.flatnonzero(before != after) // 9)
        return np.concatenate([before[moved], after[moved]])
    head = _common_length(before, after)
    tail = _common_length(before[head:][::-1], after[head:][::-1])
    return np.concatenate([before[head : len(before) - tail], after[head : len(after) - tail]])


def _common_length(a: Array, b: Array) -> int:
    count = min(len(a), len(b))
    unequal = (a[:count] != b[:count]).ravel()
    return int(unequal.argmax()) // 9 if unequal.any() else count
