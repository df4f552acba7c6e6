"""When an agent plans, and the corners that it gets."""

from engine.arrays import Array, Row, Vec3
from engine.kernel import inlined, subkernel
from engine.nav.agents.plane import TINY, towards
from engine.nav.agents.tables import OPEN_GROUND, AgentTables, is_mesh, search_of
from engine.nav.components import NO_NAV, STAGE_NAV, NavStatus
from engine.nav.grid.paths import find_grid_path
from engine.nav.mesh.paths import find_path
from engine.nav.mesh.tables import NO_LINK
from engine.scalars import boolean, f32, i64
from engine.vectors import distance, dot, length, load, scale, store, sub

_LEAST_STRAY = f32(1.5)


@inlined
def needs_plan(tables: AgentTables, slot: int, agent: Row, position: Vec3) -> bool:
    walker = tables.walkers[slot]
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
    behind, ahead = load(tables.corners[slot, walker.next - 1]), load(tables.corners[slot, walker.next])
    leg, along = towards(behind, ahead, tables.flat), towards(behind, position, tables.flat)
    share = min(max(dot(along, leg) / (dot(leg, leg) + TINY), f32(0)), f32(1))
    return length(sub(along, scale(leg, share))) > max(_LEAST_STRAY, f32(4) * agent.radius)


@subkernel
def plan(tables: AgentTables, slot: int, agent: Row, position: Vec3) -> None:
    walker, corners, target = tables.walkers[slot], tables.corners[slot], load(agent.target)
    points, count, complete = _find(tables, slot, agent, position)
    kept = min(count, len(corners))
    for index in range(kept):
        store(corners[index], load(points[index]))
    for index in range(kept if len(tables.crossings) else 0):
        on_mesh = is_mesh(tables, agent.nav)
        tables.corner_links[slot, index] = (
            search_of(tables, agent.nav).point_links[index] if on_mesh else NO_LINK
        )
    store(walker.target, target)
    walker.nav, walker.age, walker.stale, walker.corner_count, walker.next = agent.nav, 0, False, kept, 1
    walker.cut_off = path_length(points, kept - 1, count, tables.flat) if count > kept else 0
    walker.beyond = path_length(corners, i64(1), kept, tables.flat) + walker.cut_off
    outcome = NavStatus.UNREACHABLE if count == 0 else NavStatus.MOVING if complete else NavStatus.PARTIAL
    walker.outcome = outcome.value
    agent.plans += 1


@inlined
def _find(tables: AgentTables, slot: int, agent: Row, position: Vec3) -> tuple[Array, int, bool]:
    """Where the path's points are, how many (none if it is unreachable), and whether it is complete."""
    corners, target = tables.corners[slot], load(agent.target)
    if is_mesh(tables, agent.nav):
        mesh_search = search_of(tables, agent.nav)
        count, complete = find_path(mesh_search, tables.filters[tables.filter_rows[slot]], position, target)
        return mesh_search.points, count, complete
    if agent.nav > STAGE_NAV:
        return corners, 0, False
    if agent.nav == NO_NAV or tables.ground == OPEN_GROUND:
        store(corners[0], position)
        store(corners[1], target)
        return corners, 2, True
    search = tables.grid_search
    count, complete = find_grid_path(search, position, target, agent.smooth, agent.radius, boolean(False))
    return search.points, count if complete or count > 1 else 0, complete


@subkernel
def path_length(points: Array, first: int, stop: int, flat: bool) -> float:
    total = f32(0)
    for index in range(first + 1, stop):
        total += length(towards(load(points[index - 1]), load(points[index]), flat))
    return total
