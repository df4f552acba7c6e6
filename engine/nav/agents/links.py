"""Taking an agent across a link. Meanwhile nothing else moves, steers, turns or plans it."""

from engine.arrays import Row
from engine.kernel import inlined, subkernel
from engine.nav.agents.plane import towards
from engine.nav.agents.tables import AgentTables
from engine.nav.components import NavStatus
from engine.nav.markup import LinkKind
from engine.nav.mesh.tables import NO_LINK, NO_POLYGON
from engine.scalars import f32
from engine.vectors import ZERO, add, distance, length, load, scale, store, sub

_LEAST_SPEED, _SHORTEST_JUMP = f32(0.1), f32(0.3)


@inlined
def is_on_link(tables: AgentTables, slot: int) -> bool:
    return len(tables.crossings) > 0 and tables.crossings[slot].link != NO_LINK


@subkernel
def begin_crossing(tables: AgentTables, slot: int, row: int) -> None:
    entity, crossing = tables.members[slot], tables.crossings[slot]
    store(crossing.start, load(tables.transforms[entity].position))
    crossing.link, crossing.elapsed, crossing.is_new, crossing.is_finished = row, 0, True, False
    crossing.duration = _duration(tables.mesh_searches[0].mesh.links[row], tables.agents[entity].speed)
    _hold(tables, entity)


@inlined
def _duration(link: Row, speed: float) -> float:
    if link.duration > 0:
        return link.duration
    walk = distance(load(link.start), load(link.end)) / max(speed, _LEAST_SPEED)
    if link.kind == LinkKind.JUMP.value:
        return max(walk, _SHORTEST_JUMP)
    if link.kind == LinkKind.LADDER.value:
        return f32(2) * walk
    return walk if link.kind == LinkKind.DOOR.value else f32(0)


@inlined
def _hold(tables: AgentTables, entity: int) -> None:
    tables.agents[entity].status = NavStatus.ON_LINK.value
    store(tables.agents[entity].velocity, ZERO)
    if tables.velocities[entity].present:
        store(tables.velocities[entity].linear, ZERO)


@subkernel
def cross_link(tables: AgentTables, slot: int) -> None:
    entity, crossing = tables.members[slot], tables.crossings[slot]
    link, place = tables.mesh_searches[0].mesh.links[crossing.link], tables.transforms[entity].position
    start, end = load(crossing.start), load(link.end)
    _hold(tables, entity)
    crossing.elapsed += tables.clock[0].dt
    crossing.is_new = False
    if crossing.is_finished or not (link.by_game or crossing.elapsed < crossing.duration):
        store(place, end)
        crossing.link, tables.walkers[slot].polygon = NO_LINK, NO_POLYGON
        tables.agents[entity].status = NavStatus.MOVING.value
    elif not link.by_game:
        share = crossing.elapsed / crossing.duration
        store(place, add(start, scale(sub(end, start), share)))
        if link.kind == LinkKind.JUMP.value:
            height = f32(0.5) + f32(0.25) * length(towards(start, end, tables.flat))
            place[1] += f32(4) * height * share * (f32(1) - share)
