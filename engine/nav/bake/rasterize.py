"""The first step: triangles become spans of solid in the columns that they touch.

Nothing is clipped cell by cell. Seen along z, a triangle's part in one row lies under two of its edges
and its plane, and over the like, so a column's top and bottom are the least and most of a few lines.
Points are (x, y, z) in cells of the whole lattice, so the result does not depend on the window.
"""

import math

import numpy as np

from engine.arrays import Array, Table, Vec3
from engine.kernel import inlined, subkernel
from engine.nav.bake.buffers import BakeBuffers, BakeConfig
from engine.nav.bake.lattice import TileBlock
from engine.scalars import f32, u64

Line = tuple[float, float]
"""A height at x 0 and its rise per column."""

_FAR = 1e30
_OUT_OF_ROOM = -1


@subkernel
def fill_spans(buffers: BakeBuffers, window: TileBlock, triangles: Array, members: Array) -> bool:
    """False if the spans do not fit."""
    config, spans = buffers.config, buffers.spans
    used = window.width * window.depth
    for column in range(used):
        spans[column].top = 0
    for index in members:
        a = _corner(config, triangles, index, 0)
        b = _corner(config, triangles, index, 1)
        c = _corner(config, triangles, index, 2)
        if _meets(a[0], b[0], c[0], window.x, window.width) and _meets(
            a[2], b[2], c[2], window.z, window.depth
        ):
            used = _fill_triangle(buffers, window, a, b, c, _is_floor(config, triangles, index), used)
            if used == _OUT_OF_ROOM:
                return False
    return True


@inlined
def _corner(config: BakeConfig, triangles: Array, index: int, corner: int) -> Vec3:
    """Rounded as 32-bit floats, which decides the cell of a face on a lattice line; then widened."""
    x = (triangles[index, corner, 0] - config.origin[0]) / f32(config.cell_size)
    y = (triangles[index, corner, 1] - config.origin[1]) / f32(config.cell_height)
    z = (triangles[index, corner, 2] - config.origin[2]) / f32(config.cell_size)
    return _bounded(np.float64(x)), _bounded(np.float64(y)), _bounded(np.float64(z))


@inlined
def _least(a: float, b: float) -> float:
    """One instruction, where `min` would also look out for NaN."""
    return a if a < b else b


@inlined
def _most(a: float, b: float) -> float:
    return a if a > b else b


@inlined
def _bounded(value: float) -> float:
    return _least(_most(value, -1e15), 1e15)


@inlined
def _range(a: float, b: float, c: float) -> tuple[float, float]:
    return _least(_least(a, b), c), _most(_most(a, b), c)


@inlined
def _meets(a: float, b: float, c: float, first: int, count: int) -> bool:
    low, high = _range(a, b, c)
    return high >= first and low < first + count


@inlined
def _is_floor(config: BakeConfig, triangles: Array, index: int) -> bool:
    corners = triangles[index]
    x, y, z = np.float64(corners[0, 0]), np.float64(corners[0, 1]), np.float64(corners[0, 2])
    b = corners[1, 0] - x, corners[1, 1] - y, corners[1, 2] - z
    c = corners[2, 0] - x, corners[2, 1] - y, corners[2, 2] - z
    east, up, south = _normal((0.0, 0.0, 0.0), b, c)
    return up > 0 and up * up >= config.least_up**2 * (east * east + up * up + south * south)


@inlined
def _normal(a: Vec3, b: Vec3, c: Vec3) -> Vec3:
    ux, uy, uz, vx, vy, vz = b[0] - a[0], b[1] - a[1], b[2] - a[2], c[0] - a[0], c[1] - a[1], c[2] - a[2]
    return uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx


@inlined
def _by_z(a: Vec3, b: Vec3, c: Vec3) -> tuple[Vec3, Vec3, Vec3]:
    a, b = (a, b) if a[2] <= b[2] else (b, a)
    b, c = (b, c) if b[2] <= c[2] else (c, b)
    a, b = (a, b) if a[2] <= b[2] else (b, a)
    return a, b, c


@inlined
def _by_x(a: Vec3, b: Vec3, c: Vec3) -> tuple[Vec3, Vec3, Vec3]:
    a, b = (a, b) if a[0] <= b[0] else (b, a)
    b, c = (b, c) if b[0] <= c[0] else (c, b)
    a, b = (a, b) if a[0] <= b[0] else (b, a)
    return a, b, c


@inlined
def _edge_line(a: Vec3, b: Vec3, unbounded: float) -> Line:
    if a[0] == b[0]:
        return unbounded, 0.0
    rise = (b[1] - a[1]) / (b[0] - a[0])
    return a[1] - rise * a[0], rise


@inlined
def _highest_in_column(line: Line) -> Line:
    return line[0] + _most(line[1], 0.0), line[1]


@inlined
def _lowest_in_column(line: Line) -> Line:
    return line[0] + _least(line[1], 0.0), line[1]


@inlined
def _silhouette(a: Vec3, b: Vec3, c: Vec3) -> tuple[Line, Line, Line, Line]:
    """Two lines over the triangle and two under it, seen along z."""
    west, middle, east = _by_x(a, b, c)
    if _normal(west, middle, east)[2] < 0:
        over, over_too = _edge_line(west, middle, _FAR), _edge_line(middle, east, _FAR)
        under = under_too = _edge_line(west, east, -_FAR)
    else:
        over = over_too = _edge_line(west, east, _FAR)
        under, under_too = _edge_line(west, middle, -_FAR), _edge_line(middle, east, -_FAR)
    return (
        _highest_in_column(over),
        _highest_in_column(over_too),
        _lowest_in_column(under),
        _lowest_in_column(under_too),
    )


