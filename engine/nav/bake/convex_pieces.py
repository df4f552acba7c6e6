"""An outline is cut into triangles by its ears, and those are merged into convex polygons."""

import numpy as np

from engine.arrays import Array, Row, Table
from engine.kernel import inlined, subkernel
from engine.nav.bake.plane import after, before, turn
from engine.nav.mesh.tables import MAX_CORNERS
from engine.scalars import i64
from engine.world.records import record

_NO_EDGE = -1

HALF_EDGE = record(point="i4", next="i4", previous="i4", twin="i4", piece="i4")
"""One side of an edge, from a point of the outline. Its twin runs back along it in another piece."""

PIECE = record(first_edge="i4", size="i4")
"""Its size is 0 once it has been merged into another."""


@subkernel
def cut_ears(ring: Table, left: Array, borders: Array, edges: Table, pieces: Table) -> int:
    """Triangulate the points listed in `left`, which is used up. Returns the count of pieces.

    `borders` is scratch: for each point, the edge of the triangle already cut off between it and the next.
    """
    count, made = len(left), i64(0)
    for point in left:
        borders[point] = _NO_EDGE
    while count >= 3:
        at = _first_ear(ring, left[:count]) if count > 3 else 1
        a, b, c = left[before(at, count)], left[at], left[after(at, count)]
        if turn(ring[a], ring[b], ring[c]) > 0:
            twins = borders[a], borders[b], borders[c] if count == 3 else np.int32(_NO_EDGE)
            for side, point in enumerate((a, b, c)):
                edge = edges[3 * made + side]
                edge.point, edge.piece, edge.twin = point, made, twins[side]
                edge.next, edge.previous = 3 * made + (side + 1) % 3, 3 * made + (side + 2) % 3
                if edge.twin != _NO_EDGE:
                    edges[edge.twin].twin = 3 * made + side
            pieces[made].first_edge, pieces[made].size = 3 * made, 3
            borders[a], made = 3 * made + 2, made + 1
        else:
            borders[a] = _NO_EDGE
        count -= 1
        for index in range(at, count):
            left[index] = left[index + 1]
    return made


@inlined
def _first_ear(ring: Table, left: Array) -> int:
    """With no ear, the first point of least turn."""
    count, flattest, least = len(left), 0, np.inf
    for at in range(count):
        a, b, c = ring[left[before(at, count)]], ring[left[at]], ring[left[after(at, count)]]
        if turn(a, b, c) > 0 and _is_empty(ring, left, a, b, c):
            return at
        if abs(turn(a, b, c)) < least:
            flattest, least = at, abs(turn(a, b, c))
    return flattest


@inlined
def _is_empty(ring: Table, left: Array, a: Row, b: Row, c: Row) -> bool:
    for index in left:
        point = ring[index]
        is_within = turn(c, a, point) >= 0 and turn(a, b, point) >= 0 and turn(b, c, point) >= 0
        if is_within and (point.x, point.z) not in ((a.x, a.z), (b.x, b.z), (c.x, c.z)):
            return False
    return True


@subkernel
def merge_pieces(ring: Table, edges: Table, pieces: Table) -> None:
    """Take away the longest edge that can go, again and again. The earlier piece takes in the later."""
    while True:
        best, least = _NO_EDGE, (i64(0), i64(0), i64(0))
        for index, edge in enumerate(edges):
            if edge.twin == _NO_EDGE or edge.piece > edges[edge.twin].piece:
                continue
            twin = edges[edge.twin]
            a, b = ring[edge.point], ring[twin.point]
            rank = -((a.x - b.x) ** 2 + (a.z - b.z) ** 2), i64(edge.piece), i64(twin.piece)
            fits = pieces[edge.piece].size + pieces[twin.piece].size - 2 <= MAX_CORNERS
            if fits and rank < least and _is_convex(ring, edges, edge) and _is_convex(ring, edges, twin):
                best, least = index, rank
        if best == _NO_EDGE:
            return
        _remove(edges, pieces, edges[best])


@inlined
def _is_convex(ring: Table, edges: Table, edge: Row) -> bool:
    """At the start of an edge, once the edge has gone."""
    onward = edges[edges[edges[edge.twin].next].next]
    return turn(ring[edges[edge.previous].point], ring[edge.point], ring[onward.point]) >= 0


@inlined
def _remove(edges: Table, pieces: Table, edge: Row) -> None:
    twin = edges[edge.twin]
    piece, other, at = pieces[edge.piece], pieces[twin.piece], twin.next
    for _ in range(other.size - 1):
        edges[at].piece, at = edge.piece, edges[at].next
    edges[edge.previous].next, edges[twin.next].previous = twin.next, edge.previous
    edges[twin.previous].next, edges[edge.next].previous = edge.next, twin.previous
    piece.first_edge, piece.size, other.size = edge.next, piece.size + other.size - 2, 0
    edge.twin = twin.twin = _NO_EDGE
