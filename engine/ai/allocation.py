"""The tables of a world's minds and senses, with room for every agent that it has."""

import numpy as np

from engine.ai import grammar, records
from engine.ai.compiler import Compiled
from engine.ai.components import AI_AGENT, PERCEIVABLE, PERCEPTION
from engine.ai.perception.buckets import buckets_for
from engine.ai.perception.tables import PerceptionTables
from engine.ai.records import NEVER
from engine.ai.runtime.tables import AiTables, Fields
from engine.arrays import Array, Table
from engine.level.rays.tables import Rays
from engine.nav.components import NAV_AGENT
from engine.ogt.problems import Refused
from engine.tables import Call
from engine.world.components import TRANSFORM
from engine.world.world import World

MAX_RECORDS = 5_000_000
"""Of nodes and keys, over all agents."""

SWITCHING_ROOM = 48
"""An agent can change to another behaviour of up to this many rows, or to one no larger than its own."""

MAX_HITS = 256
"""Breakpoints that one tick reports."""

_SPARE_NOISES = 64
_ECHOES = 16


def place_agents(world: World, compiled: Compiled) -> Table:
    """Give each agent its own stretch of the nodes' memory. Raises `Refused` if there is too much of it."""
    entities = np.array(world.having(AI_AGENT), np.int64)
    rows = np.append(0, compiled.programs["rows"])
    agents = np.zeros(len(entities), records.AGENT)
    agents["entity"] = entities
    agents["room"] = np.maximum(rows[_handles(world, compiled, agents)], min(rows.max(), SWITCHING_ROOM))
    agents["first_memory"] = np.cumsum(agents["room"]) - agents["room"]
    if agents["room"].sum() + len(agents) * compiled.blackboards.shape[1] > MAX_RECORDS:
        largest = max(compiled.units, key=lambda unit: unit.rows + len(unit.slots)).behaviour
        message = (
            f"{len(agents):,} agents need over the limit of {MAX_RECORDS:,} nodes and keys between them."
        )
        raise Refused.file(largest.file, "too-large", message, "Use fewer agents or a smaller behaviour.")
    return agents


def allocate_senses(world: World, agents: Table, rays: Rays) -> PerceptionTables:
    candidates = np.array(world.having(PERCEIVABLE), np.int64)
    sensed = world.allocate("ai.sensed", records.SENSED, len(agents))
    sensed["seen"] = sensed["heard"] = NEVER
    noises = world.allocate("ai.noises", records.NOISE, world.capacity + _SPARE_NOISES)
    return PerceptionTables(
        **_world_tables(world),
        perceivables=world.table(PERCEIVABLE),
        rays=rays,
        agents=agents,
        candidates=candidates,
        sensed=sensed,
        noises=noises,
        echoes=world.allocate("ai.echoes", records.NOISE, _ECHOES),
        watchers=buckets_for(len(agents), world.flat),
        eyes=buckets_for(len(candidates), world.flat),
        sounds=buckets_for(len(noises), world.flat),
    )


def allocate_minds(
    world: World, agents: Table, compiled: Compiled, perceive: Call, unknown: Table
) -> AiTables:
    rows, slots = len(compiled.instructions), compiled.blackboards.shape[1]
    minds = world.allocate("ai.minds", records.MIND, len(agents))
    minds["thought"] = NEVER
    views = (world.memory.view(kind) for kind in ("u1", "f4", "f8", "i4", "u4", "i8"))
    return AiTables(
        **_world_tables(world),
        fields=Fields(*views),
        programs=compiled.programs,
        instructions=compiled.instructions,
        states=compiled.states,
        operands=compiled.operands,
        points=compiled.points,
        first_blackboards=compiled.blackboards,
        agents=agents,
        wander_salts=np.zeros(len(agents), np.int64),
        minds=minds,
        memories=world.allocate("ai.memories", records.MEMORY, int(agents["room"].sum())),
        blackboards=world.allocate("ai.blackboards", records.VALUE, (len(agents), slots)),
        runs=world.allocate("ai.runs", records.RUNS, rows),
        raised=world.allocate("ai.raised", records.COMMAND, _most_commands(compiled, agents)),
        raised_count=world.allocate("ai.raised_count", np.int64, 1),
        action_events=world.allocate(
            "ai.action_events", records.ACTION_EVENT, _most_events(compiled, agents)
        ),
        action_event_count=world.allocate("ai.action_event_count", np.int64, 1),
        think=np.zeros(1, records.THINK),
        unknown=unknown,
        traps=np.zeros(rows, records.TRAP),
        hits=np.zeros(MAX_HITS, records.HIT),
        hit_count=np.zeros(1, np.int64),
        perceive_code=perceive.code,
        perceive_data=perceive.data,
    )


def _world_tables(world: World) -> dict[str, Table]:
    return {
        "clock": world.clock,
        "entities": world.entities,
        "transforms": world.table(TRANSFORM),
        "ai_agents": world.table(AI_AGENT),
        "nav_agents": world.table(NAV_AGENT),
        "perceptions": world.table(PERCEPTION),
    }


def _handles(world: World, compiled: Compiled, agents: Table) -> Array:
    """Each agent's behaviour, with 0 for one that is not loaded."""
    handles = world.table(AI_AGENT)["behaviour"][agents["entity"]]
    return np.where(handles <= len(compiled.units), handles, 0)


def _most_commands(compiled: Compiled, agents: Table) -> int:
    """A node runs once in a think, but for an initial state's `enter`, which can run twice."""
    most = np.zeros(len(agents), np.int64)
    for unit in compiled.units:
        behaviour = unit.behaviour
        twice = behaviour.states[behaviour.initial].enter if behaviour.states else ()
        commands = sum(node.kind is grammar.COMMAND for node in (*behaviour.every_node, *twice))
        most = np.maximum(most, commands * (agents["room"] >= unit.rows))
    return int(most.sum())


def _most_events(compiled: Compiled, agents: Table) -> int:
    """In one think an action can be interrupted by a restart, start again, and be interrupted again."""
    most = np.zeros(len(agents), np.int64)
    for unit in compiled.units:
        actions = sum(node.kind is grammar.ACTION for node in unit.behaviour.nodes)
        most = np.maximum(most, actions * (agents["room"] >= unit.rows))
    return 3 * int(most.sum())
