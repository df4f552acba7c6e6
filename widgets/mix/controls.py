"""Knobs and faders."""

import math
from collections.abc import Callable, Hashable

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QSizePolicy, QWidget

from engine.audio.analysis.levels import gain_of
from engine.view.colours import Role
from widgets import theme
from widgets.mix.painting import RIGHT, caption, fill_rounded, pen, smooth
from widgets.mix.scales import FADER, Scale
from widgets.parts import describe, restyle
from widgets.popups import ENTER_KEYS

READOUT_HEIGHT = 18

_HOW = "Drag it, with Shift for fine steps. Click the number to type; double-click to reset."
_FINE = 0.15
_KEY_STEPS = {
    Qt.Key.Key_Up: 0.01,
    Qt.Key.Key_Right: 0.01,
    Qt.Key.Key_Down: -0.01,
    Qt.Key.Key_Left: -0.01,
    Qt.Key.Key_PageUp: 0.1,
    Qt.Key.Key_PageDown: -0.1,
}


class Control(QWidget):
    """A value that is dragged up and down, stepped with the arrow keys, or typed into its readout."""

    edited = Signal(float, object)
    """The value, and the drag that it belongs to, if any."""

    def __init__(self, name: str, scale: Scale, default: float, help_text: str = "") -> None:
        super().__init__()
        self.name, self.scale, self.default, self.value = name, scale, default, default
        self.role: Role = "accent"
        self.more_actions: Callable[[QMenu], object] = bool
        """Adds to its right-click menu."""
        self._drag: Hashable = None
        self._last_y = self._share = 0.0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        describe(self, name, f"{help_text}\n{_HOW}".strip())

    def travel(self) -> float:
        """The pixels of a drag from one end to the other."""
        return 160

    def readout(self) -> QRect:
        return QRect(0, self.height() - READOUT_HEIGHT, self.width(), READOUT_HEIGHT)

    def show_value(self, value: float, role: Role | None = None) -> None:
        if (value, role or self.role) != (self.value, self.role):
            self.value, self.role = value, role or self.role
            self.update()

    def change(self, value: float, gesture: Hashable = None) -> None:
        if value != self.value:
            self.show_value(value)
            self.edited.emit(value, gesture)

    def type_value(self, first: str = "") -> None:
        line = _Readout(self)
        line.show()
        line.setFocus()
        line.selectAll()
        if first:
            line.insert(first)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is not Qt.MouseButton.LeftButton:
            return
        if self.readout().contains(event.position().toPoint()):
            self.type_value()
        else:
            self._drag, self._last_y = object(), event.position().y()
            self._share = self.scale.position(self.value)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            speed = _FINE if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self._share += (self._last_y - event.position().y()) * speed / self.travel()
            self._last_y = event.position().y()
            self.change(self.scale.value(self._share), self._drag)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.change(self.default)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Type a value…", lambda: self.type_value())
        menu.addAction(f"Reset to {self.scale.text(self.default)}", lambda: self.change(self.default))
        self.more_actions(menu)
        menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _KEY_STEPS:
            # Where values are coarse, one step may round back to the same value.
            shares = (self.scale.position(self.value) + _KEY_STEPS[key] * steps for steps in range(1, 30))
            self.change(next((v for v in map(self.scale.value, shares) if v != self.value), self.value))
        elif key in ENTER_KEYS:
            self.type_value()
        elif event.text() and event.text() in "+-0123456789":
            self.type_value(event.text())
        else:
            super().keyPressEvent(event)


class _Readout(QLineEdit):
    """Lies over a control's number while that is typed in. No key of it reaches the control."""

    def __init__(self, control: Control) -> None:
        super().__init__(control.scale.text(control.value), control, alignment=Qt.AlignmentFlag.AlignCenter)
        self._control = control
        self.setStyleSheet(f"padding: 0; min-height: 0; font-size: {theme.SMALL_TEXT_PIXELS}px")
        self.setGeometry(control.readout())

    def _take(self) -> bool:
        """What is no number is marked, and changes nothing."""
        try:
            if self.isModified():
                self._control.change(self._control.scale.parse(self.text()))
        except (ValueError, OverflowError):
            restyle(self, faulty=True)
            return False
        self.setModified(False)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape or (event.key() in ENTER_KEYS and self._take()):
            self.setModified(False)
            self._control.setFocus()
            self.hide()
            self.deleteLater()
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() is not Qt.FocusReason.PopupFocusReason:
            self._take()
            self.deleteLater()


