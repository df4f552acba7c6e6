"""An outline's walls are straightened, stretch by stretch. Its borders with other regions keep every step."""

from engine.arrays import Array, Row, Table
from engine.kernel import inlined, subkernel
from engine.nav.bake.plane import after, before, segments_touch, turn
from engine.nav.mesh.tables import WALL
from engine.scalars import i64

_DROPPED, _KEPT, _ANCHOR = range(3)


@subkernel
def straighten(ring: Table, max_error: float, marks: Array, kept: Array) -> int:
    """List in `kept` the indices of the points that stay, and return their count. `marks` is scratch."""
    count = len(ring)
    _choose_anchors(ring, marks)
    for start in range(count):
        end = after(start, count)
        if marks[start] != _ANCHOR or marks[end] == _ANCHOR:
            continue
        while marks[end] != _ANCHOR:
            end = after(end, count)
        _keep_strays(ring, marks, start, end, max_error)
        if not _is_simple(ring, kept[: _list_kept(marks, count, kept)]):
            for step in range(1, (end - start - 1) % count + 1):
                marks[(start + step) % count] = _KEPT
    return _list_kept(marks, count, kept)


@inlined
def _choose_anchors(ring: Table, marks: Array) -> None:
    """The ends of edges that face a region. With none, the least point and the farthest from it."""
    count, least, has_anchor = len(ring), 0, False
    for index in range(count):
        is_anchor = ring[index].across != WALL or ring[before(index, count)].across != WALL
        marks[index], has_anchor = _ANCHOR if is_anchor else _DROPPED, has_anchor or is_anchor
        if (ring[index].x, ring[index].z) < (ring[least].x, ring[least].z):
            least = index
    if not has_anchor:
        marks[least] = marks[_farthest(ring, i64(0), count, ring[least], ring[least])[0]] = _ANCHOR


@inlined
def _keep_strays(ring: Table, marks: Array, start: int, last: int, max_error: float) -> None:
    """Douglas and Peucker's method, with the marks in place of a stack."""
    count = len(ring)
    while start != last:
        end, between = after(start, count), i64(0)
        while marks[end] == _DROPPED:
            end, between = after(end, count), between + 1
        farthest, stray = _farthest(ring, after(start, count), between, ring[start], ring[end])
        if stray > max_error * max_error:
            marks[farthest] = _KEPT
        else:
            start = end


@subkernel
def _farthest(ring: Table, index: int, count: int, a: Row, b: Row) -> tuple[int, float]:
    """The earliest of the farthest from a segment, of some points from `index` on; and its distance²."""
    farthest, most = index, 0.0
    for _ in range(count):
        stray = _squared_distance(ring[index], a, b)
        if stray > most:
            farthest, most = index, stray
        index = after(index, len(ring))
    return farthest, most


@inlined
def _squared_distance(point: Row, a: Row, b: Row) -> float:
    """In whole numbers until the last division, so that a tie is a tie."""
    run_x, run_z, off_x, off_z = b.x - a.x, b.z - a.z, point.x - a.x, point.z - a.z
    along, whole = off_x * run_x + off_z * run_z, run_x * run_x + run_z * run_z
    if along <= 0:
        return float(off_x**2 + off_z**2)
    if along >= whole:
        return float((off_x - run_x) ** 2 + (off_z - run_z) ** 2)
    return turn(a, b, point) ** 2 / whole


@subkernel
def _list_kept(marks: Array, count: int, kept: Array) -> int:
    total = 0
    for index in range(count):
        kept[total] = index
        total += marks[index] != _DROPPED
    return total


@subkernel
def _is_simple(ring: Table, kept: Array) -> bool:
    """Whether the outline of some points has a positive area and never meets itself."""
    area, count = 0, len(kept)
    for index in range(count):
        a, b = ring[kept[index]], ring[kept[after(index, count)]]
        area += turn(ring[0], a, b)
        for other in range(index + 2, count if index else count - 1):
            if segments_touch(a, b, ring[kept[other]], ring[kept[after(other, count)]]):
                return False
    return area > 0
