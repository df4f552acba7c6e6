"""An entity's fields as they are at the tick under the cursor. A change is an input."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from engine.ai.components import AI_AGENT
from engine.editor.bindings import Binding, bind_values
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.nav.components import NAV_AGENT
from engine.ogt.schema import Field, Kind, Schema
from engine.project.session import Session
from engine.sim.frames.frame import Frame
from engine.sim.frames.source import Ability

_UNSHOWN = (Kind.TEXT, Kind.ENTITY, Kind.QUAT)
_NAMED = {
    "behaviour": "The behaviour that it runs.",
    "state": "The state of its machine.",
    "node": "The node that it reports.",
}
"""An AiAgent holds these as numbers."""
_DECIMALS = 4


class LiveValues:
    def __init__(self, session: Session, entity: str) -> None:
        self._session, self._run, self._entity = session, session.model(SimulationModel), entity
        self._frame: Frame | None = None
        self._values: dict[str, dict[str, Any]] = {}

    @property
    def why_fixed(self) -> str:
        """Why nothing can be changed; nothing if it can."""
        source = self._run.source
        return "" if source is None or source.is_live else source.why_not(Ability.BRANCH)

    def bindings(self, schema: Schema) -> list[Binding]:
        is_games = bool(self._run.source and self._run.source.is_live)
        fields = [
            _named(field) if schema is AI_AGENT and field.name in _NAMED else field
            for field in schema.fields
            if field.kind not in _UNSHOWN
            and not (is_games and schema is NAV_AGENT and field.name == "nav")  # a handle of the game's
        ]
        if self.why_fixed:
            fields = [replace(field, output=True) for field in fields]
        return bind_values(fields, partial(self._values_of, schema), partial(self._set, schema))

    def _values_of(self, schema: Schema) -> dict[str, Any]:
        """Read once for each frame."""
        frame = self._run.frame
        if frame is not self._frame:
            self._frame, self._values = frame, {}
        if frame and schema.name not in self._values:
            index = 0 if schema.name in frame.stage.resources else frame.stage.indices.get(self._entity)
            self._values[schema.name] = {} if index is None else _read(frame, index, schema)
        return self._values.get(schema.name, {})

    def _set(self, schema: Schema, name: str, value: Any, gesture: Hashable) -> None:
        is_shared = self._run.stage is not None and schema.name in self._run.stage.resources
        owner = "" if is_shared else f"{self._entity}."
        with self._session.project.step(f"Set {name}", gesture):
            self._session.model(RecordedInputs).set_field(f"{owner}{schema.name}.{name}", value)


def _named(field: Field) -> Field:
    return Field(field.name, Kind.TEXT, "", _NAMED[field.name], output=True)


def _read(frame: Frame, index: int, schema: Schema) -> dict[str, Any]:
    if not frame.has(index, schema):
        return {}
    values = {name: _rounded(value) for name, value in frame.read(index, schema).items()}
    if schema is AI_AGENT:
        behaviour = frame.behaviour(index)
        values["behaviour"] = behaviour.name if behaviour else "unknown" if values["status"] else ""
        values["state"] = frame.doing(index) if behaviour and behaviour.is_machine else ""
        values["node"] = frame.action(index)
    return values


def _rounded(value: Any) -> Any:
    """A floor at 0 comes out of 32-bit sums as 2e-07."""
    if isinstance(value, tuple):
        return tuple(map(_rounded, value))
    return round(value, _DECIMALS) + 0.0 if isinstance(value, float) else value
