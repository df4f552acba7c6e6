"""Paths: both ends snap to the mesh, a corridor joins them, and a string through it is pulled taut."""

from engine.arrays import Array, Row, Table, Vec3
from engine.kernel import kernel
from engine.nav.mesh.corridor import find_corridor
from engine.nav.mesh.funnel import pull_taut
from engine.nav.mesh.locate import closest_on_polygon, nearest
from engine.nav.mesh.tables import NO_LINK, NO_POLYGON, Search
from engine.scalars import i64
from engine.vectors import distance, load, vec

SNAP = 2.0
"""Metres that the end of a path may be from the mesh; the agent's height, if more, counts for y."""


@kernel
def find_path(search: Search, area_filter: Row, start: Vec3, end: Vec3) -> tuple[int, bool]:
    """Write a path's corners to `search.points`. Returns their count, 0 if refused, and if it is complete."""
    mesh = search.mesh
    extents = vec(SNAP, max(SNAP, mesh.agent_height), SNAP)
    first, start = nearest(mesh, start, extents)
    last, end = nearest(mesh, end, extents)
    if first == NO_POLYGON or last == NO_POLYGON:
        return 0, False
    reached = find_corridor(search, area_filter, first, start, last, end)
    if reached != last:
        end = closest_on_polygon(mesh, reached, end)
    count, stretch, steps = i64(0), i64(0), i64(search.tally[0].corridor_length)
    for step in range(1, steps):
        link = search.nodes[search.corridor[step]].link
        if link != NO_LINK:
            count = pull_taut(search, stretch, step - 1, start, load(mesh.links[link].start), count)
            search.point_links[count - 1], stretch, start = link, step, load(mesh.links[link].end)
    return pull_taut(search, stretch, steps - 1, start, end, count), reached == last


@kernel
def measure_paths(search: Search, filters: Table, pairs: Array, lengths: Array) -> None:
    """The length of the path between each pair of points under the first filter; -1 if it does not arrive."""
    for index in range(len(pairs)):
        count, complete = find_path(search, filters[0], load(pairs[index, 0]), load(pairs[index, 1]))
        lengths[index] = 0 if complete else -1
        for corner in range(1, count if complete else 0):
            lengths[index] += distance(load(search.points[corner - 1]), load(search.points[corner]))
