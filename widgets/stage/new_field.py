"""Asking for one of the game's own fields that no declaration has told of."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from engine.ai.node import Value
from engine.editor.stage.components import Components
from engine.editor.stage.items import StageItem
from engine.sim.script.verbs import Mistake
from widgets import theme
from widgets.forms.picker import Picker
from widgets.parts import column, configured, label

TITLE = "A field of your own…"

_FIRST_VALUES: dict[str, Value] = {"a number": 0.0, "on or off": False, "a point": (0.0, 0.0, 0.0)}
_Button = QDialogButtonBox.StandardButton


class NewFieldDialog(QDialog):
    def __init__(self, parent: QWidget, components: Components, entities: Sequence[StageItem]) -> None:
        """With no entities, the field is a resource's."""
        super().__init__(parent.window())
        self.setWindowTitle("New field")
        what, examples = ("Component", ("Foe", "hp")) if entities else ("Resource", ("Tuning", "reach"))
        self.record, self.field = (configured(QLineEdit(), placeholderText=each) for each in examples)
        self.holds = Picker("Holds", lambda: list(_FIRST_VALUES), is_open=False)
        self.holds.show_value(next(iter(_FIRST_VALUES)))
        self.fault = label(role="error", wrap=True)
        rows = QFormLayout()
        for title, control in ((what, self.record), ("Field", self.field), ("Holds", self.holds)):
            rows.addRow(title, control)
        buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        buttons.button(_Button.Ok).setProperty("primary", True)
        buttons.accepted.connect(partial(self._add, components, entities))
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.deleteLater)
        self.setLayout(column(rows, self.fault, buttons, margin=2 * theme.GAP))
        self.open()

    def _add(self, components: Components, entities: Sequence[StageItem]) -> None:
        names = self.record.text().strip(), self.field.text().strip()
        try:
            components.add_field(entities, *names, _FIRST_VALUES[self.holds.currentText()])
        except Mistake as mistake:
            self.fault.setText(str(mistake))
        else:
            self.accept()
