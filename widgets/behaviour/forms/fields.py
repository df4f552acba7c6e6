"""Controls for what only behaviours have: operands that complete, and checks."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit, QWidget

from engine.ai import grammar
from engine.ai.behaviour import Comparison, spell_term
from engine.ai.editing.values import spell_test, spell_typed
from engine.ogt.spelling import spell_name
from widgets import theme
from widgets.parts import column, describe, row, tip

Names = Callable[[], Mapping[str, str]]
"""What may be typed, each with a line of help."""

_NO_OPERATOR = "is set"
_LIST_WIDTH = 220


class WordField(QLineEdit):
    """Text that is taken on Enter or on leaving. With `names`, it completes them and lists them."""

    entered = Signal(str)

    def __init__(
        self, name: str, help_text: str = "", names: Names | None = None, placeholder: str = ""
    ) -> None:
        super().__init__(placeholderText=placeholder)
        self._names, self._shown = names, ""
        describe(self, name, help_text)
        self.setMinimumHeight(theme.ROW_HEIGHT)
        self.editingFinished.connect(self._take)
        if names:
            self._choices = QStandardItemModel(self)
            self._completer = QCompleter(self._choices, self, filterMode=Qt.MatchFlag.MatchContains)
            self._completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            self._completer.setMaxVisibleItems(14)
            self.setCompleter(self._completer)
            self._completer.activated.connect(self._take)
            self.addAction(
                theme.icon("chevron-down", "dim"), QLineEdit.ActionPosition.TrailingPosition
            ).triggered.connect(self.list_names)

    def show_text(self, text: str) -> None:
        self._shown = text
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def list_names(self) -> None:
        self.setFocus()
        self._learn_names()
        self._completer.setCompletionPrefix("")
        self._completer.complete(self.rect().united(QRect(0, 0, _LIST_WIDTH, 1)))

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() is not Qt.FocusReason.PopupFocusReason:
            self._learn_names()
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self._names:
            self.list_names()
        elif event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
            event.ignore()
        else:
            super().keyPressEvent(event)

    def _learn_names(self) -> None:
        if self._names:
            self._choices.clear()
            for name, help_text in self._names().items():
                item = QStandardItem(name)
                item.setToolTip(tip(help_text))
                self._choices.appendRow(item)

    def _take(self) -> None:
        """What the model refuses goes back to what it was."""
        typed = self.text()
        self.setModified(False)
        if typed != self._shown:
            self.entered.emit(typed.strip())
            self.show_text(self._shown)


class CheckField(QWidget):
    """Three pickers: what is tested, how, and against what."""

    entered = Signal(list)
    """The check's values, as they are spelt."""

    def __init__(self, operands: Names) -> None:
        super().__init__()
        self._spellings: list[str] = []
        self.left = WordField("Key or field", "What the check reads.", operands)
        self.operator = QComboBox()
        self.operator.addItem(_NO_OPERATOR, "")
        for word, plain in grammar.OPERATORS.items():
            self.operator.addItem(plain, word)
        describe(self.operator, "Test", "“Is set” holds unless it is false, 0 or nobody.")
        help_text = "A number, three numbers, true, false, or another key or field."
        self.right = WordField("Value", help_text, lambda: {"true": "", "false": "", **operands()}, "value")
        self.setLayout(
            column(self.left, row(self.operator, self.right, gap=theme.GAP // 2), gap=theme.GAP // 2)
        )
        self.setFocusProxy(self.left)
        self.left.entered.connect(self._take_left)
        self.right.entered.connect(self._take_right)
        self.operator.activated.connect(self._take_operator)

    def show_test(self, test: Comparison | None) -> None:
        test = test or Comparison("sees")
        self._spellings = spell_test(test)
        self.left.show_text(test.left)
        self.operator.setCurrentIndex(self.operator.findData(test.operator))
        self.right.show_text("" if test.right is None else spell_term(test.right))
        self.right.setEnabled(test.right is not None)

    def _take_operator(self) -> None:
        left, operator = self._spellings[0], self.operator.currentData()
        right = self._spellings[2:] or ["false" if left in ("sees", "heard") else "0"]
        self.entered.emit([left, operator, *right] if operator else [left])

    def _take_left(self, text: str) -> None:
        if text:
            self.entered.emit([spell_name(text), *self._spellings[1:]])

    def _take_right(self, text: str) -> None:
        if text:
            self.entered.emit([*self._spellings[:2], *spell_typed(text)])
