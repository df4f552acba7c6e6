"""A quaternion as degrees about each axis: x first, then z, and last y, so that y is always the heading."""

import math
from dataclasses import replace

import numpy as np

from engine.arrays import Quat, Vec3
from engine.editor.bindings import Binding
from engine.ogt.schema import Field, Kind
from engine.view.geometry import as_point, combine, rotate, turn_about, unit

_TURN = Field("turn", Kind.VEC3, (0.0, 0.0, 0.0), "About x, y and z. That about y comes last.", unit="°")


def in_degrees(binding: Binding) -> Binding:
    """Any binding but a quaternion's is left as it is."""
    if binding.field.name != "quaternion":
        return binding
    return replace(
        binding,
        field=_TURN,
        read=lambda: degrees_of(binding.read()),
        write=lambda degrees, gesture: binding.write(quaternion_of(degrees), gesture),
    )


def degrees_of(quaternion: Quat) -> Vec3:
    x, y, z = rotate(unit(quaternion), np.eye(3))
    level = math.hypot(x[0], x[2])
    if level < 1e-3:  # x stands upright, so a turn about it is one about y
        about_x, about_y = 0.0, math.atan2(z[0], z[2])
    else:
        about_x, about_y = math.atan2(-z[1], y[1]), math.atan2(-x[2], x[0])
    return as_point(np.degrees([about_x, about_y, math.atan2(x[1], level)]).round(2) + 0.0)


def quaternion_of(degrees: Vec3) -> Quat:
    about_x, about_y, about_z = map(turn_about, np.eye(3), np.radians(degrees))
    x, y, z, w = (combine(about_y, combine(about_z, about_x)).round(6) + 0.0).tolist()
    return x, y, z, w
