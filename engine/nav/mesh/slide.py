"""Moving over the mesh without leaving it."""

import math

import numpy as np

from engine.arrays import Vec3
from engine.kernel import kernel, subkernel
from engine.nav.mesh.locate import TOLERANCE, closest_on_edge, closest_on_polygon, squared_gap, turn
from engine.nav.mesh.tables import NO_POLYGON, NavMesh
from engine.vectors import load

_MAX_STEPS = 256


@kernel
def slide(mesh: NavMesh, number: int, start: Vec3, wanted: Vec3) -> tuple[int, Vec3]:
    """Go from `start`, on a polygon of the mesh, as near to `wanted` as the walls allow."""
    reached = closest_on_polygon(mesh, number, wanted)
    for _ in range(_MAX_STEPS):
        if reached[0] == wanted[0] and reached[2] == wanted[2]:
            break
        onward = _way_on(mesh, number, start, wanted, math.sqrt(squared_gap(reached, wanted)))
        if onward == NO_POLYGON:
            break
        number, reached = onward, closest_on_polygon(mesh, onward, wanted)
    return number, reached


@subkernel
def _way_on(mesh: NavMesh, number: int, start: Vec3, wanted: Vec3, shortfall: float) -> int:
    """The neighbour that the straight line enters, or else one that a slide along the wall leads into."""
    polygon, onward, least = mesh.polygons[number], NO_POLYGON, (shortfall + TOLERANCE) ** 2
    for link in range(polygon.first_link, polygon.end_link):
        right, left = load(mesh.portals[link].right), load(mesh.portals[link].left)
        if turn(right, left, wanted) >= 0:
            continue
        if turn(start, wanted, left) > 0 and turn(start, wanted, right) < 0:
            return np.int64(mesh.links[link].polygon)
        gap = squared_gap(closest_on_edge(right, left, wanted), wanted)
        if gap < least:
            onward, least = np.int64(mesh.links[link].polygon), gap
    return onward
