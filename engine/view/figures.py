"""Common figures as arrays: segments for `Lines`, and corners for `Triangles`.

`flat` says that the ground is XY, as in a 2D project, rather than XZ.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, Vec3
from engine.view.geometry import Pose, X, Y, Z, as_point, as_points, cross, perpendiculars, unit, up_axis

CIRCLE_STEPS = 48
BOX_QUADS = np.array([(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)])
"""The corners of a pose's faces: -x, +x, -y, +y, -z, +z."""
_BOX_EDGES = [(corner, corner | bit) for bit in (1, 2, 4) for corner in range(8) if not corner & bit]


def polyline(points: ArrayLike, closed: bool = False) -> Array:
    points = as_points(points)
    points = np.concatenate([points, points[:1]]) if closed else points
    return np.stack([points[:-1], points[1:]], axis=1)


def circles(centres: ArrayLike, radii: ArrayLike, axis: ArrayLike) -> Array:
    """`CIRCLE_STEPS` segments about an axis for each centre."""
    circle = _unit_circle(as_point(axis))
    sized = circle * np.asarray(radii, float).reshape(-1, 1, 1, 1)
    return (sized + as_points(centres)[:, None, None]).reshape(-1, 2, 3)


@lru_cache(maxsize=16)
def _unit_circle(axis: Vec3) -> Array:
    first, second = perpendiculars(axis)
    angles = np.linspace(0, 2 * np.pi, CIRCLE_STEPS + 1)[:, None]
    return polyline(np.cos(angles) * first + np.sin(angles) * second)


def rings(centres: ArrayLike, radii: ArrayLike, flat: bool = False) -> Array:
    """Circles that lie on the ground."""
    return circles(centres, radii, up_axis(flat))


def wire_spheres(centres: ArrayLike, radii: ArrayLike) -> Array:
    return np.concatenate([circles(centres, radii, axis) for axis in (X, Y, Z)])


def arc(centre: ArrayLike, forward: ArrayLike, radius: float, degrees: float, flat: bool = False) -> Array:
    """The points of an arc along the ground that spans `degrees`, with `forward` at its middle."""
    up = up_axis(flat)
    left = unit(cross(up, np.asarray(forward, float)))
    steps = max(2, round(CIRCLE_STEPS * abs(degrees) / 360))
    angles = np.radians(np.linspace(-degrees / 2, degrees / 2, steps + 1))[:, None]
    return (np.cos(angles) * cross(left, up) + np.sin(angles) * left) * radius + centre


def arrows(starts: ArrayLike, ends: ArrayLike, flat: bool = False, head: float = 0.3) -> Array:
    """Three segments for each arrow, with barbs up to `head` metres long that lie along the ground."""
    starts, ends = as_points(starts), as_points(ends)
    back = unit(starts - ends) * np.minimum(np.linalg.norm(ends - starts, axis=1, keepdims=True) * 0.45, head)
    side = cross(back, up_axis(flat)) * 0.55
    tails = np.stack([starts, ends + back + side, ends + back - side], axis=1)
    return np.stack([tails, np.broadcast_to(ends[:, None], tails.shape)], axis=2).reshape(-1, 2, 3)


def box_edges(pose: Pose) -> Array:
    return pose.corners[np.array(_BOX_EDGES)]


def box_faces(pose: Pose) -> Array:
    return split_quads(pose.corners[BOX_QUADS])


def split_quads(quads: Array) -> Array:
    """Two triangles for each four corners."""
    return quads.reshape(-1, 4, 3)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)


def squares(centres: Array, side: float, flat: bool = False) -> Array:
    """Two triangles for each, lying on the ground."""
    ahead = Y if flat else Z
    return split_quads(centres[:, None] + np.array([-X - ahead, -X + ahead, X + ahead, X - ahead]) * side / 2)


def fan(centre: ArrayLike, rim: ArrayLike) -> Array:
    """Triangles from a centre to each step of a rim. Many centres (n, 3) take as many rims (n, m, 3)."""
    rim = np.asarray(rim, float)
    hubs = np.broadcast_to(np.asarray(centre, float)[..., None, :], rim[..., 1:, :].shape)
    return np.stack([hubs, rim[..., :-1, :], rim[..., 1:, :]], axis=-2).reshape(-1, 3, 3)


def sector(centre: ArrayLike, forward: ArrayLike, radius: float, degrees: float, flat: bool = False) -> Array:
    """A cone as it lies on the ground."""
    return fan(centre, arc(centre, forward, radius, degrees, flat))
