"""The upright shapes of areas and obstacles. Their outlines are seen from above, as x and z."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec3

_CIRCLE = np.linspace(0, math.tau, 32, endpoint=False)


class Bounds(NamedTuple):
    """A box along the axes."""

    low: Vec3
    high: Vec3

    @property
    def bounds(self) -> "Bounds":
        return Bounds(tuple(map(min, *self)), tuple(map(max, *self)))

    @property
    def outline(self) -> Array:
        (west, _, north), (east, _, south) = self
        return np.array([(west, north), (east, north), (east, south), (west, south)], float)


class Box(NamedTuple):
    center: Vec3
    size: Vec3
    yaw: float = 0.0
    """Radians about +y."""

    @property
    def bounds(self) -> Bounds:
        half = abs(self.size[1]) / 2
        return _around(self.outline, self.center[1] - half, self.center[1] + half)

    @property
    def outline(self) -> Array:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * np.abs(self.size[::2]) / 2
        return corners @ np.array([(cos, -sin), (sin, cos)]) + self.center[::2]


class Cylinder(NamedTuple):
    center: Vec3
    """The middle of its base."""
    radius: float
    height: float

    @property
    def bounds(self) -> Bounds:
        return _around(self.outline, self.center[1], self.center[1] + self.height)

    @property
    def outline(self) -> Array:
        return np.column_stack([np.cos(_CIRCLE), np.sin(_CIRCLE)]) * self.radius + self.center[::2]


class Prism(NamedTuple):
    points: tuple[tuple[float, float], ...]
    bottom: float
    top: float

    @property
    def bounds(self) -> Bounds:
        return _around(self.outline, self.bottom, self.top)

    @property
    def outline(self) -> Array:
        return np.array(self.points, float)

    @property
    def is_convex(self) -> bool:
        sides = np.roll(self.outline, -1, axis=0) - self.outline
        turns = sides[:, 0] * np.roll(sides[:, 1], -1) - sides[:, 1] * np.roll(sides[:, 0], -1)
        return bool((turns >= -1e-6).all() or (turns <= 1e-6).all())


Shape = Bounds | Box | Cylinder | Prism


def edges_of(shape: Shape) -> Array:
    """Pairs of points, for drawing."""
    under, over, onward = _rims(shape)
    posts = np.stack([under, over], axis=1)[:: 8 if isinstance(shape, Cylinder) else 1]
    return np.concatenate([posts, *(np.stack([rim, rim[onward]], axis=1) for rim in (under, over))])


def faces_of(shape: Shape) -> Array:
    """The triangles of its sides and top, for drawing."""
    under, over, onward = _rims(shape)
    middle = np.broadcast_to(over.mean(axis=0), over.shape)
    fans = (under, over, over[onward]), (under, over[onward], under[onward]), (middle, over[onward], over)
    return np.concatenate([np.stack(corners, axis=1) for corners in fans])


def _rims(shape: Shape) -> tuple[Array, Array, Array]:
    """The outline at the bottom and at the top, and the index of each point's next."""
    outline, (low, high) = shape.outline, shape.bounds
    under, over = (np.insert(outline, 1, y, axis=1) for y in (low[1], high[1]))
    return under, over, np.roll(np.arange(len(outline)), -1)


def _around(outline: Array, bottom: float, top: float) -> Bounds:
    (west, north), (east, south) = outline.min(axis=0).tolist(), outline.max(axis=0).tolist()
    return Bounds((west, bottom, north), (east, top, south))
