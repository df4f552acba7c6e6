"""The velocity that an agent wants in order to follow its corners or its flow field."""

from engine.arrays import Array, Row, Vec3
from engine.kernel import inlined, subkernel
from engine.nav.agents.plane import resized, towards
from engine.nav.agents.planning import path_length
from engine.nav.agents.tables import AgentTables
from engine.nav.components import FIRST_FLOW, NavStatus
from engine.nav.grid.flows import flow_at
from engine.nav.grid.tables import STRAIGHT_COST, UNREACHED
from engine.scalars import f32, i64
from engine.vectors import ZERO, add, dot, length, load, scale, store

_LEAST_REACH = f32(0.05)
_LEAST_STOP = f32(0.001)


@inlined
def follow_path(walking: AgentTables, slot: int, agent: Row, position: Vec3) -> Vec3:
    """Also writes the agent's status, waypoint and remaining distance."""
    walker = walking.walkers[slot]
    if walker.corner_count < 2:
        is_unreachable = walker.outcome == NavStatus.UNREACHABLE.value
        agent.status, agent.remaining = (
            (NavStatus.UNREACHABLE if is_unreachable else NavStatus.ARRIVED).value,
            0,
        )
        return ZERO
    _pass_corners(walking, slot, agent, position)
    corner = load(walking.corners[slot, walker.next])
    offset = towards(position, corner, walking.flat)
    gap, speed = length(offset), agent.speed
    store(agent.waypoint, corner)
    agent.status, agent.remaining = walker.outcome, gap + walker.beyond
    if walker.next == walker.corner_count - 1 and walker.cut_off == 0:
        if gap <= max(agent.stopDistance, _LEAST_STOP):
            if walker.outcome == NavStatus.MOVING.value:
                agent.status = NavStatus.ARRIVED.value
            return ZERO
        if gap < agent.slowRadius:
            speed = speed * gap / agent.slowRadius
    return resized(offset, speed)


@inlined
def _pass_corners(walking: AgentTables, slot: int, agent: Row, position: Vec3) -> None:
    walker, corners, flat = walking.walkers[slot], walking.corners[slot], walking.flat
    stride = f32(1.5) * agent.speed * walking.clock[0].dt
    reach = max(agent.stopDistance, agent.radius * f32(0.5), stride, _LEAST_REACH)
    while walker.next < walker.corner_count - 1:
        gap = length(towards(position, load(corners[walker.next]), flat))
        is_near = gap <= f32(4) * reach + agent.radius
        if not (gap <= reach or (is_near and _is_beyond(corners, i64(walker.next), position, flat))):
            break
        walker.next += 1
        rest = path_length(corners, i64(walker.next), i64(walker.corner_count), flat)
        walker.beyond = rest + walker.cut_off


@subkernel
def _is_beyond(corners: Array, index: int, position: Vec3, flat: bool) -> bool:
    """Past a corner towards the next. The way in to a hairpin also lies towards the next, but is not past."""
    corner = load(corners[index])
    inward = resized(towards(load(corners[index - 1]), corner, flat), f32(1))
    onward = resized(towards(corner, load(corners[index + 1]), flat), f32(1))
    offset = towards(corner, position, flat)
    return dot(offset, onward) > 0 and dot(offset, add(inward, onward)) > 0


@inlined
def follow_flow(walking: AgentTables, agent: Row, position: Vec3) -> Vec3:
    """Also writes the agent's status, waypoint and remaining distance."""
    direction, cost = flow_at(walking.flows, i64(agent.nav) - FIRST_FLOW, position)
    cell_size = f32(walking.flows.cells.cell_size)
    is_lost = cost == UNREACHED and dot(direction, direction) == 0
    agent.status = (
        NavStatus.ARRIVED if cost == 0 else NavStatus.UNREACHABLE if is_lost else NavStatus.MOVING
    ).value
    agent.remaining = f32(max(cost, 0)) / f32(STRAIGHT_COST) * cell_size
    store(agent.waypoint, add(position, scale(direction, cell_size)))
    return scale(direction, agent.speed)
