"""What each step of a bake made, as shapes in metres that a viewer can draw."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from engine.arrays import Array
from engine.level.mesh import Mesh
from engine.nav.bake.baker import Bake
from engine.nav.bake.buffers import CellStatus, least_up
from engine.nav.bake.heightfield_view import HeightfieldView
from engine.nav.bake.tile_builder import map_windows
from engine.nav.mesh import surface
from engine.nav.mesh.tables import WALL, NavMesh
from engine.progress import Progress


class BakeStep(StrEnum):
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
class BakeStepView:
    """One kind of shape, with a label for each. The other kinds are empty."""

    labels: Array
    legend: tuple[str, ...] = ()
    """What each label means. Empty if labels only tell shapes apart."""
    triangles: Array = field(default_factory=lambda: np.empty((0, 3, 3), "f4"))
    boxes: Array = field(default_factory=lambda: np.empty((0, 2, 3), "f4"))
    """Low and high corners. Floors are flat boxes."""
    lines: Array = field(default_factory=lambda: np.empty((0, 2, 3), "f4"))


_LEGENDS = {
    BakeStep.SLOPE: ("Floor", "Too steep", "Faces down", "Over the hidden slope limit"),
    BakeStep.VOXELS: ("Floor on top", "Only blocks"),
    BakeStep.WALKABLE: ("Floor", "Not floor", "Too little headroom", "Ledge", "Over the hidden slope limit"),
    BakeStep.ERODED: ("Floor", "Within the agent's radius of an edge"),
    BakeStep.OUTLINES: ("Wall", "Between regions", "Between tiles"),
}


def step_view(bake: Bake, step: BakeStep, progress: Progress | None = None) -> BakeStepView:
    if step is BakeStep.SLOPE:
        return _slopes(bake)
    if step is BakeStep.OUTLINES:
        return _outlines(bake.mesh)
    if step in (BakeStep.POLYGONS, BakeStep.TILES, BakeStep.ISLANDS):
        triangles, polygons = surface.triangulate(bake.mesh)
        group = {BakeStep.TILES: "tile", BakeStep.ISLANDS: "island"}.get(step)
        return BakeStepView(bake.mesh.polygons[group][polygons] if group else polygons, triangles=triangles)
    parts = map_windows(
        bake.level,
        list(bake.lattice.windows()),
        lambda *job: _shapes(HeightfieldView.of(*job), step),
        progress,
    )
    shapes, labels = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    if step is BakeStep.REGIONS:
        labels = np.unique(labels, return_inverse=True)[1]
    return BakeStepView(labels, _LEGENDS.get(step, ()), boxes=bake.lattice.to_world(shapes))


def _slopes(bake: Bake) -> BakeStepView:
    up, settings = Mesh(bake.triangles).normals()[:, 1], bake.settings
    tests = [up < -least_up(90), up < least_up(settings.slope), up < least_up(settings.steepest_ramp)]
    return BakeStepView(np.select(tests, [2, 1, 3], 0), _LEGENDS[BakeStep.SLOPE], triangles=bake.triangles)


def _shapes(heightfield: HeightfieldView, step: BakeStep) -> tuple[Array, Array]:
    """A window's boxes, in cells, and their labels."""
    statuses, shown = heightfield.cells["status"].astype(int), heightfield.is_own
    boxes = np.stack([heightfield.places, heightfield.places + np.array([1, 0, 1])], axis=1)
    if step is BakeStep.VOXELS:
        boxes[:, 0, 1], labels = heightfield.cells["bottom"], statuses == CellStatus.STEEP
    elif step is BakeStep.WALKABLE:
        labels = np.where(statuses == CellStatus.ERODED, CellStatus.FLOOR, statuses)
    elif step is BakeStep.ERODED:
        shown, labels = (
            shown & np.isin(statuses, (CellStatus.FLOOR, CellStatus.ERODED)),
            statuses == CellStatus.ERODED,
        )
    else:
        window_number = heightfield.lattice.tiles_of(heightfield.window)[0]
        regions = heightfield.buffers.runs["region"][heightfield.cells["run"]].astype(int)
        shown, labels = shown & (statuses == CellStatus.FLOOR), window_number << 32 | regions
    return _merge(*_merge(boxes[shown], labels[shown].astype(int), axis=0), axis=2)


def _merge(boxes: Array, labels: Array, axis: int) -> tuple[Array, Array]:
    """Join boxes that are alike and follow one another along an axis."""
    traits = np.column_stack([labels, *np.delete(boxes, axis, axis=2).reshape(-1, 4).T])
    order = np.lexsort([boxes[:, 0, axis], *traits.T])
    boxes, traits = boxes[order], traits[order]
    breaks = np.ones(len(boxes) + 1, bool)
    breaks[1:-1] = (traits[1:] != traits[:-1]).any(axis=1) | (boxes[1:, 0, axis] != boxes[:-1, 1, axis])
    return np.stack([boxes[breaks[:-1], 0], boxes[breaks[1:], 1]], axis=1), traits[breaks[:-1], 0]


def _outlines(mesh: NavMesh) -> BakeStepView:
    """The polygons' edges, less those inside a region."""
    starts, ends, polygons = surface.edges_of(mesh)
    across, tiles = mesh.corners["across"][starts], mesh.polygons["tile"]
    regions = mesh.corners["region"][mesh.polygons["first_corner"]]
    tests = [across == WALL, tiles[across] != tiles[polygons], regions[across] != regions[polygons]]
    labels = np.select(tests, [0, 2, 1], -1)
    lines = np.stack([mesh.points[starts], mesh.points[ends]], axis=1)
    return BakeStepView(labels[labels >= 0], _LEGENDS[BakeStep.OUTLINES], lines=lines[labels >= 0])
