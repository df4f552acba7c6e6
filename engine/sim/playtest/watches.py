"""Conditions as rows for the judging kernel, with every name resolved to an address."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from engine.ai.compiler import Unit
from engine.ai.components import AI_AGENT
from engine.arrays import Array
from engine.ogt.schema import Kind
from engine.sim.playtest import judging
from engine.sim.playtest.judging import OPERAND, WATCH, Judging
from engine.sim.stage.binding import Bound, held_by
from engine.sim.stage.conditions import OPERATORS, FormName
from engine.sim.stage.references import NODE, STATE, Reference
from engine.sim.systems import Systems
from engine.world.records import NOBODY, PRESENT

_STORAGES = {
    np.dtype(kind): storage for storage, kind in enumerate(("?", "f4", "f8", "i4", "u4", "i8"), judging.BYTE)
}
_COMPARISONS = {operator: code for code, operator in enumerate((None, *OPERATORS))}

_Fields = dict[str, Any]


class _TooRare(Exception):
    """The kernel has no form for it, so Python judges it at every tick."""


def lay_out_judging(systems: Systems, conditions: Sequence[Bound[FormName]], *, explains: bool) -> Judging:
    """Which ticks each watch judges, and what it wants, are the caller's to fill in."""
    layout, ai, audio = _Layout(systems), systems.ai.tables, systems.audio.tables
    watches, lefts, rights = zip(*map(layout.watch, conditions), strict=True) if conditions else ((), (), ())
    table = _table(WATCH, watches)
    table["judged"] = table["answered"] = table["first_held"] = judging.NO_TICK
    table["close_answer"] = judging.UNSURE
    return Judging(
        clock=systems.world.clock,
        raised=ai.raised,
        raised_count=ai.raised_count,
        voices=audio.voices,
        audio_state=audio.state,
        watches=table,
        lefts=_table(OPERAND, lefts),
        rights=_table(OPERAND, rights),
        places=_table(OPERAND, layout.places),
        items=np.array(layout.items, np.int64),
        wants_python=np.zeros(1, np.int64),
        explains=explains,
    )


