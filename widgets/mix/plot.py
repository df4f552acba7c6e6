"""A small plot whose settings are changed by dragging grips on it."""

import math
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPolygonF

from engine.arrays import Array
from engine.view.colours import Role
from widgets import theme
from widgets.mix.backdrop import Backdrop
from widgets.mix.painting import LEFT, RIGHT, caption, fill_rounded, fill_under, pen, polygon
from widgets.parts import describe

_REACH = 14
_GRIP_RADIUS = 5


Move: TypeAlias = Callable[[float, float], Mapping[str, Any]]
"""Answers the settings for a grip's new place."""


class Grip(NamedTuple):
    x: float
    y: float
    move: Move
    text: str


class Picture(Backdrop):
    """Places on it are shares of the plot, from its left and from its bottom."""

    edited = Signal(object, object)
    """The settings that changed, and the drag that they belong to."""

    def __init__(self, name: str, help_text: str, role: Role) -> None:
        super().__init__()
        self.settings: Mapping[str, Any] = {}
        self.role = role
        self.is_active = True
        self.drag: Hashable = None
        self._grips: dict[str, Grip] = {}
        self._near: str | None = None
        self.setMouseTracking(True)
        self.setMinimumSize(120, 40)
        describe(self, name, help_text)

    @abstractmethod
    def grips(self) -> dict[str, Grip]:
        """What can be dragged, by name."""

    @abstractmethod
    def draw_readings(self, painter: QPainter) -> None:
        """What moves with the sound."""

    def show_settings(self, settings: Mapping[str, Any], *, active: bool = True) -> None:
        self.settings, self.is_active = settings, active
        self._grips = self.grips()
        self.redraw()

    @property
    def area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(8, 8, -8, -15)

    @property
    def tint(self) -> Role:
        return self.role if self.is_active else "dim"

    def point(self, x: float, y: float) -> QPointF:
        area = self.area
        return QPointF(area.left() + x * area.width(), area.bottom() - y * area.height())

    def line(self, xs: Array, ys: Array) -> QPolygonF:
        area = self.area
        return polygon(area.left() + xs * area.width(), area.bottom() - ys * area.height())

    def draw_grid(
        self, painter: QPainter, across: Iterable[tuple[float, str]], up: Iterable[tuple[float, str]]
    ) -> None:
        area, rule = self.area, theme.colour("line", 0.45)
        for share, text in across:
            x = round(self.point(share, 0).x())
            painter.fillRect(QRectF(x, area.top(), 1, area.height()), rule)
            caption(painter, x, area.bottom() + 8, text)
        for share, text in up:
            y = round(self.point(0, share).y())
            painter.fillRect(QRectF(area.left(), y, area.width(), 1), rule)
            if area.height() > 70:
                caption(painter, area.left() + 1, y + 7, text, "faint", LEFT)

    def draw_curve(self, painter: QPainter, xs: Array, ys: Array, fill_to: float = 0.0) -> None:
        curve = self.line(xs, ys)
        fill_under(painter, curve, self.point(0, fill_to).y(), theme.colour(self.tint, 0.1))
        painter.setPen(pen(self.tint, 1.75))
        painter.drawPolyline(curve)

    def draw_note(self, painter: QPainter, text: str, role: Role = "text") -> None:
        """A reading in the lower right corner."""
        caption(painter, self.area.right() - 3, self.area.bottom() - 8, text, role, RIGHT)

    def draw_marks(self, painter: QPainter) -> None:
        self.draw_readings(painter)
        for name, grip in self._grips.items():
            self._draw_grip(painter, grip, name == self._near)

    def _draw_grip(self, painter: QPainter, grip: Grip, is_near: bool) -> None:
        at = self.point(grip.x, grip.y)
        painter.setPen(pen(self.tint, 2))
        painter.setBrush(theme.colour("text" if is_near else "sunken"))
        painter.drawEllipse(at, _GRIP_RADIUS, _GRIP_RADIUS)
        if is_near:
            width = painter.fontMetrics().horizontalAdvance(grip.text) + 10
            left = min(max(at.x() - width / 2, 2), self.width() - width - 2)
            pill = QRectF(left, at.y() + (10 if at.y() < 30 else -26), width, 16)
            fill_rounded(painter, pill, theme.colour("hover"))
            caption(painter, pill.center().x(), pill.center().y(), grip.text, "text")

    def _grip_at(self, place: QPointF) -> str | None:
        gaps = {name: self.point(grip.x, grip.y) - place for name, grip in self._grips.items()}
        reach = {name: math.hypot(gap.x(), gap.y()) for name, gap in gaps.items()}
        return min((name for name in reach if reach[name] <= _REACH), key=reach.__getitem__, default=None)

    def _hover(self, name: str | None) -> None:
        if name != self._near:
            self._near = name
            self.setCursor(Qt.CursorShape.OpenHandCursor if name else Qt.CursorShape.ArrowCursor)
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._hover(self._grip_at(event.position()))
        self.drag = object() if self._near and event.button() is Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.drag and (grip := self._grips.get(self._near or "")):
            area, at = self.area, event.position()
            x, y = (at.x() - area.left()) / area.width(), (area.bottom() - at.y()) / area.height()
            self.edited.emit(grip.move(min(max(x, 0), 1), min(max(y, 0), 1)), self.drag)
        else:
            self._hover(self._grip_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.drag = None
        self.show_settings(self.settings, active=self.is_active)

    def leaveEvent(self, event: QEvent) -> None:
        if not self.drag:
            self._hover(None)
