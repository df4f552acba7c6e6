"""Asking for one of the game's own fields that no declaration has told of."""

from functools import partial

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from engine.editor.stage.editor import StageEditor, StageItem
from engine.sim.script.verbs import Mistake
from widgets import theme
from widgets.parts import column, configured, label
from widgets.stage.pickers import Picker

TITLE = "A field of your own…"

_FIRST_VALUES = {"a number": "0", "on or off": "false", "a point": "0 0 0"}
_Button = QDialogButtonBox.StandardButton


class NewFieldDialog(QDialog):
    def __init__(self, parent: QWidget, stage_editor: StageEditor, entity: StageItem | None) -> None:
        """With no entity, the field is a resource's."""
        super().__init__(parent.window())
        self.setWindowTitle("New field")
        what, examples = ("Component", ("Foe", "hp")) if entity else ("Resource", ("Tuning", "reach"))
        self.record, self.field = (configured(QLineEdit(), placeholderText=each) for each in examples)
        self.holds = Picker("Holds", lambda: _FIRST_VALUES, is_open=False)
        self.holds.show_value(next(iter(_FIRST_VALUES)))
        self.fault = label(role="error", wrap=True)
        rows = QFormLayout()
        for title, control in ((what, self.record), ("Field", self.field), ("Holds", self.holds)):
            rows.addRow(title, control)
        buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        buttons.button(_Button.Ok).setProperty("primary", True)
        buttons.accepted.connect(partial(self._add, stage_editor, entity))
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.deleteLater)
        self.setLayout(column(rows, self.fault, buttons, margin=2 * theme.GAP))
        self.open()

    def _add(self, stage_editor: StageEditor, entity: StageItem | None) -> None:
        names = self.record.text().strip(), self.field.text().strip()
        try:
            stage_editor.add_field(entity, *names, _FIRST_VALUES[self.holds.currentText()])
        except Mistake as mistake:
            self.fault.setText(str(mistake))
        else:
            self.accept()
