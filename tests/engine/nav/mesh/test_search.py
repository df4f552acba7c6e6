"""The search beside Origin's rules written plainly, with a heap."""

import heapq
from itertools import count

import numpy as np
import pytest

from engine.nav.markup import AreaFilter
from engine.nav.mesh.query import MeshQuery
from engine.nav.mesh.tables import WALL
from engine.nav.settings import BakeSettings
from tests.engine.nav.levels import baked, jumble, random_spots


def distance(a, b):
    x, y, z = np.float32(a) - np.float32(b)
    return np.sqrt(x * x + y * y + z * z)


def plain_search(mesh, start, end, weight):
    """The polygons in the order that they close, and the parent of each."""
    records, closed, order = {start.polygon: (np.float32(0), None, start.point)}, {}, count()
    queue = [(0, next(order), start.polygon)]
    while queue and end.polygon not in closed:
        if (number := heapq.heappop(queue)[2]) in closed:
            continue
        cost, closed[number], here = records[number]
        first, size = mesh.polygons[number][["first_corner", "corner_count"]].tolist()
        for at, other in enumerate(mesh.corners["across"][first : first + size].tolist()):
            middle = (mesh.points[first + at] + mesh.points[first + (at + 1) % size]) / 2
            offer, rest = cost + distance(here, middle) * weight, distance(middle, end.point)
            offer += rest * weight * (other == end.polygon)
            if other != WALL and other not in closed and offer < records.get(other, [np.inf])[0]:
                records[other] = offer, number, middle
                heapq.heappush(queue, (offer + rest * min(weight, 1), next(order), other))
    return closed


@pytest.mark.parametrize("weight", [1, 0.25, 30, 1e5])
def test_polygons_close_in_the_same_order_from_the_same_parents(weight):
    query = MeshQuery(baked(jumble(3), settings=BakeSettings(tile_size=8)))
    on_lattice = query.mesh.points[np.random.default_rng(0).choice(len(query.mesh.points), 20)]  # for ties
    for start, end in np.concatenate([random_spots(query.mesh, 20), on_lattice]).reshape(-1, 2, 3):
        closed = query.tables.closed[: query.find_path(start, end, AreaFilter((weight,), ())).expanded]
        parents = [None, *query.tables.nodes["parent"][closed[1:]].tolist()]
        expected = plain_search(query.mesh, query.snap(start), query.snap(end), np.float32(weight))
        assert list(zip(closed.tolist(), parents, strict=True)) == list(expected.items())
