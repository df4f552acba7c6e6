"""The form for the block of a rule's sound, a step or an expectation."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QToolButton

from engine.editor.stage.editor import StageEditor
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.schema import Schema
from widgets import theme
from widgets.forms.forms import BlockForm
from widgets.parts import STRETCH, button, column, describe, holding, label, row, scrolling
from widgets.popups import pop_up

_FORM_WIDTH = 340
_MOST_FORM_HEIGHT = 380


class OptionsButton(QToolButton):
    """It is lit while its line has a block."""

    def __init__(
        self, stage_editor: StageEditor, address: tuple[int, ...], schema: Callable[[], Schema | None]
    ) -> None:
        super().__init__()
        self._stage_editor, self._address, self._schema = stage_editor, address, schema
        self.setIconSize(QSize(theme.ICON_SIZE, theme.ICON_SIZE))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self, "Options")
        self.clicked.connect(self._open)

    @property
    def _line(self) -> Entry | None:
        return self._stage_editor.file.document.at(self._address) if self._stage_editor.file else None

    def refresh(self) -> None:
        schema, is_set = self._schema(), bool(self._line and self._line.children)
        self.setEnabled(bool(schema and schema.fields))
        self.setIcon(theme.icon("tune", "accent" if is_set else "dim"))

    def _open(self) -> None:
        if (file := self._stage_editor.file) and (schema := self._schema()):
            form = BlockForm(file, schema, find=lambda document: document.at(self._address))
            area = scrolling(form)
            area.setFixedSize(_FORM_WIDTH, min(form.sizeHint().height(), _MOST_FORM_HEIGHT))
            head = row(label(schema.help, "dim"), STRETCH, button("Reset", self._reset))
            pop_up(self, holding(column(head, area)))

    def _reset(self) -> None:
        if (line := self._line) and line.has_block and self._stage_editor.file:
            self._stage_editor.file.edit("Reset the options", edits.drop_block(line))
