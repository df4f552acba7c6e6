"""Behaviours to flat tables, with every name resolved to a slot or to a place in the world's memory."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from engine.ai import records
from engine.ai.behaviour import Behaviour, Part, State, Transition
from engine.ai.node import Node, Score, Term
from engine.ai.operands import own_keys, split_field
from engine.ai.records import NEVER, NONE
from engine.ai.terms import BUILT_IN_KEYS, Opcode, Status
from engine.ai.values import MAX_COORDINATE, as_points, encode
from engine.arrays import Array, Table
from engine.ogt.problems import Refused
from engine.ogt.schema import Kind
from engine.world.world import World

MAX_TICKS = 1 << 30
"""Longer times are held to this, about 200 days."""

_FIELD_FORMS = {
    Kind.BOOL: (records.BYTE, records.BOOLEAN),
    Kind.F32: (records.FLOAT, records.NUMBER),
    Kind.F64: (records.DOUBLE, records.NUMBER),
    Kind.I32: (records.INT, records.NUMBER),
    Kind.ENUM: (records.INT, records.NUMBER),
    Kind.U32: (records.UNSIGNED, records.NUMBER),
    Kind.ENTITY: (records.LONG, records.HANDLE),
    Kind.VEC2: (records.PAIR, records.POINT),
    Kind.VEC3: (records.TRIPLE, records.POINT),
    Kind.QUAT: (records.TRIPLE, records.POINT),
}
_LINKS = ("parent", "child", "sibling", "operand", "value", "speed", "slot", "target")

_Fields = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Unit:
    """Where one behaviour's parts are. Its rows are its nodes, transitions, enters, exits and scores."""

    behaviour: Behaviour
    first_row: int
    slots: dict[str | int, int]
    """The blackboard's slot for each key's name, and for the point that a node keeps, by its index."""

    @classmethod
    def of(cls, behaviour: Behaviour, first_row: int) -> "Unit":
        # A plain name that nothing writes still gets a slot, since the game may set it.
        read = [name for name in behaviour.operands if "." not in name]
        keepers = [node.index for node in behaviour.nodes if node.kind.operation(node).keeps_point]
        owners: list[str | int] = [*BUILT_IN_KEYS, *own_keys(behaviour), *read, *keepers]
        return cls(behaviour, first_row, {owner: slot for slot, owner in enumerate(dict.fromkeys(owners))})

    @property
    def key_names(self) -> list[str]:
        return [owner for owner in self.slots if isinstance(owner, str)]

    @property
    def parts(self) -> tuple[Part, ...]:
        """The part that each row belongs to, up to the scores."""
        behaviour = self.behaviour
        return (*behaviour.every_node, *behaviour.transitions, *behaviour.states, *behaviour.states)

    @property
    def rows(self) -> int:
        return self._rows_of_parts + len(self.behaviour.scores)

    @property
    def _rows_of_parts(self) -> int:
        behaviour = self.behaviour
        return len(behaviour.every_node) + len(behaviour.transitions) + 2 * len(behaviour.states)

    def row(self, part: Part) -> int:
        """A state's is that of its `enter`."""
        nodes, transitions = len(self.behaviour.every_node), len(self.behaviour.transitions)
        before = (
            0 if isinstance(part, Node) else nodes if isinstance(part, Transition) else nodes + transitions
        )
        return self.first_row + before + part.index

    def exit_row(self, state: State) -> int:
        return self.row(state) + len(self.behaviour.states)

    def heat(self, runs: Table) -> dict[Part, int]:
        ticked, succeeded = runs["ticked"].tolist(), runs["succeeded"].tolist()
        counts = {
            part: (succeeded if isinstance(part, Transition) else ticked)[self.row(part)]
            for part in self.parts
        }
        return counts | dict.fromkeys(self.behaviour.skipped, 0)

    def score_row(self, score: Score) -> int:
        return self.first_row + self._rows_of_parts + score.index


