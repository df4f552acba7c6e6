"""How a model is brought to metres with y up, and turned to face the right way."""

import math
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Quat, Vec3
from engine.level.mesh import Mesh, placement

LEAST_SCALE, MOST_SCALE = 1e-4, 1e4


class UpAxis(StrEnum):
    """The axis of the model's own that points up."""

    Y = "y"
    Z = "z"
    X = "x"


_HALF = math.sqrt(0.5)
_UPRIGHT = {UpAxis.Y: (0, 0, 0, 1), UpAxis.Z: (-_HALF, 0, 0, _HALF), UpAxis.X: (0, 0, _HALF, _HALF)}


class Fit(NamedTuple):
    scale: float = 1.0
    up: UpAxis = UpAxis.Y
    degrees: float = 0.0
    """About the vertical, anticlockwise from above, once it is upright."""

    @property
    def quaternion(self) -> Quat:
        return self.after((0, 0, 0, 1))

    @property
    def matrix(self) -> Array:
        return placement(0, self.quaternion, self.scale)

    def after(self, quaternion: Quat) -> Quat:
        """The turn of a model that was turned already."""
        half = math.radians(self.degrees) / 2
        return _product((0, math.sin(half), 0, math.cos(half)), _product(_UPRIGHT[self.up], quaternion))


def size_of(mesh: Mesh) -> Vec3:
    x, y, z = np.ptp(mesh.bounds, axis=0).tolist()
    return x, y, z


def size_in_words(size: Vec3) -> str:
    x, y, z = (f"{length:,.0f}" if length >= 100 else f"{round(length, 4):.3g}" for length in size)
    return f"{x} × {z} m, and {y} m high"


def _product(second: Quat, first: Quat) -> Quat:
    a, b = np.array(second[:3], float), np.array(first[:3], float)
    x, y, z = (second[3] * b + first[3] * a + np.cross(a, b)).tolist()
    return x, y, z, second[3] * first[3] - float(a @ b)
