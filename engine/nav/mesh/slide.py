"""Moving over the mesh without leaving it."""

import math

import numpy as np

from engine.arrays import Vec3
from engine.kernel import kernel, subkernel
from engine.nav.mesh.locate import TOLERANCE, closest_on_edge, closest_on_polygon, squared_gap, turn
from engine.nav.mesh.tables import NO_LINK, NO_POLYGON, NavMesh
from engine.scalars import i64
from engine.vectors import add, load, scale, sub

_FIRST_STEP = 0.02  # metres; enough to tell which of the polygons at a corner a move sets out into
_MAX_POLYGONS_AT_A_CORNER = 16


@kernel
def slide(mesh: NavMesh, number: int, start: Vec3, wanted: Vec3) -> tuple[int, Vec3]:
    """Go from `start`, on a polygon of the mesh, towards `wanted`: straight, then along any wall."""
    length = math.sqrt(squared_gap(start, wanted))
    if not length < np.inf:
        return number, start
    reached = closest_on_polygon(mesh, number, wanted)
    if squared_gap(reached, wanted) == 0 or length == 0:
        return number, reached
    number = _best_at(
        mesh, number, start, add(start, scale(sub(wanted, start), min(_FIRST_STEP / length, 1.0)))
    )
    for _ in range(len(mesh.polygons)):
        link = link_on_line(mesh, number, start, wanted)
        if link == NO_LINK:
            break
        number = i64(mesh.links[link].polygon)
    while True:
        reached = closest_on_polygon(mesh, number, wanted)
        better = _best_at(mesh, number, reached, wanted)
        if better == number:
            return number, reached
        number = better


@subkernel
def link_on_line(mesh: NavMesh, number: int, start: Vec3, end: Vec3) -> int:
    """The link through which a straight line leaves a polygon, unless it ends there or meets a wall."""
    polygon, slack = mesh.polygons[number], TOLERANCE / 4 * math.sqrt(squared_gap(start, end))
    for link in range(polygon.first_link, polygon.end_link):
        right, left = load(mesh.portals[link].right), load(mesh.portals[link].left)
        if (
            turn(right, left, end) < 0
            and turn(start, end, left) >= -slack
            and turn(start, end, right) <= slack
        ):
            return i64(link)
    return NO_LINK


@subkernel
def _best_at(mesh: NavMesh, number: int, pivot: Vec3, wanted: Vec3) -> int:
    """Of the linked polygons that meet at a point of one, that which comes nearest to `wanted`."""
    best, least = number, squared_gap(closest_on_polygon(mesh, number, wanted), wanted)
    taken = i64(NO_POLYGON)
    for _way_round in range(2):
        previous, current = taken, number
        for step in range(_MAX_POLYGONS_AT_A_CORNER):
            previous, current = current, _neighbour_at(mesh, current, pivot, previous)
            if current in (NO_POLYGON, number) or least == 0:
                break
            taken = current if step == 0 else taken
            gap = squared_gap(closest_on_polygon(mesh, current, wanted), wanted)
            if gap < least:
                best, least = current, gap
    return best


@subkernel
def _neighbour_at(mesh: NavMesh, number: int, pivot: Vec3, previous: int) -> int:
    polygon = mesh.polygons[number]
    for link in range(polygon.first_link, polygon.end_link):
        portal, other = mesh.portals[link], i64(mesh.links[link].polygon)
        touch = closest_on_edge(load(portal.right), load(portal.left), pivot)
        if other != previous and squared_gap(touch, pivot) <= TOLERANCE**2:
            return other
    return NO_POLYGON
