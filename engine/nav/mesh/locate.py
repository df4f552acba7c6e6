"""Finding points on the mesh, in 32-bit floats as Origin does. "In plan" means seen from above."""

import numpy as np

from engine.arrays import Row, Vec3
from engine.kernel import inlined, kernel, subkernel
from engine.nav.mesh.tables import NO_POLYGON, NavMesh
from engine.scalars import f32, i64, u32, u64
from engine.vectors import add, dot, greater, load, scale, sub, vec

TOLERANCE = 1e-3
"""Metres in plan that an agent may be off its polygon."""
OUTSIDE = f32(-1e-5)
"""A point is beyond an edge when their turn is less than this."""

_CLOSE = f32(0.25)  # metres


@inlined
def next_corner(polygon: Row, corner: int) -> int:
    return corner + 1 if corner + 1 < polygon.first_corner + polygon.corner_count else polygon.first_corner


@inlined
def edge_from(mesh: NavMesh, polygon: Row, corner: int) -> tuple[Vec3, Vec3]:
    return load(mesh.points[u32(corner)]), load(mesh.points[u32(next_corner(polygon, corner))])


@inlined
def turn(a: Vec3, b: Vec3, c: Vec3) -> float:
    """Twice a triangle's area in plan: above 0 if it runs the way that polygons do."""
    return (b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])


@inlined
def squared_gap(a: Vec3, b: Vec3) -> float:
    """In plan."""
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[2] - b[2]) * (a[2] - b[2])


@inlined
def share_along(a: Vec3, b: Vec3, point: Vec3) -> float:
    """Where a point falls in plan on the line that has `a` at 0 and `b` at 1."""
    return ((point[0] - a[0]) * (b[0] - a[0]) + (point[2] - a[2]) * (b[2] - a[2])) / squared_gap(a, b)


@inlined
def closest_on_edge(a: Vec3, b: Vec3, point: Vec3) -> Vec3:
    """In plan, at the edge's own height."""
    share = share_along(a, b, point)
    x, y, z = add(a, scale(sub(b, a), greater(share, f32(0))))
    return b[0] if share >= 1 else x, b[1] if share >= 1 else y, b[2] if share >= 1 else z


@subkernel
def is_inside(mesh: NavMesh, number: int, point: Vec3) -> bool:
    first, count = u64(mesh.polygons[u32(number)].first_corner), u64(mesh.polygons[u32(number)].corner_count)
    a = load(mesh.points[first + count - u64(1)])
    for corner in range(first, first + count):
        b = load(mesh.points[corner])
        if not turn(a, b, point) >= OUTSIDE:
            return False
        a = b
    return True


@kernel
def height_at(mesh: NavMesh, number: int, point: Vec3) -> float:
    """On a fan of triangles from the first corner: the first that holds the point, else the nearest miss."""
    polygon = mesh.polygons[u32(number)]
    a = load(mesh.points[u32(polygon.first_corner)])
    height, least = a[1], f32(np.inf)
    for corner in range(polygon.first_corner + 1, polygon.first_corner + polygon.corner_count - 1):
        b, c = load(mesh.points[u32(corner)]), load(mesh.points[u32(corner + 1)])
        whole = turn(a, b, c)
        if _has_area(mesh, i64(polygon.first_corner), corner) and whole > 0:
            of_b, of_c = turn(a, point, c) / whole, turn(a, b, point) / whole
            outside = -min(of_b, f32(0)) - min(of_c, f32(0)) - min(f32(1) - of_b - of_c, f32(0))
            if outside < least:
                height, least = a[1] + of_b * (b[1] - a[1]) + of_c * (c[1] - a[1]), outside
            if outside == 0:
                break
    return height


@inlined
def _has_area(mesh: NavMesh, first: int, corner: int) -> bool:
    """On the lattice, where points in line are exactly so."""
    a, b, c = mesh.corners[u32(first)], mesh.corners[u32(corner)], mesh.corners[u32(corner + 1)]
    return (b.x - a.x) * (c.z - a.z) != (b.z - a.z) * (c.x - a.x)