@inlined
def _plane(a: Vec3, b: Vec3, c: Vec3) -> tuple[float, float, float, float]:
    """The plane's highest and lowest in column 0, 0, and its rise along x and z. A wall sets no limit."""
    east, up, south = _normal(a, b, c)
    if abs(up) <= 1e-7 * (abs(east) + abs(south)):
        return _FAR, -_FAR, 0.0, 0.0
    along_x, along_z = -east / up, -south / up
    base = a[1] - along_x * a[0] - along_z * a[2]
    highest = base + _most(along_x, 0.0) + _most(along_z, 0.0)
    return highest, base + _least(along_x, 0.0) + _least(along_z, 0.0), along_x, along_z


@inlined
def _per_row(a: Vec3, b: Vec3) -> tuple[float, float]:
    rows = b[2] - a[2]
    return ((b[0] - a[0]) / rows, (b[1] - a[1]) / rows) if rows > 0 else (0.0, 0.0)


@inlined
def _cut(start: Vec3, per_row: tuple[float, float], z: float) -> tuple[float, float]:
    return start[0] + per_row[0] * (z - start[2]), start[1] + per_row[1] * (z - start[2])


@inlined
def _widen(box: tuple[float, ...], point: tuple[float, ...]) -> tuple[float, float, float, float]:
    """A box is (low x, high x, low y, high y)."""
    x, y = point[0], point[1]
    return _least(box[0], x), _most(box[1], x), _least(box[2], y), _most(box[3], y)


@inlined
def _touched(low: float, high: float, first: int, count: int) -> tuple[int, int]:
    """The cells of a range that an interval touches. One that ends on a line stops short of it."""
    start = math.floor(low)
    return max(start, first), min(max(math.ceil(high), start + 1), first + count)


@subkernel
def _fill_triangle(
    buffers: BakeBuffers, window: TileBlock, a: Vec3, b: Vec3, c: Vec3, is_floor: bool, used: int
) -> int:
    spans, climb, top_level = buffers.spans, buffers.config.climb, np.float64(buffers.config.top_level)
    over, over_too, under, under_too = _silhouette(a, b, c)
    plane_high, plane_low, along_x, along_z = _plane(a, b, c)
    a, b, c = _by_z(a, b, c)
    long_edge, first_edge, second_edge = _per_row(a, c), _per_row(a, b), _per_row(b, c)
    first_row, end_row = _touched(a[2], c[2], window.z, window.depth)
    for row in range(first_row, end_row):
        if used + window.width > len(spans):
            return _OUT_OF_ROOM
        near, far = np.float64(row), row + 1.0
        # The triangle's part in this row: a piece of its long edge, and of the other two.
        start = _cut(a, long_edge, _most(near, a[2]))
        box = _widen((start[0], start[0], start[1], start[1]), _cut(c, long_edge, _least(far, c[2])))
        box = _widen(
            box, _cut(a, first_edge, _most(near, a[2])) if near < b[2] else _cut(b, second_edge, near)
        )
        box = _widen(box, _cut(c, second_edge, _least(far, c[2])) if far > b[2] else _cut(b, first_edge, far))
        west, east, lowest, highest = _widen(box, (b[0], b[1]) if near <= b[2] <= far else start)
        row_high, row_low = plane_high + along_z * near, plane_low + along_z * near
        first_x, end_x = _touched(west, east, window.x, window.width)
        offset = (row - window.z) * window.width - window.x
        for x in range(first_x, end_x):
            high = _least(over[0] + over[1] * x, over_too[0] + over_too[1] * x)
            high = _least(high, _least(row_high + along_x * x, highest))
            low = _most(under[0] + under[1] * x, under_too[0] + under_too[1] * x)
            low = _most(low, _most(row_low + along_x * x, lowest))
            if high >= 0 and low <= top_level:
                bottom = int(_most(low, 0.0))
                top = max(math.ceil(_least(high, top_level)), bottom + 1)
                used = _add_span(spans, u64(offset + x), bottom, top, is_floor, climb, used)
    return used


@inlined
def _add_span(spans: Table, column: int, bottom: int, top: int, is_floor: bool, climb: int, used: int) -> int:
    """Put a span in its column, merged with those it touches. Returns the new count of slots in use."""
    span = spans[column]
    if span.top == 0:
        span.bottom, span.top, span.is_floor, span.above = bottom, top, is_floor, 0
        return used
    while span.top < bottom and span.above:
        span = spans[span.above]
    if span.top < bottom:
        span.above = used
        span = spans[used]
        span.bottom, span.top, span.is_floor, span.above = bottom, top, is_floor, 0
        return used + 1
    if top < span.bottom:
        spans[used] = span
        span.bottom, span.top, span.is_floor, span.above = bottom, top, is_floor, used
        return used + 1
    span.bottom = min(span.bottom, bottom)
    while True:
        span.is_floor = (span.is_floor & (top - span.top <= climb)) | (is_floor & (span.top - top <= climb))
        span.top = max(span.top, top)
        if not span.above or spans[span.above].bottom > span.top:
            return used
        swallowed = spans[span.above]
        top, is_floor, span.above = swallowed.top, swallowed.is_floor, swallowed.above
