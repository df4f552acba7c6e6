"""Fields as they are at the tick under the cursor. A change is an input, and the run goes on from it."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

from engine.editor.bindings import bind_values
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.ogt.schema import Kind, Schema
from engine.project.session import Session
from widgets.forms.form import Form
from widgets.simulate.live import keep_fresh

_UNSHOWN = (Kind.TEXT, Kind.ENTITY, Kind.QUAT)
_LONG = 9
"""A record with more fields starts folded."""


class LiveFields(Form):
    def __init__(self, session: Session, entity: str, schemas: Sequence[Schema]) -> None:
        super().__init__(session)
        self._run, self._entity, self._schemas = session.model(SimulationModel), entity, schemas
        self._values: dict[str, dict[str, Any]] = {}
        keep_fresh(self, session, self.refresh, self._run.ticked, self._run.rebuilt)
        self.refresh()

    def build(self) -> None:
        self.on_refresh(self._read)
        for schema in self._schemas:
            fields = (field for field in schema.fields if field.kind not in _UNSHOWN)
            with self.section(schema.name, folded=len(schema.fields) > _LONG):
                self.add_all(
                    bind_values(fields, partial(self._values_of, schema), partial(self._set, schema))
                )

    def _read(self) -> None:
        frame = self._run.frame
        if frame and (index := frame.stage.indices.get(self._entity)) is not None:
            self._values = {
                each.name: frame.read(index, each) for each in self._schemas if frame.has(index, each)
            }

    def _values_of(self, schema: Schema) -> dict[str, Any]:
        return self._values.get(schema.name, {})

    def _set(self, schema: Schema, name: str, value: Any, gesture: Hashable) -> None:
        with self.session.project.step(f"Set {name}", gesture):
            self.session.model(RecordedInputs).set_field(f"{self._entity}.{schema.name}.{name}", value)
