"""An agent's keys and fields as rows: their values, what has just changed, and who wrote it."""

from typing import NamedTuple

from engine.ai import wording
from engine.ai.node import Handle, Value, spell_term
from engine.ai.node_reader import VALUE_FIX, read_value
from engine.ai.operands import FieldName, split_field
from engine.ai.terms import FAR
from engine.ai.trace import Trace
from engine.ai.values import Slot
from engine.editor.behaviour.live import LiveModel
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.ogt.problems import Refused
from engine.ogt.schema import Kind, Schema
from engine.ogt.tokens import excerpt, tokenize
from engine.project.session import Session
from engine.sim.frames.frame import Frame
from engine.sim.frames.source import Ability
from engine.sim.stage.references import entity_id
from engine.world.records import INDEX_MASK

FRESH_SECONDS = 1.0


class KeyRow(NamedTuple):
    name: str
    value: str
    writer: str
    writer_line: int | None
    is_fresh: bool
    """Whether it changed within the last second."""
    is_built_in: bool
    """Only the engine writes it."""


class _Sighting(NamedTuple):
    tick: int
    value: Value
    changed: int | None


class Blackboard:
    def __init__(self, session: Session) -> None:
        self._live, self._run = session.model(LiveModel), session.model(SimulationModel)
        self._inputs = session.model(RecordedInputs)
        self._watched: dict[tuple[str | None, str], _Sighting] = {}

    def rows(self) -> list[KeyRow]:
        """Its own keys, then the game's fields that its behaviour reads, then the built-in keys."""
        frame, agent, trace = self._run.frame, self._live.agent, self._live.trace
        if not (frame and trace and agent is not None):
            return []
        index = self._live.agents[agent]
        slots = frame.blackboard(index)
        keys = [self._row(trace, name, slot) for name, slot in slots.items()]
        names = (name for name in (frame.behaviour(index) or trace.behaviour).operands if name not in slots)
        fields = [
            self._field_row(frame, index, name, parts) for name in names if (parts := split_field(name))
        ]
        return sorted([*keys, *fields], key=lambda row: row.is_built_in)

    def why_fixed(self, name: str) -> str:
        """Why the run has no way to change a row; nothing if it has."""
        source = self._run.source
        if source and source.is_live:
            return "" if split_field(name) else "A live game has no way to write a blackboard key."
        return source.why_not(Ability.BRANCH) if source else ""

    def set(self, name: str, typed: str) -> None:
        """As a recorded input. Raises `Refused` if the text is no value."""
        frame, agent = self._run.frame, self._live.agent
        if frame and agent is not None:
            parts = split_field(name)
            schema = parts and _schema(frame, parts.record)
            field = schema.by_name.get(parts.field) if parts and schema else None
            value = typed.strip() if field and typed.strip() in field.choices else parse_value(typed)
            is_shared = parts is not None and parts.record in frame.stage.records.resources
            owner = "" if is_shared else f"{entity_id(frame.stage, self._live.agents[agent])}."
            self._inputs.set_field(owner + name, value)

    def _field_row(self, frame: Frame, index: int, name: str, parts: FieldName) -> KeyRow:
        schema, is_shared = _schema(frame, parts.record), parts.record in frame.stage.records.resources
        field = schema.by_name.get(parts.field) if schema else None
        if not (schema and field) or field.kind is Kind.TEXT or (parts.lane or 0) >= field.kind.lanes:
            return KeyRow(name, "unknown", "no such field", None, False, True)
        if not frame.has(0 if is_shared else index, schema):
            return KeyRow(name, "unknown", f"it has no {schema.name}", None, False, True)
        value = frame.read(0 if is_shared else index, schema)[field.name]
        value = value[parts.lane] if parts.lane is not None and isinstance(value, tuple) else value
        text = self._show(Handle(value) if field.kind is Kind.ENTITY else value)
        changed = self._seen_to_change(frame.tick, frame.stage.rate, name, value)
        is_fresh = changed is not None and frame.tick - changed <= FRESH_SECONDS * frame.stage.rate
        writer = "the engine" if field.output else "the game"
        return KeyRow(
            name, field.choices[value] if field.choices else text, writer, None, is_fresh, field.output
        )

    def _row(self, trace: Trace, name: str, slot: Slot) -> KeyRow:
        is_reported = self._run.frame and not self._run.frame.thoughts  # with no word of who wrote it
        changed, writer = slot.changed, "the behaviour or the game" if is_reported else "its declaration"
        if slot.built_in:
            is_flag = isinstance(slot.value, bool | Handle)  # the others change all the time
            changed = self._seen_to_change(trace.tick, trace.rate, name, slot.value) if is_flag else None
            writer = "the engine"
        elif changed is not None:
            writer = f"{wording.mention(slot.writer) if slot.writer else 'you or the stage'}, tick {changed}"
        written = slot.writer and trace.behaviour.part(slot.writer.id)
        entry = self._live.entry_of(written) if written else None
        line = entry.line if entry else None
        is_fresh = changed is not None and self._run.tick - changed <= FRESH_SECONDS * trace.rate
        is_void = slot.built_in and slot.value == FAR
        return KeyRow(
            name, "none" if is_void else self._show(slot.value), writer, line, is_fresh, slot.built_in
        )

    def _seen_to_change(self, tick: int, rate: int, name: str, value: Value) -> int | None:
        """Nothing records when a built-in key or a field changed, so they are watched as time runs on."""
        last = self._watched.get((self._live.agent, name))
        if last is None or not 0 <= tick - last.tick <= FRESH_SECONDS * rate:
            last = _Sighting(tick, value, None)
        changed = last.changed if value == last.value else tick
        self._watched[self._live.agent, name] = _Sighting(tick, value, changed)
        return changed

    def _show(self, value: Value) -> str:
        if isinstance(value, Handle) and (frame := self._run.frame):
            index = value & INDEX_MASK
            return "nobody" if not value else frame.name(index) if index < len(frame.alive) else f"#{index}"
        if isinstance(value, tuple):
            return " ".join(spell_term(round(each, 1) + 0.0) for each in value)
        if isinstance(value, bool):
            return spell_term(value)
        return spell_term(float(f"{value:.4g}") if abs(value) < 1 else round(float(value), 2))


def _schema(frame: Frame, record: str) -> Schema | None:
    records = frame.stage.records
    return records.components.get(record) or records.resources.get(record)


def parse_value(typed: str) -> Value:
    value = read_value(tokenize(typed))
    if value is None:
        raise Refused.file("", "bad-value", f"{excerpt(typed)} is not a value.", VALUE_FIX)
    return value
