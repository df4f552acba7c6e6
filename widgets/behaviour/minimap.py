"""The whole diagram in a corner, while the canvas shows only a part of it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from engine.ai.layout.geometry import Size
from engine.editor.behaviour.diagram import Diagram
from widgets import theme
from widgets.behaviour import primitives
from widgets.behaviour.camera import Camera
from widgets.behaviour.painter import Look, draw_blocks
from widgets.behaviour.view import DiagramView
from widgets.parts import describe, follow

_SIZE = Size(136, 96)
_LEAST_SIDE = 24


class Minimap(QWidget):
    def __init__(self, view: DiagramView) -> None:
        super().__init__(view)
        self._view = view
        self._picture: tuple[Diagram, str, QPixmap] | None = None
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        describe(self, "Minimap", "Click or drag to look at another part. The dot is the running node.")
        view.camera_changed.connect(self._follow)
        follow(self, view.live.changed, lambda: self.update())

    @property
    def _camera(self) -> Camera:
        return Camera.fitting(
            self._view.model.diagram.bounds, Size(self.width(), self.height()), 0, theme.GAP
        )

    def _follow(self) -> None:
        view, diagram = self._view, self._view.model.diagram
        width, height = diagram.bounds.size
        scale = Camera.fitting(diagram.bounds, _SIZE, 0, theme.GAP).zoom
        self.setFixedSize(
            *(round(max(side * scale, _LEAST_SIDE)) + 2 * theme.GAP for side in (width, height))
        )
        self.move(view.width() - self.width() - theme.GAP, view.height() - self.height() - theme.GAP)
        shows_all = all(map(view.camera.area(view.extent).holds, diagram.bounds.corners))
        self.setVisible(bool(diagram.cards) and not shows_all and view.width() > 3 * self.width())
        self.update()

    def _blocks(self) -> QPixmap:
        diagram = self._view.model.diagram
        if self._picture is None or self._picture[:2] != (diagram, theme.name()):
            pixmap = QPixmap(self.size() * self.devicePixelRatioF())
            pixmap.setDevicePixelRatio(self.devicePixelRatioF())
            pixmap.fill(theme.colour("panel"))
            with QPainter(pixmap) as painter:
                painter.setTransform(self._camera.transform)
                draw_blocks(painter, diagram.cards, Look())
            self._picture = diagram, theme.name(), pixmap
        return self._picture[2]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._blocks())
            painter.setPen(theme.colour("line"))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
            painter.setTransform(self._camera.transform)
            painter.setPen(QPen(theme.colour("accent"), 0))
            painter.setBrush(theme.colour("accent", 0.12))
            painter.drawRect(primitives.rect(self._view.camera.area(self._view.extent)))
            if card := self._view.running_card():
                painter.resetTransform()
                at = self._camera.to_pixel(card.box.centre)
                primitives.draw_icon(painter, "circle", theme.colour("panel"), at, 14)
                primitives.draw_icon(painter, "play-circle", theme.colour("running"), at, 11)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self._camera.to_diagram(primitives.point_of(event.position()))
        self._view.look_through(self._view.camera.centred_on(point, self._view.extent))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._view.fit()
