"""The control for choosing from a list."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QStyle, QStyleOptionComboBox, QStylePainter

from engine.editor.bindings import MIXED, Mixed, Offers
from widgets import theme
from widgets.parts import describe, tip


class Picker(QComboBox):
    """Its list is asked for when it is wanted. If it `is_open`, anything may be typed too."""

    picked = Signal(str)

    def __init__(self, name: str, offers: Offers, *, is_open: bool = True, placeholder: str = "") -> None:
        super().__init__(editable=is_open, insertPolicy=QComboBox.InsertPolicy.NoInsert, maxVisibleItems=16)
        self._offers, self._placeholder = offers, placeholder or (name if is_open else "")
        self._value: str | Mixed = ""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(self._report)
        if (line := self.lineEdit()) and (completer := self.completer()):
            line.editingFinished.connect(self._report)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        describe(self, name)
        self._show()

    @property
    def _text(self) -> str:
        return "" if self._value is MIXED else self._value

    def show_value(self, value: str | Mixed) -> None:
        """It leaves alone what the user is typing or choosing."""
        if value != self._value:
            self._value = value
            self._show()

    def _show(self) -> None:
        text, line = self._text, self.lineEdit()
        (line or self).setPlaceholderText(MIXED.value if self._value is MIXED else self._placeholder)
        if text and not line and self.findText(text) < 0:
            self.addItem(text)
        self.setCurrentIndex(self.findText(text))
        if line:
            line.setText(text)
            line.setCursorPosition(0)

    def _report(self) -> None:
        if self.currentText() != self._text:
            self._value = self.currentText()
            self.picked.emit(self._value)

    def _fill(self) -> None:
        offers = self._offers()
        self.clear()
        self.addItems(list(offers))
        for index, help_text in enumerate(offers.values() if isinstance(offers, Mapping) else ()):
            self.setItemData(index, tip(help_text), Qt.ItemDataRole.ToolTipRole)
        self._show()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() is not Qt.FocusReason.PopupFocusReason:
            self._fill()
        super().focusInEvent(event)

    def showPopup(self) -> None:
        self._fill()
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 3 * theme.GAP)
        super().showPopup()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._show()
            event.ignore()
        elif event.key() == Qt.Key.Key_Down and self.isEditable():
            self.showPopup()  # rather than change the value unseen
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long choice off in the middle of a letter."""
        if self.isEditable() or self.currentIndex() < 0:
            return super().paintEvent(event)
        option: Any = QStyleOptionComboBox()
        self.initStyleOption(option)
        room = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideMiddle, room.width()
        )
        with (painter := QStylePainter(self)):
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        return None

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a form must not edit it
