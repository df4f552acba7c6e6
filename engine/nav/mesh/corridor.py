"""The polygons that a path crosses, by Origin's A* through the middles of edges."""

import numpy as np

from engine.arrays import Row, Vec3
from engine.kernel import inlined, subkernel
from engine.nav.mesh.frontier import LAST_PRIORITY, Frontier, begin, clear, is_empty, lowest_bit, put, take
from engine.nav.mesh.tables import NO_LINK, NO_POLYGON, Search
from engine.scalars import f32, i64, u32, u64
from engine.vectors import distance, lesser, load, store

_CLOSED = f32(-1)  # as a cost, which no offer improves on


@subkernel
def find_corridor(search: Search, area_filter: Row, first: int, start: Vec3, last: int, end: Vec3) -> int:
    """Fill `corridor`, and return its last polygon: `last`, or else the one entered nearest to the end."""
    mesh, nodes, least = search.mesh, search.nodes, distance(start, end) * area_filter.lowest
    nodes[first].cost, nodes[first].parent, nodes[first].link = 0, NO_POLYGON, NO_LINK
    store(nodes[first].position, start)
    queue, expanded, number = put(search, begin(search, least), f32(0), u32(first)), u64(0), u32(first)
    while not is_empty(queue):
        queue, number = take(search, queue)
        cost, here = nodes[number].cost, load(nodes[number].position)
        if cost == _CLOSED:
            continue
        nodes[number].cost, search.closed[expanded], expanded = _CLOSED, number, expanded + u64(1)
        if number == last:
            break
        weight, first_exit = _weight(search, area_filter, number), u64(mesh.first_exits[number])
        hopeful = _dearer_beyond(search, first_exit, u64(mesh.first_exits[u64(number) + u64(1)]), cost)
        while hopeful:
            way, hopeful = mesh.exits[first_exit + lowest_bit(hopeful)], hopeful & (hopeful - u64(1))
            other, middle = way.polygon, load(way.middle)
            offer = cost + distance(here, middle) * weight
            queue = _offer(search, area_filter, queue, number, i64(NO_LINK), other, middle, offer, last, end)
        row = i64(mesh.polygons[number].first_link if len(mesh.links) else NO_LINK)
        while row != NO_LINK:
            link = mesh.links[row]
            if search.open_links[row >> 1]:
                offer = cost + distance(here, load(link.start)) * weight + link.cost
                other, far = u32(link.target), load(link.end)
                queue = _offer(search, area_filter, queue, number, row, other, far, offer, last, end)
            row = i64(link.next)
    clear(search, queue)
    search.tally[0].expanded = expanded
    reached = last if number == last else _entered_nearest(search, end)
    _list_corridor(search, reached)
    return reached


@inlined
def _dearer_beyond(search: Search, first: int, stop: int, cost: float) -> int:
    """A bit for each exit to a polygon that costs more so far. Going by fours mispredicts less."""
    bits = _four_dearer(search, first, 0, cost)
    if stop - first > 4:
        bits |= _four_dearer(search, first, 4, cost)
        if stop - first > 8:
            bits |= _four_dearer(search, first, 8, cost)
    return bits & ((u64(1) << (stop - first)) - u64(1))


@inlined
def _four_dearer(search: Search, first: int, skipped: int, cost: float) -> int:
    bits = u64(0)
    for place in range(4):
        way = search.mesh.exits[first + u64(skipped + place)]
        bits |= u64(cost < search.nodes[way.polygon].cost) << u64(skipped + place)
    return bits


@inlined
def _weight(search: Search, area_filter: Row, number: int) -> float:
    return f32(1) if area_filter.is_plain else area_filter.costs[search.mesh.polygons[number].area]


@inlined
def _offer(
    search: Search,
    area_filter: Row,
    queue: Frontier,
    parent: int,
    link: int,
    number: int,
    position: Vec3,
    cost: float,
    last: int,
    end: Vec3,
) -> Frontier:
    """Offer a way into a polygon."""
    node, rest = search.nodes[number], distance(position, end)
    if number == last:  # so the last stretch counts twice in the priority, as it does in Origin
        cost += rest * _weight(search, area_filter, number)
    cost = lesser(cost, LAST_PRIORITY)
    if not cost < node.cost:
        return queue
    if area_filter.excluded and area_filter.excluded >> u64(search.mesh.polygons[number].area) & u64(1):
        return queue
    node.cost, node.parent, node.link = cost, parent, link
    store(node.position, position)
    return put(search, queue, lesser(cost + rest * area_filter.lowest, LAST_PRIORITY), number)


@inlined
def _entered_nearest(search: Search, end: Vec3) -> int:
    best, least = search.closed[0], f32(np.inf)
    for number in search.closed[: search.tally[0].expanded]:
        gap = distance(load(search.nodes[number].position), end)
        if gap < least:
            best, least = number, gap
    return i64(best)


@inlined
def _list_corridor(search: Search, last: int) -> None:
    count, number = 0, last
    while number != NO_POLYGON:
        count, number = count + 1, search.nodes[u32(number)].parent
    search.tally[0].corridor_length = count
    for index in range(count - 1, -1, -1):
        search.corridor[u32(index)], last = last, search.nodes[u32(last)].parent
