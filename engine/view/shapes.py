"""Solids for `Shapes`. They are y-up, a metre across, and centred unless they say otherwise."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array
from engine.view import figures
from engine.view.drawing import Shape
from engine.view.geometry import Pose, normals, unit

_SIDES = 16, 9, 6
"""Of a round solid, from near to far."""
_SMOOTH_BEND = np.cos(np.radians(65))


def faceted(corners: Array) -> Shape:
    """Any triangles as a shape."""
    return Shape(corners, np.repeat(normals(corners)[:, None], 3, axis=1))


def lathe(profile: Callable[[int], ArrayLike]) -> Shape:
    """The solid swept about Y by (radius, y) points, listed from the bottom up for a number of sides."""
    shape = None
    for sides in reversed(_SIDES):
        points = np.asarray(profile(sides), float)
        shape = Shape(*_surface(points, sides), shape, points[:, 0].max() * (1 - np.cos(np.pi / sides)))
    assert shape
    return shape


def _surface(points: Array, sides: int) -> tuple[Array, Array]:
    outward = unit(np.diff(points, axis=0)[:, ::-1] * (1, -1))
    bands = np.stack([points[:-1], points[1:]], axis=1)
    facing = np.stack([outward, outward], axis=1)
    gentle = np.flatnonzero((outward[:-1] * outward[1:]).sum(1) > _SMOOTH_BEND)
    facing[gentle, 1] = facing[gentle + 1, 0] = unit(outward[gentle] + outward[gentle + 1])
    corners = _sweep(bands, sides)
    has_area = normals(corners).round(3).any(1)
    return corners[has_area], _sweep(facing, sides)[has_area]


def _sweep(bands: Array, sides: int) -> Array:
    """Triangles from the (radius, y) of each band's lower and upper rim."""
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    radius, y = bands[..., :1], bands[..., 1:]
    rims = np.stack(np.broadcast_arrays(radius * np.sin(angles), y, radius * np.cos(angles)), axis=-1)
    quads = np.stack([rims[:, 0, :-1], rims[:, 0, 1:], rims[:, 1, 1:], rims[:, 1, :-1]], axis=2)
    return figures.split_quads(quads)


def _arc(radius: float, centre: float, first: float, last: float, sides: int) -> Array:
    """Between two latitudes, in steps about as long as the sides."""
    latitudes = np.radians(np.linspace(first, last, round(sides * (last - first) / 360) + 1))
    return np.stack([radius * np.cos(latitudes).round(9), centre + radius * np.sin(latitudes)], axis=1)


@lru_cache(maxsize=64)
def capsule(radius: float, height: float) -> Shape:
    """A body of a full height that stands on the origin."""
    radius = max(min(radius, height / 2), 1e-3)
    top = max(height - radius, radius + 1e-3)
    return lathe(lambda sides: [*_arc(radius, radius, -90, 0, sides), *_arc(radius, top, 0, 90, sides)])


BOX = faceted(figures.box_faces(Pose((0, 0, 0))))
SPHERE = lathe(lambda sides: _arc(0.5, 0, -90, 90, sides))
CYLINDER = lathe(lambda _: [(0, -0.5), (0.5, -0.5), (0.5, 0.5), (0, 0.5)])
CONE = lathe(lambda _: [(0, -0.5), (0.5, -0.5), (0, 0.5)])
PIN = lathe(lambda sides: [(0, 0), *_arc(0.22, 0.78, -20, 90, sides)])
"""A map pin a metre tall, with its tip on the origin."""
