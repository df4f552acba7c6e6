"""An agent's keys as rows: their values, what has just changed, and who wrote it."""

from typing import NamedTuple

from engine.ai import grammar, wording
from engine.ai.behaviour import Value, spell_term
from engine.ai.node_reader import VALUE_FIX, read_value
from engine.ai.trace import Trace
from engine.ai.values import Handle, Slot
from engine.editor.behaviour.live import LiveModel
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.ogt.problems import Refused
from engine.ogt.tokens import excerpt, tokenize
from engine.project.session import Session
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


class _Sighting(NamedTuple):
    tick: int
    value: Value
    changed: int | None


class Blackboard:
    def __init__(self, session: Session) -> None:
        self._live, self._simulation = session.model(LiveModel), session.model(SimulationModel)
        self._inputs = session.model(RecordedInputs)
        self._watched: dict[tuple[str | None, str], _Sighting] = {}

    def rows(self) -> list[KeyRow]:
        mind, trace = self._live.mind(), self._live.trace
        return (
            [self._row(trace, name, slot) for name, slot in mind[0].blackboard(mind[1]).items()]
            if mind and trace
            else []
        )

    def set(self, name: str, typed: str) -> None:
        """As a recorded input. Raises `Refused` if the text is no value."""
        mind, simulation, value = self._live.mind(), self._simulation.simulation, parse_value(typed)
        if mind and simulation:
            self._inputs.set_field(f"{entity_id(simulation.stage, mind[1])}.{name}", value)

    def _row(self, trace: Trace, name: str, slot: Slot) -> KeyRow:
        changed, writer = slot.changed, "its declaration"
        if slot.built_in:
            changed, writer = self._seen_to_change(trace, name, slot.value), "the engine"
        elif changed is not None:
            writer = f"{wording.mention(slot.writer) if slot.writer else 'you or the stage'}, tick {changed}"
        line = self._live.line_of(trace.behaviour, slot.writer) if slot.writer else None
        is_fresh = changed is not None and self._simulation.tick - changed <= FRESH_SECONDS * trace.rate
        is_void = slot.built_in and slot.value == grammar.FAR
        return KeyRow(
            name, "none (1e6)" if is_void else self._show(slot.value), writer, line, is_fresh, slot.built_in
        )

    def _seen_to_change(self, trace: Trace, name: str, value: Value) -> int | None:
        """The engine keeps no record of its own keys, so flags and the target are watched as time runs on."""
        if not isinstance(value, bool | Handle):
            return None
        last = self._watched.get((self._live.agent, name))
        if last is None or not 0 <= trace.tick - last.tick <= FRESH_SECONDS * trace.rate:
            last = _Sighting(trace.tick, value, None)
        changed = last.changed if value == last.value else trace.tick
        self._watched[self._live.agent, name] = _Sighting(trace.tick, value, changed)
        return changed

    def _show(self, value: Value) -> str:
        simulation = self._simulation.simulation
        if isinstance(value, Handle) and simulation:
            return simulation.world.names[value & INDEX_MASK] if value else "nobody"
        if isinstance(value, tuple):
            return " ".join(spell_term(round(lane, 1) + 0.0) for lane in value)
        if isinstance(value, bool):
            return spell_term(value)
        return spell_term(float(f"{value:.4g}") if abs(value) < 1 else round(float(value), 2))


def parse_value(typed: str) -> Value:
    value = read_value(tokenize(typed))
    if value is None:
        raise Refused.file("", "bad-value", f"{excerpt(typed)} is not a value.", VALUE_FIX)
    return value
