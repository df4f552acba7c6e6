"""Loading whatever agents walk on: a navmesh file, a stage's floor, a map or a grid. It needs no kernel."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from engine.arrays import Array
from engine.editor.stage.grounds import MAP_KINDS
from engine.editor.viewport.cells import on_plane
from engine.editor.viewport.chosen_ground import ChosenGround
from engine.editor.viewport.level import Level
from engine.level.grid import Grid
from engine.level.mesh import EMPTY, box_mesh, join
from engine.level.tilemaps.load import load_tilemap
from engine.nav.bake.gather import gather
from engine.nav.navmesh_file import BoxSource, NavmeshFile, Profile, Source, navmesh_for_model, read_navmesh
from engine.nav.shapes import Bounds
from engine.ogt.assets import Assets
from engine.ogt.parser import is_document
from engine.ogt.problems import Place, Report
from engine.project.project import Project
from engine.sim.stage.description import FloorGround, GridGround, TilemapGround


@dataclass(frozen=True, eq=False)
class LoadedGround:
    """With nothing in it, it is open ground."""

    level: Level = field(default_factory=Level)
    grid: Grid | None = None
    navmesh: NavmeshFile | None = None
    triangles: Array = field(default_factory=lambda: EMPTY.corners)
    """In the order that the bake takes them."""
    files: frozenset[Path] = frozenset()
    parts: tuple[tuple[Source, slice], ...] = ()
    """Which of the triangles each line of the navmesh file gave."""


def loader(ground: ChosenGround, project: Project, previous: Level) -> Callable[[Report], LoadedGround]:
    """What loads a ground as it reads now, on any thread."""
    path, assets = ground.path, project.assets
    match ground.line:
        case FloorGround() as floor:
            return lambda report: _load_floor(floor)
        case GridGround(grid):
            return lambda report: LoadedGround(grid=grid)
        case TilemapGround(file, position, layers, inflate):
            return partial(_load_map, file, (on_plane(position, ground.key.flat), layers, inflate), assets)
    if path is None or project.kind(path) == "stage":
        return lambda report: LoadedGround()
    if project.kind(path) in MAP_KINDS:
        return partial(_load_map, path, (), assets)
    return partial(_load_navmesh, path, previous, assets)


def _load_navmesh(path: Path, previous: Level, assets: Assets, report: Report) -> LoadedGround:
    """A navmesh file, or a model with the default settings."""
    if is_document(path):
        document = assets.document(path)
        report += document.problems
        navmesh = read_navmesh(document, assets, report)
    else:
        navmesh = navmesh_for_model(path)
    geometry = gather(navmesh, assets, report)
    triangles = geometry.triangles
    is_box = np.zeros(len(triangles), bool)
    for source, span in geometry.parts:
        is_box[span] = isinstance(source, BoxSource)
    level = previous.changed_to([triangles[~is_box], triangles[is_box]])
    return LoadedGround(level, None, navmesh, triangles, geometry.files, geometry.parts)


def _load_floor(floor: FloorGround) -> LoadedGround:
    from engine.nav.bake.baker import FLAT_SETTINGS

    triangles = join(box_mesh(box.center, box.size) for box in (floor.slab, *floor.walls)).corners
    navmesh = NavmeshFile(floor.entry.file, (Profile("", FLAT_SETTINGS),), Bounds(*floor.slab.corners), ())
    return LoadedGround(Level().changed_to([triangles]), None, navmesh, triangles)


def _load_map(path: Path, placement: tuple, assets: Assets, report: Report) -> LoadedGround:
    tilemap = load_tilemap(path, assets, report)
    grid = tilemap.grid(*placement)
    if grid.costs.all():
        fix = "Set `collision` on the walls' layer, and mark their tiles `solid`."
        report.warning(Place(str(path)), "nothing-solid", "No cell of this map is blocked.", fix)
    return LoadedGround(grid=grid, files=frozenset(tilemap.files))