class Knob(Control):
    _RADIUS = 12
    _START, _SWEEP = 225, -270

    def __init__(self, name: str, scale: Scale, default: float, help_text: str = "") -> None:
        super().__init__(name, scale, default, help_text)
        self.setFixedHeight(60)
        self.setMinimumWidth(50)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        centre, radius = QPointF(self.width() / 2, 30), self._RADIUS
        ring = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        share = self.scale.position(self.value)
        origin = self.scale.position(0) if self.scale.off_at or self.scale.low < 0 < self.scale.high else 0
        angle = math.radians(self._START + self._SWEEP * share)
        pointer = QPointF(math.cos(angle), -math.sin(angle))
        with smooth(self) as painter:
            painter.setPen(pen("line", 3))
            painter.drawArc(ring, 16 * self._START, 16 * self._SWEEP)
            painter.setPen(pen(self.role if self.isEnabled() else "faint", 3))
            start, sweep = self._START + self._SWEEP * origin, self._SWEEP * (share - origin)
            painter.drawArc(ring, round(16 * start), round(16 * sweep))
            fill_rounded(painter, ring.adjusted(4, 4, -4, -4), theme.blend("raised", "text", 0.14), radius)
            painter.setPen(pen("text", 2))
            painter.drawLine(centre + pointer * 2, centre + pointer * (radius - 5))
            caption(painter, centre.x(), 7, self.name, "accent" if self.hasFocus() else "dim")
            painter.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
            caption(painter, centre.x(), self.readout().center().y() + 1, self.scale.text(self.value), "text")


class Fader(Control):
    """A level in dB. Its right side is left free for a meter, which shares its scale."""

    TRACK_X = 36
    _MARKS = (0, -12, -24, -48, 6, -6, -36, -18)  # in the order in which they get room
    _CAP = QRectF(-9, -8, 18, 16)

    def __init__(self, name: str, help_text: str = "") -> None:
        super().__init__(name, FADER, 1.0, help_text)
        self.shared: float | None = None
        """The bus's own level, while a game state has another."""
        self.setMinimumHeight(80)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)

    def travel(self) -> float:
        return self.height() - READOUT_HEIGHT - self._CAP.height() - 2

    def height_of(self, gain: float) -> float:
        return self._CAP.bottom() + 1 + self.travel() * (1 - self.scale.position(gain))

    def paintEvent(self, event: QPaintEvent) -> None:
        x, y, bottom = self.TRACK_X, self.height_of(self.value), self.height_of(0)
        with smooth(self) as painter:
            marked: list[float] = []
            for level in self._MARKS:
                at = round(self.height_of(gain_of(level)))
                if all(abs(at - other) >= 11 for other in marked):
                    marked.append(at)
                    caption(
                        painter, x - 13, at, f"{level}".replace("-", "−"), "dim" if level else "text", RIGHT
                    )
                    painter.fillRect(QRectF(x - 9, at, 18, 1), theme.colour("line" if level else "dim"))
            top = self.height_of(self.scale.high)
            fill_rounded(painter, QRectF(x - 2, top, 4, bottom - top), theme.colour("sunken"), 2)
            fill_rounded(painter, QRectF(x - 1, y, 2, bottom - y), theme.colour(self.role), 1)
            cap = self._CAP.translated(x, round(y))
            if self.shared is not None:
                painter.setPen(pen("dim", dashed=True))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(self._CAP.translated(x, round(self.height_of(self.shared))), 3, 3)
            fill_rounded(painter, cap.translated(0, 2), theme.colour("black", 0.3), 3)
            shade = theme.blend("raised", "text", 0.5 if self.hasFocus() else 0.3)
            fill_rounded(painter, cap, shade if self.shared is None else theme.colour("green"), 3)
            for offset in (-4, 0, 4):
                role: Role = "raised" if offset else "text"
                painter.fillRect(
                    QRectF(x - 6, round(y) + offset - 1, 12, 1 if offset else 2), theme.colour(role)
                )
            fill_rounded(painter, QRectF(self.readout()).adjusted(4, 0, -4, 0), theme.colour("sunken"), 3)
            painter.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
            caption(
                painter,
                self.width() / 2,
                self.readout().center().y() + 1,
                self.scale.text(self.value),
                "text",
            )
