"""Every agent's last think, kept as the interpreter's arrays and put into words only when asked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.ai.behaviour import Behaviour, Part
from engine.ai.compiler import Compiled, Unit
from engine.ai.dump import read_blackboard
from engine.ai.node import Node, Visit
from engine.ai.terms import Status
from engine.ai.trace import Trace, read_trace
from engine.ai.values import Slot
from engine.arrays import Row, Table

IDLE_LABEL = "Nothing to do"
"""What an agent is doing whose think got no further than checks."""


def is_check(node: Node) -> bool:
    return node.test is not None


def is_action(node: Node) -> bool:
    return not (node.children or is_check(node) or node.is_off)


@dataclass(frozen=True, eq=False)
class Thoughts:
    compiled: Compiled
    agents: Table
    minds: Table
    memories: Table
    blackboards: Table
    runs: Table

    def unit(self, entity: int) -> Unit | None:
        """The behaviour that it last thought with."""
        handle = self.minds["behaviour"][self._places[entity]] if entity in self._places else 0
        return self.compiled.units[handle - 1] if handle else None

    def trace(self, entity: int, rate: int) -> Trace | None:
        if not self.unit(entity):
            return None
        place = self._places[entity]
        return read_trace(
            self.compiled, self.minds[place], self._memories(place), self.blackboards[place], rate
        )

    def blackboard(self, entity: int) -> dict[str, Slot]:
        unit = self.unit(entity)
        return read_blackboard(unit, self.blackboards[self._places[entity]]) if unit else {}

    def last_action(self, entity: int) -> Node | None:
        """The last node, checks apart, that succeeded in the think."""
        if not (unit := self.unit(entity)):
            return None
        place, nodes = self._places[entity], unit.behaviour.nodes
        memories = self._memories(place)[: len(nodes)]
        done = (memories["ticked"] == self.minds["thought"][place]) & (memories["answer"] == Status.SUCCESS)
        return next((nodes[row] for row in np.flatnonzero(done)[::-1] if is_action(nodes[row])), None)

    def heat(self, behaviour: Behaviour) -> dict[Part, int]:
        return next((unit.heat(self.runs) for unit in self.compiled.units if unit.behaviour is behaviour), {})

    @cached_property
    def _places(self) -> dict[int, int]:
        return {entity: place for place, entity in enumerate(self.agents["entity"].tolist())}

    def _memories(self, place: int) -> Table:
        return self.memories[self.agents["first_memory"][place] :]


def reported_trace(behaviour: Behaviour, agent: Row, tick: int, rate: int) -> Trace:
    """As much of a think as an AiAgent tells: the state, and the way down to one node."""
    answer, state = Status(agent["status"]), behaviour.states[agent["state"]] if behaviour.states else None
    path = behaviour.path(behaviour.nodes[agent["node"]]) if behaviour.nodes else []
    if state and state.body not in path[:1]:  # a state with no body keeps the last one's node
        path = []
    running = path if answer is Status.RUNNING else []
    return Trace(
        behaviour=behaviour,
        tick=tick,
        rate=rate,
        is_first=False,
        answer=answer,
        state=state,
        previous_state=state,
        entered=tick,
        path=path,
        visits=dict.fromkeys(running, Visit(answer, False)),
        running=frozenset(running),
        preemptions={},
    )
