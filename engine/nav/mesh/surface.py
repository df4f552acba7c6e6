"""The mesh's shape as plain arrays, for drawing, measuring and export."""

from typing import NamedTuple

import numpy as np
import scipy

from engine.arrays import Array, Table, Vec3
from engine.nav.mesh.tables import NO_POLYGON, WALL, NavMesh
from engine.nav.shapes import Bounds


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


def edges_of(mesh: NavMesh, polygons: Array | None = None) -> Edges:
    numbers = np.arange(len(mesh.polygons)) if polygons is None else np.asarray(polygons, int)
    firsts, counts = mesh.polygons["first_corner"][numbers], mesh.polygons["corner_count"][numbers]
    starts = spread(firsts, counts)
    ends = starts + 1
    ends[np.cumsum(counts) - 1] = firsts
    return Edges(starts, ends, np.repeat(numbers, counts))


def triangulate(mesh: NavMesh, polygons: Array | None = None) -> tuple[Array, Array]:
    """The triangles that agents stand on, facing up, and the polygon of each."""
    starts, ends, numbers = edges_of(mesh, polygons)
    fans = np.column_stack([mesh.polygons["first_corner"][numbers], ends, starts])
    x, z = (mesh.corners[axis][fans[:, 1:]] - mesh.corners[axis][fans[:, :1]] for axis in "xz")
    has_area = x[:, 0] * z[:, 1] != z[:, 0] * x[:, 1]
    return mesh.points[fans[has_area]], numbers[has_area]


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


def used_links(mesh: NavMesh) -> Table:
    """The rows of the links that join two polygons, open or not."""
    source, target = mesh.links["source"], mesh.links["target"]
    return mesh.links[mesh.links["exists"] & (source != target) & (np.minimum(source, target) != NO_POLYGON)]


def linked_islands(mesh: NavMesh) -> Array:
    """For each island's number, a label that it shares with those that links join it to, either way."""
    numbers, links = mesh.polygons["island"], used_links(mesh)
    ends, count = (numbers[links["source"]], numbers[links["target"]]), numbers.max(initial=0) + 1
    return scipy.sparse.csgraph.connected_components(
        scipy.sparse.coo_array((np.ones(len(links)), ends), shape=(count, count))
    )[1]


def islands(mesh: NavMesh) -> list[Island]:
    """The parts of the mesh that no edge joins, largest first."""
    sizes = polygon_areas(mesh)
    order = np.lexsort((-sizes, mesh.polygons["island"]))
    polygons = mesh.polygons[order]
    firsts = np.flatnonzero(np.diff(polygons["island"], prepend=-1))
    totals, points = np.add.reduceat(sizes[order], firsts).tolist(), polygons["centre"][firsts].tolist()
    lows = np.minimum.reduceat(polygons["low"], firsts).tolist()
    highs = np.maximum.reduceat(polygons["high"], firsts).tolist()
    found = [
        Island(number, total, tuple(point), Bounds(tuple(low), tuple(high)))
        for number, (total, point, low, high) in enumerate(zip(totals, points, lows, highs, strict=True))
    ]
    return sorted(found, key=lambda island: -island.area)