@subkernel
def closest_in_plan(mesh: NavMesh, number: int, point: Vec3) -> Vec3:
    """Its y means nothing."""
    if is_inside(mesh, number, point):
        return point
    polygon = mesh.polygons[u32(number)]
    closest, least = load(polygon.centre), f32(np.inf)
    for corner in range(polygon.first_corner, polygon.first_corner + polygon.corner_count):
        a, b = edge_from(mesh, polygon, corner)
        offer = closest_on_edge(a, b, point)
        if squared_gap(offer, point) < least:
            closest, least = offer, squared_gap(offer, point)
    return closest


@subkernel
def closest_on_polygon(mesh: NavMesh, number: int, point: Vec3) -> Vec3:
    """In plan, at the surface's height."""
    closest = closest_in_plan(mesh, number, point)
    return vec(closest[0], height_at(mesh, number, closest), closest[2])


@subkernel
def holds(mesh: NavMesh, number: int, point: Vec3) -> bool:
    """Whether any number names a polygon of the mesh, with `point` over it within the agent's height."""
    if not 0 <= number < len(mesh.polygons):
        return False
    polygon = mesh.polygons[u32(number)]
    is_level = greater(polygon.high[1] - point[1], point[1] - polygon.low[1]) <= mesh.agent_height / 2
    if is_level and is_inside(mesh, number, point):  # as it nearly always is, so no height is worked out
        return True
    closest = closest_on_polygon(mesh, number, point)
    return squared_gap(closest, point) <= TOLERANCE**2 and abs(closest[1] - point[1]) <= mesh.agent_height


@inlined
def tiles_near(mesh: NavMesh, axis: int, centre: float, reach: float, count: int) -> tuple[int, int]:
    side = mesh.cell[axis] * np.float64(mesh.tile_size)
    low = (centre - reach - TOLERANCE - mesh.origin[axis]) / side
    high = (centre + reach + TOLERANCE - mesh.origin[axis]) / side
    if not (low < count and high >= 0):
        return 0, 0
    return int(max(low, 0.0)), int(min(high, count - 1)) + 1


@inlined
def squared_distance_to_box(polygon: Row, point: Vec3) -> float:
    total = f32(0)
    for axis in range(3):
        gap = greater(greater(polygon.low[axis] - point[axis], point[axis] - polygon.high[axis]), f32(0))
        total += gap * gap
    return total


@kernel
def nearest(mesh: NavMesh, point: Vec3, extents: Vec3) -> tuple[int, Vec3]:
    """The nearest of the polygons' closest points in plan, among those within `extents` on each axis."""
    best, spot = _nearest_within(mesh, point, extents, _CLOSE)  # which passes over most polygons
    return (best, spot) if best != NO_POLYGON else _nearest_within(mesh, point, extents, f32(np.inf))


@subkernel
def _nearest_within(mesh: NavMesh, point: Vec3, extents: Vec3, reach: float) -> tuple[int, Vec3]:
    best, spot = i64(NO_POLYGON), point
    least = min(dot(extents, extents) + f32(1), reach * reach)
    first_x, end_x = tiles_near(mesh, 0, point[0], min(extents[0], reach), mesh.tiles_wide)
    first_z, end_z = tiles_near(mesh, 2, point[2], min(extents[2], reach), mesh.tiles_deep)
    for z in range(first_z, end_z):
        for x in range(first_x, end_x):
            tile = mesh.tiles[z * mesh.tiles_wide + x]
            for number in range(tile.first_polygon, tile.end_polygon):
                if squared_distance_to_box(mesh.polygons[u32(number)], point) >= least:
                    continue
                offer = closest_on_polygon(mesh, i64(number), point)
                off_x, off_y, off_z = offset = sub(offer, point)
                within = abs(off_x) <= extents[0] and abs(off_y) <= extents[1] and abs(off_z) <= extents[2]
                if within and dot(offset, offset) < least:
                    best, spot, least = number, offer, dot(offset, offset)
    return best, spot
