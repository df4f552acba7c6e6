"""The last stage: outlines are cut into convex polygons, and each edge learns which lies across it."""

import numpy as np

from engine.arrays import Row, Table
from engine.kernel import inlined, subkernel
from engine.nav.bake.buffers import BakeBuffers
from engine.nav.bake.lattice import TileBlock
from engine.nav.bake.plane import after, before, segments_touch, turn
from engine.nav.mesh.tables import MAX_CORNERS, WALL
from engine.scalars import i64

_LONG_OUTLINE = 32  # past this, only one corner's cuts are weighed at a time


@subkernel
def cut_polygons(work: BakeBuffers, window: TileBlock) -> bool:
    """False if they do not fit."""
    corner_count, first_region = i64(0), i64(0)
    for tile in range(window.tiles_wide * window.tiles_deep):
        ends, polygon_count = work.tile_ends[tile], i64(0)
        for index in range(first_region, ends.region):
            region = work.regions[index]
            if corner_count + 3 * (region.end_point - region.first_point) > len(work.corners):
                return False
            region.first_corner = corner_count
            corner_count, polygon_count = _cut_region(work, index, corner_count, polygon_count)
            region.end_corner = corner_count
        for index in range(first_region, ends.region):
            _name_neighbours(work, index)
        ends.corner, first_region = corner_count, i64(ends.region)
    return True


@subkernel
def _cut_region(work: BakeBuffers, index: int, corner_count: int, polygon_count: int) -> tuple[int, int]:
    """Cut pieces in two until each is convex. Gives the new counts."""
    region, ring, pieces, ends = work.regions[index], work.ring, work.pieces, work.piece_ends
    ends[0], ends[1], depth = 0, region.end_point - region.first_point, 1
    for point in range(ends[1]):
        pieces[point] = work.points[region.first_point + point]
    while depth:
        base, count = ends[depth - 1], ends[depth] - ends[depth - 1]
        for point in range(count):
            ring[point] = pieces[base + point]
        start, end = _best_cut(ring, count, work.rules.cell_height / work.rules.cell_size)
        if start < 0:
            for point in range(count):
                work.corners[corner_count + point] = ring[point]
                work.corners[corner_count + point].polygon = polygon_count
            corner_count, polygon_count, depth = corner_count + count, polygon_count + 1, depth - 1
        else:
            ends[depth] = _push_piece(work, count, start, end, index, base)
            ends[depth + 1] = _push_piece(work, count, end, start, index, ends[depth])
            depth += 1
    return corner_count, polygon_count


@inlined
def _push_piece(work: BakeBuffers, count: int, start: int, end: int, region: int, at: int) -> int:
    """Stack the points of `ring` from `start` round to `end`, closed by a cut through `region`."""
    while start != end:
        work.pieces[at] = work.ring[start]
        start, at = after(start, count), at + 1
    work.pieces[at] = work.ring[end]
    work.pieces[at].across, work.pieces[at].crossing = region, 0
    return at + 1


@inlined
def _is_reflex(ring: Table, count: int, index: int) -> bool:
    return turn(ring[before(index, count)], ring[index], ring[after(index, count)]) < 0


@subkernel
def _best_cut(ring: Table, count: int, level_size: float) -> tuple[int, int]:
    """The two corners to cut between, or -1 if the piece will do. Short cuts that mend a dent are best."""
    is_convex = True
    for index in range(count):
        is_convex &= not _is_reflex(ring, count, index)
    best_start, best_end, least = -1, -1, np.inf
    if is_convex and count <= MAX_CORNERS:
        return best_start, best_end
    for start in range(count):
        if best_start >= 0 and count > _LONG_OUTLINE:
            break
        if not is_convex and not _is_reflex(ring, count, start):
            continue
        for end in range(count):
            a, b = ring[start], ring[end]
            cost = (a.x - b.x) ** 2 + (a.z - b.z) ** 2 + ((a.level - b.level) * level_size) ** 2
            if is_convex:
                cost /= (abs(end - start) * (count - abs(end - start))) ** 2 + 1
            else:
                cost *= _dent_factor(ring, count, start, b) * _dent_factor(ring, count, end, a)
            if cost < least and _is_inside(ring, count, start, end):
                best_start, best_end, least = start, end, cost
    return best_start, best_end


@inlined
def _dent_factor(ring: Table, count: int, index: int, towards: Row) -> float:
    """Below 1 for a cut that leaves a reflex corner convex on both sides."""
    previous, corner, following = ring[before(index, count)], ring[index], ring[after(index, count)]
    mends = turn(previous, corner, towards) >= 0 and turn(corner, following, towards) >= 0
    return 0.25 if mends and turn(previous, corner, following) < 0 else 1.0


@subkernel
def _is_inside(ring: Table, count: int, start: int, end: int) -> bool:
    """Whether a cut sets out into the piece and touches no edge on its way."""
    previous, a, following, b = ring[before(start, count)], ring[start], ring[after(start, count)], ring[end]
    left_of_both = turn(previous, a, b) > 0 and turn(a, following, b) > 0
    left_of_one = turn(previous, a, b) > 0 or turn(a, following, b) > 0
    if not (left_of_one if turn(previous, a, following) < 0 else left_of_both):
        return False
    for index in range(count):
        other = after(index, count)
        is_apart = index != start and index != end and other != start and other != end
        if is_apart and segments_touch(a, b, ring[index], ring[other]):
            return False
    return end != before(start, count) and end != after(start, count)


@inlined
def _next_corner(corners: Table, region: Row, index: int) -> Row:
    polygon = corners[index].polygon
    if index + 1 < region.end_corner and corners[index + 1].polygon == polygon:
        return corners[index + 1]
    while index > region.first_corner and corners[index - 1].polygon == polygon:
        index -= 1
    return corners[index]


@subkernel
def _name_neighbours(work: BakeBuffers, index: int) -> None:
    """Swap the region across each edge for the polygon there, which has the same edge backwards."""
    corners, region = work.corners, work.regions[index]
    for ours in range(region.first_corner, region.end_corner):
        start = corners[ours]
        if start.across < 0:
            continue
        end, other = _next_corner(corners, region, ours), work.regions[start.across]
        start.across = WALL
        for theirs in range(other.first_corner, other.end_corner):
            twin = corners[theirs]
            if twin.x == end.x and twin.z == end.z:
                twin_end = _next_corner(corners, other, theirs)
                if twin_end.x == start.x and twin_end.z == start.z:
                    start.across = twin.polygon
