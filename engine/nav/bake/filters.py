"""The steps that decide which tops of spans are floor: headroom, steps, ledges and erosion."""

from engine.arrays import Row, Table
from engine.kernel import inlined, subkernel
from engine.nav.bake.buffers import NO_CELL, NO_RUN, SKY, BakeBuffers, CellStatus
from engine.nav.bake.lattice import TileBlock
from engine.nav.mesh.tables import EAST, NORTH, SOUTH, WEST
from engine.scalars import i64, u32, u64

_SIDE_STEP, _DIAGONAL_STEP = 2, 3  # in half cells
_NOT_FLOOR, _FAR_FROM_EDGES = -1, 30_000


@subkernel
def find_cells(buffers: BakeBuffers, window: TileBlock) -> None:
    """A cell for every span, judged by its face, by kerbs and by headroom."""
    spans, cells, climb, height = buffers.spans, buffers.cells, buffers.config.climb, buffers.config.height
    count = u32(NO_CELL + 1)
    columns = window.width * window.depth
    for column in range(columns):
        buffers.first_cells[column] = count
        span, floor_below = spans[column], -SKY
        while span.top:
            cell = cells[count]
            count = u32(count + 1)
            ceiling = spans[span.above].bottom if span.above else SKY
            cell.bottom, cell.level, cell.ceiling, cell.run = span.bottom, span.top, ceiling, NO_RUN
            cell.area = 0
            cell.beside[WEST] = cell.beside[SOUTH] = cell.beside[EAST] = cell.beside[NORTH] = NO_CELL
            status = CellStatus.FLOOR.value if ceiling - span.top >= height else CellStatus.HEADROOM.value
            cell.status = (
                status if span.is_floor or span.top - floor_below <= climb else CellStatus.STEEP.value
            )
            if not span.above:
                break
            span, floor_below = spans[span.above], span.top if span.is_floor else -SKY
    buffers.first_cells[columns] = count


@subkernel
def join_cells(buffers: BakeBuffers, window: TileBlock) -> None:
    """Link the cells that are one step apart, and drop those beside a fall."""
    width, depth = window.width, window.depth
    for z in range(depth):
        for x in range(width):
            column = z * width + x
            if x == 0 or z == 0 or x == width - 1 or z == depth - 1:
                for index in range(buffers.first_cells[column], buffers.first_cells[column + 1]):
                    _drop(buffers.cells[index])
            if x > 0:
                _join_columns(buffers, u64(column), u64(column - 1), WEST, EAST)
            if z > 0:
                _join_columns(buffers, u64(column), u64(column - width), NORTH, SOUTH)


@inlined
def _drop(cell: Row) -> None:
    if cell.status == CellStatus.FLOOR.value:
        cell.status = CellStatus.LEDGE.value


@inlined
def _join_columns(buffers: BakeBuffers, ours: int, theirs: int, side: int, opposite: int) -> None:
    """Climb both columns together, meeting every pair of cells whose rooms overlap."""
    cells, climb, height, one = buffers.cells, buffers.config.climb, buffers.config.height, u64(1)
    here, our_end = u64(buffers.first_cells[ours]), u64(buffers.first_cells[ours + one])
    there, their_end = u64(buffers.first_cells[theirs]), u64(buffers.first_cells[theirs + one])
    _drop_over_void(buffers, here, our_end, cells[there].bottom if there < their_end else SKY)
    _drop_over_void(buffers, there, their_end, cells[here].bottom if here < our_end else SKY)
    while here < our_end and there < their_end:
        a, b = cells[here], cells[there]
        if min(a.ceiling, b.ceiling) - max(a.level, b.level) >= height:
            if abs(a.level - b.level) > climb:
                _drop(a if a.level > b.level else b)
            elif a.beside[side] == NO_CELL and b.beside[opposite] == NO_CELL:
                a.beside[side], b.beside[opposite] = there, here
        if a.ceiling == b.ceiling:
            here, there = here + one, there + one
        elif a.ceiling < b.ceiling:
            here += one
        else:
            there += one


@inlined
def _drop_over_void(buffers: BakeBuffers, index: int, end: int, lowest_solid_beside: int) -> None:
    while index < end and lowest_solid_beside - buffers.cells[index].level >= buffers.config.height:
        _drop(buffers.cells[index])
        index += u64(1)


@subkernel
def drop_hidden_slopes(buffers: BakeBuffers, window: TileBlock) -> None:
    """Drop the cells that span more than a climb together with the cells one step away."""
    cells, climb = buffers.cells, buffers.config.climb
    for index in range(u32(NO_CELL + 1), buffers.first_cells[window.width * window.depth]):
        cell = cells[index]
        lowest = highest = cell.level
        for side in range(4):
            level = cells[cell.beside[side] if cell.beside[side] != NO_CELL else index].level
            lowest, highest = min(lowest, level), max(highest, level)
        if highest - lowest > climb and cell.status == CellStatus.FLOOR.value:
            cell.status = CellStatus.HIDDEN_SLOPE.value
        cell.clearance = _FAR_FROM_EDGES if cell.status == CellStatus.FLOOR.value else _NOT_FLOOR


@subkernel
def erode(buffers: BakeBuffers, window: TileBlock) -> None:
    """Measure each cell's distance from an edge in two sweeps, and take away those within the radius."""
    cells, needed = buffers.cells, _SIDE_STEP * buffers.config.radius
    end = i64(buffers.first_cells[window.width * window.depth])
    for index in range(NO_CELL + 1, end):
        cell = cells[u64(index)]
        least = _FAR_FROM_EDGES
        for side in range(4):
            least = min(least, cells[cell.beside[side]].clearance)
        reached = 0 if least == _NOT_FLOOR else _reach(cells, cell, WEST, NORTH, EAST)
        cell.clearance = min(cell.clearance, reached)
    for index in range(end - 1, NO_CELL, -1):
        cell = cells[u64(index)]
        cell.clearance = min(cell.clearance, _reach(cells, cell, EAST, SOUTH, WEST))
        if 0 <= cell.clearance < needed:
            cell.status = CellStatus.ERODED.value


@inlined
def _reach(cells: Table, cell: Row, behind: int, row_before: int, ahead: int) -> int:
    """The least clearance by way of the four neighbours that a sweep has already passed."""
    previous, above = cells[cell.beside[behind]], cells[cell.beside[row_before]]
    diagonal = min(cells[above.beside[behind]].clearance, cells[above.beside[ahead]].clearance)
    return min(min(above.clearance + _SIDE_STEP, diagonal + _DIAGONAL_STEP), previous.clearance + _SIDE_STEP)
