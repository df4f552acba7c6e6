"""The agent from the side, to scale, over the cells that its settings round to."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from engine.nav.settings import BakeSettings
from engine.view.colours import Role
from widgets import theme
from widgets.parts import describe

_HEIGHT = 112
_FLOOR = 10
_FINEST_RULING = 3.5


class AgentDiagram(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._settings = BakeSettings()
        self._role: Role = "purple"
        self.setFixedHeight(_HEIGHT)
        describe(
            self, "The agent to scale", "Dashed: the cells that it needs. Beside it: its step and its ramp."
        )

    def show_settings(self, settings: BakeSettings, role: Role) -> None:
        self._settings, self._role = settings, role
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        settings = self._settings
        width = (2 * settings.radius_cells + 1) * settings.cell_size
        height = settings.height_cells * settings.cell_height
        scale = min((_HEIGHT - _FLOOR - theme.GAP) / height, self.width() * 0.42 / width)
        cell_width, cell_height = settings.cell_size * scale, settings.cell_height * scale
        needed = QRectF(2 * theme.GAP, -height * scale, width * scale, height * scale)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("sunken"))
            painter.drawRoundedRect(self.rect(), theme.RADIUS, theme.RADIUS)
            painter.translate(0, _HEIGHT - _FLOOR)
            self._paint_cells(painter, needed.left(), cell_width, cell_height)
            self._paint_ground(painter, needed.right() + 2 * theme.GAP, settings.climb_cells * cell_height)
            radius = max(settings.radius, 0) * scale
            body = QRectF(needed.center().x() - radius, 0, 2 * radius, -max(settings.height, 0) * scale)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(self._role))
            painter.drawRoundedRect(body.normalized(), radius, radius)
            painter.setPen(QPen(theme.colour("text"), 1, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(needed)

    def _paint_cells(self, painter: QPainter, left: float, width: float, height: float) -> None:
        painter.setPen(theme.colour("line", 0.55))
        if width >= _FINEST_RULING:
            for column in range(int(self.width() / width) + 1):
                x = left % width + column * width
                painter.drawLine(QLineF(x, 0, x, -_HEIGHT))
        if height >= _FINEST_RULING:
            for level in range(int(_HEIGHT / height) + 1):
                painter.drawLine(QLineF(0, -level * height, self.width(), -level * height))

    def _paint_ground(self, painter: QPainter, step_at: float, step: float) -> None:
        """The floor, the tallest step, and the steepest ramp."""
        degrees = max(min(self._settings.slope, self._settings.steepest_ramp), 0)
        foot, step = step_at + 7 * theme.GAP, min(step, _HEIGHT / 2)
        run = min(self.width() - foot, (_HEIGHT * 0.7 - step) / max(math.tan(math.radians(degrees)), 1e-6))
        top = -step - run * math.tan(math.radians(degrees))
        outline = [
            (0, 0),
            (step_at, 0),
            (step_at, -step),
            (foot, -step),
            (foot + run, top),
            (self.width(), top),
        ]
        points = [QPointF(*point) for point in outline]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("line"))
        painter.drawPolygon(QPolygonF([*points, QPointF(self.width(), _FLOOR), QPointF(0, _FLOOR)]))
        painter.setPen(QPen(theme.colour("navmesh"), 2))
        painter.drawPolyline(points)
        painter.setPen(theme.colour("text"))
        painter.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        climb = self._settings.climb_cells * self._settings.cell_height
        painter.drawText(QPointF(step_at + 4, -step - 5), f"{climb:.3g} m")
        painter.drawText(QPointF(foot + 2 * theme.GAP, -step + 4), f"{degrees:.0f}°")
