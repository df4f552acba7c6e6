"""Pulling a string taut through part of a corridor, by Origin's rules, which have no tolerance."""

from engine.arrays import Vec3
from engine.kernel import inlined, subkernel
from engine.nav.mesh.locate import turn
from engine.nav.mesh.tables import NO_LINK, Search
from engine.scalars import f32, i64, u32, u64
from engine.vectors import load, store

_RIGHT, _LEFT = range(2)
_SAME = f32(1e-6)


@subkernel
def pull_taut(search: Search, first: int, last: int, start: Vec3, end: Vec3, count: int) -> int:
    """Add two or more points, across the corridor's polygons `first` to `last`. Returns the new count."""
    gates, gate_count = search.gates, last - first + 2
    for gate in range(1, gate_count - 1):
        _find_gate(search, gate, i64(search.corridor[first + gate - 1]), i64(search.corridor[first + gate]))
    store(gates[gate_count - 1, _RIGHT], end)
    store(gates[gate_count - 1, _LEFT], end)
    before, count = count, _add_point(search, count, start)
    apex = left = right = start
    left_gate = right_gate = gate = 0
    for _ in range(4 * gate_count + 7):
        gate += 1
        if gate == gate_count:
            break
        new_right, new_left = load(gates[u32(gate), _RIGHT]), load(gates[u32(gate), _LEFT])
        corner, corner_gate = apex, -1
        if turn(apex, right, new_right) >= 0:
            if _is_same(apex, right) or turn(apex, left, new_right) <= 0:
                right, right_gate = new_right, gate
            else:
                corner, corner_gate = left, left_gate
        if corner_gate < 0 and turn(apex, left, new_left) <= 0:
            if _is_same(apex, left) or turn(apex, right, new_left) >= 0:
                left, left_gate = new_left, gate
            else:
                corner, corner_gate = right, right_gate
        if corner_gate >= 0:
            if not _is_same(corner, load(search.points[count - 1])):
                count = _add_point(search, count, corner)
            apex = left = right = corner
            left_gate = right_gate = gate = corner_gate
    if count == before + 1 or not _is_same(end, load(search.points[count - 1])):
        count = _add_point(search, count, end)
    return count


@inlined
def _find_gate(search: Search, gate: int, number: int, onward: int) -> None:
    """The border between two polygons, which may be several edges in line."""
    mesh = search.mesh
    first, count = u64(mesh.polygons[u32(number)].first_corner), u64(mesh.polygons[u32(number)].corner_count)
    right = left = first
    was_border = mesh.corners[first + count - u64(1)].across == onward
    for corner in range(first, first + count):
        is_border = mesh.corners[corner].across == onward
        right, left = corner if is_border > was_border else right, corner if is_border < was_border else left
        was_border = is_border
    store(search.gates[gate, _RIGHT], load(mesh.points[right]))
    store(search.gates[gate, _LEFT], load(mesh.points[left]))


@inlined
def _is_same(a: Vec3, b: Vec3) -> bool:
    return abs(a[0] - b[0]) <= _SAME and abs(a[2] - b[2]) <= _SAME


@inlined
def _add_point(search: Search, count: int, point: Vec3) -> int:
    store(search.points[count], point)
    search.point_links[count] = NO_LINK
    return count + 1
