"""Hands Qt's mouse, key and drop events to the view's controls."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QElapsedTimer, QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import (
    QDragEnterEvent,
    QDropEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from engine.view.action import Action
from engine.view.controls import Button, Controls
from engine.view.layer import Layer
from engine.view.pointer import Pointer
from engine.view.view import View
from widgets.key_names import key_name
from widgets.parts import follow, tip
from widgets.popups import add_action

_BUTTONS = {
    Qt.MouseButton.LeftButton: Button.LEFT,
    Qt.MouseButton.MiddleButton: Button.MIDDLE,
    Qt.MouseButton.RightButton: Button.RIGHT,
}
_WHEEL_NOTCH = 120
_BEAT_MILLISECONDS = 12
_LONGEST_BEAT = 0.25


class Surface(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self.view, self.controls = view, Controls(view)
        self._button = Qt.MouseButton.NoButton
        self._keys_down: dict[int, str] = {}
        self._clock = QElapsedTimer()
        self._beat = QTimer(self, interval=_BEAT_MILLISECONDS)
        self._beat.timeout.connect(self._animate)
        self.setMouseTracking(True)
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        follow(self, view.changed, self._start_animating)

    def _start_animating(self) -> None:
        if self.controls.is_animating and not self._beat.isActive():
            self._clock.start()
            self._beat.start()

    def _animate(self) -> None:
        self.controls.advance(min(self._clock.restart() / 1000, _LONGEST_BEAT))
        if not self.controls.is_animating:
            self._beat.stop()

    def _pointer(
        self, at: QPointF | QPoint, keys: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier
    ) -> Pointer:
        shift, ctrl = keys & Qt.KeyboardModifier.ShiftModifier, keys & Qt.KeyboardModifier.ControlModifier
        return self.view.pointer((at.x(), at.y()), bool(shift), bool(ctrl))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() in _BUTTONS and event.buttons() == event.button():
            self._button = event.button()
            self.controls.press(self._pointer(event.position(), event.modifiers()), _BUTTONS[self._button])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.controls.move(self._pointer(event.position(), event.modifiers()))
        cursor = Qt.CursorShape.CrossCursor if self.view.tool else Qt.CursorShape.ArrowCursor
        self.setCursor(Qt.CursorShape.SizeAllCursor if self.controls.is_over_handle else cursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            pointer = self._pointer(event.position(), event.modifiers())
            if self.controls.release(pointer) and self._button is Qt.MouseButton.RightButton:
                self._offer_actions(pointer, event.globalPosition().toPoint())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (
            event.button() is Qt.MouseButton.LeftButton
            and not self.view.tool
            and not self.controls.is_over_handle
        ):
            self.view.camera.centre_on(self._pointer(event.position()).point)
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.controls.wheel(self._pointer(event.position()), event.angleDelta().y() / _WHEEL_NOTCH)

    def _menu_of(self, groups: Iterable[Iterable[Action]]) -> QMenu:
        menu = QMenu(self, toolTipsVisible=True)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for actions in groups:
            for action in actions:
                add_action(menu, action.title, action.run, action.why_not)
            menu.addSeparator()
        return menu

    def _offer_actions(self, pointer: Pointer, at: QPoint) -> None:
        menu = self._menu_of(layer.actions(pointer) for layer in reversed(self.view.layers))
        menu.addAction("Centre the view here", lambda: self.view.camera.centre_on(pointer.point))
        menu.popup(at)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat() and event.key() in self._keys_down:
            return
        name = key_name(event)
        if self.controls.key(name, True):
            self._keys_down[event.key()] = name
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat() and event.key() in self._keys_down:
            self.controls.key(self._keys_down.pop(event.key()), False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        while self._keys_down:
            self.controls.key(self._keys_down.popitem()[1], False)
        self.controls.let_go()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() is QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tip(self.controls.tip(self._pointer(event.pos()))), self)
            return True
        return super().event(event)

    def _takers(self, event: QDropEvent) -> list[tuple[Layer, Path]]:
        """Each dropped file with the topmost layer that accepts it."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        takers = {path: layer for path in paths for layer in self.view.layers if layer.accepts(path)}
        return [(layer, path) for path, layer in takers.items()]

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(self._takers(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        for layer, path in self._takers(event):
            actions = layer.drop(path, self._pointer(event.position()))
            if len(actions) == 1:
                actions[0].run()
            elif actions:
                self._menu_of([actions]).popup(self.mapToGlobal(event.position().toPoint()))
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
