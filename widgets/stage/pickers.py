"""Controls for choosing from what a stage offers."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QMenu, QToolButton, QWidget

from engine.editor.stage.completions import Completions
from engine.editor.stage.phrases import Phrase
from engine.sim.script.verbs import Parameter, Takes, Verb
from widgets import theme
from widgets.parts import describe, row
from widgets.popups import menu_button

_WIDE = (Takes.FIELD, Takes.SOUND)


class Picker(QComboBox):
    """Its list is asked for when it is wanted. If it is `open`, anything may be typed too."""

    picked = Signal(str)

    def __init__(self, name: str, offers: Callable[[], Iterable[str]], *, is_open: bool = True) -> None:
        super().__init__(editable=is_open, insertPolicy=QComboBox.InsertPolicy.NoInsert, maxVisibleItems=16)
        self._offers, self._value = offers, ""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(self._report)
        if (line := self.lineEdit()) and (completer := self.completer()):
            line.setPlaceholderText(name)
            line.editingFinished.connect(self._report)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        describe(self, name)

    def show_value(self, value: str) -> None:
        if value != self._value or not self.hasFocus():
            self._value = value
            if self.findText(value) < 0 and not self.isEditable():
                self.addItem(value)
            self.setCurrentText(value)

    def _report(self) -> None:
        if self.currentText() != self._value:
            self._value = self.currentText()
            self.picked.emit(self._value)

    def _fill(self) -> None:
        text = self.currentText()
        self.clear()
        self.addItems(list(self._offers()))
        self.setCurrentIndex(self.findText(text))
        self.show_value(text) if not self.isEditable() else self.setEditText(text)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() is not Qt.FocusReason.PopupFocusReason:
            self._fill()
        super().focusInEvent(event)

    def showPopup(self) -> None:
        self._fill()
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 3 * theme.GAP)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a form must not edit it


class PhraseEditor(QWidget):
    """A verb, and a picker for each of its arguments."""

    edited = Signal(object)

    def __init__(
        self, verb: Verb, verbs: Mapping[str, Verb], vocabulary: Callable[[], Completions | None]
    ) -> None:
        super().__init__()
        self._verb, self._verbs, self._vocabulary = verb, verbs, vocabulary
        self.verb = Picker("What", lambda: verbs, is_open=False)
        self.verb.show_value(verb.name)
        self.verb.setMinimumContentsLength(8)
        self.verb.picked.connect(self._change_verb)
        describe(self.verb, verb.name, verb.help)
        self.arguments = [self._picker(at, parameter) for at, parameter in enumerate(verb.parameters)]
        layout = row(self.verb, gap=theme.GAP // 2)
        for picker, parameter in zip(self.arguments, verb.parameters, strict=True):
            layout.addWidget(picker, 2 if parameter.takes in _WIDE else 1)
        if not self.arguments:
            layout.addStretch()
        self.setLayout(layout)

    @property
    def phrase(self) -> Phrase:
        return Phrase(
            self._verb, tuple(filter(None, (picker.currentText().strip() for picker in self.arguments)))
        )

    def show_phrase(self, phrase: Phrase) -> None:
        for picker, argument in zip(self.arguments, phrase.slots, strict=False):
            picker.show_value(argument)

    def _picker(self, index: int, parameter: Parameter) -> Picker:
        def offers() -> list[str]:
            vocabulary, before = self._vocabulary(), [each.currentText() for each in self.arguments[:index]]
            return vocabulary.offers(self._verb, parameter, before) if vocabulary else []

        picker = Picker(
            parameter.name, offers, is_open=parameter.optional or parameter.takes is not Takes.CHOICE
        )
        picker.picked.connect(lambda: self.edited.emit(self.phrase))
        return picker

    def _change_verb(self, name: str) -> None:
        if vocabulary := self._vocabulary():
            self.edited.emit(vocabulary.example(self._verbs[name]))


def choices_button(
    text: str, choices: Callable[[], Mapping[str, Callable[[], object]]], glyph: str = "plus"
) -> QToolButton:
    """A button whose menu has an action for each of the choices that there are when it opens."""

    def fill(menu: QMenu) -> None:
        for title, choose in choices().items():
            menu.addAction(title.replace("&", "&&"), choose)
        if menu.isEmpty():
            menu.addAction("Nothing to offer here").setEnabled(False)

    return menu_button(glyph, text, fill)
