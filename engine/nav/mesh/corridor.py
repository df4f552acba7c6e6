"""The polygons that a path crosses: those on a straight line, or else the best by A*."""

import numpy as np

from engine.arrays import Array, Vec3
from engine.kernel import inlined, subkernel
from engine.nav.mesh.slide import link_on_line
from engine.nav.mesh.tables import NO_LINK, NO_POLYGON, Search
from engine.scalars import f32, i64, u32, u64
from engine.vectors import distance, load

_ZIGZAG = f32(1.15)
"""About how much longer a route is through the middles of edges than taut. An estimate that leaves this
out opens several times as many polygons on open ground, for much the same path."""
_CLOSED = f32(-1)  # as an estimate, which nothing improves on
_LAST_ENTRY = np.iinfo("i8").max


@subkernel
def follow_line(search: Search, first: int, start: Vec3, last: int, end: Vec3) -> bool:
    """Fill `corridor` with the links on a straight line, if it arrives. A* would bend at tile corners."""
    number, tally = first, search.tally[0]
    for step in range(len(search.corridor)):
        if number == last:
            tally.expanded, tally.corridor_length = step + 1, step
            return True
        link = search.corridor[step] = link_on_line(search.mesh, number, start, end)
        if link == NO_LINK:
            break
        number = i64(search.mesh.links[link].polygon)
    return False


@subkernel
def find_corridor(search: Search, first: int, start: Vec3, last: int, end: Vec3) -> int:
    """Fill `corridor` with the best links, going by their middles, and give the polygon that they lead to.

    If `last` cannot be reached, that is the polygon whose entry point is nearest the end.
    """
    polygons, links, nodes, heap = search.mesh.polygons, search.mesh.links, search.nodes, search.heap
    tally = search.tally[0]
    visit = tally.visit = tally.visit + 1
    node = nodes[first]
    node.visit, node.cost, node.estimate, node.parent = visit, 0, 0, NO_POLYGON
    heap[0], size, expanded = first, u64(1), 0
    best, least = first, f32(np.inf)
    while size:
        size -= u64(1)
        number = u32(_pop(heap, size))
        node = nodes[number]
        if node.estimate == _CLOSED:
            continue
        expanded += 1
        if number == last:
            best = last
            break
        entry = start if number == first else load(links[u32(node.link)].middle)
        if distance(entry, end) < least:
            best, least = number, distance(entry, end)
        node.estimate = _CLOSED
        for link in range(polygons[number].first_link, polygons[number].end_link):
            other, middle = nodes[links[link].polygon], load(links[link].middle)
            cost = node.cost + distance(entry, middle)
            estimate = cost + _ZIGZAG * distance(middle, end)
            if (other.visit != visit) | (estimate < other.estimate):
                other.visit, other.cost, other.estimate = visit, cost, estimate
                other.parent, other.link = number, link
                _sift_up(heap, size, i64(f32(estimate).view(np.int32)) << 32 | links[link].polygon)
                size += u64(1)
    tally.expanded, tally.corridor_length = expanded, _list_links(search, best)
    return best


@inlined
def _sift_up(heap: Array, hole: int, entry: int) -> None:
    """An entry is an estimate's bits above a polygon's, so entries order as whole numbers do."""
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
    heap[size] = _LAST_ENTRY
    hole, child = u64(0), one
    while child < size:
        child += u64(heap[child + one] < heap[child])
        heap[hole], hole, child = heap[child], child, child + child + one
    _sift_up(heap, hole, moved)
    return least


@inlined
def _list_links(search: Search, last: int) -> int:
    count, number = 0, last
    while search.nodes[number].parent != NO_POLYGON:
        count, number = count + 1, search.nodes[number].parent
    for index in range(count - 1, -1, -1):
        search.corridor[index], last = search.nodes[last].link, search.nodes[last].parent
    return count
