"""Origin's conformance scenarios 11 and 12, and sliding."""

import numpy as np
import pytest
from pytest import approx

from engine.nav.markup import NO_FILTER
from engine.nav.mesh.paths import find_path
from engine.nav.mesh.query import MeshQuery
from engine.nav.mesh.tables import empty_search, filter_table
from engine.vectors import ZERO
from tests.engine.nav.levels import SLAB, baked, box, jumble, quad, ramp, random_spots, wall_with_door


@pytest.fixture
def slab():
    return MeshQuery(baked(SLAB))


@pytest.mark.parametrize(
    ("point", "found"),
    [((0, 1, 0), (0, 0.125, 0)), ((6, 0, 0), (4.25, 0.125, 0)), ((7, 0, 0), None), ((0, 3, 0), None)],
)
def test_11_nearest(slab, point, found):
    for extents in (2, 2, 2), (0, 0, 0):
        spot = slab.nearest(point, extents)
        assert (spot and spot.point) == found


def test_nearest_takes_the_nearer_floor_and_the_lowest_tile_in_a_tie():
    query = MeshQuery(baked(quad(-5, 5, -5, 5), quad(-5, 5, -5, 5, 2.5)))
    assert [query.nearest((0, y, 0)).point[1] for y in (1.3, 1.4)] == [0.125, 2.625]
    assert query.mesh.polygons["tile"][query.nearest((3, 0, 3)).polygon] == 0


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 3e38])
@pytest.mark.parametrize("axis", range(3))
def test_points_that_are_nowhere_find_nothing(slab, value, axis):
    point = np.zeros(3)
    point[axis] = value
    assert slab.nearest(point) is None
    assert slab.find_path((0, 0, 0), point) is None
    assert np.abs(slab.slide(slab.nearest((1, 0, 1)), point).point).max() <= 4.25


def test_12_paths_snap_their_ends(slab):
    path = slab.find_path((-3, 0, 0), (2, 0, 0))
    assert (path.points.tolist(), path.length, path.complete) == ([[-3, 0.125, 0], [2, 0.125, 0]], 5, True)
    path = slab.find_path((-3, 0, 0), (6, 0, 0))
    assert (path.complete, path.points[-1, 0], len(path.corridor)) == (True, 4.25, 2)
    assert slab.find_path((-3, 0, 0), (7, 0, 0)) is None
    assert len(slab.find_path((1, 0, 1), (1, 1, 1)).points) == 2


def test_a_path_turns_only_at_the_door_posts():
    path = MeshQuery(baked(SLAB, wall_with_door(2, 4), max_error=0)).find_path((-3, 0, -3), (3, 0, -3))
    assert np.abs(path.points[1:-1, 0]).max() <= 1
    assert path.points[1:-1, 2].max() == 2.75


def test_a_partial_path_stops_at_the_wall():
    path = MeshQuery(baked(SLAB, box((0, 1.5, 0), (0.5, 3, 10)))).find_path((-3, 0, 0), (3, 0, 1))
    assert not path.complete
    assert path.points[-1, 0] == -0.75


def test_a_world_with_no_mesh_refuses_every_path():
    assert find_path(empty_search(), filter_table(NO_FILTER)[0], ZERO, ZERO) == (0, False)


def test_sliding_follows_a_wall_and_never_passes_through_it():
    query = MeshQuery(baked(SLAB, box((0, 1.5, 0), (0.5, 3, 10))))
    assert query.slide(query.nearest((-1, 0, 2)), (50, 0, 4)).point == approx((-0.7501, 0.125, 4))


@pytest.mark.parametrize("seed", range(6))
def test_no_step_leaves_the_mesh(seed):
    query = MeshQuery(baked(jumble(seed), radius=0.25))
    for start, wanted in random_spots(query.mesh, 60).reshape(-1, 2, 3):
        assert query.nearest(query.slide(query.snap(start), wanted).point, (0.001, 0.01, 0.001))


def test_sliding_takes_the_height_of_the_surface():
    query = MeshQuery(baked(ramp(20)))
    spot = query.slide(query.nearest((-4, 0, -4)), (4, 0, 4))
    assert spot.point == approx((4, 9 * np.tan(np.radians(20)) + 0.1, 4), abs=0.12)
    assert query.height_at(spot._replace(point=(4, 99, 4))) == spot.point[1]
