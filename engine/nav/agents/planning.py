"""When an agent plans, and the corners that it gets."""

from engine.arrays import Array, Row, Vec3
from engine.kernel import inlined, subkernel
from engine.nav.agents.plane import TINY, towards
from engine.nav.agents.tables import NAVMESH, OPEN_GROUND, AgentTables
from engine.nav.components import NO_NAV, STAGE_NAV, NavStatus
from engine.nav.grid.paths import find_grid_path
from engine.nav.mesh.paths import find_path
from engine.scalars import boolean, f32, i64
from engine.vectors import distance, dot, length, load, scale, store, sub

_LEAST_STRAY = f32(1.5)


@inlined
def needs_plan(walking: AgentTables, slot: int, agent: Row, position: Vec3) -> bool:
    walker = walking.walkers[slot]
    if walker.corner_count == 0 or walker.nav != agent.nav or (walker.stale and agent.nav != NO_NAV):
        return True
    if (
        0 < agent.repathTicks <= walker.age
        or distance(load(agent.target), load(walker.target)) > agent.repathDistance
    ):
        return True
    if walker.corner_count == 1:
        return False
    if walker.cut_off > 0 and walker.next == walker.corner_count - 1:
        return True
    behind, ahead = load(walking.corners[slot, walker.next - 1]), load(walking.corners[slot, walker.next])
    leg, along = towards(behind, ahead, walking.flat), towards(behind, position, walking.flat)
    share = min(max(dot(along, leg) / (dot(leg, leg) + TINY), f32(0)), f32(1))
    return length(sub(along, scale(leg, share))) > max(_LEAST_STRAY, f32(4) * agent.radius)


@subkernel
def plan(walking: AgentTables, slot: int, agent: Row, position: Vec3) -> None:
    walker, corners, target = walking.walkers[slot], walking.corners[slot], load(agent.target)
    points, count, complete = _find(walking, corners, agent, position)
    kept = min(count, len(corners))
    for index in range(kept):
        store(corners[index], load(points[index]))
    store(walker.target, target)
    walker.nav, walker.age, walker.stale, walker.corner_count, walker.next = agent.nav, 0, False, kept, 1
    walker.cut_off = path_length(points, kept - 1, count, walking.flat) if count > kept else 0
    walker.beyond = path_length(corners, i64(1), kept, walking.flat) + walker.cut_off
    outcome = NavStatus.UNREACHABLE if count == 0 else NavStatus.MOVING if complete else NavStatus.PARTIAL
    walker.outcome = outcome.value
    agent.plans += 1


@inlined
def _find(walking: AgentTables, corners: Array, agent: Row, position: Vec3) -> tuple[Array, int, bool]:
    """Where the path's points are, how many (none if it is unreachable), and whether it is complete."""
    target = load(agent.target)
    if agent.nav > STAGE_NAV:
        return corners, 0, False
    if agent.nav == NO_NAV or walking.ground == OPEN_GROUND:
        store(corners[0], position)
        store(corners[1], target)
        return corners, 2, True
    if walking.ground == NAVMESH:
        points = walking.mesh_search.points
        count, complete = find_path(walking.mesh_search, position, target)
        if count == 1 and not complete:  # as near as it can get, which is not the same as arriving
            store(points[1], load(points[0]))
            count = 2
        return points, count, complete
    search = walking.grid_search
    count, complete = find_grid_path(search, position, target, agent.smooth, agent.radius, boolean(False))
    return search.points, count if complete or count > 1 else 0, complete


@subkernel
def path_length(points: Array, first: int, stop: int, flat: bool) -> float:
    total = f32(0)
    for index in range(first + 1, stop):
        total += length(towards(load(points[index - 1]), load(points[index]), flat))
    return total
