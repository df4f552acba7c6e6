"""An agent's last think, node by node.

The interpreter stamps each node's memory as it goes, and a node is ticked once in a think at most. So the
whole think can be read back from the world's state, for any agent and after any restore.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.ai import records
from engine.ai.behaviour import Behaviour, Part, State, Transition
from engine.ai.compiler import Compiled, Unit
from engine.ai.node import Factor, Length, Node, Rating, Value, Visit
from engine.ai.records import NEVER, NONE
from engine.ai.terms import Status
from engine.ai.values import as_type
from engine.arrays import Row, Table


class Happening(Enum):
    ENTERED = auto()
    RESUMED = auto()
    ANSWERED = auto()
    PREEMPTED = auto()
    LEFT = auto()


class Event(NamedTuple):
    kind: Happening
    part: Part
    answer: Status = Status.IDLE
    cause: Node | Transition | None = None


class Preemption(NamedTuple):
    tick: int
    cause: Node | Transition


@dataclass(frozen=True, eq=False)
class Trace:
    behaviour: Behaviour
    tick: int
    rate: int
    is_first: bool
    answer: Status
    state: State | None
    previous_state: State | None
    """The state that the think began in."""
    entered: int
    """The tick that the state, or the tree, began on."""
    path: Sequence[Node]
    """From the root to the node that Origin reports."""
    visits: Mapping[Node | Transition, Visit]
    running: frozenset[Node]
    preemptions: Mapping[Node, Preemption]
    """The latest of each node, whether in this think or an earlier one."""

    @cached_property
    def taken(self) -> Transition | None:
        ways = self.previous_state.transitions if self.previous_state else ()
        return next((way for way in ways if self.answer_of(way) is Status.SUCCESS), None)

    def answer_of(self, part: Node | Transition) -> Status:
        """`IDLE` if it was not ticked."""
        return self.visits[part].answer if part in self.visits else Status.IDLE

    @cached_property
    def events(self) -> list[Event]:
        if self.state and self.previous_state:
            return list(self._machine_events(self.previous_state, self.state))
        return list(self._events(self.behaviour.roots))

    def _machine_events(self, old: State, new: State) -> Iterator[Event]:
        if self.is_first:
            yield Event(Happening.ENTERED, old)
            yield from self._events(old.enter)
        yield from self._events(old.transitions)
        if self.taken:
            yield from self._events(old.exit)
            yield from self._resets[self.taken]
            yield Event(Happening.LEFT, old, cause=self.taken)
            yield Event(Happening.ENTERED, new, cause=self.taken)
            yield from self._events(new.enter)
        yield from self._events([new.body] if new.body else [])

    def _events(self, parts: Sequence[Node | Transition]) -> Iterator[Event]:
        for part in parts:
            if visit := self.visits.get(part):
                yield Event(Happening.ENTERED if visit.started else Happening.RESUMED, part)
                yield from self._events(part.children if isinstance(part, Node) else part.checks)
                yield from self._resets[part] if isinstance(part, Node) else ()
                yield Event(Happening.ANSWERED, part, visit.answer)

    @cached_property
    def _resets(self) -> dict[Node | Transition, list[Event]]:
        """This think's pre-emptions, by the node or transition that carried them out."""
        resets = defaultdict(list)
        for node, (tick, cause) in self.preemptions.items():
            if tick == self.tick:
                above = set(self.behaviour.path(cause)) if isinstance(cause, Node) else set()
                shared = [ancestor for ancestor in self.behaviour.path(node) if ancestor in above]
                resets[shared[-1] if shared else cause].append(Event(Happening.PREEMPTED, node, cause=cause))
        return resets


def read_trace(compiled: Compiled, mind: Row, memories: Table, blackboard: Table, rate: int) -> Trace:
    """`memories` are the agent's own, from its behaviour's first row."""
    unit = compiled.units[mind["behaviour"] - 1]
    behaviour, tick = unit.behaviour, int(mind["thought"])
    stamped: tuple[Node | Transition, ...] = (*behaviour.every_node, *behaviour.transitions)
    own_memories, memories = memories, memories[: len(stamped)]
    visits = {
        stamped[row]: _visit(compiled, unit, stamped[row], own_memories, blackboard, rate)
        for row in np.flatnonzero(memories["ticked"] == tick)
        if stamped[row] not in behaviour.skipped
    }
    preemptions = {
        behaviour.nodes[row]: Preemption(
            int(memories[row]["preempted"]), stamped[memories[row]["preempted_by"]]
        )
        for row in np.flatnonzero(memories["preempted"] != NEVER)
    }
    return Trace(
        behaviour=behaviour,
        tick=tick,
        rate=rate,
        is_first=tick == mind["started"],
        answer=Status(mind["answer"]),
        state=behaviour.states[mind["state"]] if behaviour.states else None,
        previous_state=behaviour.states[mind["previous_state"]] if behaviour.states else None,
        entered=int(mind["entered"]),
        path=behaviour.path(behaviour.nodes[mind["node"]]) if mind["has_path"] else [],
        visits=visits,
        running=frozenset(behaviour.nodes[row] for row in np.flatnonzero(memories["running"])),
        preemptions=preemptions,
    )


def _visit(
    compiled: Compiled, unit: Unit, part: Node | Transition, memories: Table, blackboard: Table, rate: int
) -> Visit:
    instruction, memory = compiled.instructions[unit.row(part)], memories[unit.row(part) - unit.first_row]
    options = [child for child in part.children if child.scores] if isinstance(part, Node) else []
    left_type = right_type = records.NUMBER
    if isinstance(part, Node) and part.test:
        left_type = _type_of(compiled, instruction["operand"], blackboard)
        right_type = _type_of(compiled, instruction["value"], blackboard)
    return Visit(
        answer=Status(memory["answer"]),
        started=bool(memory["since"] == memory["ticked"]),
        elapsed=int(memory["ticked"] - memory["since"]) / rate,
        remaining=max(int(memory["until"] - memory["ticked"]), 0) / rate,
        cursor=int(memory["cursor"]),
        left=_measured(left_type, float(memory["left"])),
        right=_measured(right_type, float(memory["right"])),
        ratings=tuple(
            _rating(unit, each, memories) for each in options if each not in unit.behaviour.skipped
        ),
    )


def _rating(unit: Unit, option: Node, memories: Table) -> Rating:
    def measured(row: int) -> tuple[float, float]:
        memory = memories[row - unit.first_row]
        return float(memory["left"]), float(memory["right"])

    readings = ((score, *measured(unit.score_row(score))) for score in option.scores)
    factors = (Factor(score, None if math.isnan(read) else read, value) for score, read, value in readings)
    return Rating(option, *measured(unit.row(option)), tuple(factors))


def _type_of(compiled: Compiled, index: int, blackboard: Table) -> int:
    if index == NONE:
        return records.UNKNOWN
    operand = compiled.operands[index]
    return int((operand["slot"] != NONE and blackboard[operand["slot"]]["type"]) or operand["type"])


def _measured(value_type: int, number: float) -> Value | None:
    if value_type == records.UNKNOWN or math.isnan(number):
        return None
    return Length(number) if value_type == records.POINT else as_type(value_type, number)