@dataclass(frozen=True, eq=False)
class Compiled:
    units: tuple[Unit, ...]
    programs: Table
    instructions: Table
    states: Table
    operands: Table
    points: Array
    blackboards: Table
    """What each behaviour's blackboard holds at a first think."""

    def unit_at(self, row: int) -> Unit:
        return self.units[bisect_right(self.units, row, key=lambda unit: unit.first_row) - 1]

    def node_at(self, row: int) -> Node:
        unit = self.unit_at(row)
        return unit.behaviour.every_node[row - unit.first_row]


def to_ticks(seconds: float, rate: int) -> int:
    """As Origin rounds it, in 32-bit floats, where 60 Hz is 59.999996."""
    one = np.float32(1)
    ticks = np.float32(min(max(seconds, 0), MAX_TICKS)) * (one / (one / np.float32(rate)))
    return min(int(float(ticks) + 0.5), MAX_TICKS)


def compile_behaviours(behaviours: Sequence[Behaviour], world: World) -> Compiled:
    """Raises `Refused` if any of them has errors."""
    if errors := [error for behaviour in behaviours for error in behaviour.errors]:
        raise Refused(*errors)
    compiler = _Compiler(world)
    units = tuple(map(compiler.behaviour, behaviours))
    with np.errstate(over="ignore"):  # a number past 32 bits is infinite, as in Origin
        return Compiled(
            units,
            _table(records.PROGRAM, compiler.programs),
            _table(records.INSTRUCTION, compiler.instructions),
            _table(records.STATE, compiler.states),
            _table(records.OPERAND, compiler.operands),
            as_points(compiler.points).reshape(-1, 3),
            _blackboards(units),
        )


