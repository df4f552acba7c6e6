"""Shows the open diagram: the camera, the glide to a new layout, and all that is drawn over the cards."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np
from PySide6.QtCore import QEasingCurve, QPoint, QPointF, QRect, QVariantAnimation, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from engine.ai.layout.geometry import Point, Rect, Size
from engine.ai.node import NodeId
from engine.editor.behaviour.breakpoints import CardBreakpoints
from engine.editor.behaviour.brief import Label, place_labels
from engine.editor.behaviour.cards import Card
from engine.editor.behaviour.diagram import Diagram
from engine.editor.behaviour.live import LiveModel
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.behaviour.view_memory import ViewMemory
from engine.editor.compare.model import Comparison
from engine.ogt.problems import Problem
from engine.project.session import Session
from widgets import theme
from widgets.behaviour import primitives
from widgets.behaviour.brief_painter import BriefPainter
from widgets.behaviour.camera import FARTHEST, NEAREST, Camera
from widgets.behaviour.painter import DETAIL_ZOOM, FULL_ZOOM, DiagramPainter, Look, draw_blocks
from widgets.parts import follow

NARROW_WIDTH = 560

_READABLE_ZOOM = 0.35
_DOTS_ZOOM = 0.6
_TIGHT_MARGIN = 12
_READABLE_TREE_ZOOM = 0.63
"""A tree reads well in part, and a machine only whole."""
_GLIDE_MILLISECONDS = 160
_DOT_SPACING = 32
_OVERHANG = 60
"""How far glows, badges and notes reach past a card."""
_LABEL_PIXELS = 80
"""Zoomed out, how far a transition's label reaches from its line."""


