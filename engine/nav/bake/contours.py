"""Each region's border is traced along the lattice, and its walls are straightened."""

from engine.arrays import Row, Table
from engine.kernel import inlined, subkernel
from engine.nav.bake.buffers import NO_REGION, BakeBuffers, CellStatus
from engine.nav.bake.lattice import TileBlock
from engine.nav.bake.plane import after, before, segments_touch, turn
from engine.nav.mesh.tables import EAST, NORTH, SEAM, SOUTH, STEP_X, STEP_Z, WALL, WEST
from engine.scalars import i64

_FINEST_ERROR = 0.25


@subkernel
def trace_outlines(work: BakeBuffers, window: TileBlock) -> bool:
    """False if they do not fit."""
    point_count, crossing_count, first_region = i64(0), i64(0), 0
    for tile in range(window.tiles_wide * window.tiles_deep):
        ends, first_crossing = work.tile_ends[tile], crossing_count
        for index in range(first_region, ends.region):
            if max(point_count, crossing_count) + len(work.ring) > len(work.points):
                return False
            count, crossing_count = _trace(work, index, first_crossing, crossing_count)
            region = work.regions[index]
            region.first_point = point_count
            point_count += _straighten(work, count, work.points[point_count:])
            region.end_point = point_count
        ends.crossing, first_region = crossing_count, ends.region
    return True


@inlined
def _region_of(work: BakeBuffers, cell: Row) -> int:
    return work.runs[cell.run].region


@subkernel
def _trace(work: BakeBuffers, index: int, first_crossing: int, crossing_count: int) -> tuple[int, int]:
    """Walk round a region with a hand on its border, noting in `ring` each turn and each new neighbour."""
    cells, region = work.cells, work.regions[index]
    at, x, z, side = i64(region.first_cell), i64(region.x), i64(region.z), i64(WEST)
    count, last_side, last_across = 0, -1, WALL
    while count == 0 or at != region.first_cell or side != WEST:
        cell = cells[at]
        other = cells[cell.beside[side]]
        across = _region_of(work, other)
        if across == index:
            at, x, z, side = cell.beside[side], x + STEP_X[side], z + STEP_Z[side], (side + 3) & 3
            continue
        if other.fate != CellStatus.FLOOR.value:
            across = WALL
        elif across == NO_REGION or work.regions[across].tile != region.tile:
            across = SEAM
        if side != last_side or across != last_across:
            point = work.ring[count]
            point.x, point.z = x + (side >= EAST), z + (SOUTH <= side < NORTH)
            point.level, point.across = _corner_level(work, cell, side, index), across
            point.crossing = crossing_count - first_crossing if across == SEAM else 0
            count, last_side, last_across = count + 1, side, across
        if across == SEAM:
            work.crossings[crossing_count] = cell.level if SOUTH <= side < NORTH else other.level
            crossing_count += 1
        side = (side + 1) & 3
    return count, crossing_count


@inlined
def _corner_level(work: BakeBuffers, cell: Row, side: int, region: int) -> int:
    """The highest of the region's cells around the corner at which a cell's side starts."""
    behind = work.cells[cell.beside[(side + 3) & 3]]
    if _region_of(work, behind) != region:
        return cell.level
    diagonal = work.cells[behind.beside[side]]
    return max(cell.level, behind.level, diagonal.level if _region_of(work, diagonal) == region else 0)


@subkernel
def _straighten(work: BakeBuffers, count: int, outline: Table) -> int:
    """Copy the points of `ring` that matter to `outline`, and give their count.

    A region thinner than the allowed error could fold over or vanish, and so part the mesh or lose an
    island. It is tried again with less.
    """
    error = min(work.rules.max_error, work.rules.tile_size)
    while True:
        _choose_points(work, count, error)
        kept = 0
        for index in range(count):
            if work.kept[index] or error < _FINEST_ERROR:
                outline[kept] = work.ring[index]
                kept += 1
        if kept == count or _is_simple(outline, kept):
            return kept
        error *= 0.7


@subkernel
def _choose_points(work: BakeBuffers, count: int, error: float) -> None:
    """Keep the ends of portals, then the farthest point of each wall until none strays past `error`."""
    ring, kept = work.ring, work.kept
    first = -1
    for index in range(count):
        kept[index] = ring[index].across != WALL or ring[before(index, count)].across != WALL
        if kept[index]:
            first = index
    if first < 0:
        first, kept[0] = 0, True
    start = first
    while True:
        end = after(start, count)
        while not kept[end]:
            end = after(end, count)
        farthest, most, index = -1, error * error, after(start, count)
        while index != end:
            stray = _squared_distance(ring[index], ring[start], ring[end])
            if stray > most:
                farthest, most = index, stray
            index = after(index, count)
        if farthest >= 0:
            kept[farthest] = True
        elif end == first:
            return
        else:
            start = end


@inlined
def _squared_distance(point: Row, a: Row, b: Row) -> float:
    run_x, run_z, off_x, off_z = b.x - a.x, b.z - a.z, point.x - a.x, point.z - a.z
    along = min(max((off_x * run_x + off_z * run_z) / max(run_x * run_x + run_z * run_z, 1), 0.0), 1.0)
    return (off_x - along * run_x) ** 2 + (off_z - along * run_z) ** 2


@subkernel
def _is_simple(outline: Table, count: int) -> bool:
    """Whether an outline runs counter-clockwise and never meets itself."""
    area = 0
    for index in range(count):
        a, b = outline[index], outline[after(index, count)]
        area += turn(outline[0], a, b)
        for other in range(index + 2, count if index else count - 1):
            if segments_touch(a, b, outline[other], outline[after(other, count)]):
                return False
    return area > 0
