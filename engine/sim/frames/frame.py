"""One tick of a run, as arrays that never change."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from engine.ai.behaviour import Behaviour, Part
from engine.ai.components import AI_AGENT
from engine.ai.node import Value
from engine.ai.records import NOISE
from engine.ai.terms import BUILT_IN_KEYS
from engine.ai.trace import Trace
from engine.ai.values import Slot
from engine.ai.wording import title
from engine.arrays import Array, Table
from engine.nav.markup import Link
from engine.ogt.schema import Schema
from engine.sim.animation import Animation, animation_at
from engine.sim.frames.thoughts import IDLE_LABEL, Thoughts, is_check, reported_trace
from engine.sim.stage.description import Obstacle, Stage
from engine.world.records import PRESENT, layout, record
from engine.world.world import read_row

CORNER = record(entity="i4", position=("f4", 3))
VOICE = record(entity="i4", sound="i4", bus="i4", gain="f4", seconds="f4", position=("f4", 3), spatial="?")


@dataclass(frozen=True, eq=False)
class Frame:
    """Entities have the indices of `stage.entities`. A source leaves out what it does not know."""

    stage: Stage
    tick: int
    alive: Array
    poses: Table
    tables: Mapping[str, Table]
    """By name, each component with a row for every entity, and each resource with one row."""
    closed: Array
    """For each of the stage's obstacles."""
    corners: Table = field(default_factory=partial(np.zeros, 0, CORNER))
    """What lies ahead on every path, in order."""
    strides: Array | None = None
    """The way that each agent last walked."""
    noises: Table = field(default_factory=partial(np.zeros, 0, NOISE))
    voices: Table = field(default_factory=partial(np.zeros, 0, VOICE))
    sound_names: Mapping[int, str] = field(default_factory=dict)
    clips: Table | None = None
    """An `ANIMATION` for each entity."""
    thoughts: Thoughts | None = None
    """Without them, an agent's trace is only the node that its AiAgent reports."""
    keys: Mapping[int, Mapping[str, Value]] = field(default_factory=dict)
    """Blackboards by entity, from a source that has no `thoughts`."""
    open_links: Mapping[int, bool] = field(default_factory=dict)
    """By the id of each of the navmesh's links."""
    crossings: Mapping[int, Link] = field(default_factory=dict)
    """By entity, the link that it is on."""

    @property
    def seconds(self) -> float:
        return self.tick / self.stage.rate

    @property
    def obstacles(self) -> list[tuple[Obstacle, bool]]:
        """Each of the stage's obstacles, and whether it is closed."""
        return list(zip(self.stage.obstacles, self.closed.tolist(), strict=True))

    def name(self, index: int) -> str:
        """An index past the stage's entities is the body of a solid obstacle."""
        entities = self.stage.entities
        if index < len(entities):
            return entities[index].name
        return [each.name for each in self.stage.obstacles if each.solid][index - len(entities)]

    def find(self, name: str) -> int | None:
        """The living entity of a name."""
        index = self.stage.indices.get(name)
        return index if index is not None and self.alive[index] else None

    def table(self, schema: Schema) -> Table:
        table = self.tables.get(schema.name)
        return np.zeros(max(len(self.alive), 1), layout(schema)) if table is None else table

    def has(self, index: int, schema: Schema) -> bool:
        return schema.name in self.tables and bool(self.tables[schema.name][PRESENT][index])

    def read(self, index: int, schema: Schema) -> dict[str, Any]:
        """A component's fields (a resource's, at index 0) as Python values."""
        return read_row(self.table(schema)[index])

    def living(self, *schemas: Schema) -> Array:
        """The indices of the entities that are alive, and that have any of some components."""
        chosen = self.alive
        if schemas:
            chosen = chosen & np.any([self.table(each)[PRESENT][: len(chosen)] for each in schemas], axis=0)
        return np.flatnonzero(chosen)

    def path(self, index: int) -> Array:
        """The corners still ahead of an entity."""
        return self.corners["position"][self.corners["entity"] == index]

    def animation(self, index: int) -> Animation | None:
        model = self.stage.entities[index].model
        row = None if self.clips is None else self.clips[index]
        return animation_at(model, row, self.tick, self.stage.rate) if model else None

    def behaviour(self, index: int) -> Behaviour | None:
        """The one that an agent last thought with, or else the one that the stage gives it."""
        unit = self.thoughts.unit(index) if self.thoughts else None
        return unit.behaviour if unit else self.stage.behaviour_of(index)

    def doing(self, index: int) -> str:
        """An agent's state, or in a tree its `action`; nothing before its first think."""
        behaviour = self._thinking(index)
        if behaviour and behaviour.is_machine:
            return behaviour.states[self.tables[AI_AGENT.name]["state"][index]].name
        return self.action(index)

    def states(self, indices: Array) -> list[str]:
        """Of a whole crowd. One that runs no machine, or has not thought yet, has none."""
        agents = self.table(AI_AGENT)
        has_thought = (agents[PRESENT] & (agents["status"] != 0))[indices].tolist()
        return [
            behaviour.states[state].name
            if thinks and (behaviour := self.behaviour(index)) and behaviour.is_machine
            else ""
            for index, thinks, state in zip(
                indices.tolist(), has_thought, agents["state"][indices].tolist(), strict=True
            )
        ]

    def action(self, index: int) -> str:
        """The node that an agent reports. If that is only a check, it is what the agent then did."""
        behaviour = self._thinking(index)
        if not (behaviour and behaviour.nodes):
            return ""
        node = behaviour.nodes[self.tables[AI_AGENT.name]["node"][index]]
        done = (self.thoughts and self.thoughts.last_action(index)) if is_check(node) else node
        return title(done) if done else IDLE_LABEL

    def trace(self, index: int) -> Trace | None:
        """An agent's last think; None if there has been none."""
        if self.thoughts:
            return self.thoughts.trace(index, self.stage.rate) if self.has(index, AI_AGENT) else None
        if behaviour := self._thinking(index):
            return reported_trace(behaviour, self.table(AI_AGENT)[index], self.tick, self.stage.rate)
        return None

    def blackboard(self, index: int) -> dict[str, Slot]:
        """An agent's own keys, then the built-in ones as of its last think."""
        if self.thoughts:
            return self.thoughts.blackboard(index)
        keys = self.keys.get(index, {})
        return {name: Slot(value, None, None, name in BUILT_IN_KEYS) for name, value in keys.items()}

    def heat(self, behaviour: Behaviour) -> dict[Part, int]:
        """Over all agents, how often each node was ticked, each transition taken and each state entered."""
        return self.thoughts.heat(behaviour) if self.thoughts else {}

    def _thinking(self, index: int) -> Behaviour | None:
        has_thought = self.has(index, AI_AGENT) and self.tables[AI_AGENT.name]["status"][index]
        return self.behaviour(index) if has_thought else None
