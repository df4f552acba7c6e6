"""Building a bounding volume hierarchy by the surface area heuristic, and walking one."""

import numpy as np

from engine.arrays import Row, Table, Vec3
from engine.kernel import inlined, kernel, subkernel
from engine.level.rays.tables import BINS, END, Tree
from engine.scalars import f32, i64
from engine.vectors import add, greater, lesser, load, store, sub

_LEAF_SIZE = 4
_NOTHING_LOW = (f32(np.inf), f32(np.inf), f32(np.inf))
_NOTHING_HIGH = (f32(-np.inf), f32(-np.inf), f32(-np.inf))
_TINY = f32(1e-20)
_SLACK = f32(1 + 1e-6)  # rounding must never make a ray miss a box around something that it hits


@inlined
def lowest(a: Vec3, b: Vec3) -> Vec3:
    return lesser(a[0], b[0]), lesser(a[1], b[1]), lesser(a[2], b[2])


@inlined
def highest(a: Vec3, b: Vec3) -> Vec3:
    return greater(a[0], b[0]), greater(a[1], b[1]), greater(a[2], b[2])


@inlined
def _invert(lane: float) -> float:
    return f32(1) / (lane if abs(lane) > _TINY else _TINY)


@inlined
def reciprocal(direction: Vec3) -> Vec3:
    return _invert(direction[0]), _invert(direction[1]), _invert(direction[2])


@inlined
def box_span(low: Vec3, high: Vec3, inverse: Vec3) -> tuple[float, float]:
    """Where a ray from the origin enters and leaves a box. It misses if it leaves first."""
    to_low = low[0] * inverse[0], low[1] * inverse[1], low[2] * inverse[2]
    to_high = high[0] * inverse[0], high[1] * inverse[1], high[2] * inverse[2]
    near, far = lowest(to_low, to_high), highest(to_low, to_high)
    return greater(greater(near[0], near[1]), near[2]), lesser(lesser(far[0], far[1]), far[2])


@inlined
def next_leaf(nodes: Table, index: int, origin: Vec3, inverse: Vec3, reach: float) -> int:
    """The first leaf from node `index` onwards that a ray touches, or `END`."""
    while index != END:
        node = nodes[np.uint32(index)]
        enter, leave = box_span(sub(load(node.low), origin), sub(load(node.high), origin), inverse)
        if not greater(enter, f32(0)) <= lesser(leave, reach) * _SLACK:
            index = node.skip
        elif node.count:
            break
        else:
            index = node.first
    return index


@kernel
def build_tree(tree: Tree, count: int) -> int:
    """Arrange the first `count` boxes under nodes, and answer how many nodes that took."""
    nodes, used, index = tree.nodes, 1, 0
    nodes[0].first, nodes[0].count, nodes[0].skip = 0, count, END
    while index != END:
        node = nodes[index]
        if node.count <= _LEAF_SIZE:
            index = node.skip
            continue
        below = _partition(tree, node.first, node.first + node.count)
        left, right = nodes[used], nodes[used + 1]
        left.first, left.count, left.skip = node.first, below, used + 1
        right.first, right.count, right.skip = node.first + below, node.count - below, node.skip
        node.first, node.count = used, 0
        index, used = used, used + 2
    if count == 0:
        return 0
    refit_tree(tree, used)
    return used


@subkernel
def refit_tree(tree: Tree, node_count: int) -> None:
    """Make every node just cover its boxes."""
    for index in range(node_count - 1, -1, -1):
        node = tree.nodes[index]
        if node.count:
            low, high = _NOTHING_LOW, _NOTHING_HIGH
            for place in range(node.first, node.first + node.count):
                box = tree.boxes[place]
                low, high = lowest(low, load(box.low)), highest(high, load(box.high))
        else:
            left, right = tree.nodes[node.first], tree.nodes[node.first + 1]
            low, high = lowest(load(left.low), load(right.low)), highest(load(left.high), load(right.high))
        store(node.low, low)
        store(node.high, high)


@subkernel
def _partition(tree: Tree, first: int, stop: int) -> int:
    """Split boxes in two along the axis on which they spread most; answer the size of the lower part."""
    boxes = tree.boxes
    axis, start, spread = _widest_axis(boxes, first, stop)
    per_metre = f32(BINS) / spread
    _fill_bins(tree, first, stop, axis, start, per_metre)
    split = _cheapest_split(tree.bins)
    below = i64(first)
    for place in range(first, stop):
        if _bin_of(boxes[place], axis, start, per_metre) < split:
            _swap(boxes[place], boxes[below])
            below += 1
    return below - first if first < below < stop else (stop - first) // 2


@inlined
def _widest_axis(boxes: Table, first: int, stop: int) -> tuple[int, float, float]:
    """An axis, and the start and spread on it of the boxes' doubled centres."""
    low, high = _NOTHING_LOW, _NOTHING_HIGH
    for place in range(first, stop):
        centre = add(load(boxes[place].low), load(boxes[place].high))
        low, high = lowest(low, centre), highest(high, centre)
    x, y, z = sub(high, low)
    if x >= y and x >= z:
        return 0, low[0], x
    return (1, low[1], y) if y > z else (2, low[2], z)


@inlined
def _bin_of(box: Row, axis: int, start: float, per_metre: float) -> int:
    along = (box.low[axis] + box.high[axis] - start) * per_metre
    return int(lesser(greater(along, f32(0)), f32(BINS - 1)))


@inlined
def _fill_bins(tree: Tree, first: int, stop: int, axis: int, start: float, per_metre: float) -> None:
    for index in range(BINS):
        tree.bins[index].count = 0
        store(tree.bins[index].low, _NOTHING_LOW)
        store(tree.bins[index].high, _NOTHING_HIGH)
    for place in range(first, stop):
        box = tree.boxes[place]
        bucket = tree.bins[_bin_of(box, axis, start, per_metre)]
        bucket.count += 1
        store(bucket.low, lowest(load(bucket.low), load(box.low)))
        store(bucket.high, highest(load(bucket.high), load(box.high)))


@inlined
def _cheapest_split(bins: Table) -> int:
    """The first bin of the upper part."""
    low, high, count = _NOTHING_LOW, _NOTHING_HIGH, 0
    for index in range(BINS - 1, 0, -1):
        low, high = lowest(low, load(bins[index].low)), highest(high, load(bins[index].high))
        count += bins[index].count
        bins[index].cost_above = _surface(low, high) * f32(count)
    low, high, count = _NOTHING_LOW, _NOTHING_HIGH, 0
    best, best_cost = 0, f32(np.inf)
    for index in range(BINS - 1):
        low, high = lowest(low, load(bins[index].low)), highest(high, load(bins[index].high))
        count += bins[index].count
        cost = _surface(low, high) * f32(count) + bins[index + 1].cost_above  # NaN if a part is empty
        if cost < best_cost:
            best, best_cost = index + 1, cost
    return best


@inlined
def _surface(low: Vec3, high: Vec3) -> float:
    x, y, z = sub(high, low)
    return x * y + y * z + z * x


@inlined
def _swap(a: Row, b: Row) -> None:
    low, high = load(a.low), load(a.high)
    store(a.low, load(b.low))
    store(a.high, load(b.high))
    store(b.low, low)
    store(b.high, high)
    a.item, b.item = b.item, a.item
