"""Which part of a diagram a canvas shows."""

from typing import NamedTuple

from PySide6.QtGui import QTransform

from engine.ai.layout.geometry import Point, Rect, Size

FARTHEST, NEAREST = 0.002, 3.0
MARGIN = 32


class Camera(NamedTuple):
    """`corner` is the point of the diagram at the canvas's top left."""

    corner: Point = 0
    zoom: float = 1.0

    @classmethod
    def fitting(cls, box: Rect, size: Size, least_zoom: float = FARTHEST, margin: float = MARGIN) -> "Camera":
        rooms = ((room - 2 * margin) / max(need, 1) for room, need in zip(size, box.size, strict=True))
        return cls(0, max(min(*rooms, 1.0), least_zoom)).centred_on(box.centre, size)

    @property
    def transform(self) -> QTransform:
        shift = -self.corner * self.zoom
        return QTransform(self.zoom, 0, 0, self.zoom, round(shift.real), round(shift.imag))

    def to_diagram(self, pixel: Point) -> Point:
        return self.corner + pixel / self.zoom

    def to_pixel(self, point: Point) -> Point:
        return (point - self.corner) * self.zoom

    def area(self, size: Size) -> Rect:
        return Rect.through([self.corner, self.to_diagram(complex(*size))])

    def centred_on(self, point: Point, size: Size) -> "Camera":
        return self._replace(corner=point - complex(*size) / 2 / self.zoom)

    def panned(self, pixels: Point) -> "Camera":
        return self._replace(corner=self.corner - pixels / self.zoom)

    def zoomed(self, factor: float, about: Point) -> "Camera":
        zoom = min(max(self.zoom * factor, FARTHEST), NEAREST)
        return Camera(self.to_diagram(about) - about / zoom, zoom)

    def showing(self, box: Rect, size: Size) -> "Camera":
        """Moved no more than it takes."""
        area = self.area(size).grown(-MARGIN / 2 / self.zoom)
        x = min(max(0, box.right - area.right), box.left - area.left)
        y = min(max(0, box.bottom - area.bottom), box.top - area.top)
        return self._replace(corner=self.corner + complex(x, y))

    def towards(self, other: "Camera", share: float) -> "Camera":
        zoom = 1 / (1 / self.zoom + (1 / other.zoom - 1 / self.zoom) * share)
        return Camera(self.corner + (other.corner - self.corner) * share, zoom)
