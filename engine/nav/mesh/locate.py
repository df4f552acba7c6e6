"""Finding points on the mesh. "In plan" means seen from above."""

import numpy as np

from engine.arrays import Row, Vec3
from engine.kernel import inlined, kernel, subkernel
from engine.nav.mesh.linking import next_corner
from engine.nav.mesh.tables import NO_POLYGON, NavMesh
from engine.scalars import f32, i64
from engine.vectors import load, vec

TOLERANCE = 1e-3
"""Metres within which two points in plan count as one."""


@inlined
def turn(a: Vec3, b: Vec3, c: Vec3) -> float:
    """Twice a triangle's area in plan: above 0 if `c` is left of the line from `a` to `b`."""
    x, z = np.float64(a[0]), np.float64(a[2])
    return (b[2] - z) * (c[0] - x) - (b[0] - x) * (c[2] - z)


@inlined
def squared_gap(a: Vec3, b: Vec3) -> float:
    """In plan."""
    return (np.float64(a[0]) - b[0]) ** 2 + (np.float64(a[2]) - b[2]) ** 2


@subkernel
def closest_on_edge(a: Vec3, b: Vec3, point: Vec3) -> Vec3:
    """In plan, at the edge's own height."""
    run_x, run_z = np.float64(b[0]) - a[0], np.float64(b[2]) - a[2]
    along = (np.float64(point[0]) - a[0]) * run_x + (np.float64(point[2]) - a[2]) * run_z
    if not along > 0:
        return a
    along /= run_x * run_x + run_z * run_z
    return b if along >= 1 else vec(a[0] + along * run_x, a[1] + along * (b[1] - a[1]), a[2] + along * run_z)


@subkernel
def closest_on_polygon(mesh: NavMesh, number: int, point: Vec3) -> Vec3:
    """In plan, at the surface's height. The surface is a fan of triangles round the mean of the corners."""
    polygon = mesh.polygons[number]
    centre = load(polygon.centre)
    closest, least, height = centre, np.inf, np.float64(centre[1])
    for corner in range(polygon.first_corner, polygon.first_corner + polygon.corner_count):
        a, b = load(mesh.points[corner]), load(mesh.points[next_corner(polygon, corner)])
        if not turn(a, b, point) >= 0:
            offer = closest_on_edge(a, b, point)
            if not squared_gap(offer, point) >= least:
                closest, least = offer, squared_gap(offer, point)
        share_a, share_b, whole = turn(centre, point, b), turn(centre, a, point), turn(centre, a, b)
        if share_a >= 0 and share_b >= 0 and whole > 0:
            height = centre[1] + (share_a * (a[1] - centre[1]) + share_b * (b[1] - centre[1])) / whole
    return vec(point[0], height, point[2]) if least == np.inf else closest


@kernel
def height_at(mesh: NavMesh, number: int, point: Vec3) -> float:
    return closest_on_polygon(mesh, number, point)[1]


@subkernel
def holds(mesh: NavMesh, number: int, point: Vec3) -> bool:
    """Whether any number names a polygon of the mesh, with `point` over it within the agent's height."""
    if not 0 <= number < len(mesh.polygons):
        return False
    tile = mesh.tiles[mesh.polygons[number].tile]
    if not tile.first_polygon <= number < tile.end_polygon:
        return False
    closest = closest_on_polygon(mesh, number, point)
    return squared_gap(closest, point) <= TOLERANCE**2 and abs(closest[1] - point[1]) <= mesh.agent_height


@inlined
def _tiles_near(mesh: NavMesh, axis: int, centre: float, reach: float, count: int) -> tuple[int, int]:
    side = mesh.cell[axis] * np.float64(mesh.tile_size)
    low = (centre - reach - TOLERANCE - mesh.origin[axis]) / side
    high = (centre + reach + TOLERANCE - mesh.origin[axis]) / side
    if not (low < count and high >= 0):
        return 0, 0
    return int(max(low, 0.0)), int(min(high, count - 1)) + 1


@inlined
def _squared_distance_to_box(polygon: Row, point: Vec3) -> float:
    total = 0.0
    for axis in range(3):
        total += max(polygon.low[axis] - point[axis], point[axis] - polygon.high[axis], f32(0)) ** 2
    return total


@kernel
def nearest(mesh: NavMesh, point: Vec3, extents: Vec3) -> tuple[int, Vec3]:
    """The nearest of the polygons' closest points in plan, among those within `extents` on each axis."""
    best, spot = NO_POLYGON, point
    least = np.float64(extents[0]) ** 2 + np.float64(extents[1]) ** 2 + np.float64(extents[2]) ** 2 + 1
    first_x, end_x = _tiles_near(mesh, 0, point[0], extents[0], mesh.tiles_wide)
    first_z, end_z = _tiles_near(mesh, 2, point[2], extents[2], mesh.tiles_deep)
    for z in range(first_z, end_z):
        for x in range(first_x, end_x):
            tile = mesh.tiles[z * mesh.tiles_wide + x]
            for number in range(tile.first_polygon, tile.end_polygon):
                if _squared_distance_to_box(mesh.polygons[number], point) >= least:
                    continue
                offer = closest_on_polygon(mesh, i64(number), point)
                off_x, off_y, off_z = offer[0] - point[0], offer[1] - point[1], offer[2] - point[2]
                within = abs(off_x) <= extents[0] and abs(off_y) <= extents[1] and abs(off_z) <= extents[2]
                distance = squared_gap(offer, point) + np.float64(off_y) ** 2
                if within and distance < least:
                    best, spot, least = number, offer, distance
    return best, spot
