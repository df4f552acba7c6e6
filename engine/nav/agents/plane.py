"""Arithmetic on the ground plane, where vectors keep three components and one of them is zero."""

from engine.arrays import Vec3
from engine.kernel import inlined
from engine.scalars import f32
from engine.vectors import ZERO, flatten, length, scale, sub

TINY = f32(1e-6)


@inlined
def lift(u: float, v: float, flat: bool) -> Vec3:
    return (f32(u), f32(v), f32(0)) if flat else (f32(u), f32(0), f32(v))


@inlined
def lower(v: Vec3, flat: bool) -> tuple[float, float]:
    return v[0], v[1] if flat else v[2]


@inlined
def towards(start: Vec3, end: Vec3, flat: bool) -> Vec3:
    return flatten(sub(end, start), flat)


@inlined
def resized(v: Vec3, size: float) -> Vec3:
    """Zero if `v` has no direction."""
    old = length(v)
    return scale(v, size / old) if old > TINY else ZERO


@inlined
def capped(v: Vec3, most: float) -> Vec3:
    old = length(v)
    return scale(v, most / old) if old > most >= 0 else v
