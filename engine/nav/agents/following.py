"""The velocity that an agent wants in order to follow its corners or its flow field."""

from engine.arrays import Row, Vec3
from engine.kernel import inlined
from engine.nav.agents.links import begin_crossing
from engine.nav.agents.plane import resized, towards
from engine.nav.agents.planning import path_length
from engine.nav.agents.tables import AgentTables
from engine.nav.components import FIRST_FLOW, NavStatus
from engine.nav.grid.flows import flow_at
from engine.nav.grid.tables import STRAIGHT_COST, UNREACHED
from engine.nav.mesh.tables import NO_LINK
from engine.scalars import f32, i64
from engine.vectors import ZERO, add, dot, length, load, scale, store

_LEAST_REACH = f32(0.05)
_LEAST_STOP = f32(0.001)


@inlined
def follow_path(tables: AgentTables, slot: int, agent: Row, position: Vec3) -> Vec3:
    """Also writes the agent's status, waypoint and remaining distance."""
    walker = tables.walkers[slot]
    if walker.corner_count < 2:
        is_unreachable = walker.outcome == NavStatus.UNREACHABLE.value
        agent.status, agent.remaining = (
            (NavStatus.UNREACHABLE if is_unreachable else NavStatus.ARRIVED).value,
            0,
        )
        return ZERO
    agent.status = walker.outcome
    goes_on = _pass_corners(tables, slot, agent, position)
    corner = load(tables.corners[slot, walker.next])
    offset = towards(position, corner, tables.flat)
    gap, speed = length(offset), agent.speed
    store(agent.waypoint, corner)
    agent.remaining = gap + walker.beyond
    if not goes_on:
        return ZERO
    if walker.next == walker.corner_count - 1 and walker.cut_off == 0:
        if gap <= max(agent.stopDistance, _LEAST_STOP):
            if walker.outcome == NavStatus.MOVING.value:
                agent.status = NavStatus.ARRIVED.value
            return ZERO
        if gap < agent.slowRadius:
            speed = speed * gap / agent.slowRadius
    return resized(offset, speed)


@inlined
def _pass_corners(tables: AgentTables, slot: int, agent: Row, position: Vec3) -> bool:
    """Nothing checks that the next corner is in sight. False if a link has taken the agent, or bars it."""
    walker, corners, flat = tables.walkers[slot], tables.corners[slot], tables.flat
    stride = f32(1.5) * agent.speed * tables.clock[0].dt
    reach = max(agent.stopDistance, agent.radius * f32(0.5), stride, _LEAST_REACH)
    while walker.next < walker.corner_count - 1:
        corner = load(corners[walker.next])
        offset, onward = (
            towards(corner, position, flat),
            towards(corner, load(corners[walker.next + 1]), flat),
        )
        is_beyond = dot(offset, onward) > 0 and length(offset) < f32(4) * reach + agent.radius
        if not (length(offset) <= reach or is_beyond):
            break
        link = tables.corner_links[slot, walker.next] if len(tables.crossings) else NO_LINK
        if link != NO_LINK and not tables.mesh_searches[0].open_links[link >> 1]:
            return False
        walker.next += 1
        rest = path_length(corners, i64(walker.next), i64(walker.corner_count), flat)
        walker.beyond = rest + walker.cut_off
        if link != NO_LINK:
            begin_crossing(tables, slot, i64(link))
            return False
    return True


@inlined
def follow_flow(tables: AgentTables, agent: Row, position: Vec3) -> Vec3:
    """Also writes the agent's status, waypoint and remaining distance."""
    direction, cost = flow_at(tables.flows, i64(agent.nav) - FIRST_FLOW, position)
    cell_size = f32(tables.flows.cells.cell_size)
    is_lost = cost == UNREACHED and dot(direction, direction) == 0
    agent.status = (
        NavStatus.ARRIVED if cost == 0 else NavStatus.UNREACHABLE if is_lost else NavStatus.MOVING
    ).value
    agent.remaining = f32(max(cost, 0)) / f32(STRAIGHT_COST) * cell_size
    store(agent.waypoint, add(position, scale(direction, cell_size)))
    return scale(direction, agent.speed)
