"""A condition as one row of pickers."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.editor.stage.completions import Completions
from engine.editor.stage.phrases import Phrase
from engine.sim.script.verbs import Parameter, Takes, Verb
from widgets import theme
from widgets.forms.picker import Picker
from widgets.parts import describe, row

_WIDE = (Takes.FIELD, Takes.SOUND)


class PhraseEditor(QWidget):
    """A verb, and a picker for each of its arguments."""

    edited = Signal(object)

    def __init__(
        self, verb: Verb, verbs: Mapping[str, Verb], completions: Callable[[], Completions | None]
    ) -> None:
        super().__init__()
        self._verb, self._verbs, self._completions = verb, verbs, completions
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
            completions, before = self._completions(), [each.currentText() for each in self.arguments[:index]]
            return completions.offers(self._verb, parameter, before) if completions else []

        picker = Picker(
            parameter.name, offers, is_open=parameter.optional or parameter.takes is not Takes.CHOICE
        )
        picker.picked.connect(lambda: self.edited.emit(self.phrase))
        return picker

    def _change_verb(self, name: str) -> None:
        if completions := self._completions():
            self.edited.emit(completions.example(self._verbs[name]))
