"""The kernel that ticks one agent until it has arrived, or has plainly stopped getting anywhere."""

import numpy as np

from engine.arrays import Row, Table
from engine.kernel import inlined, kernel
from engine.nav.agents.links import is_on_link
from engine.nav.agents.tables import AgentTables
from engine.nav.components import NavStatus
from engine.nav.mesh.locate import squared_gap
from engine.scalars import f32
from engine.tables import invoke
from engine.vectors import ZERO, distance, load, store, sub
from engine.world.records import record

TRACK = record(
    position=("f4", 3),  # after the tick
    waypoint=("f4", 3),
    passed=("f4", 3),  # the corner before that one, or where it planned
    next="u2",
    status="u1",
    planned="?",
    sliding="?",
    is_last_leg="?",
    is_slow="?",  # it is far under its speed, and not braking for its goal
    turns_back="?",  # a new plan sends it back the way that it was going
)
"""One tick of a walk."""

SETTLING_SECONDS = 5
"""A walk that is given up ends with at least this long in the fault that held it."""

_SLOW_SHARE = 0.25
_PATIENCE_SECONDS = 30  # an agent can creep round a corner for 20
_GAIN, _DETOUR, _MOST_DETOURS = 0.5, 10.0, 16  # metres, metres, and times


@kernel
def record_walk(tables: AgentTables, code: int, data: int, track: Table) -> int:
    """`code` and `data` are the agents' step, bound to these tables. Returns the count of ticks."""
    agent, place, rate = tables.agents[0], tables.transforms[0].position, tables.clock[0].rate
    least, gained_at, detours, waited = f32(np.inf), load(place), 0, 0
    state = ZERO, ZERO
    for tick, row in enumerate(track):
        plans = agent.plans
        invoke(code, data)
        _note(tables, row, agent.plans != plans)
        row.is_slow = tick > 0 and _is_slow(agent, track[tick - 1], row, rate)
        row.turns_back = tick > 0 and _turns_back(track[tick - 1], row)
        position, velocity = load(place), load(agent.velocity)
        if is_on_link(tables, 0):
            tables.crossings[0].is_finished = (
                tables.mesh_searches[0].mesh.links[tables.crossings[0].link].by_game
            )
            continue
        if velocity == ZERO and agent.status != NavStatus.MOVING.value:
            return tick + 1
        is_detour = detours < _MOST_DETOURS and distance(position, gained_at) > _DETOUR
        waited += 1
        if agent.remaining < least - _GAIN or is_detour:
            least, gained_at, detours, waited = agent.remaining, position, detours + is_detour, 0
        repeats = row.planned and state == (position, velocity)
        if waited > rate * (SETTLING_SECONDS if repeats else _PATIENCE_SECONDS + _DETOUR / agent.speed):
            return tick + 1
        state = (position, velocity) if row.planned else state
    return len(track)


@inlined
def _note(tables: AgentTables, row: Row, planned: bool) -> None:
    agent, walker = tables.agents[0], tables.walkers[0]
    store(row.position, load(tables.transforms[0].position))
    store(row.waypoint, load(agent.waypoint))
    store(row.passed, load(tables.corners[0, max(walker.next - 1, 0)]))
    row.next, row.status, row.planned, row.sliding = walker.next, agent.status, planned, walker.sliding
    row.is_last_leg = walker.next == walker.corner_count - 1


@inlined
def _is_slow(agent: Row, before: Row, row: Row, rate: int) -> bool:
    here = load(row.position)
    if squared_gap(here, load(before.position)) * rate**2 >= (_SLOW_SHARE * agent.speed) ** 2:
        return False
    is_braking = row.is_last_leg and squared_gap(here, load(row.waypoint)) < agent.slowRadius**2
    return row.status == NavStatus.MOVING.value and not is_braking


@inlined
def _turns_back(before: Row, row: Row) -> bool:
    if not (row.planned and row.next == 1 and row.status == before.status == NavStatus.MOVING.value):
        return False
    old, new = (
        sub(load(before.waypoint), load(before.position)),
        sub(load(row.waypoint), load(before.position)),
    )
    return old[0] * new[0] + old[2] * new[2] < 0
