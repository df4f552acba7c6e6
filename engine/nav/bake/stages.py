"""What each stage of a bake made, as shapes in metres that a viewer can draw."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from engine.arrays import Array
from engine.level.mesh import Mesh
from engine.nav.bake.baker import Bake
from engine.nav.bake.oven import map_windows
from engine.nav.bake.survey import Survey
from engine.nav.bake.workspace import Fate, least_up
from engine.nav.mesh import surface
from engine.nav.mesh.tables import SEAM, WALL
from engine.progress import Progress


class Stage(StrEnum):
    SLOPE = "slope"
    VOXELS = "voxels"
    WALKABLE = "walkable"
    ERODED = "eroded"
    REGIONS = "regions"
    OUTLINES = "outlines"
    POLYGONS = "polygons"
    TILES = "tiles"
    ISLANDS = "islands"


@dataclass(frozen=True, eq=False)
class StageView:
    """One kind of shape, with a label for each. The other kinds are empty."""

    labels: Array
    legend: tuple[str, ...] = ()
    """What each label means. Empty if labels only tell shapes apart."""
    triangles: Array = field(default_factory=lambda: np.empty((0, 3, 3), "f4"))
    boxes: Array = field(default_factory=lambda: np.empty((0, 2, 3), "f4"))
    """Low and high corners. Floors are flat boxes."""
    lines: Array = field(default_factory=lambda: np.empty((0, 2, 3), "f4"))


_LEGENDS = {
    Stage.SLOPE: ("Floor", "Too steep", "Faces down", "Over the hidden slope limit"),
    Stage.VOXELS: ("Floor on top", "Only blocks"),
    Stage.WALKABLE: ("Floor", "Not floor", "Too little headroom", "Ledge", "Over the hidden slope limit"),
    Stage.ERODED: ("Floor", "Within the agent's radius of an edge"),
    Stage.OUTLINES: ("Wall", "Between regions", "Between tiles"),
}


def stage_view(bake: Bake, stage: Stage, progress: Progress | None = None) -> StageView:
    if stage is Stage.SLOPE:
        return _slopes(bake)
    if stage in (Stage.POLYGONS, Stage.TILES, Stage.ISLANDS):
        triangles, polygons = surface.triangulate(bake.mesh)
        group = {Stage.TILES: "tile", Stage.ISLANDS: "island"}.get(stage)
        return StageView(bake.mesh.polygons[group][polygons] if group else polygons, triangles=triangles)
    parts = map_windows(
        bake.level, list(bake.lattice.windows()), lambda *job: _shapes(Survey.of(*job), stage), progress
    )
    shapes, labels = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    if stage is Stage.OUTLINES:
        return StageView(labels, _LEGENDS[stage], lines=bake.lattice.to_world(shapes))
    if stage is Stage.REGIONS:
        labels = np.unique(labels, return_inverse=True)[1]
    return StageView(labels, _LEGENDS.get(stage, ()), boxes=bake.lattice.to_world(shapes))


def _slopes(bake: Bake) -> StageView:
    up, settings = Mesh(bake.triangles).normals()[:, 1], bake.settings
    tests = [up < -least_up(90), up < least_up(settings.slope), up < least_up(settings.steepest_ramp)]
    return StageView(np.select(tests, [2, 1, 3], 0), _LEGENDS[Stage.SLOPE], triangles=bake.triangles)


def _shapes(survey: Survey, stage: Stage) -> tuple[Array, Array]:
    """A window's boxes or lines, in cells, and their labels."""
    if stage is Stage.OUTLINES:
        return _outlines(survey)
    fates, shown = survey.cells["fate"].astype(int), survey.is_own
    boxes = np.stack([survey.places, survey.places + np.array([1, 0, 1])], axis=1)
    if stage is Stage.VOXELS:
        boxes[:, 0, 1], labels = survey.cells["bottom"], fates == Fate.STEEP
    elif stage is Stage.WALKABLE:
        labels = np.where(fates == Fate.ERODED, Fate.FLOOR, fates)
    elif stage is Stage.ERODED:
        shown, labels = shown & np.isin(fates, (Fate.FLOOR, Fate.ERODED)), fates == Fate.ERODED
    else:
        window_number = survey.lattice.tiles_of(survey.window)[0]
        regions = survey.work.runs["region"][survey.cells["run"]].astype(int)
        shown, labels = shown & (fates == Fate.FLOOR), window_number << 32 | regions
    return _merge(*_merge(boxes[shown], labels[shown].astype(int), axis=0), axis=2)


def _merge(boxes: Array, labels: Array, axis: int) -> tuple[Array, Array]:
    """Join boxes that are alike and follow one another along an axis."""
    traits = np.column_stack([labels, *np.delete(boxes, axis, axis=2).reshape(-1, 4).T])
    order = np.lexsort([boxes[:, 0, axis], *traits.T])
    boxes, traits = boxes[order], traits[order]
    breaks = np.ones(len(boxes) + 1, bool)
    breaks[1:-1] = (traits[1:] != traits[:-1]).any(axis=1) | (boxes[1:, 0, axis] != boxes[:-1, 1, axis])
    return np.stack([boxes[breaks[:-1], 0], boxes[breaks[1:], 1]], axis=1), traits[breaks[:-1], 0]


def _outlines(survey: Survey) -> tuple[Array, Array]:
    work, window = survey.work, survey.window
    regions = work.regions[: work.tile_ends["region"][window.tiles_wide * window.tiles_deep - 1]]
    points = work.points[: regions["end_point"].max(initial=0)]
    following = np.arange(len(points)) + 1
    following[regions["end_point"] - 1] = regions["first_point"]
    places = np.column_stack([points["x"], points["level"], points["z"]])
    labels = np.select([points["across"] == WALL, points["across"] == SEAM], [0, 2], 1)
    return np.stack([places, places[following]], axis=1), labels
