"""The polygons that a path crosses, by Origin's A* through the middles of edges."""

import numpy as np

from engine.arrays import Array, Row, Vec3
from engine.kernel import inlined, subkernel
from engine.nav.mesh.tables import NO_LINK, NO_POLYGON, Search
from engine.scalars import f32, i64, u32, u64
from engine.vectors import distance, load, store

_CLOSED = f32(-1)  # as a cost, which no offer improves on
_NO_ENTRY = np.iinfo("i8").max

Queue = tuple[int, int, int]
"""The heap's size, the count of entries so far, and one entry held out of the heap.

That is the best of the newest, which often comes out next and then never touches the heap.
"""


@subkernel
def find_corridor(search: Search, area_filter: Row, first: int, start: Vec3, last: int, end: Vec3) -> int:
    """Fill `corridor`, and return its last polygon: `last`, or else the one entered nearest to the end."""
    mesh, nodes, tally = search.mesh, search.nodes, search.tally[0]
    tally.visit += 1
    node = nodes[first]
    node.visit, node.cost, node.parent, node.link = tally.visit, 0, NO_POLYGON, NO_LINK
    store(node.position, start)
    search.queued[0] = first
    queue, expanded, number = (u64(0), u64(1), i64(0)), u64(0), u32(first)
    while queue[0] or queue[2] != _NO_ENTRY:
        queue, number = _take(search, queue)
        cost, here = nodes[number].cost, load(nodes[number].position)
        if cost == _CLOSED:
            continue
        nodes[number].cost, search.closed[expanded], expanded = _CLOSED, number, expanded + u64(1)
        if number == last:
            break
        weight = _weight(search, area_filter, number)
        for index in range(mesh.first_exits[number], mesh.first_exits[number + u32(1)]):
            other, middle = mesh.exits[index].polygon, load(mesh.exits[index].middle)
            offer = cost + distance(here, middle) * weight
            queue = _offer(search, area_filter, queue, number, i64(NO_LINK), other, middle, offer, last, end)
        row = i64(mesh.polygons[number].first_link if len(mesh.links) else NO_LINK)
        while row != NO_LINK:
            link = mesh.links[row]
            if search.open_links[row >> 1]:
                offer = cost + distance(here, load(link.start)) * weight + link.cost
                far = load(link.end)
                queue = _offer(
                    search, area_filter, queue, number, row, u32(link.target), far, offer, last, end
                )
            row = i64(link.next)
    tally.expanded = expanded
    reached = last if number == last else _entered_nearest(search, end)
    _list_corridor(search, reached)
    return reached


@inlined
def _weight(search: Search, area_filter: Row, number: int) -> float:
    return f32(1) if area_filter.is_plain else area_filter.costs[search.mesh.polygons[number].area]


@inlined
def _offer(
    search: Search,
    area_filter: Row,
    queue: Queue,
    parent: int,
    link: int,
    number: int,
    position: Vec3,
    cost: float,
    last: int,
    end: Vec3,
) -> Queue:
    """Offer a way into a polygon."""
    node, visit, rest = search.nodes[number], search.tally[0].visit, distance(position, end)
    if number == last:  # so the last stretch counts twice in the priority, as it does in Origin
        cost += rest * _weight(search, area_filter, number)
    is_new = node.visit != visit
    if not (is_new | (cost < node.cost)):
        return queue
    if area_filter.excluded and area_filter.excluded >> u64(search.mesh.polygons[number].area) & u64(1):
        return queue
    node.visit, node.cost, node.parent, node.link = visit, cost, parent, link
    store(node.position, position)
    priority = cost + rest * area_filter.lowest
    if not (is_new | (priority < node.priority)):  # the older entry will close it first
        return queue
    node.priority = priority
    return _put(search, queue, priority, number)


@inlined
def _put(search: Search, queue: Queue, priority: float, number: int) -> Queue:
    """An entry is a priority's bits above its place in `queued`, so on a tie the earlier comes first."""
    size, count, held = queue
    search.queued[count], entry = number, i64(f32(priority).view(np.int32)) << 32 | i64(count)
    if held == _NO_ENTRY:
        return size, count + u64(1), entry
    _sift_up(search.heap, size, max(held, entry))
    return size + u64(1), count + u64(1), min(held, entry)


@inlined
def _take(search: Search, queue: Queue) -> tuple[Queue, int]:
    size, count, held = queue
    if size == 0 or held < search.heap[0]:
        return (size, count, i64(_NO_ENTRY)), search.queued[u32(held)]
    return (size - u64(1), count, held), search.queued[u32(_pop(search.heap, size - u64(1)))]


@inlined
def _sift_up(heap: Array, hole: int, entry: int) -> None:
    while hole:
        parent = (hole - u64(1)) >> u64(1)
        if heap[parent] <= entry:
            break
        heap[hole], hole = heap[parent], parent
    heap[hole] = entry


@inlined
def _pop(heap: Array, size: int) -> int:
    """Take the least entry, leaving `size`. The hole sinks to the bottom with no branch to mispredict."""
    least, moved, one = heap[0], heap[size], u64(1)
    heap[size] = _NO_ENTRY
    hole, child = u64(0), one
    while child < size:
        child += u64(heap[child + one] < heap[child])
        heap[hole], hole, child = heap[child], child, child + child + one
    _sift_up(heap, hole, moved)
    return least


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
        count, number = count + 1, search.nodes[number].parent
    search.tally[0].corridor_length = count
    for index in range(count - 1, -1, -1):
        search.corridor[index], last = last, search.nodes[last].parent
