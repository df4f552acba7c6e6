"""A number that is dragged or typed."""

import math
from collections.abc import Hashable

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from engine.editor.bindings import MIXED, Binding, Mixed
from widgets import theme
from widgets.parts import restyle

_PIXELS_PER_STEP = 3
_STEPS_IN_RANGE = 100
_NARROWEST = 36
_DIGITS = 6
_PADDING = 18
_NARROW_MIXED = "—"
_LONGEST_BAR = 20_000
"""Over a wider range, the bar that shows where the value lies would never move."""


def parse_number(text: str, unit: str = "") -> float:
    """Takes a decimal comma, the minus sign that readouts show, and the unit. Returns NaN for nonsense."""
    bare = text.strip().casefold().removesuffix(unit.casefold())
    try:
        return float(bare.replace(",", ".").replace("−", "-").replace(" ", ""))
    except ValueError:
        return math.nan


class NumberField(QLineEdit):
    """Drag sideways to change it (Shift for finer steps), click to type, or use the arrow keys."""

    edited = Signal(float, object)
    """The value, and the drag that it belongs to, if any."""

    def __init__(
        self,
        low: float | None = None,
        high: float | None = None,
        unit: str = "",
        *,
        whole: bool = False,
        binding: Binding | None = None,
        component: int | None = None,
    ) -> None:
        super().__init__()
        self.binding, self.component = binding, component
        """What it edits, and which component if that is a vector."""
        self.value, self._is_mixed = 0.0, False
        self._low = -math.inf if low is None else low
        self._high = math.inf if high is None else high
        self._unit, self._whole = unit, whole
        self._pressed_at: tuple[float, float] | None = None  # the pointer's x, and the value then
        self._drag: Hashable = None
        self.setMinimumWidth(_NARROWEST)
        self._squeeze = 0 if component is None else 4  # three or four share a row
        self.setTextMargins(-self._squeeze, 0, -self._squeeze, 0)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.editingFinished.connect(self._take_typed)
        self.show_value(0)

    def show_value(self, value: float | Mixed) -> None:
        self.value, self._is_mixed = (0.0, True) if value is MIXED else (value, False)
        self._show_text()

    def _fits(self, text: str) -> bool:
        return self.fontMetrics().horizontalAdvance(text) <= self.width() - _PADDING + 2 * self._squeeze

    def _show_text(self) -> None:
        mixed = MIXED.value if self._fits(MIXED.value) else _NARROW_MIXED
        self.setPlaceholderText(mixed if self._is_mixed else "")
        if not self.isModified() and (text := "" if self._is_mixed else self._formatted()) != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def _formatted(self) -> str:
        """A narrow field rounds off decimals, rather than cut a digit in half, until it is typed in."""
        whole = f"{self.value + 0:.0f}"
        if self._whole or abs(self.value) >= 10**_DIGITS:
            return whole
        texts = [f"{self.value + 0:.{digits}g}" for digits in range(_DIGITS, len(whole.lstrip("-")) - 1, -1)]
        fitting = (text for text in texts if self.hasFocus() or self._fits(text))
        return next(fitting, texts[-1] if texts else whole)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.isEnabled() or self.text():
            self._show_text()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._show_text()
        super().focusInEvent(event)

    def _step(self, around: float) -> float:
        """A round step that suits the value's own size, so that 0.2 and 20,000 both drag well."""
        span = self._high - self._low
        size = (
            min(max(abs(around), 0.1 if self._low >= 0 else 10), span or 1) if around else min(span, 10) or 1
        )
        step = 10 ** math.floor(math.log10(size * 3 / _STEPS_IN_RANGE))
        return max(step, 1 if self._whole else 0.01)

    def _change(self, value: float, gesture: Hashable = None) -> None:
        value = min(max(round(value) if self._whole else round(value, 9), self._low), self._high)
        is_new = value != self.value or self._is_mixed
        self.setModified(False)
        self.show_value(value)
        if is_new:
            self.edited.emit(value, gesture)

    def _take_typed(self) -> None:
        if not self.isModified():
            return
        typed = parse_number(self.text(), self._unit)
        restyle(self, faulty=not math.isfinite(typed))
        if math.isfinite(typed):
            self._change(typed)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.hasFocus() or event.button() is not Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        else:
            self._pressed_at = event.position().x(), self.value

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            return super().mouseMoveEvent(event)
        start_x, start = self._pressed_at
        moved = event.position().x() - start_x
        # Mixed values have nowhere to be dragged from.
        if not self._is_mixed and (self._drag or abs(moved) >= QApplication.startDragDistance() / 2):
            self._drag = self._drag or object()
            step = self._step(start) * (0.1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
            self._change(start + round(moved / _PIXELS_PER_STEP) * step, self._drag)
        return None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            super().mouseReleaseEvent(event)
        elif not self._drag:
            self.setFocus()
            self.selectAll()
        self._pressed_at = self._drag = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and not self._is_mixed:
            self._change(self.value + self._step(self.value) * (1 if event.key() == Qt.Key.Key_Up else -1))
        elif event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
            self.clearFocus()
        else:
            super().keyPressEvent(event)
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.property("faulty"):
                self.clearFocus()  # so that Undo goes to the document, and the next press drags

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.setModified(False)
        self._show_text()
        restyle(self, faulty=False)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        inside = QRectF(self.rect()).adjusted(theme.RADIUS, 0, -theme.RADIUS, -1)
        with QPainter(self) as painter:
            if 0 < self._high - self._low <= _LONGEST_BAR:
                share = min(max((self.value - self._low) / (self._high - self._low), 0), 1)
                bar = QRectF(inside.left(), inside.bottom() - 2, inside.width() * share, 2)
                painter.fillRect(bar, theme.colour("accent", 0.6))
            if self.fontMetrics().horizontalAdvance(f"{self.text()}  {self._unit} ") < inside.width():
                painter.setPen(theme.colour("dim"))
                right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                painter.drawText(inside.adjusted(0, 0, -2, 0), right, self._unit)
