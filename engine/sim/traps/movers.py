"""The kernel that looks, after everyone has walked, for agents that a trap has caught."""

import math
from dataclasses import dataclass

from engine.ai.records import NONE, SUCCESS, code
from engine.arrays import Array, Row, Table
from engine.kernel import inlined, kernel, subkernel
from engine.nav.components import FIRST_FLOW, NavStatus
from engine.nav.grid.cells import in_cells, is_open
from engine.nav.grid.tables import Cells
from engine.scalars import f32, i64
from engine.sim.traps.risks import Risk
from engine.tables import Tables, invoke
from engine.vectors import distance, load
from engine.world.incidents import note
from engine.world.records import record

SUSPECT = record(row="i8", node="i8", fails_if_unreachable="?")
"""A node: its row among all instructions, and its place in an agent's memory."""

FALSE_ARRIVAL, ENDLESS_MOVE, WANDER_FROM_HOME, OUT_OF_STEP = map(code, Risk)
_ARRIVED, _PARTIAL, _UNREACHABLE = map(code, (NavStatus.ARRIVED, NavStatus.PARTIAL, NavStatus.UNREACHABLE))
_NEAR = f32(0.25)
_DEEP = f32(0.4)
"""Cells from the middle of a blocked one. A path that only clips its corner stays outside that."""
_STRAYED = f32(1.5)
"""How far outside its circle a `wander` may begin unremarked."""


@dataclass(frozen=True, eq=False)
class TrapTables(Tables):
    clock: Table
    transforms: Table
    nav_agents: Table
    ai_agents: Table
    members: Array
    walkers: Table
    agents: Table
    agent_of: Array
    """Each entity's row in `agents`, or `NONE`."""
    minds: Table
    memories: Table
    instructions: Table
    suspects: Table
    spans: Array
    """By behaviour handle and risk, where its suspects begin and end."""
    watches_minds: bool
    """Whether any node risks more than its NavAgent can tell."""
    steerings: Table
    cells: Cells
    walls: Array
    """The grid's costs without the margin of `inflate`, or none if the ground is no grid."""

    # Incidents: the first four by walker, the others by agent.
    false_arrivals: Table
    endless_moves: Table
    starved: Table
    in_walls: Table
    wanders_from_home: Table
    out_of_step: Table

    # Sight is called by address, so that it compiles apart. The code is 0 if no eyes are at risk.
    eyes_code: int
    eyes_data: int


@kernel
def watch(traps: TrapTables) -> int:
    for slot in range(len(traps.members)):
        nav = traps.nav_agents[traps.members[slot]]
        if len(traps.walls) and nav.present and nav.nav != 0 and traps.steerings[traps.members[slot]].present:
            _watch_steering(traps, slot)
        if nav.present and nav.seeking:
            if nav.status in (_ARRIVED, _PARTIAL, _UNREACHABLE):
                _watch_walker(traps, slot, nav)
            if 0 < nav.repathTicks < i64(traps.walkers[slot].age) - traps.clock[0].rate:
                note(traps.starved[slot], traps.clock[0].tick, traps.members[slot], NONE, 0.0)
    for agent in range(len(traps.agents) if traps.watches_minds else 0):
        if traps.minds[agent].thought == traps.clock[0].tick:
            _watch_mind(traps, agent)
    if traps.eyes_code != 0:
        invoke(traps.eyes_code, traps.eyes_data)
    return 0


@subkernel
def _watch_steering(traps: TrapTables, slot: int) -> None:
    entity = traps.members[slot]
    u, v = in_cells(traps.cells, load(traps.transforms[entity].position))
    x, y = math.floor(u), math.floor(v)
    is_inside = 0 <= x < traps.walls.shape[1] and 0 <= y < traps.walls.shape[0]
    is_deep = max(abs(u - f32(x) - f32(0.5)), abs(v - f32(y) - f32(0.5))) < _DEEP
    if is_inside and is_deep and not is_open(traps.walls, x, y) and not is_open(traps.cells.costs, x, y):
        note(traps.in_walls[slot], traps.clock[0].tick, entity, NONE, 0.0)


