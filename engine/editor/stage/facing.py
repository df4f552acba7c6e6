"""An entity's turn as the one angle that designers think in."""

import math

import numpy as np

from engine.arrays import Array, Quat
from engine.view.geometry import rotate, turn_about, up_axis


def forward_axis(flat: bool) -> Array:
    return np.array([1.0, 0.0, 0.0] if flat else [0.0, 0.0, 1.0])


def heading_of(quaternion: Quat, flat: bool) -> float:
    """Degrees anticlockwise from forward, seen from above."""
    x, y, z = rotate(quaternion, forward_axis(flat))
    return round(math.degrees(math.atan2(y, x) if flat else math.atan2(x, z)), 1)


def turn_to(heading: float, flat: bool) -> Quat:
    x, y, z, w = turn_about(up_axis(flat), math.radians(heading)).tolist()
    return x, y, z, w