class DiagramView(QWidget):
    """Only what is in sight is drawn, so a large tree pans as quickly as a small one."""

    camera_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.model, self.live = session.model(BehaviourModel), session.model(LiveModel)
        self._breakpoints = session.model(CardBreakpoints)
        self._cameras = session.model(ViewMemory).state.cameras
        self._comparison = session.model(Comparison)
        self._labels: tuple[Diagram | None, float, dict[Card, Label]] = None, 0, {}
        self._followed: NodeId | None = None
        self._page = ""
        self.camera = Camera()
        self.found: Collection[int] = ()
        self._fits = True
        """Until the user moves the camera, it keeps the whole diagram in sight."""
        self._drawn, self._drawn_look = Diagram(), Look()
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
        follow(self, self.live.changed, self._follow_running)
        self._turn_page()
        for signal in (self.model.selection_changed, self.model.problems_changed):
            follow(self, signal, self._repaint)
        for signal in (self.live.changed, self._comparison.changed):
            follow(self, signal, self._repaint_if_changed)

    @property
    def extent(self) -> Size:
        return Size(self.width(), self.height())

    def pixel_of(self, point: Point) -> QPoint:
        return primitives.qt_point(self.camera.to_pixel(point)).toPoint()

    def point_at(self, pixel: QPointF) -> Point:
        return self.camera.to_diagram(primitives.point_of(pixel))

    def look_through(self, camera: Camera, *, glide: bool = False, fits: bool = False) -> None:
        if glide and camera != self.camera:
            self._start_glide()
        elif not glide:
            self._glide.stop()
        self.camera, self._fits = camera, fits
        if not fits:
            self._cameras[self._page] = camera.corner.real, camera.corner.imag, camera.zoom
        self.camera_changed.emit()
        self.update()

    def fit(self) -> None:
        self._cameras.pop(self._page, None)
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

    def problems_by_card(self) -> dict[NodeId, list[Problem]]:
        found: defaultdict[NodeId, list[Problem]] = defaultdict(list)
        for line, problems in self.model.problems.items():
            for card in self._card_ids([line]):
                found[card] += problems
        return found

    def look(self) -> Look:
        points = sorted(self._breakpoints.shown().items(), key=lambda point: point[1])
        shown = self.model.behaviour
        return Look(
            selected=self._card_ids(entry.line for entry in self.model.selected),
            found=self._card_ids(self.found),
            breakpoints={card: is_on for entry, is_on in points for card in self._card_ids([entry.line])},
            changed=self._card_ids(self._comparison.changed_lines(shown.document) if shown else ()),
            problems=self.problems_by_card(),
            marks=self.live.marks(),
            heat=self.live.heat(),
            scores=self.live.score_bars(),
            roles=self.live.state_roles(),
        )

    def running_card(self) -> Card | None:
        entry = self.live.running_entry()
        return self.model.diagram.card_of(entry) if entry else None

    def labels(self, zoom: float) -> dict[Card, Label]:
        """Where transitions' labels stand while the view is zoomed out."""
        diagram = self.model.diagram
        if not (diagram.is_machine and DETAIL_ZOOM <= zoom < FULL_ZOOM):
            return {}
        if self._labels[:2] != (diagram, zoom):
            self._labels = diagram, zoom, place_labels(diagram, zoom, primitives.measure)
        return self._labels[2]

    def draw_over(self, painter: QPainter) -> None:
        """For what the pointer adds, in the diagram's coordinates."""

    def paintEvent(self, event: QPaintEvent) -> None:
        diagram, look, camera = self.model.diagram, self.look(), self._camera_now()
        self._drawn, self._drawn_look = diagram, look
        corners = (complex(at.x(), at.y()) for at in (event.rect().topLeft(), event.rect().bottomRight()))
        area = Rect.through([*map(camera.to_diagram, corners)]).grown(_OVERHANG + _LABEL_PIXELS / camera.zoom)
        if (share := self._share) < 1:
            moving = (card for card in diagram.within(area) if card.line in self._from_boxes)
            look.gliding = {c.line: _between(self._from_boxes[c.line], c.box, share) for c in moving}
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("sunken"))
            self._draw_dots(painter, camera)
            painter.setTransform(camera.transform)
            if camera.zoom < DETAIL_ZOOM:
                draw_blocks(painter, diagram.touching(area), look)
            elif camera.zoom < FULL_ZOOM:
                BriefPainter(painter, diagram, look, camera.zoom, self.labels(camera.zoom)).draw(area)
            else:
                DiagramPainter(painter, diagram, look).draw(area)
            self.draw_over(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.model.set_narrow(self.width() < NARROW_WIDTH)
        if self._fits:  # a panel's first size may have been too small to show what was left in sight
            self._turn_page()
        else:
            self.look_through(self.camera)

    def _draw_dots(self, painter: QPainter, camera: Camera) -> None:
        if camera.zoom >= _DOTS_ZOOM:
            step, origin = _DOT_SPACING * camera.zoom, camera.to_pixel(0)
            xs = np.arange(origin.real % step, self.width(), step)
            ys = np.arange(origin.imag % step, self.height(), step)
            painter.setPen(QPen(theme.colour("line"), 1))
            painter.drawPointsNp(*(coordinates.ravel() for coordinates in np.meshgrid(xs, ys)))

    def _card_ids(self, lines: Iterable[int]) -> set[NodeId]:
        """What is folded away, or inside a state, shows on the card that hides it."""
        entries = filter(None, map(self.model.entry, lines))
        return {card.id for card in map(self.model.diagram.card_of, entries) if card}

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
        self._page = self.model.page  # the opened state may have a new name
        self._start_glide()
        shown = [] if self._drawn.is_machine else self._drawn.within(self.camera.area(self.extent))
        self._from_boxes = {moves[card.line]: card.box for card in shown if card.line in moves}
        self._drawn = Diagram()

    def _fitting(self) -> Camera:
        diagram = self.model.diagram
        least = _READABLE_ZOOM if diagram.is_machine else _READABLE_TREE_ZOOM
        camera = Camera.fitting(diagram.bounds, self.extent, least, _TIGHT_MARGIN)
        return (
            camera.showing(diagram.cards[0].box, self.extent)
            if diagram.cards and camera.zoom == least
            else camera
        )

    def _follow_diagram(self) -> None:
        if self._page == self.model.page:  # or else the page is turning
            self.look_through(self._fitting() if self._fits else self.camera, glide=True, fits=self._fits)

    def _turn_page(self) -> None:
        """A page comes back as it was left, unless its cards are no longer there."""
        self._page, self._followed = self.model.page, None
        x, y, zoom = self._cameras.get(self._page, (0, 0, 0))
        left = Camera(complex(x, y), zoom) if FARTHEST <= zoom <= NEAREST else None
        if left and self.model.diagram.within(left.area(self.extent)):
            self.look_through(left)
        else:
            self.look_through(self._fitting(), fits=True)

    def _follow_running(self) -> None:
        """Only when another card runs, so that the user can look around meanwhile."""
        card = self.running_card() if self.live.follows and self.live.step is None else None
        if card and card.id != self._followed:
            self.bring_into_sight(card.line)
        self._followed = card.id if card else None

    def _repaint_if_changed(self) -> None:
        """Most ticks leave the picture as it was, or change only a running card's note."""
        if self.isVisible() and (look := self.look()) != self._drawn_look:
            nodes = look.renoted_since(self._drawn_look) if self._share == 1 else set()
            cards = [card for card in self.model.diagram.cards if card.id in nodes and not card.curve]
            if not nodes or len(cards) < len(nodes):
                self.update()
            for box in (card.box.grown(_OVERHANG) for card in cards):
                self.update(QRect(self.pixel_of(box.corner), self.pixel_of(complex(box.right, box.bottom))))

    def _repaint(self, *_: object) -> None:
        self.update()


def _between(start: Rect, end: Rect, share: float) -> Rect:
    return end.moved((start.corner - end.corner) * (1 - share))
