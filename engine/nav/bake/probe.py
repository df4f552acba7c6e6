"""Measuring a level's own triangles, to set true sizes beside the rounded ones."""

import math

import numpy as np

from engine.arrays import Array, Vec3
from engine.level.mesh import Mesh
from engine.level.rays.caster import RayCaster

UP = (0.0, 1.0, 0.0)

_SIDEWAYS = ((1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1))
_FAN = np.array([(math.cos(angle), 0, math.sin(angle)) for angle in np.radians(range(0, 360, 3))])
_OPPOSITE = math.cos(math.radians(135))
_COINCIDENT = 1e-3


class Probe:
    def __init__(self, triangles: Array) -> None:
        self._mesh = Mesh(triangles)
        self._normals = self._mesh.normals()
        self._caster = RayCaster(self._mesh)

    def slope_near(self, point: Vec3 | Array) -> float:
        """Degrees from facing up, 0 to 180, of the nearest triangle. Of two in one place, the flatter."""
        corners = self._mesh.corners - np.asarray(point, float)
        edges = np.roll(corners, -1, axis=1) - corners
        along = -np.vecdot(corners, edges) / np.maximum(np.vecdot(edges, edges), 1e-30)
        to_edges = np.linalg.norm(corners + along.clip(0, 1)[..., None] * edges, axis=2).min(axis=1)
        is_over = (np.vecdot(np.cross(corners, edges), self._normals[:, None]) > 0).all(axis=1)
        distances = np.where(is_over, np.abs(np.vecdot(corners[:, 0], self._normals)), to_edges)
        up = self._normals[np.argmin(distances - _COINCIDENT * self._normals[:, 1]), 1]
        return math.degrees(math.acos(min(max(up, -1), 1)))

    def room_at(self, point: Vec3 | Array, reach: float) -> float | None:
        """The height of the gap that a point is in, if floor and ceiling are both within `reach`."""
        distances = self._caster.distances(point, np.array([UP, np.negative(UP)]), reach)
        return float(distances.sum()) if (distances < np.float32(reach)).all() else None

    def is_covered(self, point: Vec3 | Array, reach: float) -> bool:
        return self._caster.cast(point, UP, reach) is not None

    def width_at(self, point: Vec3 | Array, reach: float) -> float | None:
        """The least distance between walls on opposite sides of a point, if it is less than `reach`."""
        distances = self._caster.distances(point, _FAN, reach)
        is_hit = distances < np.float32(reach)
        directions, hits = _FAN[is_hit], (_FAN * distances[:, None])[is_hit]
        ours, theirs = np.nonzero(directions @ directions.T < _OPPOSITE)
        width = float(np.linalg.norm(hits[ours] - hits[theirs], axis=1).min(initial=reach))
        return width if width < reach else None

    def is_inside_solid(self, point: Vec3 | Array) -> bool:
        """Whether the back of a face is seen above, and on most sides: solids may overlap."""
        return self._sees_back(point, UP) and sum(self._sees_back(point, side) for side in _SIDEWAYS) >= 3

    def _sees_back(self, point: Vec3 | Array, direction: Vec3) -> bool:
        hit = self._caster.cast(point, direction)
        return hit is not None and bool(self._normals[hit.triangle] @ np.array(direction) > 0)
