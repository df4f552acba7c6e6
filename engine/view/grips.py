"""The parts of a gizmo: how each looks, and what dragging it does to the pose."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import partial

import numpy as np

from engine.arrays import Array
from engine.view import figures, shapes
from engine.view.camera import Lens
from engine.view.colours import Role
from engine.view.drawing import Depth, Drawing, Lines, Points, Shapes
from engine.view.geometry import Pose, Y, as_point, combine, turn_about, turn_between, unit, up_axis
from engine.view.handles import Gizmo, Slide, Turn
from engine.view.pointer import Pointer

ARM_PIXELS = 78
AXIS_ROLES: tuple[Role, ...] = ("axis_x", "axis_y", "axis_z")
FINE_METRES, COARSE_METRES = 0.05, 0.5
FINE_DEGREES, COARSE_DEGREES = 1.0, 15.0
"""Drags go in fine steps, so that files get round numbers, and in coarse ones with Ctrl."""
_END_ON = 0.97


class GizmoMode(Enum):
    MOVE = "Move"
    TURN = "Turn"
    SIZE = "Size"


@dataclass(frozen=True)
class Grip:
    name: str
    role: Role
    segments: Array
    """Where it can be taken hold of."""
    follow: Callable[[Pointer, Pointer], Pose | None]
    """The pose after a drag from one pointer to another; None where the drag means nothing."""
    knob: bool = False
    arrowhead: bool = False

    def draw(self, hot: bool) -> Iterator[Drawing]:
        role, (start, end) = "yellow" if hot else self.role, self.segments[-1]
        if self.knob:
            yield Points([end], role, size=15 if hot else 13, depth=Depth.ON_TOP, cut=False)
        else:
            yield Lines(self.segments, "black", width=5, opacity=0.4, depth=Depth.ON_TOP, cut=False)
            yield Lines(self.segments, role, width=3.5 if hot else 2.5, depth=Depth.ON_TOP, cut=False)
        if self.arrowhead:
            size = np.multiply((0.18, 0.28, 0.18), np.linalg.norm(end - start))
            turn = turn_between(Y, end - start)
            yield Shapes(shapes.CONE, [end], role, size, turn, depth=Depth.ON_TOP, cut=False)


def modes_of(gizmo: Gizmo) -> list[GizmoMode]:
    allowed = True, gizmo.turn is not Turn.NONE, gizmo.size
    return [mode for mode, offered in zip(GizmoMode, allowed, strict=True) if offered]


def grips_of(gizmo: Gizmo, mode: GizmoMode, lens: Lens, flat: bool) -> list[Grip]:
    """The grips of a mode, or those that move if the gizmo lacks it. They keep their size on screen."""
    arm = float(lens.metres_per_pixel(gizmo.pose.position)[0]) * ARM_PIXELS
    if arm <= 0:
        return []
    if mode is GizmoMode.MOVE or mode not in modes_of(gizmo):
        return list(_arrows(gizmo, arm, lens, flat))
    if mode is GizmoMode.TURN:
        return list(_rings(gizmo, arm, lens, flat))
    return list(_faces(gizmo.pose, lens))


def readout(start: Pose, pose: Pose) -> str:
    """The numbers that a drag is changing."""
    if pose.size != start.size:
        return " × ".join(f"{lane:g}" for lane in pose.size) + " m"
    if pose.quaternion != start.quaternion:
        alike = min(abs(float(unit(start.quaternion) @ unit(pose.quaternion))), 1.0)
        return f"{math.degrees(2 * math.acos(alike)):.0f}°"
    return ",  ".join(f"{lane:g}" for lane in pose.position)


def _arrows(gizmo: Gizmo, arm: float, lens: Lens, flat: bool) -> Iterator[Grip]:
    pose, centre = gizmo.pose, np.array(gizmo.pose.position)
    yield Grip(
        "ground", "text", np.array([[centre, centre]]), partial(_slide, gizmo, up_axis(flat)), knob=True
    )
    for axis, role in zip(np.eye(3), AXIS_ROLES, strict=True):
        if abs(axis @ lens.axes[2]) < _END_ON:
            shaft = np.array([[centre + axis * arm * 0.2, centre + axis * arm]])
            yield Grip(role, role, shaft, partial(_shift, pose, axis), arrowhead=True)


def _rings(gizmo: Gizmo, arm: float, lens: Lens, flat: bool) -> Iterator[Grip]:
    for axis, role in zip(np.eye(3), AXIS_ROLES, strict=True):
        allowed = gizmo.turn is Turn.FREE or axis @ up_axis(flat) == 1
        if allowed and abs(axis @ lens.axes[2]) > 0.05:
            ring = figures.circles(gizmo.pose.position, arm, axis)
            yield Grip(role, role, ring, partial(_turn, gizmo.pose, axis))


def _faces(pose: Pose, lens: Lens) -> Iterator[Grip]:
    for lane, (axis, role) in enumerate(zip(pose.axes, AXIS_ROLES, strict=True)):
        if abs(axis @ lens.axes[2]) < _END_ON:
            for side in (1, -1):
                face = pose.position + axis * side * pose.size[lane] / 2
                follow = partial(_stretch, pose, lane, axis * side)
                yield Grip(f"{role}{side:+}", role, np.array([[face, face]]), follow, knob=True)


def _stepped(metres: Array | float, pointer: Pointer) -> Array:
    step = COARSE_METRES if pointer.ctrl else FINE_METRES
    return np.round(np.divide(metres, step)) * step


def _moved(pose: Pose, offset: Array) -> Pose:
    return pose._replace(position=as_point((pose.position + offset).round(4) + 0.0))


def _travel(pose: Pose, axis: Array, start: Pointer, now: Pointer) -> float | None:
    before, after = (pointer.ray.along_line(pose.position, axis) for pointer in (start, now))
    return None if before is None or after is None else float(_stepped(after - before, now))


def _slide(gizmo: Gizmo, normal: Array, start: Pointer, now: Pointer) -> Pose | None:
    pose = gizmo.pose
    if gizmo.slide is Slide.SURFACE and now.surface is not None:
        return pose._replace(position=as_point(_stepped(np.array(now.point), now).round(4) + 0.0))
    before, after = (pointer.on_plane(pose.position, normal) for pointer in (start, now))
    return None if before is None or after is None else _moved(pose, _stepped(after - before, now))


def _shift(pose: Pose, axis: Array, start: Pointer, now: Pointer) -> Pose | None:
    travel = _travel(pose, axis, start, now)
    return None if travel is None else _moved(pose, axis * travel)


def _stretch(pose: Pose, lane: int, outward: Array, start: Pointer, now: Pointer) -> Pose | None:
    """Move one face and leave the opposite one where it is."""
    travel = _travel(pose, outward, start, now)
    if travel is None:
        return None
    size = list(pose.size)
    size[lane] = round(max(size[lane] + travel, FINE_METRES), 4)
    return _moved(pose, outward * (size[lane] - pose.size[lane]) / 2)._replace(size=as_point(size))


def _turn(pose: Pose, axis: Array, start: Pointer, now: Pointer) -> Pose | None:
    before, after = (pointer.on_plane(pose.position, axis) for pointer in (start, now))
    if before is None or after is None:
        return None
    before, after = before - pose.position, after - pose.position
    degrees = math.degrees(math.atan2(np.cross(before, after) @ axis, before @ after))
    step = COARSE_DEGREES if now.ctrl else FINE_DEGREES
    turn = turn_about(axis, math.radians(round(degrees / step) * step))
    x, y, z, w = (combine(turn, pose.quaternion).round(6) + 0.0).tolist()
    return pose._replace(quaternion=(x, y, z, w))