class _Compiler:
    def __init__(self, world: World) -> None:
        self.world = world
        self.rate = world.rate
        self.programs: list[_Fields] = []
        self.instructions: list[_Fields] = []
        self.states: list[_Fields] = []
        self.operands: list[_Fields] = []
        self.points: list[tuple[float, ...]] = []
        self.routes: dict[str, int] = {}

    def behaviour(self, behaviour: Behaviour) -> Unit:
        unit = Unit.of(behaviour, len(self.instructions))
        rows = range(unit.first_row, unit.first_row + unit.rows)
        self.instructions += [dict.fromkeys(_LINKS, NONE) | {"row": row, "lowest": row} for row in rows]
        for route in behaviour.all_routes.values():
            self.routes[route.name] = len(self.points)
            self.points += route.points
        root = unit.row(behaviour.root) if behaviour.root else NONE
        places = {"first_row": unit.first_row, "rows": unit.rows, "first_state": len(self.states)}
        self.programs.append(places | {"root": root, "initial": behaviour.initial})
        for node in behaviour.every_node:
            self.emit(unit, unit.row(node), node.kind.opcode, node.children, **self.node(unit, node))
        for score in behaviour.scores:
            self.score(unit, score)
        for state in behaviour.states:
            self.state(unit, state)
        self.switch_off(unit)
        return unit

    def emit(self, unit: Unit, row: int, opcode: Opcode, children: Sequence[Node], **fields: Any) -> None:
        rows = [unit.row(child) for child in children]
        self.instructions[row] |= fields | {"opcode": opcode, "child": self.chain(rows)}
        if rows:
            self.instructions[row]["lowest"] = self.instructions[rows[0]]["lowest"]
        for child in rows:
            self.instructions[child]["parent"] = row

    def chain(self, rows: Sequence[int]) -> int:
        """Link rows as siblings, and return the first."""
        for row, following in pairwise(rows):
            self.instructions[row]["sibling"] = following
        return rows[0] if rows else NONE

    def state(self, unit: Unit, state: State) -> None:
        enter, leave, in_turn = unit.row(state), unit.exit_row(state), Opcode.SEQUENCE
        self.emit(unit, enter, in_turn, state.enter)
        self.emit(unit, leave, in_turn, state.exit)
        for way in state.transitions:
            self.emit(unit, unit.row(way), Opcode.TRANSITION, way.checks, target=way.target, after=way.after)
        body = unit.row(state.body) if state.body else NONE
        first = self.chain([unit.row(way) for way in state.transitions])
        self.states.append({"body": body, "enter": enter, "exit": leave, "transition": first})

    def node(self, unit: Unit, node: Node) -> _Fields:
        operation = node.kind.operation(node)
        is_timed = node.index < len(unit.behaviour.nodes)  # `enter` and `exit` ignore cooldowns
        ticks = to_ticks(operation.seconds, self.rate) if operation.seconds else 0
        fields: _Fields = {
            "is_leaf": not node.children,
            "ticks": max(ticks, operation.least_ticks) if is_timed else 0,
            "count": int(min(operation.repeats, MAX_TICKS)),
            "comparison": records.COMPARISONS[operation.operator],
            "operand": self.operand(unit, operation.operand),
            "value": self.operand(unit, operation.value),
            "speed": self.operand(unit, operation.speed),
            "slot": unit.slots.get(node.index if operation.key is None else operation.key, NONE),
            "range": min(max(operation.metres, -MAX_COORDINATE), MAX_COORDINATE),
            "inertia": operation.inertia,
            "needs_all": operation.needs_all,
            "loops": operation.loops,
        }
        if operation.route is not None:
            points = unit.behaviour.all_routes[operation.route].points
            fields |= {"first": self.routes[operation.route], "count": len(points)}
        if node.scores:
            fields |= {"first": unit.score_row(node.scores[0]), "count": len(node.scores)}
        return fields

    def score(self, unit: Unit, score: Score) -> None:
        curve = {"comparison": score.curve, "low": score.low, "high": score.high}
        self.emit(
            unit, unit.score_row(score), Opcode.SCORE, (), operand=self.operand(unit, score.input), **curve
        )

    def switch_off(self, unit: Unit) -> None:
        """What is off returns the status that lets its siblings decide. It keeps its row and its index."""
        behaviour = unit.behaviour
        for part in behaviour.skipped:
            if isinstance(part, Node) and (parent := behaviour.parent(part)):
                status = parent.kind.neutral(parent)
            else:
                is_listed = isinstance(part, Node) and part.index >= len(behaviour.nodes)
                status = Status.SUCCESS if is_listed else Status.FAILURE  # in `enter`, `exit` or `to`
            self.instructions[unit.row(part)] |= {"opcode": Opcode.SKIP, "status": status, "is_leaf": False}

    def operand(self, unit: Unit, term: Term | None) -> int:
        if term is None:
            return NONE
        if isinstance(term, str):
            self.operands.append({"slot": unit.slots.get(term, NONE), **self.field(term)})
        else:
            self.operands.append({"slot": NONE, **encode(term)})
        return len(self.operands) - 1

    def field(self, name: str) -> _Fields:
        """Where `Record.field` is; nothing, which reads as an unknown literal, if there is no such field."""
        parts = split_field(name)
        address = self.world.address(parts.record, parts.field) if parts else None
        if parts is None or address is None:
            return {}
        storage, value_type = _FIELD_FORMS[address.kind]
        if parts.lane is not None:
            if value_type != records.POINT or parts.lane >= address.kind.lanes:
                return {}
            storage, value_type = _FIELD_FORMS[Kind.F32]
        size = np.dtype(address.kind.storage).itemsize
        return {
            "storage": storage,
            "type": value_type,
            "item": address.offset // size + (parts.lane or 0),
            "stride": address.stride // size,
            "present": address.present_offset,
            "byte_stride": address.stride,
        }


def _blackboards(units: Sequence[Unit]) -> Table:
    slots = max((len(unit.slots) for unit in units), default=len(BUILT_IN_KEYS))
    blackboards = np.zeros((len(units), slots), records.VALUE)
    blackboards["writer"], blackboards["changed"] = NONE, NEVER
    for blackboard, unit in zip(blackboards, units, strict=True):
        for key in unit.behaviour.all_keys.values():
            for name, value in encode(key.value).items():
                blackboard[unit.slots[key.name]][name] = value
    return blackboards


def _table(dtype: np.dtype, rows: Sequence[_Fields]) -> Table:
    """Rows as a table, with zero for the fields that they leave out."""
    table = np.zeros(len(rows), dtype)
    for name in dtype.names or () if rows else ():
        zero = table[name][0].tolist()
        table[name] = [row.get(name, zero) for row in rows]
    return table
