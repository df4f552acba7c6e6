"""A kernel that finds where one mesh has floor and another has none."""

import math

import numpy as np

from engine.arrays import Array, Vec3
from engine.kernel import inlined, kernel, subkernel
from engine.nav.mesh.locate import TOLERANCE, closest_on_polygon, is_inside, nearest, squared_gap, tiles_near
from engine.nav.mesh.tables import NO_POLYGON, NavMesh
from engine.scalars import f32, i64
from engine.vectors import store, vec

_OFF_CENTRE = 0.618  # so that no sample lies on or by a slanting edge, where it would count for both sides


@kernel
def list_uncovered(
    ours: NavMesh, polygons: Array, theirs: NavMesh, spacing: float, same_level: bool, strips: Array
) -> int:
    """Sample some polygons, and note as flat boxes the runs along x that `theirs` lacks.

    Returns their count. Only as many are written as `strips` holds. `same_level` says that both were
    baked from the same triangles, so that no floor can have moved up or down.
    """
    reach = vec(TOLERANCE, min(ours.agent_height, theirs.agent_height) / 2, TOLERANCE)
    count, cover = 0, i64(NO_POLYGON)
    for number in polygons:
        polygon = ours.polygons[number]
        for row in _samples(ours, 2, polygon.low[2], polygon.high[2], spacing):
            z, strip_height = ours.origin[2] + row * spacing, np.inf
            for column in _samples(ours, 0, polygon.low[0], polygon.high[0], spacing):
                x = ours.origin[0] + column * spacing
                sample = vec(x + _OFF_CENTRE * spacing, 0.0, z + 0.5 * spacing)
                point = closest_on_polygon(ours, number, sample)
                is_ours = squared_gap(point, sample) == 0
                if is_ours and not _covers(theirs, cover, point, reach[1]):
                    cover = nearest(theirs, point, reach)[0]
                is_lost = is_ours and cover == NO_POLYGON
                if not is_lost or (same_level and _floors_at(ours, point) <= _floors_at(theirs, point)):
                    strip_height = np.inf
                    continue
                if abs(point[1] - strip_height) > ours.cell[1] / 2:
                    count, strip_height = count + 1, np.float64(point[1])
                    if count <= len(strips):
                        store(strips[count - 1, 0], vec(x, strip_height, z))
                if count <= len(strips):
                    store(strips[count - 1, 1], vec(x + spacing, strip_height, z + spacing))
    return count


@subkernel
def _floors_at(mesh: NavMesh, point: Vec3) -> int:
    """Polygons over a hill can differ by metres in height and still be the same floor; their count cannot."""
    first_x, end_x = tiles_near(mesh, 0, point[0], f32(0), mesh.tiles_wide)
    first_z, end_z = tiles_near(mesh, 2, point[2], f32(0), mesh.tiles_deep)
    count = 0
    for z in range(first_z, end_z):
        for tile in mesh.tiles[z * mesh.tiles_wide + first_x : z * mesh.tiles_wide + end_x]:
            for number in range(tile.first_polygon, tile.end_polygon):
                count += is_inside(mesh, number, point)
    return count


@inlined
def _samples(mesh: NavMesh, axis: int, low: float, high: float, spacing: float) -> range:
    origin = mesh.origin[axis]
    return range(math.floor((low - origin) / spacing), math.ceil((high - origin) / spacing))


@inlined
def _covers(mesh: NavMesh, number: int, point: Vec3, reach: float) -> bool:
    if number == NO_POLYGON:
        return False
    closest = closest_on_polygon(mesh, number, point)
    return squared_gap(closest, point) == 0 and abs(closest[1] - point[1]) <= reach
