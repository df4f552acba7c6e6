"""The diagram under the mouse: picking, dragging, ports, drops and tooltips."""

from contextlib import suppress

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip

from engine.ai.editing.values import comment_of
from engine.ai.layout.geometry import Point
from engine.ai.node import Node
from engine.editor.behaviour import actions
from engine.editor.behaviour.cards import Card
from engine.editor.behaviour.drops import Drop
from engine.ogt.problems import Refused
from engine.project.session import Session
from widgets import theme
from widgets.behaviour import gestures, ports, primitives
from widgets.behaviour.painter import DETAIL_ZOOM, FULL_ZOOM, Look
from widgets.behaviour.view import DiagramView
from widgets.parts import follow, tip

_NO_STATE = "Double-click here, or type a name, to add the first state."
_ZOOM_PER_NOTCH = 1.15
_NOTCH = 120
_SCROLL_MARGIN = 16
_SCROLL_MILLISECONDS = 16
_ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


class GraphCanvas(DiagramView):
    command_wanted = Signal(str)
    """The id of the command that a click stands for."""
    state_wanted = Signal(complex, bool)
    """A new state at a point, and whether the selected one should lead to it."""
    menu_wanted = Signal(QPoint)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.gesture: gestures.Gesture | None = None
        self.pending_drop: Drop | None = None
        """Where the node that is being chosen will go."""
        self._pressed: QPointF | None = None
        self._pointer = QPointF()
        self._is_panning = False
        self._hovered = 0
        self._scroller = QTimer(self, interval=_SCROLL_MILLISECONDS)
        self._scroller.timeout.connect(self._scroll_at_the_edge)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMouseTracking(True)
        self.setAcceptDrops(True)
        self.setAccessibleName("Behaviour graph")
        follow(self, self.model.selection_changed, self._describe_selection)
        follow(self, self.model.page_changed, self.cancel_gesture)
        follow(self, self.model.edited, lambda _: self.cancel_gesture())

    def shown_ports(self) -> list[ports.Port]:
        current, is_near = self.model.current, self.camera.zoom >= DETAIL_ZOOM
        return (
            ports.offered(self.model.diagram, self._hovered, current.line if current else 0)
            if is_near
            else []
        )

    def cancel_gesture(self) -> bool:
        gesture = self._end_gesture()
        if gesture:
            gesture.cancel()
        return gesture is not None

    def look(self) -> Look:
        look = super().look()
        look.lifted = self.gesture.lifted if self.gesture else ()
        return look

    def draw_over(self, painter: QPainter) -> None:
        if self.gesture:
            self.gesture.draw(painter)
        elif self.pending_drop:
            gestures.draw_drop(painter, self.pending_drop, 0, "")
        elif self.model.diagram.is_machine and not self.model.diagram.cards:
            painter.resetTransform()
            painter.setPen(theme.colour("dim"))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, _NO_STATE)
        else:
            for port in self.shown_ports():
                port.draw(painter)

    def _port_at(self, point: Point) -> ports.Port | None:
        return next((port for port in self.shown_ports() if port.holds(point)), None)

    def _card_at(self, point: Point, margin: float = 0) -> Card | None:
        port = self._port_at(point)
        labelled = (card for card, label in self.labels(self.camera.zoom).items() if label.box.holds(point))
        return port.card if port else next(labelled, None) or self.model.diagram.card_at(point, margin)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._pointer = event.position()
        point = self.point_at(event.position())
        self._hover(point)
        if event.button() is not Qt.MouseButton.LeftButton:
            return
        card, lines = self._card_at(point), [entry.line for entry in self.model.selected]
        if event.modifiers() & _ADDING:
            if card:
                others = [line for line in lines if line != card.line]
                self.model.select(others if card.line in lines else [*others, card.line])
        elif not card or card.line not in lines:
            self.model.select([card.line] if card else [])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._pointer = event.position() - self._pointer, event.position()
        if self._pressed is None:
            self._hover(self.point_at(self._pointer))
        elif self.gesture:
            self._drag()
        elif self._is_panning:
            self.look_through(self.camera.panned(primitives.point_of(moved)))
        elif (self._pointer - self._pressed).manhattanLength() >= QApplication.startDragDistance():
            self._begin_drag(event, self._pressed)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click, self._is_panning = self._pressed is not None and not self._is_panning, False
        self.unsetCursor()
        if gesture := self._end_gesture():
            with self.model.session.complaining():
                gesture.finish()
        elif was_click:
            self._click(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.point_at(event.position())
        if event.button() is not Qt.MouseButton.LeftButton or self._port_at(point):
            self.mousePressEvent(event)
        elif card := self._card_at(point):
            commented = card.commented_at(point) if self.camera.zoom >= FULL_ZOOM else 0
            self.model.select([commented or card.line])
            if commented:
                self.command_wanted.emit("comment")
            else:
                self.command_wanted.emit("open" if card.entry.key in ("state", "to", "use") else "rename")
        elif self.model.diagram.is_machine:
            self.state_wanted.emit(point, False)
        else:
            self.command_wanted.emit("add")

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms; two fingers pan, and zoom with Ctrl."""
        is_touchpad = event.phase() is not Qt.ScrollPhase.NoScrollPhase or event.angleDelta().x()
        if is_touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.look_through(
                self.camera.panned(primitives.point_of(QPointF(event.pixelDelta() or event.angleDelta())))
            )
        else:
            factor = _ZOOM_PER_NOTCH ** (event.angleDelta().y() / _NOTCH)
            self.look_through(self.camera.zoomed(factor, primitives.point_of(event.position())))

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = 0
        self.update()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasText() and not event.mimeData().hasUrls():
            text = event.mimeData().text()
            with suppress(Refused):
                keys = actions.keys_in(self.model, text)
                self.gesture = gestures.DropText(self.model, self.point_at(event.position()), text, keys)
                event.acceptProposedAction()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._pointer = event.position()
        self._drag()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.cancel_gesture()

    def dropEvent(self, event: QDropEvent) -> None:
        if gesture := self._end_gesture():
            gesture.move(self.point_at(event.position()))
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.setFocus()
            with self.model.session.complaining():
                gesture.finish()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            card = self._card_at(self.point_at(QPointF(event.pos())), ports.RADIUS)
            QToolTip.showText(event.globalPos(), tip(self.explanation(card)) if card else "", self)
            return True
        return super().event(event)

    def explanation(self, card: Card) -> str:
        part = self.model.part(card.entry)
        problems = (p.advice for p in self.problems_by_card().get(card.id, ()))
        about = part.kind.help if isinstance(part, Node) else ""
        lines = (
            card.title
            or f"To {card.entry.name}: {', '.join(row.text for row in card.rows if not row.commented)}",
            comment_of(card.entry),
            about,
            self.live.why(card.entry),
            *problems,
        )
        return "\n".join(filter(None, lines))

    def _hover(self, point: Point) -> None:
        card = self._card_at(point, ports.RADIUS / 2)
        if (line := card.line if card else 0) != self._hovered:
            self._hovered = line
            self.update()

    def _click(self, event: QMouseEvent) -> None:
        point = self.point_at(event.position())
        port, card = self._port_at(point), self._card_at(point)
        if event.button() is Qt.MouseButton.RightButton:
            if not card or card.entry not in self.model.selected:
                self.model.select([card.line] if card else [])
            self.menu_wanted.emit(event.globalPosition().toPoint())
        elif card and event.button() is Qt.MouseButton.LeftButton and not event.modifiers() & _ADDING:
            self.model.select([card.line])
            if port:
                self.command_wanted.emit(port.command)

    def _begin_drag(self, event: QMouseEvent, pressed: QPointF) -> None:
        if (
            not event.buttons() & Qt.MouseButton.LeftButton
            or event.modifiers() & Qt.KeyboardModifier.AltModifier
        ):
            self._is_panning = True
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self.look_through(self.camera.panned(primitives.point_of(self._pointer - pressed)))
            return
        self._pressed = None  # if the gesture is refused, it is refused once
        with self.model.session.complaining():
            self.gesture, self._pressed = self._gesture_from(self.point_at(pressed)), pressed
            self._scroller.start()
            self._drag()

    def _gesture_from(self, point: Point) -> gestures.Gesture:
        model, card = self.model, self._card_at(point)
        if card is None:
            return gestures.RubberBand(model, point)
        if not model.diagram.is_machine:
            return gestures.MoveNodes(model, point, card)
        if self._port_at(point):
            return gestures.Connect(model, point, card, lambda end: self.state_wanted.emit(end, True))
        if card.curve:
            return gestures.Redirect(model, point, card)
        self.look_through(self.camera)
        return gestures.MoveStates(model, point, card)

    def _drag(self) -> None:
        if self.gesture:
            self.gesture.move(self.point_at(self._pointer))
            self.update()

    def _end_gesture(self) -> gestures.Gesture | None:
        gesture, self.gesture, self._pressed = self.gesture, None, None
        self._scroller.stop()
        self.update()
        return gesture

    def _scroll_at_the_edge(self) -> None:
        x, y = self._pointer.x(), self._pointer.y()
        inside = [
            min(max(at, _SCROLL_MARGIN), size - _SCROLL_MARGIN)
            for at, size in zip((x, y), self.extent, strict=True)
        ]
        if past := complex(*inside) - complex(x, y):
            self.look_through(self.camera.panned(past / 2))
            self._drag()

    def _describe_selection(self) -> None:
        card = self.model.current and self.model.diagram.card_of(self.model.current)
        self.setAccessibleDescription(
            card.text if card else "Nothing is selected. Type to add, or use the arrow keys."
        )
