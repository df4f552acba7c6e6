"""The game's side of `action` nodes: hearing that they start and stop, and finishing them."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from engine.ai.compiler import Compiled
from engine.ai.node import Node
from engine.ai.runtime.tables import AiTables
from engine.ai.terms import Opcode, Status


class Result(IntEnum):
    """An end is numbered as in `og.AiActionStopped`."""

    STARTED = 1
    SUCCESS = 2
    FAILURE = 3
    INTERRUPTED = 4


class ActionEvent(NamedTuple):
    entity: int
    node: Node
    result: Result


class RunningAction(NamedTuple):
    entity: int
    node: Node
    since: int
    """The tick that it started on."""
    is_finished: bool
    """It has a result, which no think has seen yet."""
    memory: int


class GameActions:
    def __init__(self, compiled: Compiled, tables: AiTables) -> None:
        self._compiled, self._tables = compiled, tables
        rows = np.flatnonzero(compiled.instructions["opcode"] == Opcode.ACTION)
        self._offsets = {
            handle: own - unit.first_row
            for handle, unit in enumerate(compiled.units, 1)
            if len(own := rows[(rows >= unit.first_row) & (rows < unit.first_row + unit.rows)])
        }

    def events(self) -> list[ActionEvent]:
        """The starts and ends of the last tick, in order."""
        events = self._tables.action_events[: self._tables.action_event_count[0]].tolist()
        return [
            ActionEvent(entity, self._compiled.node_at(row), Result(code)) for entity, row, code in events
        ]

    def running(self, entity: int | None = None) -> list[RunningAction]:
        """One agent's, or every agent's in their order."""
        tables, found = self._tables, []
        entities = tables.agents["entity"]
        wanted = tables.ai_agents["present"][entities] & (True if entity is None else entities == entity)
        for handle, offsets in self._offsets.items():
            nodes = self._compiled.units[handle - 1].behaviour.nodes
            agents = tables.agents[wanted & (tables.minds["behaviour"] == handle)]
            places = agents["first_memory"][:, None] + offsets
            for agent, action in np.argwhere(tables.memories["running"][places]).tolist():
                place = int(places[agent, action])
                memory, owner = tables.memories[place], int(agents[agent]["entity"])
                since, is_finished = int(memory["since"]), bool(memory["cursor"])
                found.append(RunningAction(owner, nodes[offsets[action]], since, is_finished, place))
        return sorted(found, key=lambda action: action.memory)

    def finish(self, entity: int, success: bool, name: str | None = None) -> bool:
        """As `og.ai.finish`: the agent's running actions, or those of a name. False if there are none."""
        chosen = [action for action in self.running(entity) if name in (None, action.node.name)]
        for action in chosen:
            self.finish_one(action, success)
        return bool(chosen)

    def finish_one(self, action: RunningAction, success: bool) -> None:
        self._tables.memories[action.memory]["cursor"] = Status.SUCCESS if success else Status.FAILURE
