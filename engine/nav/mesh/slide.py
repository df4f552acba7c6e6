"""Origin's step over the mesh: straight through polygons, along the first wall, and up to a second."""

import math

import numpy as np

from engine.arrays import Vec3
from engine.kernel import inlined, kernel
from engine.nav.mesh.locate import (
    closest_in_plan,
    edge_from,
    height_at,
    is_inside,
    share_along,
    squared_gap,
    turn,
)
from engine.nav.mesh.tables import WALL, NavMesh
from engine.scalars import f32, i64
from engine.vectors import add, dot, scale, sub, vec

_ROUNDS = 24
_ON_EDGE = _INWARDS = f32(1e-4)
_NO_EDGE = -1


@kernel
def slide(mesh: NavMesh, number: int, start: Vec3, end: Vec3) -> tuple[int, Vec3, bool]:
    """Go from a polygon towards `end`. Returns the polygon and point reached, and whether it met a wall."""
    has_slid = False
    for _ in range(_ROUNDS):
        if is_inside(mesh, number, end):
            break
        corner, start = _way_out(mesh, number, start, end)
        if corner != _NO_EDGE and mesh.corners[corner].across != WALL:
            number = i64(mesh.corners[corner].across)
            continue
        if has_slid or corner == _NO_EDGE:
            end = start
            break
        a, b = edge_from(mesh, mesh.polygons[number], corner)
        span = math.sqrt(squared_gap(a, b))
        along = vec((b[0] - a[0]) / span, 0, (b[2] - a[2]) / span)
        inwards = vec(-along[2] * _INWARDS, 0, along[0] * _INWARDS)
        end = add(add(start, scale(along, dot(sub(end, start), along))), inwards)
        start, has_slid = add(start, inwards), True
    else:
        end = closest_in_plan(mesh, number, start)
    return number, vec(end[0], height_at(mesh, number, end), end[2]), has_slid


@inlined
def _way_out(mesh: NavMesh, number: int, start: Vec3, end: Vec3) -> tuple[int, Vec3]:
    """The edge by which a step leaves a polygon, and where it meets that edge's line."""
    polygon = mesh.polygons[number]
    best, meeting, least = i64(_NO_EDGE), start, (True, f32(np.inf))
    for corner in range(polygon.first_corner, polygon.first_corner + polygon.corner_count):
        a, b = edge_from(mesh, polygon, corner)
        before, after = turn(a, b, start), turn(a, b, end)
        if -np.inf < after < 0:
            share = min(max(before / (before - after), f32(0)), f32(1)) if before != after else f32(0)
            point = add(start, scale(sub(end, start), share))
            rank = not -_ON_EDGE <= share_along(a, b, point) <= f32(1) + _ON_EDGE, share
            if rank < least and math.isfinite(point[0] + point[2]):
                best, meeting, least = corner, point, rank
    return best, meeting
