"""A level's triangles, made ready to draw and to point at."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Array
from engine.level.mesh import Mesh
from engine.view.creases import creases
from engine.view.drawing import Ruling, Triangles
from engine.view.geometry import Box, Ray, normals

if TYPE_CHECKING:
    from engine.level.rays.caster import RayCaster

_MOST_VEILS = 16
_PAST_A_FACE = 1e-3
_DIRECTIONS = np.array(list(product((-1, 0, 1), repeat=3)), np.float32)


class Piece:
    """Triangles that change together, so that dragging a box leaves a large model's work alone."""

    def __init__(self, corners: Array) -> None:
        self.mesh = Mesh(corners)
        self.batch = Triangles(
            corners, "level", lit=True, edges=creases(corners), ruling=Ruling(1), is_level=True
        )
        self.bounds = Box.around(self.mesh.bounds)
        self._caster: RayCaster | None = None

    def prepare_rays(self) -> None:
        """Needs kernels. Until it has run, rays miss the piece."""
        from engine.level.rays.caster import RayCaster

        if self._caster is None:
            caster = RayCaster(self.mesh)
            caster.cast((0, 0, 0), (0, -1, 0))  # loads the kernel here rather than under the first click
            self._caster = caster

    def cast(self, ray: Ray) -> tuple[float, float]:
        """How far a ray gets to the first front of a face, and to the first back; infinity for none."""
        back, travelled = math.inf, 0.0
        for _ in range(_MOST_VEILS):
            hit = self._caster.cast(ray.at(travelled), ray.direction) if self._caster else None
            if hit is None:
                break
            if normals(self.mesh.corners[[hit.triangle]])[0] @ ray.direction < 0:
                return travelled + hit.distance, back
            back = min(back, travelled + hit.distance)
            travelled += hit.distance + _PAST_A_FACE
        return math.inf, back


@dataclass(frozen=True, eq=False)
class Level:
    pieces: tuple[Piece, ...] = ()

    def changed_to(self, groups: Iterable[Array]) -> "Level":
        """A level of these groups of triangles, which keeps what it can of this one."""
        pieces = tuple(self._piece_of(corners) for corners in groups if len(corners))
        return self if pieces == self.pieces else Level(pieces)

    def _piece_of(self, corners: Array) -> Piece:
        same = (piece for piece in self.pieces if np.array_equal(piece.mesh.corners, corners))
        return next(same, None) or Piece(corners)

    @cached_property
    def bounds(self) -> Box | None:
        return Box.union(piece.bounds for piece in self.pieces)

    @cached_property
    def outline(self) -> Array:
        """The corners that reach farthest in each of many directions."""
        corners = np.concatenate([piece.mesh.corners.reshape(-1, 3) for piece in self.pieces])
        return corners[[(corners @ direction).argmax() for direction in _DIRECTIONS]].astype(float)

    def cast(self, ray: Ray) -> float | None:
        """The distance to what the eye sees: the front of a face, or failing that the back of one."""
        if self.bounds is None:
            return None
        # A parallel view's rays start kilometres away, where 32-bit floats are too coarse.
        skipped = max(float((self.bounds.centre - ray.origin) @ ray.direction - self.bounds.size.sum()), 0)
        nearer = Ray(ray.at(skipped), ray.direction)
        front, back = np.min([piece.cast(nearer) for piece in self.pieces], axis=0).tolist()
        return next((skipped + distance for distance in (front, back) if distance < math.inf), None)
