"""Rays, boxes, poses and rotations in NumPy. Quaternions are x y z w, and most functions take many."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, Quat, Vec3

X, Y, Z = np.eye(3)
NO_TURN: Quat = (0.0, 0.0, 0.0, 1.0)
_TINY = 1e-9
_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])


def up_axis(flat: bool) -> Array:
    """Away from the ground: +Z in a flat (2D) world, else +Y."""
    return Z if flat else Y


def unit(vectors: ArrayLike) -> Array:
    vectors = np.asarray(vectors, float)
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(-1, keepdims=True)), _TINY)


def cross(a: Array, b: Array) -> Array:
    """As `np.cross`, which takes several times as long over a few vectors."""
    return a.take(_NEXT, -1) * b.take(_LAST, -1) - a.take(_LAST, -1) * b.take(_NEXT, -1)


def as_point(lanes: ArrayLike) -> Vec3:
    x, y, z = np.asarray(lanes, float).tolist()
    return x, y, z


def as_points(points: ArrayLike) -> Array:
    return np.asarray(points, float).reshape(-1, 3)


def rotate(quaternion: ArrayLike, vectors: ArrayLike) -> Array:
    turn, vectors = np.asarray(quaternion, float), np.asarray(vectors, float)
    twice = 2 * cross(turn[..., :3], vectors)
    return vectors + turn[..., 3:] * twice + cross(turn[..., :3], twice)


def turn_about(axis: ArrayLike, radians: float) -> Array:
    return np.append(unit(axis) * np.sin(radians / 2), np.cos(radians / 2))


def turn_between(start: ArrayLike, end: ArrayLike) -> Array:
    """The shortest turns that take the direction `start` to each direction of `end`."""
    start, end = unit(start), unit(end)
    lanes = np.concatenate([cross(start, end), 1 + (start * end).sum(-1, keepdims=True)], axis=-1)
    if (is_opposite := lanes[..., 3:] < _TINY).any():
        lanes = np.where(is_opposite, np.append(perpendiculars(start)[0], 0.0), lanes)
    return unit(lanes)


def combine(outer: ArrayLike, inner: ArrayLike) -> Array:
    """The turn `inner` followed by the turn `outer`."""
    a, b = np.asarray(outer, float), np.asarray(inner, float)
    axis = a[..., 3:] * b[..., :3] + b[..., 3:] * a[..., :3] + cross(a[..., :3], b[..., :3])
    scalar = a[..., 3:] * b[..., 3:] - (a[..., :3] * b[..., :3]).sum(-1, keepdims=True)
    return np.concatenate([axis, scalar], axis=-1)


def upright(flat: bool) -> Quat:
    """The turn that stands a y-up shape on the ground."""
    return (0.5**0.5, 0.0, 0.0, 0.5**0.5) if flat else NO_TURN


def perpendiculars(axis: ArrayLike) -> tuple[Array, Array]:
    """Two directions across an axis, the second a quarter turn anticlockwise from the first."""
    axis = unit(axis)
    first = unit(cross(Y if abs(axis[1]) < 0.9 else Z, axis))
    return first, cross(axis, first)


def normals(corners: Array) -> Array:
    """The way that each of some anticlockwise triangles faces."""
    return unit(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))


class Box(NamedTuple):
    """A box along the axes."""

    low: Vec3
    high: Vec3

    @classmethod
    def around(cls, points: ArrayLike, margin: float = 0.0) -> "Box":
        points = np.asarray(points).reshape(-1, 3)
        return cls(as_point(points.min(0) - margin), as_point(points.max(0) + margin))

    @classmethod
    def union(cls, boxes: Iterable["Box | None"]) -> "Box | None":
        present = [box for box in boxes if box is not None]
        return cls.around(present) if present else None

    @property
    def centre(self) -> Array:
        return np.add(self.low, self.high) / 2

    @property
    def size(self) -> Array:
        return np.subtract(self.high, self.low)

    @property
    def pose(self) -> "Pose":
        return Pose(as_point(self.centre), NO_TURN, as_point(self.size))


class Pose(NamedTuple):
    """A turned box, or with its size left alone, anything that has a place and a facing."""

    position: Vec3
    quaternion: Quat = NO_TURN
    size: Vec3 = (1.0, 1.0, 1.0)

    @property
    def axes(self) -> Array:
        return rotate(unit(self.quaternion), np.eye(3))

    @property
    def corners(self) -> Array:
        """Eight corners; the bits of an index say which are on the high side of x, y and z."""
        sides = (np.arange(8)[:, None] >> np.arange(3) & 1) - 0.5
        return (sides * self.size) @ self.axes + self.position

    @property
    def box(self) -> Box:
        return Box.around(self.corners)


class Ray(NamedTuple):
    origin: Array
    direction: Array
    """One metre long."""

    def at(self, distance: float) -> Array:
        return self.origin + self.direction * distance

    def to_plane(self, point: ArrayLike, normal: ArrayLike) -> float | None:
        """How far ahead it crosses a plane."""
        approach = float(self.direction @ np.asarray(normal))
        if abs(approach) < _TINY:
            return None
        distance = float(np.subtract(point, self.origin) @ np.asarray(normal)) / approach
        return distance if distance >= 0 else None

    def along_line(self, point: ArrayLike, axis: Array) -> float | None:
        """How far along a line, from `point`, it passes closest. None if the line is seen end on."""
        lean, offset = float(self.direction @ axis), self.origin - point
        if 1 - lean * lean < 1e-4:
            return None
        return float(offset @ axis - lean * (offset @ self.direction)) / (1 - lean * lean)

    def to_box(self, pose: Pose) -> float | None:
        """How far ahead it enters a box. None if it misses it or starts inside."""
        axes, half = pose.axes, np.abs(pose.size) / 2
        origin, direction = axes @ (self.origin - pose.position), axes @ self.direction
        crossings = (np.array([-half, half]) - origin) / np.where(abs(direction) < _TINY, _TINY, direction)
        enters, leaves = crossings.min(0).max(), crossings.max(0).min()
        return float(enters) if 0 <= enters <= leaves else None
