"""The minds and senses of one world, as the tick and the debugger use them."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from engine.ai.allocation import allocate_minds, allocate_senses, place_agents
from engine.ai.behaviour import Behaviour, Part
from engine.ai.breakpoints import Breakpoint, Hit, Trap, traps_for
from engine.ai.compiler import Unit, compile_behaviours
from engine.ai.components import AI_AGENT, LOUDNESS
from engine.ai.dump import dump_components, dump_mind, read_blackboard
from engine.ai.game_actions import GameActions
from engine.ai.hot_reload import Side, adopt_action_events, adopt_commands, adopt_minds
from engine.ai.node import Node, Point, Value
from engine.ai.perception.perceive import perceive
from engine.ai.records import AT_ONCE, NEVER, NONE, Notice
from engine.ai.runtime.think import step
from engine.ai.runtime_warnings import explain_unknown_operand, warn_of_switches, warn_of_trials
from engine.ai.terms import BUILT_IN_KEYS
from engine.ai.trace import Trace, read_trace
from engine.ai.values import Slot, checked_value, encode
from engine.level.rays.caster import RayCaster
from engine.nav.components import NAV_AGENT
from engine.ogt.schema import nearest_name
from engine.ogt.tokens import excerpt
from engine.tables import Call, bind
from engine.world.records import NOBODY
from engine.world.world import World


class Command(NamedTuple):
    entity: int
    name: str
    arguments: tuple[str, ...]
    node: Node

    def texts(self, world: World) -> tuple[str, ...]:
        """What the game's handler is given: the agent's handle, then the arguments."""
        return (str(world.handle(self.entity)), *self.arguments)


class AiSystem:
    """Made once all entities are spawned. Agents are named by their entity's index.

    A call that cannot be carried out raises `ValueError` with a sentence, and changes nothing.
    """

    def __init__(self, world: World, behaviours: Sequence[Behaviour], caster: RayCaster) -> None:
        """`AiAgent.behaviour` counts into `behaviours` from 1. Raises `Refused` if one has errors."""
        self.world = world
        self.behaviours = tuple(behaviours)
        self.caster = caster
        self.compiled = compile_behaviours(behaviours, world)
        agents = place_agents(world, self.compiled)
        self.agents: list[int] = agents["entity"].tolist()
        self.senses = allocate_senses(world, agents, caster.tables)
        self.noises = self.senses.noises
        explain = partial(explain_unknown_operand, world, self.compiled)
        unknown = world.warnings.watch(len(self.compiled.operands), explain)
        self.tables = allocate_minds(world, agents, self.compiled, bind(perceive, self.senses), unknown)
        self._places = {entity: place for place, entity in enumerate(self.agents)}
        self._spawned_speeds = world.table(NAV_AGENT)["speed"][self.agents]
        world.warnings.poll(self.warn)
        self.actions = GameActions(self.compiled, self.tables)
        self._traps: list[Trap] = []

    def warn(self) -> None:
        """Of what no kernel sees. Called when it may have changed, so that a warning has that tick."""
        warn_of_switches(self.world, self.compiled, self.tables)
        warn_of_trials(self.world, self.compiled)

    def call(self) -> Call:
        return bind(step, self.tables)

    def step(self) -> Notice:
        """One tick's perceiving and thinking. The clock is the caller's to advance."""
        return Notice(step(self.tables))

    def after_restore(self) -> None:
        self.tables.hit_count[0] = 0

    def raised(self) -> list[Command]:
        """The commands of the last tick, in the order that the game gets them."""
        return [
            self.command_at(*raised) for raised in self.tables.raised[: self.tables.raised_count[0]].tolist()
        ]

    def command_at(self, entity: int, row: int) -> Command:
        node = self.compiled.node_at(row)
        return Command(entity, node.name, node.arguments, node)

    def noise(self, position: Point, loudness: float = 1.0, source: int = NOBODY, delay: int = 1) -> None:
        """Make a silent noise. One made between ticks has no `delay`: the tick about to run hears it."""
        free = np.flatnonzero(self.noises["due"] == 0)
        if not len(free):
            raise ValueError(f"There are already {len(self.noises)} noises waiting to be heard.")
        self.noises[free[0]] = (
            self.world.tick + delay or AT_ONCE,
            position,
            LOUDNESS.checked(loudness),
            source,
        )

    def restart(self, entity: int) -> None:
        """Make the agent's next think a first one. It forgets at once when it saw and heard."""
        place = self.place_of(entity)
        self.tables.minds[place]["restarts"] = True
        self.senses.sensed[place]["seen"] = self.senses.sensed[place]["heard"] = NEVER

    def place_of(self, entity: int) -> int:
        """An agent's row in this system's tables."""
        if entity not in self._places or not self.world.has(entity, AI_AGENT):
            raise ValueError(f"{self.name_of(entity)} has no AiAgent.")
        return self._places[entity]

    def name_of(self, entity: int) -> str:
        """An entity as scripts name it."""
        name = self.world.names[entity] if 0 <= entity < len(self.world.names) else ""
        return name or f"#{entity}.1"

    def behaviour_of(self, entity: int) -> Behaviour | None:
        """The behaviour that the agent last thought with, or else the one that it is to run."""
        if entity not in self._places:
            return None
        thought_with = self.tables.minds[self._places[entity]]["behaviour"]
        handle = int(thought_with or self.tables.ai_agents[entity]["behaviour"])
        return self.behaviours[handle - 1] if 0 < handle <= len(self.behaviours) else None

    def has_thought(self, entity: int) -> bool:
        is_agent = entity in self._places and self.world.has(entity, AI_AGENT)
        return is_agent and bool(self.tables.minds[self._places[entity]]["behaviour"])

    def blackboard(self, entity: int) -> dict[str, Slot]:
        """The agent's own keys, then the built-in ones as of its last think."""
        return read_blackboard(self._unit_of(entity), self.tables.blackboards[self.place_of(entity)])

    def get_key(self, entity: int, name: str) -> Value:
        board = self.blackboard(entity)
        if name not in board:
            raise ValueError(self._no_key(entity, name, list(board)))
        return board[name].value

    def set_key(self, entity: int, name: str, value: Any) -> None:
        """As the game's `og.ai.set`, for any key that the behaviour declares, sets or reads."""
        unit = self._unit_of(entity)
        if name in BUILT_IN_KEYS:
            raise ValueError(f"`{name}` is a built-in key, which only the engine writes.")
        if name not in unit.slots:
            raise ValueError(self._no_key(entity, name, unit.key_names))
        slot = self.tables.blackboards[self.place_of(entity), unit.slots[name]]
        fields = encode(checked_value(value)) | {"writer": NONE, "changed": self.world.tick}
        for field, stored in fields.items():
            slot[field] = stored

    def dump(self, entity: int) -> dict[str, Any]:
        """Origin's `dump_ai`."""
        behaviour, mind = self._unit_of(entity).behaviour, self.tables.minds[self.place_of(entity)]
        own = dump_mind(behaviour, mind, self.blackboard(entity))
        return {"entity": self.name_of(entity), **own, **dump_components(self.world, entity)}

    def trace(self, entity: int) -> Trace | None:
        """The agent's last think; None if there has been none."""
        if not self.has_thought(entity):
            return None
        place, tables = self._places[entity], self.tables
        memories = tables.memories[tables.agents[place]["first_memory"] :]
        return read_trace(
            self.compiled, tables.minds[place], memories, tables.blackboards[place], self.world.rate
        )

    def heat(self, behaviour: Behaviour) -> dict[Part, int]:
        """Over all agents, how often each node was ticked, each transition taken and each state entered."""
        return self.compiled.units[self.behaviours.index(behaviour)].heat(self.tables.runs)

    def set_breakpoints(self, breakpoints: Sequence[Breakpoint]) -> None:
        """Replace them all. A tick that hits one is finished, and then returns `Notice.BROKE`."""
        self._traps = list(traps_for(self.compiled.units, breakpoints))
        self.tables.traps[:] = 0, NOBODY
        for trap in self._traps:
            row, entity = self.tables.traps[trap.row], trap.breakpoint.entity
            row["entity"] = NOBODY if row["triggers"] and row["entity"] != entity else entity
            row["triggers"] |= trap.trigger

    def hits(self) -> list[Hit]:
        """The breakpoints that the last tick hit, in order."""
        found = (
            trap.hit(entity, self.name_of(entity))
            for row, trigger, entity in self.tables.hits[: self.tables.hit_count[0]].tolist()
            for trap in self._traps
            if (trap.row, trap.trigger) == (row, trigger) and trap.breakpoint.entity in (NOBODY, entity)
        )
        return list(dict.fromkeys(found))

    def adopt(self, old: "AiSystem", entities: Mapping[int, int]) -> None:
        """Go on from another world's system, whose components this world was given.

        `entities` gives the old index of each entity that lives on. A NavAgent's speed that differs
        between the two systems as they were made becomes the agent's base speed.
        """
        pairs = [
            (self._places[n], old._places[o])
            for n, o in entities.items()
            if n in self._places and o in old._places
        ]
        places, old_places = np.array(pairs, np.int64).reshape(-1, 2).T
        new_side, old_side = Side(self.compiled, self.tables), Side(old.compiled, old.tables)
        moved = {old_index: index for index, old_index in entities.items()}
        adopt_minds(new_side, old_side, places, old_places)
        adopt_commands(new_side, old_side, moved)
        adopt_action_events(new_side, old_side, moved)
        self.senses.sensed[places] = old.senses.sensed[old_places]
        edited = places[self._spawned_speeds[places] != old._spawned_speeds[old_places]]
        self.tables.minds["base_speed"][edited] = self._spawned_speeds[edited]
        waiting = old.noises[old.noises["due"] != 0][: len(self.noises)]
        waiting["source"] = [moved.get(source, NOBODY) for source in waiting["source"].tolist()]
        self.noises[: len(waiting)] = waiting

    def _unit_of(self, entity: int) -> Unit:
        handle = self.tables.minds[self.place_of(entity)]["behaviour"]
        if not handle:
            raise ValueError(f"{self.name_of(entity)} has not thought yet.")
        return self.compiled.units[handle - 1]

    def _no_key(self, entity: int, name: str, known: Sequence[str]) -> str:
        meant = nearest_name(name, known)
        hint = f" Did you mean `{meant}`?" if meant else ""
        return f"{self.name_of(entity)} has no key {excerpt(name)}.{hint}"
