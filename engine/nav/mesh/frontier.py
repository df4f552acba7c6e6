"""A search's queue: buckets of near priorities, each a short sorted list. It is quicker than a heap."""

import numpy as np

from engine.kernel import inlined
from engine.nav.mesh.tables import BUCKET_OCTAVES, BUCKET_SHIFT, Search
from engine.scalars import f32, u32, u64
from engine.vectors import greater, lesser

Frontier = tuple[float, int, int, int]
"""What buckets are measured from, the entries so far, those taken, and a word with no mark before it."""

LAST_PRIORITY = f32(np.finfo("f4").max)
"""Entry 0 comes after even this, and ends every list."""

_NEAREST = f32(8)
_FARTHEST = np.nextafter(_NEAREST * 2**BUCKET_OCTAVES, f32(0))
_FIRST_BITS = _NEAREST.view("u4")


@inlined
def lowest_bit(bits: int) -> int:
    """Its place. LLVM makes one instruction of this loop."""
    place = u64(64)
    while bits:
        bits, place = bits << u64(1), place - u64(1)
    return place


@inlined
def begin(search: Search, least: float) -> Frontier:
    """Any priority keeps its order, but buckets are finest just above `least`."""
    search.entries[0].priority = np.inf
    return least - _NEAREST, u64(0), u64(0), u64(len(search.marks))


@inlined
def is_empty(frontier: Frontier) -> bool:
    return frontier[1] == frontier[2]


@inlined
def put(search: Search, frontier: Frontier, priority: float, polygon: int) -> Frontier:
    """After those of the same priority."""
    base, count, taken, word = frontier
    entries, bucket, count = search.entries, _bucket(base, priority), count + u64(1)
    before, after = u32(0), search.buckets[bucket]
    while entries[after].priority <= priority:
        before, after = after, entries[after].next
    entries[count].priority, entries[count].polygon, entries[count].next = priority, polygon, after
    if before:
        entries[before].next = count
    else:
        search.buckets[bucket] = count
    search.marks[bucket >> u64(6)] |= u64(1) << (bucket & u64(63))
    return base, count, taken, min(word, bucket >> u64(6))


@inlined
def take(search: Search, frontier: Frontier) -> tuple[Frontier, int]:
    """The polygon of lowest priority."""
    base, count, taken, word = frontier
    while not search.marks[word]:
        word += u64(1)
    marks = search.marks[word]
    bucket = word << u64(6) | lowest_bit(marks)
    entry = search.entries[search.buckets[bucket]]
    search.buckets[bucket], search.marks[word] = entry.next, marks & (marks - u64(entry.next == 0))
    return (base, count, taken + u64(1), word), entry.polygon


@inlined
def clear(search: Search, frontier: Frontier) -> None:
    """Leave no entry queued, and no polygon with a cost."""
    for index in range(frontier[1]):
        entry = search.entries[u64(index) + u64(1)]
        bucket = _bucket(frontier[0], entry.priority)
        search.buckets[bucket], search.marks[bucket >> u64(6)] = 0, 0
        search.nodes[entry.polygon].cost = np.inf


@inlined
def _bucket(base: float, priority: float) -> int:
    """A float's leading bits rise as its logarithm does."""
    bits = f32(lesser(greater(priority - base, _NEAREST), _FARTHEST)).view(np.uint32)
    return u64(u32(bits - _FIRST_BITS)) >> u64(BUCKET_SHIFT)
