"""Measuring a level's own triangles, to set true sizes beside the rounded ones."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from engine.arrays import Array, Vec3
from engine.level.mesh import Mesh
from engine.level.rays.caster import RayCaster

UP = (0.0, 1.0, 0.0)

_SIDEWAYS = ((1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1))
_FAN = np.array([(math.cos(angle), 0, math.sin(angle)) for angle in np.radians(range(0, 360, 3))])
_COINCIDENT = 1e-3
_CLEAR = 0.47  # of a doorway's width: how far its middle is from any wall, with some slack for the fan


class Doorway(NamedTuple):
    """The shortest line from wall to wall."""

    left: Array
    right: Array
    is_door: bool = False
    """Otherwise it is a gap between things that are low or that slope away, as on a roof."""

    @property
    def width(self) -> float:
        return math.dist(self.left, self.right)

    def middle(self, y: float) -> Array:
        x, _, z = (self.left + self.right) / 2
        return np.array([x, y, z])

    @property
    def is_turned(self) -> bool:
        """Off the lattice's axes."""
        return bool(np.abs(self.left - self.right)[::2].min() > 0.06 * self.width)


class LevelGauge:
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

    def doorway_at(self, point: Array, reach: float) -> Doorway | None:
        """The narrowest that a point is in, if any is less than `reach` wide."""
        seen = self._doorway_seen_from(point, reach)
        return seen and (self._doorway_seen_from(seen.middle(point[1]), reach) or seen)

    def _doorway_seen_from(self, point: Array, reach: float) -> Doorway | None:
        """A circle on a doorway holds the point and no wall. One across the corner of a room cuts both."""
        distances = self._caster.distances(point, _FAN, reach)
        hits = (_FAN * distances[:, None])[distances < np.float32(reach)]
        lefts, rights = (hits[ends] for ends in np.nonzero(np.triu(hits @ hits.T < 0)))
        widths = np.linalg.norm(lefts - rights, axis=1)
        clearances = scipy.spatial.KDTree(hits).query((lefts + rights) / 2)[0]
        doorways = np.flatnonzero((clearances >= _CLEAR * widths) & (widths < reach))
        if not len(doorways):
            return None
        best = doorways[widths[doorways].argmin()]
        return Doorway(point + lefts[best], point + rights[best])

    def has_floor_under(self, doorway: Doorway, depth: float) -> bool:
        spots = np.linspace(doorway.left, doorway.right, 7)[1:-1]
        return all(self._caster.cast(spot, (0, -1, 0), depth) is not None for spot in spots)

    def has_posts(self, doorway: Doorway, rise: float) -> bool:
        """Whether it is about as wide that much higher up."""
        across, reach = (doorway.left - doorway.right) / doorway.width, 0.75 * doorway.width
        middle = doorway.middle(doorway.left[1] + rise)
        return bool(
            (self._caster.distances(middle, np.array([across, -across]), reach) < np.float32(reach)).all()
        )

    def is_inside_solid(self, point: Vec3 | Array) -> bool:
        """Whether the back of a face is seen above, and on most sides: solids may overlap."""
        return self._sees_back(point, UP) and sum(self._sees_back(point, side) for side in _SIDEWAYS) >= 3

    def _sees_back(self, point: Vec3 | Array, direction: Vec3) -> bool:
        hit = self._caster.cast(point, direction)
        return hit is not None and bool(self._normals[hit.triangle] @ np.array(direction) > 0)
