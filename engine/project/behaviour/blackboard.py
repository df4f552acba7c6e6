"""An agent's keys as rows: their values, what has just changed, and who wrote it."""

from typing import NamedTuple

from engine.ai import grammar, wording
from engine.ai.behaviour import Value, spell_term
from engine.ai.node_reader import VALUE_FIX, read_value
from engine.ai.values import Handle, Slot
from engine.ogt.problems import Refused
from engine.ogt.tokens import excerpt, tokenize
from engine.project.behaviour.live import LiveModel
from engine.project.session import Session
from engine.project.simulation.model import SimulationModel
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


class Blackboard:
    def __init__(self, session: Session) -> None:
        self._live, self._simulation = session.model(LiveModel), session.model(SimulationModel)

    def rows(self) -> list[KeyRow]:
        mind, trace = self._live.mind(), self._live.trace
        return (
            [self._row(name, slot) for name, slot in mind[0].blackboard(mind[1]).items()]
            if mind and trace
            else []
        )

    def set(self, name: str, typed: str) -> None:
        """As a recorded input. Raises `Refused` if the text is no value."""
        mind, simulation, value = self._live.mind(), self._simulation.simulation, parse_value(typed)
        if mind and simulation:
            self._simulation.set_field(f"{entity_id(simulation.stage, mind[1])}.{name}", value)

    def _row(self, name: str, slot: Slot) -> KeyRow:
        trace, writer, line = self._live.trace, "the engine" if slot.built_in else "its declaration", None
        if trace is None or slot.changed is None:
            return KeyRow(name, self._show(slot.value), writer, line, False, slot.built_in)
        if slot.writer:
            line = self._live.line_of(trace.behaviour, slot.writer)
        writer = f"{wording.mention(slot.writer) if slot.writer else 'you or the stage'}, tick {slot.changed}"
        is_fresh = self._simulation.tick - slot.changed <= FRESH_SECONDS * trace.rate
        return KeyRow(name, self._show(slot.value), writer, line, is_fresh, slot.built_in)

    def _show(self, value: Value) -> str:
        simulation = self._simulation.simulation
        if isinstance(value, Handle) and simulation:
            return simulation.world.names[value & INDEX_MASK] if value else "nobody"
        if isinstance(value, tuple):
            return " ".join(map(self._show, value))
        if isinstance(value, bool):
            return spell_term(value)
        return "1e6" if value == grammar.FAR else spell_term(round(float(value), 2) + 0.0)


def parse_value(typed: str) -> Value:
    value = read_value(tokenize(typed))
    if value is None:
        raise Refused.file("", "bad-value", f"{excerpt(typed)} is not a value.", VALUE_FIX)
    return value
