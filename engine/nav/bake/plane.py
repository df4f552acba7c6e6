"""Exact geometry on lattice points seen from above. A point is any record with whole `x` and `z`."""

from engine.arrays import Row
from engine.kernel import inlined, subkernel


@inlined
def turn(a: Row, b: Row, c: Row) -> int:
    """Twice the area of a triangle: above 0 if it runs the way that outlines do."""
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x)


@inlined
def before(index: int, count: int) -> int:
    return index - 1 if index else count - 1


@inlined
def after(index: int, count: int) -> int:
    return index + 1 if index + 1 < count else 0


@subkernel
def segments_touch(a: Row, b: Row, c: Row, d: Row) -> bool:
    if turn(a, b, c) * turn(a, b, d) > 0 or turn(c, d, a) * turn(c, d, b) > 0:
        return False
    # All four may be on one line.
    overlap_x = min(max(a.x, b.x), max(c.x, d.x)) - max(min(a.x, b.x), min(c.x, d.x))
    overlap_z = min(max(a.z, b.z), max(c.z, d.z)) - max(min(a.z, b.z), min(c.z, d.z))
    return overlap_x >= 0 and overlap_z >= 0
