"""Vector arithmetic for kernels, on tuples of 32-bit floats as in Origin."""

import math

from engine.arrays import Array, Quat, Vec3
from engine.kernel import inlined
from engine.scalars import f32

ZERO = (f32(0), f32(0), f32(0))


@inlined
def vec(x: float, y: float, z: float) -> Vec3:
    return f32(x), f32(y), f32(z)


@inlined
def load(lanes: Array) -> Vec3:
    return f32(lanes[0]), f32(lanes[1]), f32(lanes[2])


@inlined
def load_quat(lanes: Array) -> Quat:
    return f32(lanes[0]), f32(lanes[1]), f32(lanes[2]), f32(lanes[3])


@inlined
def store(lanes: Array, v: Vec3) -> None:
    lanes[0], lanes[1], lanes[2] = v


@inlined
def add(a: Vec3, b: Vec3) -> Vec3:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inlined
def sub(a: Vec3, b: Vec3) -> Vec3:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inlined
def scale(v: Vec3, factor: float) -> Vec3:
    narrow = f32(factor)
    return v[0] * narrow, v[1] * narrow, v[2] * narrow


@inlined
def dot(a: Vec3, b: Vec3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def cross(a: Vec3, b: Vec3) -> Vec3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inlined
def length(v: Vec3) -> float:
    return math.sqrt(dot(v, v))


@inlined
def distance(a: Vec3, b: Vec3) -> float:
    return length(sub(a, b))


@inlined
def flatten(v: Vec3, flat: bool) -> Vec3:
    """The part of `v` on the ground plane: XY in a flat (2D) world, else XZ."""
    return (v[0], v[1], f32(0)) if flat else (v[0], f32(0), v[2])


@inlined
def rotate(q: Quat, v: Vec3) -> Vec3:
    axis = q[0], q[1], q[2]
    twice = scale(cross(axis, v), 2.0)
    return add(add(v, scale(twice, q[3])), cross(axis, twice))


@inlined
def unrotate(q: Quat, v: Vec3) -> Vec3:
    return rotate((-q[0], -q[1], -q[2], q[3]), v)


@inlined
def lesser(a: float, b: float) -> float:
    """One instruction, which `min` is not. If `a` is not a number, it answers `b`."""
    return a if a < b else b


@inlined
def greater(a: float, b: float) -> float:
    return a if a > b else b
