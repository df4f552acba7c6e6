"""Shows the open diagram: the camera, the glide to a new layout, and all that is drawn over the cards."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np
from PySide6.QtCore import QEasingCurve, QPoint, QPointF, QVariantAnimation, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from engine.ai.layout.geometry import Point, Rect, Size
from engine.editor.behaviour.diagram import Diagram
from engine.editor.behaviour.live import LiveModel
from engine.editor.behaviour.model import BehaviourModel
from engine.ogt.problems import Problem
from engine.project.session import Session
from widgets import theme
from widgets.behaviour import primitives
from widgets.behaviour.camera import FARTHEST, Camera
from widgets.behaviour.painter import DETAIL_ZOOM, DiagramPainter, Look, draw_blocks
from widgets.parts import follow

NARROW_WIDTH = 560

_READABLE_ZOOM = 0.5
_READABLE_TREE_ZOOM = 0.7
"""A tree reads well in part, and a machine only whole."""
_GLIDE_MILLISECONDS = 160
_DOT_SPACING = 32
_OVERHANG = 60
"""How far glows, badges and notes reach past a card."""


class DiagramView(QWidget):
    """Only what is in sight is drawn, so a large tree pans as quickly as a small one."""

    camera_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.model, self.live = session.model(BehaviourModel), session.model(LiveModel)
        self.camera = Camera()
        self.found: Collection[int] = ()
        self._fits = True
        """Until the user moves the camera, it keeps the whole diagram in sight."""
        self._drawn = Diagram()
        self._from_boxes: dict[int, Rect] = {}
        self._from_camera = self.camera
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_GLIDE_MILLISECONDS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._repaint)
        self.model.set_measure(primitives.measure)
        follow(self, self.model.edited, self._remember_places)
        follow(self, self.model.changed, self._follow_diagram)
        follow(self, self.model.page_changed, self._turn_page)
        follow(self, self.model.revealed, self.bring_into_sight)
        for signal in (self.model.selection_changed, self.model.problems_changed, self.live.changed):
            follow(self, signal, self._repaint)

    @property
    def extent(self) -> Size:
        return Size(self.width(), self.height())

    def pixel_of(self, point: Point) -> QPoint:
        return primitives.spot(self.camera.to_pixel(point)).toPoint()

    def point_at(self, pixel: QPointF) -> Point:
        return self.camera.to_diagram(primitives.point_of(pixel))

    def look_through(self, camera: Camera, *, glide: bool = False, fits: bool = False) -> None:
        if glide and camera != self.camera:
            self._start_glide()
        elif not glide:
            self._glide.stop()
        self.camera, self._fits = camera, fits
        self.camera_changed.emit()
        self.update()

    def fit(self) -> None:
        camera = Camera.fitting(self.model.diagram.bounds, self.extent, FARTHEST)
        self.look_through(camera, glide=True, fits=camera.zoom >= _READABLE_ZOOM)

    def zoom(self, factor: float) -> None:
        self.look_through(self.camera.zoomed(factor, complex(*self.extent) / 2), glide=True)

    def bring_into_sight(self, line: int) -> None:
        entry = self.model.entry(line)
        if card := entry and self.model.diagram.card_of(entry):
            camera = self.camera
            if camera.zoom < DETAIL_ZOOM:
                camera = Camera().centred_on(card.box.centre, self.extent)
            camera = camera.showing(card.box, self.extent)
            self.look_through(camera, glide=True, fits=self._fits and camera == self.camera)

    def problems_by_card(self) -> dict[int, list[Problem]]:
        found: defaultdict[int, list[Problem]] = defaultdict(list)
        for line, problems in self.model.problems.items():
            for card_line in self._card_lines([line]):
                found[card_line] += problems
        return found

    def look(self) -> Look:
        return Look(
            selected=self._card_lines(entry.line for entry in self.model.selected),
            found=self._card_lines(self.found),
            breakpoints=self._card_lines(self.live.breakpoints()),
            problems=self.problems_by_card(),
            marks=self.live.marks(),
            heat=self.live.heat(),
            roles=self.live.state_roles(),
        )

    def draw_over(self, painter: QPainter) -> None:
        """For what the pointer adds, in the diagram's coordinates."""

    def paintEvent(self, event: QPaintEvent) -> None:
        diagram, look, camera = self.model.diagram, self.look(), self._camera_now()
        area, self._drawn = camera.area(self.extent).grown(_OVERHANG), diagram
        if (share := self._share) < 1:
            moving = (card for card in diagram.within(area) if card.line in self._from_boxes)
            look.gliding = {c.line: _between(self._from_boxes[c.line], c.box, share) for c in moving}
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("sunken"))
            self._draw_dots(painter, camera)
            painter.setTransform(camera.transform)
            if camera.zoom < DETAIL_ZOOM:
                draw_blocks(painter, diagram.touching(area), look)
            else:
                DiagramPainter(painter, diagram, look).draw(area)
            self.draw_over(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.model.set_narrow(self.width() < NARROW_WIDTH)
        self.look_through(self._fitting() if self._fits else self.camera, fits=self._fits)

    def _draw_dots(self, painter: QPainter, camera: Camera) -> None:
        if camera.zoom >= _READABLE_ZOOM:
            step, origin = _DOT_SPACING * camera.zoom, camera.to_pixel(0)
            xs = np.arange(origin.real % step, self.width(), step)
            ys = np.arange(origin.imag % step, self.height(), step)
            painter.setPen(QPen(theme.colour("line"), 1))
            painter.drawPointsNp(*(lanes.ravel() for lanes in np.meshgrid(xs, ys)))

    def _card_lines(self, lines: Iterable[int]) -> set[int]:
        """What is folded away, or inside a state, shows on the card that hides it."""
        entries = filter(None, map(self.model.entry, lines))
        return {card.line for card in map(self.model.diagram.card_of, entries) if card}

    @property
    def _share(self) -> float:
        return self._glide.currentValue() if self._glide.state() is QVariantAnimation.State.Running else 1.0

    def _camera_now(self) -> Camera:
        return self._from_camera.towards(self.camera, self._share)

    def _start_glide(self) -> None:
        if self._share == 1:
            self._from_boxes = {}
        self._from_camera = self._camera_now()
        self._glide.stop()
        self._glide.start()

    def _remember_places(self, moves: dict[int, int]) -> None:
        self._start_glide()
        shown = [] if self._drawn.is_machine else self._drawn.within(self.camera.area(self.extent))
        self._from_boxes = {moves[card.line]: card.box for card in shown if card.line in moves}
        self._drawn = Diagram()

    def _fitting(self) -> Camera:
        diagram = self.model.diagram
        least = _READABLE_ZOOM if diagram.is_machine else _READABLE_TREE_ZOOM
        camera = Camera.fitting(diagram.bounds, self.extent, least)
        return camera.showing(diagram.cards[0].box, self.extent) if diagram.cards else camera

    def _follow_diagram(self) -> None:
        self.look_through(self._fitting() if self._fits else self.camera, glide=True, fits=self._fits)

    def _turn_page(self) -> None:
        self.look_through(self._fitting(), fits=True)

    def _repaint(self, *_: object) -> None:
        self.update()


def _between(start: Rect, end: Rect, share: float) -> Rect:
    return end.moved((start.corner - end.corner) * (1 - share))
