"""Paths: both ends snap to the mesh, a corridor joins them, and a string through it is pulled taut."""

from engine.arrays import Array, Vec3
from engine.kernel import inlined, kernel, subkernel
from engine.nav.mesh.corridor import find_corridor, follow_line
from engine.nav.mesh.locate import TOLERANCE, closest_on_edge, closest_on_polygon, nearest, squared_gap, turn
from engine.nav.mesh.tables import NO_POLYGON, Search
from engine.scalars import i64
from engine.vectors import distance, load, store, vec

SNAP = 2.0
"""Metres that the end of a path may be from the mesh; the agent's height, if more, counts for y."""


@kernel
def find_path(search: Search, start: Vec3, end: Vec3) -> tuple[int, bool]:
    """Write a path's corners to `search.points`. Gives their count, 0 if refused, and if it is complete."""
    extents = vec(SNAP, max(SNAP, search.mesh.agent_height), SNAP)
    first, start = nearest(search.mesh, start, extents)
    last, end = nearest(search.mesh, end, extents)
    if first == NO_POLYGON or last == NO_POLYGON:
        return 0, False
    is_straight = follow_line(search, first, start, last, end)
    reached = last if is_straight else find_corridor(search, first, start, last, end)
    search.tally[0].first_polygon = first
    if reached != last:
        end = closest_on_polygon(search.mesh, reached, end)
    return _pull_taut(search, start, end), reached == last


@kernel
def measure_paths(search: Search, pairs: Array, lengths: Array) -> None:
    """The length of the path between each pair of points, or -1 if it does not arrive."""
    for index in range(len(pairs)):
        count, complete = find_path(search, load(pairs[index, 0]), load(pairs[index, 1]))
        lengths[index] = 0 if complete else -1
        for corner in range(1, count if complete else 0):
            lengths[index] += distance(load(search.points[corner - 1]), load(search.points[corner]))


@subkernel
def _pull_taut(search: Search, start: Vec3, end: Vec3) -> int:
    store(search.points[0], start)
    count, apex, step = i64(1), start, i64(0)
    while step <= search.tally[0].corridor_length:
        apex, step = _next_turn(search, apex, step, end)
        count = _add_corner(search.points, count, apex)
    return count


@subkernel
def _next_turn(search: Search, apex: Vec3, first: int, end: Vec3) -> tuple[Vec3, int]:
    """Narrow a funnel from `apex` until one side crosses the other. Gives that corner and the next step."""
    steps = search.tally[0].corridor_length
    left = right = apex
    left_step = right_step = -1
    for step in range(first, steps + 1):
        new_left = new_right = end
        if step < steps:
            portal = search.mesh.portals[search.corridor[step]]
            new_left, new_right = load(portal.left), load(portal.right)
        if left_step < 0:
            # A portal through the apex has no left and right.
            if squared_gap(closest_on_edge(new_left, new_right, apex), apex) > TOLERANCE**2:
                left, right, left_step, right_step = new_left, new_right, step, step
            continue
        if turn(apex, right, new_right) >= 0:
            if turn(apex, left, new_right) > 0:
                return left, left_step + 1
            right, right_step = new_right, step
        if turn(apex, left, new_left) <= 0:
            if turn(apex, right, new_left) < 0:
                return right, right_step + 1
            left, left_step = new_left, step
    return end, steps + 1


@inlined
def _add_corner(points: Array, count: int, corner: Vec3) -> int:
    """Add a corner, in place of the last one if the path does not turn there."""
    last = load(points[count - 1])
    if count > 1:
        on_line = closest_on_edge(load(points[count - 2]), corner, last)
        count -= squared_gap(on_line, last) <= TOLERANCE**2
    elif distance(last, corner) == 0:
        return count
    store(points[count], corner)
    return count + 1
