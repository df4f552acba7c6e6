"""What the pages of an entity and of the stage have in common."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.editor.bindings import Binding
from engine.editor.stage.components import Components
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.fields import StageFields
from engine.editor.stage.items import StageItem
from engine.ogt.schema import Schema
from engine.project.session import Session
from widgets.forms.form import Form
from widgets.parts import describe, label


class RecordsForm(Form):
    """A form with a section for each component or resource."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.editor, self.fields = session.model(StageEditor), session.model(StageFields)
        self.components = session.model(Components)

    def add_fields(
        self, schema: Schema, bindings: Iterable[Binding], items: tuple[StageItem, ...] = ()
    ) -> None:
        """Those whose values Playbench guessed are marked until they are changed."""
        guesses, marks = partial(self.fields.guesses, items, schema), dict[str, QWidget]()
        for name in guesses():
            marks[name] = label("guess", "warning")
            describe(marks[name], f"{name} is a guess", "Playbench does not know the game's value.")
        for binding in bindings:
            self.add(binding, *filter(None, [marks.get(binding.field.name)]))

        def unmark() -> None:
            for name in marks.keys() - guesses():
                marks[name].hide()

        if marks:
            self.on_refresh(unmark)
