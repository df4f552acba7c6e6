"""Points, boxes and curves on the page, with y down."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

Point = complex
"""x + yj, so that points add and scale, `abs` is a length, and times 1j turns to the right."""


class Size(NamedTuple):
    width: float
    height: float


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def at(cls, corner: Point, size: Size) -> "Rect":
        return cls(corner.real, corner.imag, corner.real + size.width, corner.imag + size.height)

    @classmethod
    def centred(cls, centre: Point, size: Size) -> "Rect":
        return cls.at(centre - complex(*size) / 2, size)

    @classmethod
    def through(cls, points: Sequence[Point]) -> "Rect":
        xs, ys = [point.real for point in points], [point.imag for point in points]
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def size(self) -> Size:
        return Size(self.right - self.left, self.bottom - self.top)

    @property
    def corner(self) -> Point:
        return complex(self.left, self.top)

    @property
    def centre(self) -> Point:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    @property
    def corners(self) -> list[Point]:
        return [complex(x, y) for x in (self.left, self.right) for y in (self.top, self.bottom)]

    def grown(self, margin: float) -> "Rect":
        return Rect(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def moved(self, offset: Point) -> "Rect":
        return Rect.at(self.corner + offset, self.size)

    def transposed(self) -> "Rect":
        return Rect(self.top, self.left, self.bottom, self.right)

    def holds(self, point: Point) -> bool:
        return self.left <= point.real <= self.right and self.top <= point.imag <= self.bottom

    def overlaps(self, other: "Rect") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def distance(self, point: Point) -> float:
        x = max(self.left - point.real, 0, point.real - self.right)
        return math.hypot(x, max(self.top - point.imag, 0, point.imag - self.bottom))

    def reach(self, direction: Point) -> float:
        """How far the box extends from its centre along a unit vector."""
        width, height = self.size
        return (abs(direction.real) * width + abs(direction.imag) * height) / 2

    def border_towards(self, point: Point) -> Point:
        """Where a line from the centre to a point leaves the box."""
        way, (width, height) = point - self.centre, self.size
        share = max(abs(way.real) / width, abs(way.imag) / height) * 2
        return self.centre + way / share if share else self.centre

    def is_crossed(self, start: Point, end: Point) -> bool:
        """Whether a segment passes through the inside."""
        if not self.overlaps(Rect.through((start, end))):
            return False
        sides = [side(start, end, corner) for corner in self.corners]
        return min(sides) < 0 < max(sides)


def side(start: Point, end: Point, point: Point) -> float:
    """Positive to the right of a line, negative to its left."""
    return ((point - start) * (end - start).conjugate()).imag


def unit(vector: Point) -> Point:
    return vector / abs(vector) if vector else 1


class Curve(NamedTuple):
    """A smooth line from the first point to the last that is drawn towards those between."""

    controls: tuple[Point, ...]

    def arcs(self) -> Iterator[tuple[Point, Point, Point]]:
        """Quadratic Bézier pieces: start, control and end."""
        first, *inner, last = self.controls
        joints = [first, *((a + b) / 2 for a, b in pairwise(inner)), last]
        return zip(joints, inner or [(first + last) / 2], joints[1:], strict=False)

    def points(self, steps: int = 12) -> list[Point]:
        shares = [step / steps for step in range(1, steps + 1)]
        along = (
            (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t * t * c for a, b, c in self.arcs() for t in shares
        )
        return [self.controls[0], *along]

    def distance(self, point: Point) -> float:
        return min(_segment_distance(point, a, b) for a, b in pairwise(self.points()))


def _segment_distance(point: Point, start: Point, end: Point) -> float:
    share = ((point - start) / (end - start)).real if end != start else 0
    return abs(point - start - (end - start) * min(max(share, 0), 1))


class Obstacles:
    """Boxes that can be found by place, so that a large graph costs no more per card than a small one."""

    _CELL = 512

    def __init__(self, boxes: Iterable[Rect] = ()) -> None:
        self._cells: defaultdict[tuple[int, int], list[Rect]] = defaultdict(list)
        for box in boxes:
            self.add(box)

    def add(self, box: Rect) -> None:
        for cell in product(*self._spans(box)):
            self._cells[cell].append(box)

    def within(self, area: Rect) -> list[Rect]:
        columns, rows = self._spans(area)
        is_vast = len(columns) * len(rows) > len(self._cells)
        cells = self._cells if is_vast else product(columns, rows)
        return list({box: None for cell in cells for box in self._cells.get(cell, ()) if box.overlaps(area)})

    def crossed_by(self, points: Sequence[Point]) -> list[Rect]:
        near = self.within(Rect.through(points))
        pieces = [(Rect.through(piece), piece) for piece in pairwise(points)] if near else []
        return [
            box
            for box in near
            if any(box.overlaps(extent) and box.is_crossed(*piece) for extent, piece in pieces)
        ]

    def _spans(self, box: Rect) -> tuple[range, range]:
        left, top, right, bottom = (int(edge // self._CELL) for edge in box)
        return range(left, right + 1), range(top, bottom + 1)
