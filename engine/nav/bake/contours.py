"""Each region's border is traced along the lattice, from the -x, -z corner of its first row."""

from engine.kernel import inlined, subkernel
from engine.nav.bake.buffers import NO_CELL, SEAM, BakeBuffers, CellStatus
from engine.nav.bake.lattice import TileBlock
from engine.nav.mesh.tables import EAST, NORTH, SOUTH, STEP_X, STEP_Z, WALL, WEST
from engine.scalars import i64, u64

_OUT_OF_ROOM = -1


@subkernel
def trace_outlines(buffers: BakeBuffers, window: TileBlock) -> bool:
    """False if they do not fit."""
    count, first_region = i64(0), i64(0)
    for ends in buffers.tile_ends[: window.tiles_wide * window.tiles_deep]:
        for index in range(first_region, ends.region):
            count = _trace(buffers, window, index, first_region, i64(ends.region), count)
            if count == _OUT_OF_ROOM:
                return False
        ends.point, first_region = count, i64(ends.region)
    return True


@inlined
def _cell_of(buffers: BakeBuffers, window: TileBlock, region: int, x: int, z: int) -> int:
    """A region's cell in a column. A window's outer columns are never floor, so the column is in it."""
    column = u64((z - window.z) * window.width + x - window.x)
    for index in range(buffers.first_cells[column], buffers.first_cells[column + u64(1)]):
        if buffers.runs[buffers.cells[index].run].region == region:
            return i64(index)
    return NO_CELL


@subkernel
def _trace(
    buffers: BakeBuffers, window: TileBlock, index: int, first_region: int, end_region: int, count: int
) -> int:
    """Walk round a region with a hand on its border, adding a point at each turn and each new neighbour."""
    cells, region = buffers.cells, buffers.regions[index]
    x, z, side = i64(region.x), i64(region.z), i64(NORTH)
    at, last_side, last_across = _cell_of(buffers, window, index, x, z), -1, WALL
    while last_side < 0 or x != region.x or z != region.z or side != NORTH:
        onward = _cell_of(buffers, window, index, x + STEP_X[side], z + STEP_Z[side])
        if onward != NO_CELL:
            at, x, z, side = onward, x + STEP_X[side], z + STEP_Z[side], (side + 1) & 3
            continue
        other = cells[cells[at].beside[side]]
        across = buffers.runs[other.run].region - first_region
        if not 0 <= across < end_region - first_region:
            across = SEAM if other.status == CellStatus.FLOOR.value else WALL
        if side != last_side or across != last_across or across == SEAM:
            if count == len(buffers.points):
                return _OUT_OF_ROOM
            point = buffers.points[count]
            point.x, point.z = x + (side in (EAST, SOUTH)), z + (side in (SOUTH, WEST))
            point.level = _corner_level(buffers, window, index, i64(point.x), i64(point.z))
            point.region, point.area = index - first_region, region.area
            point.side, point.across = side, across
            point.crossing = cells[at].level if side in (EAST, SOUTH) else other.level
            count, last_side, last_across = count + 1, side, across
        side = (side + 3) & 3
    return count


@inlined
def _corner_level(buffers: BakeBuffers, window: TileBlock, region: int, x: int, z: int) -> int:
    """The highest of the region's cells around a lattice point."""
    level = 0
    for corner in range(4):
        cell = _cell_of(buffers, window, region, x - (corner & 1), z - (corner >> 1))
        level = max(level, buffers.cells[cell].level)
    return level
