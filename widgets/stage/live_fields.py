"""Fields as they are at the tick under the cursor. A change is an input, and the run goes on from it."""

from collections.abc import Hashable, Sequence

from engine.editor.simulate.live_values import LiveValues
from engine.editor.simulate.model import SimulationModel
from engine.ogt.schema import Schema
from engine.project.session import Session
from widgets.forms.form import Form
from widgets.simulate.live import keep_fresh

_LONG = 9
"""A record with more fields starts folded."""


class LiveFields(Form):
    def __init__(self, session: Session, entity: str, schemas: Sequence[Schema], title: str = "") -> None:
        super().__init__(session)
        self._values, self._schemas, self._title = LiveValues(session, entity), schemas, title
        run = session.model(SimulationModel)
        keep_fresh(self, session, self.refresh, run.ticked, run.rebuilt)
        self.refresh()

    def shape(self) -> Hashable:
        return self._values.why_fixed

    def build(self) -> None:
        if self._title:
            self.add_heading(self._title)
        self.add_note(self._values.why_fixed)
        for schema in self._schemas:
            with self.section(schema.name, folded=len(schema.fields) > _LONG):
                self.add_all(self._values.bindings(schema))
