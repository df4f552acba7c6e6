"""The floor that one bake has and another lacks."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.nav.bake.baker import Bake
from engine.nav.mesh import surface
from engine.nav.mesh.coverage import list_uncovered

_MAX_SAMPLES = 2_000_000


class FloorChanges(NamedTuple):
    gained: Array
    """Flat boxes, as low and high corners."""
    lost: Array
    gained_area: float
    lost_area: float


def floor_changes(before: Bake, after: Bake) -> FloorChanges:
    """Sampled at the finer of the two cell sizes, or more coarsely on a very large level."""
    spacing = float(min(before.settings.cell_size, after.settings.cell_size))
    largest = max(surface.area(before.mesh), surface.area(after.mesh))
    spacing *= max(1, math.ceil(math.sqrt(largest / _MAX_SAMPLES) / spacing))
    gained, lost = _only_in(after, before, spacing), _only_in(before, after, spacing)
    return FloorChanges(gained, lost, _area(gained), _area(lost))


def _only_in(ours: Bake, theirs: Bake, spacing: float) -> Array:
    polygons = np.arange(len(ours.mesh.polygons))
    if ours.lattice.lines_up_with(theirs.lattice):
        differs = np.array([a != b for a, b in zip(ours.tiles, theirs.tiles, strict=True)])
        polygons = polygons[differs[ours.mesh.polygons["tile"][polygons]]]
    same = bool(np.array_equal(ours.triangles, theirs.triangles))
    strips = np.empty((_MAX_SAMPLES // 4, 2, 3), "f4")
    while (count := list_uncovered(ours.mesh, polygons, theirs.mesh, spacing, same, strips)) > len(strips):
        strips = np.empty((count, 2, 3), "f4")
    return strips[:count].copy()


def _area(strips: Array) -> float:
    sizes = strips[:, 1].astype(float) - strips[:, 0]
    return float(sizes[:, 0] @ sizes[:, 2])