class _Layout:
    def __init__(self, systems: Systems) -> None:
        self._systems, self._world, self._ai = systems, systems.world, systems.ai
        self.items: list[int] = []
        self.places: list[_Fields] = []

    def watch(self, condition: Bound[FormName]) -> tuple[_Fields, _Fields, _Fields]:
        """Its row, and its left and right operands."""
        try:
            match condition:
                case "compare", (subject, operator, name) if subject.field in (STATE, NODE):
                    return self._one_of(subject, operator, name), self._reported(subject), {}
                case "compare", (subject, operator, other):
                    row = {"form": judging.COMPARE, "comparison": _COMPARISONS[operator]}
                    return row, self._operand(subject), self._operand(other if operator else 0)
                case "alive", (entity,):
                    return {"form": judging.COMPARE}, _at(self._world.entities["alive"], entity.entity), {}
                case "running", (agent, name):
                    return self._running(agent, name), self._mind(agent), {}
                case "distance", (entity, place, operator, metres):
                    return (
                        self._distance(entity, place, operator),
                        self._living(entity),
                        self._operand(metres),
                    )
                case "command", (name, agent):
                    return self._command(name, agent), self._living(agent) if agent else {}, {}
                case "playing", (sound,) if not isinstance(sound, str):  # a file, not an event
                    return self._listing(judging.PLAYING, [self._systems.loaded.sounds.load(sound)]), {}, {}
        except _TooRare:
            pass
        return {"form": judging.ASK}, {}, {}

    def _listing(self, form: int, items: Iterable[int], **fields: Any) -> _Fields:
        first = len(self.items)
        self.items += items
        return {"form": form, "item": first, "item_count": len(self.items) - first, **fields}

    def _one_of(self, subject: Reference, operator: str, name: str) -> _Fields:
        behaviour = self._unit(subject).behaviour
        states, nodes = (state.name for state in behaviour.states), (n.dump_name for n in behaviour.nodes)
        indices = (at for at, each in enumerate(states if subject.field is STATE else nodes) if each == name)
        return self._listing(judging.ONE_OF, indices, comparison=_COMPARISONS[operator])

    def _reported(self, subject: Reference) -> _Fields:
        return self._mind(subject) | _at(self._world.table(AI_AGENT)[held_by(subject).name], subject.entity)

    def _running(self, agent: Reference, name: str) -> _Fields:
        nodes, tables = self._unit(agent).behaviour.nodes, self._ai.tables
        first = tables.agents[self._place(agent)]["first_memory"]
        rows = (first + node.index for node in nodes if node.dump_name == name)
        return self._listing(judging.RUNNING, (_address(tables.memories["running"], row) for row in rows))

    def _command(self, name: str, agent: Reference | None) -> _Fields:
        units = self._ai.compiled.units
        rows = (unit.row(node) for unit in units for node in unit.behaviour.every_node if node.name == name)
        return self._listing(judging.COMMAND, rows, entity=agent.entity if agent else NOBODY)

    def _distance(self, entity: Reference, place: Any, operator: str) -> _Fields:
        here = self._position(entity)
        if isinstance(place, Reference):
            there = self._position(place)
        else:
            there = [*({"number": axis} for axis in place), here[2]][:3]
        self.places += [*here, *there]
        return {"form": judging.DISTANCE, "comparison": _COMPARISONS[operator], "item": len(self.places) - 6}

    def _position(self, entity: Reference) -> list[_Fields]:
        position = self._world.poses["position"][entity.entity]
        return [self._living(entity) | _at(position, axis) for axis in range(3)]

    def _operand(self, operand: Any) -> _Fields:
        if isinstance(operand, int | float):
            return {"number": operand}
        if not isinstance(operand, Reference):
            raise _TooRare
        if operand.field is None:
            return self._living(operand) | _at(self._world.entities["handle"], operand.entity)
        if held_by(operand).kind.lanes > 1:
            raise _TooRare
        if operand.record is None:
            return self._key(operand)
        table, row = self._world.table(operand.record), max(operand.entity, 0)
        column = table[operand.field.name]
        value = _at(column, row) if operand.lane is None else _at(column[row], operand.lane)
        return value | {"present": _address(table[PRESENT], row)}

    def _key(self, key: Reference) -> _Fields:
        assert key.field
        if (slot := self._unit(key).slots.get(key.field.name)) is None:
            raise _TooRare
        board = self._ai.tables.blackboards[self._place(key)]
        value = _at(board["number"], slot) if key.lane is None else _at(board["point"][slot], key.lane)
        kind = {"type": _address(board["type"], slot), "is_point": key.field.kind is Kind.VEC3}
        return self._mind(key) | value | kind

    def _living(self, entity: Reference) -> _Fields:
        return {"present": _address(self._world.entities["alive"], entity.entity)}

    def _mind(self, agent: Reference) -> _Fields:
        return {
            "behaviour": self._ai.compiled.units.index(self._unit(agent)) + 1,
            "present": _address(self._world.table(AI_AGENT)[PRESENT], agent.entity),
            "mind": _address(self._ai.tables.minds["behaviour"], self._place(agent)),
        }

    def _place(self, agent: Reference) -> int:
        return int(np.searchsorted(self._ai.tables.agents["entity"], agent.entity))

    def _unit(self, agent: Reference) -> Unit:
        """Of the behaviour that the stage gives it. If it changes to another, the kernel asks Python."""
        behaviour = self._systems.stage.behaviour_of(agent.entity)
        if behaviour is None:
            raise _TooRare
        return self._ai.compiled.units[self._ai.behaviours.index(behaviour)]


def _address(column: Array, index: int) -> int:
    return int(column.ctypes.data + index * column.strides[0])


def _at(column: Array, index: int) -> _Fields:
    if column.dtype not in _STORAGES:
        raise _TooRare
    return {"address": _address(column, index), "storage": _STORAGES[column.dtype]}


def _table(dtype: np.dtype, rows: Sequence[_Fields]) -> Array:
    return np.array([tuple(row.get(name, 0) for name in dtype.names or ()) for row in rows], dtype)
