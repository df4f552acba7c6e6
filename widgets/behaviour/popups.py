"""A box that opens over a card, for its name or its comment."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from widgets import theme
from widgets.parts import column, configured, label
from widgets.popups import ENTER_KEYS, Popup

_NARROWEST = 285


class TextPopup(Popup):
    """Enter or a click outside keeps the text, and Esc drops it."""

    def __init__(
        self, parent: QWidget, name: str, text: str, done: Callable[[str], object], *, lines: int = 1
    ) -> None:
        super().__init__(parent)
        self._before, self._done, self._is_dropped = text, done, False
        self.box = configured(_Box(text, placeholderText=name), accessibleName=name)
        self.box.takes_lines = lines > 1
        self.box.setFixedHeight(lines * self.box.fontMetrics().lineSpacing() + theme.GAP + 2)
        self.box.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.box.selectAll()
        layout = column(self.box, margin=theme.GAP // 2, gap=2)
        self.setLayout(layout)
        self.setFocusProxy(self.box)
        if lines > 1:
            hint = label("Enter keeps it. Shift+Enter starts a new line.", "dim")
            hint.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
            self.box.moveCursor(QTextCursor.MoveOperation.End)
            layout.addWidget(hint)

    def open_over(self, area: QRect) -> None:
        self.setFixedWidth(max(area.width(), _NARROWEST))
        self.open_at(area.topLeft())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Escape):
            self._is_dropped = event.key() == Qt.Key.Key_Escape
            self.close()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not self._is_dropped and self.box.toPlainText() != self._before:
            self._is_dropped = True
            self._done(self.box.toPlainText())


class _Box(QPlainTextEdit):
    takes_lines = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif self.takes_lines and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            event.ignore()
