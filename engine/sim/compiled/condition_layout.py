"""Conditions and operands as rows for kernels, with every name resolved to an address."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.ai.compiler import Unit
from engine.ai.components import AI_AGENT
from engine.arrays import Array, Table
from engine.ogt.schema import Kind
from engine.sim.compiled import conditions as forms
from engine.sim.compiled.conditions import CONDITION, Conditions
from engine.sim.compiled.operands import BYTE, OPERAND
from engine.sim.roles import SELF, TARGET
from engine.sim.stage.binding import Bound, held_by
from engine.sim.stage.conditions import OPERATORS, FormName
from engine.sim.stage.references import NODE, STATE, Reference
from engine.sim.systems import Systems
from engine.world.records import NOBODY, PRESENT

OWN_PLACE = TARGET - 1
"""A role, as `SELF` is: that agent's row in the minds' tables."""

_STORAGES = {np.dtype(kind): code for code, kind in enumerate(("?", "f4", "f8", "i4", "u4", "i8"), BYTE)}
_COMPARISONS = {operator: code for code, operator in enumerate((None, *OPERATORS))}

Fields = dict[str, Any]


class TooRare(Exception):
    """No kernel has a form for it, so it is left to Python."""


class Moving(NamedTuple):
    """An address that depends on who plays a role."""

    base: int
    stride: int
    role: int


class Layout:
    def __init__(self, systems: Systems) -> None:
        self._systems, self._world, self._ai = systems, systems.world, systems.ai
        self.rows: list[Fields] = []
        self.operands: list[Fields] = []
        self.own_unit: Unit | None = None
        """In a rule, the behaviour that raised the command."""
        self._items: list[int] = []

    def add(self, condition: Bound[FormName]) -> None:
        try:
            row, *operands = self._condition(condition)
        except TooRare:
            row, operands = {"form": forms.ASK}, [{}, {}]
        self.rows.append(row | {"operand": len(self.operands)})
        self.operands += operands

    def tables(self) -> Conditions:
        ai, audio = self._ai.tables, self._systems.audio.tables
        fixed = [{k: v for k, v in each.items() if not isinstance(v, Moving)} for each in self.operands]
        rows, operands, items = table_of(CONDITION, self.rows), table_of(OPERAND, fixed), self._items
        return Conditions(
            rows, operands, np.array(items, np.int64), ai.raised, ai.raised_count, audio.voices, audio.state
        )

    def operand(self, operand: Any) -> Fields:
        """Raises `TooRare`."""
        if isinstance(operand, int | float):
            return {"number": operand}
        if not isinstance(operand, Reference):
            raise TooRare
        if operand.field is None:
            return self.living(operand) | _at(self._world.entities["handle"], operand.entity)
        if held_by(operand).kind.lanes > 1:
            raise TooRare
        if operand.record is None:
            return self._key(operand)
        table, row = self._world.table(operand.record), 0 if operand.entity == NOBODY else operand.entity
        column = table[operand.field.name]
        value = _at(column if operand.lane is None else column[:, operand.lane], row)
        return value | {"present": _address(table[PRESENT], row)}

    def living(self, entity: Reference) -> Fields:
        return {"present": _address(self._world.entities["alive"], entity.entity)}

    def _condition(self, condition: Bound[FormName]) -> Sequence[Fields]:
        """Its row, and then its operands."""
        match condition:
            case "compare", (subject, operator, name) if subject.field in (STATE, NODE):
                return self._one_of(subject, operator, name), self._reported(subject), {}
            case "compare", (subject, operator, other):
                row = {"form": forms.COMPARE, "comparison": _COMPARISONS[operator]}
                return row, self.operand(subject), self.operand(other if operator else 0)
            case "alive", (entity,):
                return {"form": forms.COMPARE}, _at(self._world.entities["alive"], entity.entity), {}
            case "running", (agent, name) if agent.entity != SELF:
                return self._running(agent, name), self._mind(agent), {}
            case "distance", (entity, place, operator, metres):
                row = {"form": forms.DISTANCE, "comparison": _COMPARISONS[operator]}
                return row, self.living(entity), self.operand(metres), *self._ends(entity, place)
            case "command", (name, agent) if not (agent and self.own_unit):
                return self._command(name, agent), self.living(agent) if agent else {}, {}
            case "playing", (sound,) if not isinstance(sound, str):  # a file, not an event
                return self._listing([self._systems.loaded.sounds.load(sound)], form=forms.PLAYING), {}, {}
        raise TooRare

    def _listing(self, items: Iterable[Any], **fields: Any) -> Fields:
        first = len(self._items)
        self._items += items
        return {"item": first, "item_count": len(self._items) - first, **fields}

    def _one_of(self, subject: Reference, operator: str, name: str) -> Fields:
        behaviour = self._unit(subject).behaviour
        states, nodes = (state.name for state in behaviour.states), (n.dump_name for n in behaviour.nodes)
        indices = (at for at, each in enumerate(states if subject.field is STATE else nodes) if each == name)
        return self._listing(indices, form=forms.ONE_OF, comparison=_COMPARISONS[operator])

    def _reported(self, subject: Reference) -> Fields:
        return self._mind(subject) | _at(self._world.table(AI_AGENT)[held_by(subject).name], subject.entity)

    def _running(self, agent: Reference, name: str) -> Fields:
        nodes, tables = self._unit(agent).behaviour.nodes, self._ai.tables
        first = tables.agents[self._place(agent)]["first_memory"]
        rows = (first + node.index for node in nodes if node.dump_name == name)
        return self._listing((_address(tables.memories["running"], row) for row in rows), form=forms.RUNNING)

    def _command(self, name: str, agent: Reference | None) -> Fields:
        units = self._ai.compiled.units
        rows = (unit.row(node) for unit in units for node in unit.behaviour.every_node if node.name == name)
        return self._listing(rows, form=forms.COMMAND, entity=agent.entity if agent else NOBODY)

    def _ends(self, entity: Reference, place: Any) -> list[Fields]:
        here = self._position(entity)
        if isinstance(place, Reference):
            return [*here, *self._position(place)]
        return [*here, *[*({"number": axis} for axis in place), here[2]][:3]]

    def _position(self, entity: Reference) -> list[Fields]:
        return [self.living(entity) | _at(axis, entity.entity) for axis in self._world.poses["position"].T]

    def _key(self, key: Reference) -> Fields:
        assert key.field
        if (slot := self._unit(key).slots.get(key.field.name)) is None:
            raise TooRare
        slots, place = self._ai.tables.blackboards[:, slot], self._place(key)
        value = _at(slots["number"] if key.lane is None else slots["point"][:, key.lane], place)
        kind = {"type": _address(slots["type"], place), "is_point": key.field.kind is Kind.VEC3}
        return self._mind(key) | value | kind

    def _mind(self, agent: Reference) -> Fields:
        return {
            "behaviour": self._ai.compiled.units.index(self._unit(agent)) + 1,
            "present": _address(self._world.table(AI_AGENT)[PRESENT], agent.entity),
            "mind": _address(self._ai.tables.minds["behaviour"], self._place(agent)),
        }

    def _place(self, agent: Reference) -> int:
        entities = self._ai.tables.agents["entity"]
        return OWN_PLACE if agent.entity == SELF else int(np.searchsorted(entities, agent.entity))

    def _unit(self, agent: Reference) -> Unit:
        """Of the behaviour that the stage gives it. If it changes to another, the kernel asks Python."""
        if agent.entity == SELF and self.own_unit:
            return self.own_unit
        if agent.entity == TARGET or not (behaviour := self._systems.stage.behaviour_of(agent.entity)):
            raise TooRare
        return self._ai.compiled.units[self._ai.behaviours.index(behaviour)]


def table_of(dtype: np.dtype, rows: Sequence[Fields]) -> Table:
    return np.array([tuple(row.get(name, 0) for name in dtype.names or ()) for row in rows], dtype)


def _address(column: Array, index: int) -> int | Moving:
    base, stride = column.ctypes.data, column.strides[0]
    return Moving(base, stride, index) if index < 0 else int(base + index * stride)


def _at(column: Array, index: int) -> Fields:
    if column.dtype not in _STORAGES:
        raise TooRare
    return {"address": _address(column, index), "storage": _STORAGES[column.dtype]}
