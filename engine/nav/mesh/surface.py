"""The mesh's shape as plain arrays, for drawing, measuring and export."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec3
from engine.nav.mesh.tables import WALL, NavMesh
from engine.nav.navmesh_file import Bounds


class Island(NamedTuple):
    number: int
    """As its polygons have it."""
    area: float
    point: Vec3
    """The centre of its largest polygon."""
    bounds: Bounds


class Edges(NamedTuple):
    """Indices of the corners at which edges start and end, and of their polygons."""

    starts: Array
    ends: Array
    polygons: Array


def spread(firsts: Array, counts: Array) -> Array:
    """Ranges of indices, end to end."""
    return np.repeat(firsts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())


def live_polygons(mesh: NavMesh) -> Array:
    """The numbers of the polygons that make up the mesh, in tile order."""
    return spread(mesh.tiles["first_polygon"], mesh.tiles["end_polygon"] - mesh.tiles["first_polygon"])


def edges_of(mesh: NavMesh, polygons: Array | None = None) -> Edges:
    numbers = live_polygons(mesh) if polygons is None else np.asarray(polygons, int)
    firsts, counts = mesh.polygons["first_corner"][numbers], mesh.polygons["corner_count"][numbers]
    starts = spread(firsts, counts)
    ends = starts + 1
    ends[np.cumsum(counts) - 1] = firsts
    return Edges(starts, ends, np.repeat(numbers, counts))


def triangulate(mesh: NavMesh, polygons: Array | None = None) -> tuple[Array, Array]:
    """The upward triangles that agents stand on, and the polygon of each."""
    starts, ends, numbers = edges_of(mesh, polygons)
    return np.stack(
        [mesh.polygons["centre"][numbers], mesh.points[starts], mesh.points[ends]], axis=1
    ), numbers


def edges(mesh: NavMesh) -> tuple[Array, Array]:
    """Every polygon's edges as pairs of points, and whether each is a wall."""
    starts, ends, _ = edges_of(mesh)
    return np.stack([mesh.points[starts], mesh.points[ends]], axis=1), mesh.corners["across"][starts] == WALL


def polygon_areas(mesh: NavMesh) -> Array:
    """Square metres seen from above, by polygon number."""
    triangles, numbers = triangulate(mesh)
    a, b = (triangles[:, 1:] - triangles[:, :1].astype(float)).transpose(1, 2, 0)
    return np.bincount(numbers, (a[2] * b[0] - a[0] * b[2]) / 2, len(mesh.polygons))


def area(mesh: NavMesh) -> float:
    return float(polygon_areas(mesh).sum())


def islands(mesh: NavMesh) -> list[Island]:
    """The parts of the mesh that no path joins, largest first."""
    numbers = live_polygons(mesh)
    sizes = polygon_areas(mesh)[numbers]
    order = np.lexsort((-sizes, mesh.polygons["island"][numbers]))
    polygons = mesh.polygons[numbers[order]]
    firsts = np.flatnonzero(np.diff(polygons["island"], prepend=-1))
    totals, points = np.add.reduceat(sizes[order], firsts).tolist(), polygons["centre"][firsts].tolist()
    lows = np.minimum.reduceat(polygons["low"], firsts).tolist()
    highs = np.maximum.reduceat(polygons["high"], firsts).tolist()
    found = [
        Island(number, total, tuple(point), Bounds(tuple(low), tuple(high)))
        for number, (total, point, low, high) in enumerate(zip(totals, points, lows, highs, strict=True))
    ]
    return sorted(found, key=lambda island: -island.area)