@subkernel
def _watch_walker(traps: TrapTables, slot: int, nav: Row) -> None:
    entity, tick = traps.members[slot], traps.clock[0].tick
    agent, gap = traps.agent_of[entity], distance(load(traps.transforms[entity].position), load(nav.target))
    thinks = agent != NONE and traps.ai_agents[entity].active
    if gap <= nav.stopDistance + _NEAR or nav.nav >= FIRST_FLOW:
        return
    if nav.status == _ARRIVED:
        if traps.walkers[slot].corner_count == 0 and not thinks:
            note(traps.false_arrivals[slot], tick, entity, NONE, gap)
        elif traps.walkers[slot].corner_count == 0 and _thinks_next(traps, entity, agent):
            found = _running(traps, agent, FALSE_ARRIVAL)
            if found != NONE:
                note(traps.false_arrivals[slot], tick, entity, traps.suspects[found].row, gap)
    elif thinks and nav.remaining <= nav.stopDistance + _NEAR:
        found = _running(traps, agent, ENDLESS_MOVE)
        if found != NONE and (nav.status == _PARTIAL or not traps.suspects[found].fails_if_unreachable):
            note(traps.endless_moves[slot], tick, entity, traps.suspects[found].row, gap)


@inlined
def _thinks_next(traps: TrapTables, entity: int, agent: int) -> bool:
    """One that thinks later may have had its turn to plan by then."""
    return traps.minds[agent].thought + i64(traps.ai_agents[entity].thinkEvery) <= traps.clock[0].tick + 1


@subkernel
def _running(traps: TrapTables, agent: int, risk: int) -> int:
    """The last of an agent's suspects that ran in its latest think and is running still, or `NONE`."""
    mind, first_memory, found = traps.minds[agent], traps.agents[agent].first_memory, NONE
    for index in range(traps.spans[mind.behaviour, risk, 0], traps.spans[mind.behaviour, risk, 1]):
        memory = traps.memories[first_memory + traps.suspects[index].node]
        if memory.running and memory.ticked == mind.thought:
            found = index
    return found


@subkernel
def _watch_mind(traps: TrapTables, agent: int) -> None:
    mind, entity, tick = traps.minds[agent], traps.agents[agent].entity, traps.clock[0].tick
    first_memory = traps.agents[agent].first_memory
    found = _running(traps, agent, WANDER_FROM_HOME)
    if found != NONE and traps.memories[first_memory + traps.suspects[found].node].since == tick:
        row, gap = (
            traps.suspects[found].row,
            distance(load(traps.transforms[entity].position), load(mind.home)),
        )
        if gap > traps.instructions[row].range + _STRAYED:
            note(traps.wanders_from_home[agent], tick, entity, row, gap)
    for index in range(
        traps.spans[mind.behaviour, OUT_OF_STEP, 0], traps.spans[mind.behaviour, OUT_OF_STEP, 1]
    ):
        suspect = traps.suspects[index]
        memory = traps.memories[first_memory + suspect.node]
        if memory.running and memory.ticked == tick and _all_have_ended(traps, first_memory, suspect):
            note(traps.out_of_step[agent], tick, entity, suspect.row, tick - memory.since)


@inlined
def _all_have_ended(traps: TrapTables, first_memory: int, parallel: Row) -> bool:
    """Whether each child has succeeded since the parallel began. One that began later must have."""
    offset = first_memory + parallel.node - parallel.row
    began, child = traps.memories[offset + parallel.row].since, traps.instructions[parallel.row].child
    while child != NONE:
        memory = traps.memories[offset + child]
        if memory.answer != SUCCESS and memory.since <= began:
            return False
        child = traps.instructions[child].sibling
    return True
