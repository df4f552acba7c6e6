"""Fields as they are at the tick under the cursor. A change is an input, and the run goes on from it."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.ogt.schema import Kind, Schema
from engine.project.session import Session
from widgets import theme
from widgets.forms.forms import FieldForm
from widgets.parts import Section, column
from widgets.simulate.live import keep_fresh

_UNSHOWN = (Kind.TEXT, Kind.ENTITY, Kind.QUAT)
_LONG = 9
"""A record with more fields starts folded."""


class LiveFields(QWidget):
    def __init__(self, session: Session, entity: str | None, schemas: Iterable[Schema]) -> None:
        """With no entity, the schemas are resources."""
        super().__init__()
        self._run, self._entity = session.model(SimulationModel), entity
        self._inputs = session.model(RecordedInputs)
        self.forms: dict[Schema, FieldForm] = {}
        sections = []
        for schema in schemas:
            form = self.forms[schema] = FieldForm(
                field for field in schema.fields if field.kind not in _UNSHOWN
            )
            form.edited.connect(partial(self._set, schema))
            sections.append(Section(schema.name, form, folded=len(schema.fields) > _LONG))
        self.setLayout(column(*sections, gap=theme.GAP // 2))
        keep_fresh(self, session, self._show, self._run.ticked, self._run.rebuilt)

    def _show(self) -> None:
        frame = self._run.frame
        index = frame.stage.indices.get(self._entity) if frame and self._entity else 0
        for schema, form in self.forms.items():
            if frame and index is not None and frame.has(index, schema):
                form.show_values(frame.read(index, schema))

    def _set(self, schema: Schema, name: str, value: Any, gesture: object) -> None:
        self._inputs.set_field(".".join(filter(None, (self._entity, schema.name, name))), value)
