"""Editing the shape of an area or an obstacle: its gizmo, its corners and its fields."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from engine.arrays import Array, Quat, Vec3
from engine.editor.bindings import Binding
from engine.nav.markup_reader import MAX_POINTS
from engine.nav.shapes import Box, Cylinder, Prism, Shape
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.schema import Field, Kind
from engine.ogt.spelling import spell_point
from engine.view.geometry import Pose, as_point
from engine.view.handles import Handle, Slide

Numbers: TypeAlias = Mapping[str, Sequence[Sequence[float]]]
"""By key, the numbers of each line of a block."""

_DECIMALS = 4
_LEAST_METRES = 0.05
_KINDS = (Box, Cylinder, Prism)
_SHAPE = Field("shape", Kind.ENUM, 0, "Its outline, seen from above.", choices=("box", "cylinder", "prism"))
_TURN = Field("turn", Kind.F32, 0.0, "Its turn about y.", low=-180, high=180, unit="°")
_ZERO = (0.0, 0.0, 0.0)
_FIELDS: dict[type, tuple[Field, ...]] = {
    Box: (
        Field("center", Kind.VEC3, _ZERO, "Its middle.", unit="m"),
        Field("size", Kind.VEC3, _ZERO, "Its full extent.", low=0, unit="m"),
    ),
    Cylinder: (
        Field("center", Kind.VEC3, _ZERO, "The middle of its base.", unit="m"),
        Field("radius", Kind.F32, 1.0, "From its middle to its side.", low=_LEAST_METRES, unit="m"),
        Field("height", Kind.F32, 2.0, "From its base to its top.", low=0, unit="m"),
    ),
    Prism: (
        Field("bottom", Kind.F32, 0.0, "Its lowest y.", unit="m"),
        Field("top", Kind.F32, 0.0, "Its highest y.", unit="m"),
    ),
}


def turn_of(yaw: float) -> Quat:
    return 0.0, math.sin(yaw / 2), 0.0, math.cos(yaw / 2)


def yaw_of(turn: Quat) -> float:
    return math.remainder(2 * math.atan2(turn[1], turn[3]), math.tau)


def pose_of(shape: Shape) -> Pose:
    """The box around it, which turns with it if it is a box itself."""
    if isinstance(shape, Box):
        return Pose(shape.center, turn_of(shape.yaw), shape.size)
    low, high = np.array(shape.bounds)
    return Pose(as_point(((low + high) / 2).round(_DECIMALS)), size=as_point((high - low).round(_DECIMALS)))


def posed(shape: Shape, pose: Pose) -> Shape:
    """The shape after a gizmo has taken it from `pose_of(shape)` to `pose`."""
    start, (x, y, z), (width, height, depth) = pose_of(shape), pose.position, pose.size
    if isinstance(shape, Cylinder):
        return Cylinder((x, y - height / 2, z), (depth if width == start.size[0] else width) / 2, height)
    if isinstance(shape, Prism):
        offsets = (shape.outline - start.position[::2]) * pose.size[::2] / np.maximum(start.size[::2], 1e-9)
        points = turned(offsets, yaw_of(pose.quaternion)) + np.array([x, z])
        return Prism(tuple(map(tuple, points.tolist())), y - height / 2, y + height / 2)
    return Box(pose.position, pose.size, yaw_of(pose.quaternion))


def turned(offsets: Array, yaw: float) -> Array:
    cos, sin = math.cos(yaw), math.sin(yaw)
    return offsets @ np.array([(cos, -sin), (sin, cos)])


def set_numbers(block: Entry, lines: Numbers) -> edits.Edit:
    """Give a block just these lines of each key. A line that already says so keeps its spelling."""
    changes, added = list[edits.Edit](), list[str]()
    for key, wanted in lines.items():
        written = block.all(key)
        for line, numbers in zip(written, wanted, strict=False):
            old = [token.number or 0.0 for token in line.values]
            if len(old) != len(numbers) or math.dist(old, numbers) > 10**-_DECIMALS:
                changes.append(edits.set_values(line, spell_point(*numbers, decimals=_DECIMALS)))
        changes += map(edits.remove, written[len(wanted) :])
        added += (" ".join([key, *spell_point(*each, decimals=_DECIMALS)]) for each in wanted[len(written) :])
    changes += [edits.insert(block, "\n".join(added))] if added else []
    return [splice for change in changes for splice in change]


@dataclass(frozen=True)
class ShapeEditor:
    """Areas and obstacles write their shapes differently, so each brings its own `read` and `write`."""

    read: Callable[[], Shape | None]
    write: Callable[[Shape, Hashable], object]

    @property
    def layout(self) -> Hashable:
        """What decides which fields it has."""
        return type(self.read()).__name__, len(self.corners)

    @property
    def corners(self) -> tuple[tuple[float, float], ...]:
        shape = self.read()
        return shape.points if isinstance(shape, Prism) else ()

    def bindings(self) -> list[Binding]:
        """They hold until its `layout` changes."""
        shape: Any = self.read()
        if shape is None:
            return []

        def get(name: str) -> Any:
            return getattr(self.read(), name, getattr(shape, name))

        def put(name: str, value: Any, gesture: Hashable) -> None:
            if isinstance(present := self.read(), type(shape)):
                self.write(present._replace(**{name: value}), gesture)

        found = [Binding(_SHAPE, lambda: _KINDS.index(type(shape)), self._convert)]
        found += (Binding(it, partial(get, it.name), partial(put, it.name)) for it in _FIELDS[type(shape)])
        if isinstance(shape, Box):
            degrees = Binding(
                _TURN,
                lambda: round(math.degrees(math.remainder(get("yaw"), math.tau)), 1),
                lambda value, gesture: put("yaw", math.radians(value), gesture),
            )
            found.append(degrees)
        return found

    def corner_bindings(self) -> list[Binding]:
        def bind(at: int) -> Binding:
            field = Field(f"corner {at + 1}", Kind.VEC2, (0.0, 0.0), "Its x and z.", unit="m")
            return Binding(field, lambda: self.corners[at], partial(self._set_corner, at))

        return [bind(at) for at in range(len(self.corners))]

    def handles(self, owner: Hashable) -> Iterator[Handle]:
        def move(at: int, point: Vec3, gesture: Hashable) -> None:
            self._set_corner(at, point[::2], gesture)

        if isinstance(shape := self.read(), Prism):
            for at, (x, z) in enumerate(shape.points):
                tip = f"Corner {at + 1}. The outline stays convex."
                yield Handle((owner, at), (x, shape.bottom, z), partial(move, at), "text", tip, Slide.LEVEL)

    def place(self, start: Shape, pose: Pose, gesture: Hashable) -> None:
        """Each step of a drag starts from the shape that the drag began on."""
        self.write(posed(start, pose), gesture)

    def add_corner(self) -> None:
        """In the middle of the longest side."""
        if 0 < len(points := self.corners) < MAX_POINTS:
            at = max(range(len(points)), key=lambda each: math.dist(points[each - 1], points[each]))
            x, z = np.mean([points[at - 1], points[at]], axis=0).tolist()
            self._set_corners((*points[:at], (x, z), *points[at:]))

    def remove_corner(self, at: int) -> None:
        if len(points := self.corners) > 3:
            self._set_corners(points[:at] + points[at + 1 :])

    def _set_corner(self, at: int, point: tuple[float, float], gesture: Hashable) -> None:
        """An outline that is convex is kept so. One that is not may be moved freely, to mend it."""
        points = (*self.corners[:at], point, *self.corners[at + 1 :])
        if Prism(points, 0, 0).is_convex or not Prism(self.corners, 0, 0).is_convex:
            self._set_corners(points, gesture)

    def _set_corners(self, points: tuple[tuple[float, float], ...], gesture: Hashable = None) -> None:
        if isinstance(shape := self.read(), Prism):
            self.write(shape._replace(points=points), gesture)

    def _convert(self, kind: int, gesture: Hashable) -> None:
        """To the shape of another kind that takes about the same room."""
        if (shape := self.read()) is None or isinstance(shape, _KINDS[kind]):
            return
        pose, (low, high) = pose_of(shape), shape.bounds
        (x, _, z), (width, height, depth) = pose.position, pose.size
        outline = shape.outline[:: 4 if isinstance(shape, Cylinder) else 1].round(2)
        offered = (
            Box(pose.position, pose.size),
            Cylinder((x, low[1], z), max(width / 2, depth / 2, _LEAST_METRES), height),
            Prism(tuple(map(tuple, outline.tolist())), low[1], high[1]),
        )
        self.write(offered[kind], gesture)
