"""The conformance scenarios of Origin's polygons, planning and path following. Points are x z."""

from functools import cache

import numpy as np
import pytest
from pytest import approx

from engine.nav.components import NavStatus
from engine.nav.mesh import surface
from engine.nav.mesh.query import MeshQuery
from engine.nav.settings import BakeSettings
from engine.nav.shapes import Bounds
from tests.engine.nav.agents.yard import A, B, C, Yard, agent, baked


@cache
def level(boxes, max_error=1.3):
    return baked(*boxes, settings=BakeSettings(max_error=max_error))


def at(x, z):
    return x, 0, z


def plan(points):
    return [(x, z) for x, _, z in np.round(np.array(points, float), 2).tolist()]


def polygons(mesh, tile=None):
    rows = mesh.polygons if tile is None else mesh.polygons[mesh.polygons["tile"] == tile]
    return [plan(mesh.points[row["first_corner"] :][: row["corner_count"]]) for row in rows]


def trip(ground, start, goal, ticks=1200, **fields):
    """Each tick's position in plan, and its status. Index 0 is tick 1."""
    yard, places, statuses = Yard(agent(at(*start), at(*goal), **fields), ground=ground), [], []
    for _ in range(ticks):
        yard.nav.step()
        places.append(yard.positions[0, ::2].tolist())
        statuses.append(yard["status"])
    return np.array(places), np.array(statuses)


def arrival(ground, start, goal, **fields):
    return np.flatnonzero(trip(ground, start, goal, **fields)[1] == NavStatus.ARRIVED)[0] + 1


def assert_wedged(ground, start, goal, place, **fields):
    places, statuses = trip(ground, start, goal, **fields)
    assert (statuses == NavStatus.MOVING).all()
    assert np.abs(places[-300:] - place).max() <= 0.011


def test_1_polygon_counts():
    assert [len(level(A, error).mesh.polygons) for error in (1.3, 0.9, 0)] == [14, 15, 18]


def test_2_the_outline_of_a_hole():
    lines, is_wall = surface.edges(level(A).mesh)
    ring = [(-1.6, 0.2), (-4.8, 0.4), (-4.6, 1.8), (-1.6, 1.8), (0.8, 1.6), (0.6, 0.2)]
    inner = {tuple(plan(line)) for line in lines[is_wall] if np.abs(line).max() < 7}
    assert inner == set(zip(ring, ring[1:] + ring[:1], strict=True))


def test_3_the_polygons_of_a_tile_in_order():
    assert polygons(level(A).mesh, tile=4) == [
        [(-1.6, 0.2), (-1.6, -1.6), (4.8, -1.6), (0.6, 0.2)],
        [(4.8, -1.6), (4.8, 4.8), (-1.6, 4.8), (0.8, 1.6)],
        [(-1.6, 4.8), (-1.6, 1.8), (0.8, 1.6)],
        [(4.8, -1.6), (0.8, 1.6), (0.6, 0.2)],
    ]


def test_4_a_path_and_the_size_of_its_search():
    path = MeshQuery(level(A)).find_path(at(5, 1), at(-6, 1))
    assert plan(path.points[1:-1]) == [(0.8, 1.6), (-1.6, 1.8), (-4.6, 1.8)]
    assert (path.length, path.expanded) == (approx(11.263, abs=0.001), 13)


def test_5_a_later_plan_frees_a_caught_agent():
    places, _ = trip(level(A), (5, 1), (-6, 1), ticks=93)
    assert places[-1] == approx((0.79, 1.55), abs=0.011)
    assert arrival(level(A), (5, 1), (-6, 1)) == approx(265, abs=2)
    assert_wedged(level(A), (5, 1), (-6, 1), (0.78, 1.46), repathTicks=0)


@pytest.mark.parametrize("fields", [{}, {"speed": 1.4}, {"repathTicks": 0}])
def test_6_wedged_for_good(fields):
    assert_wedged(level(A), (-6, 1), (5, 1), (-4.76, 0.65), **fields)


def test_7_what_frees_it():
    assert arrival(level(A, 0.9), (-6, 1), (5, 1)) == approx(223, abs=2)
    assert arrival(level(A), (-6, 1), (5, 1), radius=0.1, stopDistance=0.02) == approx(253, abs=2)


def test_8_wedged_at_the_other_end():
    assert_wedged(level(A), (3, 1), (-3, 1.9), (0.78, 1.46))


@pytest.mark.parametrize(
    ("start", "wanted", "end"),
    [((-7.3, -4), (-7.5, -3.9), (-7.3999, -3.9)), ((-7.3, -7.3), (-7.6, -7.5), (-7.3999, -7.4))],
)
def test_9_a_step_slides_along_one_wall_and_stops_at_a_second(start, wanted, end):
    query = MeshQuery(level(A))
    assert query.slide(query.snap(at(*start)), at(*wanted)).point[::2] == approx(end, abs=1e-5)


def test_10_points_in_line_stay():
    found = polygons(level(B).mesh)
    assert len(found) == 10
    assert [(6.4, 6), (6.4, 4.2), (10.4, 4.2), (10.6, 6)] in found
    assert [(6.4, 6.4), (6.4, 6), (10.6, 6), (11.6, 6), (12.8, 6), (12.8, 6.4)] in found


@pytest.mark.parametrize(
    ("start", "first", "length"),
    [((7.5, 5.9), (10.6, 6), 18.053), ((6.8, 5), (6.4, 6), 20.229), ((7.5, 5), (10.6, 6), 18.209)],
)
def test_11_and_12_a_path_may_start_by_going_back(start, first, length):
    path = MeshQuery(level(B)).find_path(at(*start), at(1, 1))
    assert plan(path.points[1:-1]) == [first, (11.6, 6), (11.6, 2.8)]
    assert path.length == approx(length, abs=0.001)


def test_13_a_slow_agent_creeps_round_a_square_corner():
    assert [arrival(level(B), (5, 6), (1, 1), speed=speed) for speed in (3.5, 2)] == approx([393, 676], abs=4)
    places, statuses = trip(level(B), (5, 6), (1, 1), ticks=2400, speed=1.4)
    assert np.abs(places[300:900] - (11.6, 6)).max() < 0.25
    assert statuses[-1] == NavStatus.ARRIVED


def test_14_pacing_along_a_wall():
    places, statuses = trip(level(B), (5, 5.5), (1, 1), speed=2)
    assert (statuses == NavStatus.MOVING).all()
    assert np.abs(places[-300:, 0] - 10.5).max() < 0.11 and np.ptp(places[-300:, 1]) > 0.7
    assert (places[200:, 1].min(), places[200:, 1].max()) == approx((4.9, 5.9), abs=0.15)


def test_15_what_ends_the_pacing():
    assert_wedged(level(B), (5, 5.5), (1, 1), (10.4, 4.2), speed=2, repathTicks=0)
    assert arrival(level(B, 0.9), (5, 5.5), (1, 1), speed=2) == approx(677, abs=3)
    assert arrival(level(B), (5, 5.5), (1, 1)) == approx(475, abs=3)


def test_16_an_obstacle_on_an_agent_sends_it_through_a_wall():
    places, statuses = trip(level(C), (-0.8, 0), (3, 0), ticks=200)
    assert statuses[-1] == NavStatus.PARTIAL and places[:, 0].max() < 0
    yard = Yard(agent(at(-0.8, 0), at(3, 0)), ground=level(C), obstacles=[Bounds((-1.8, 0, -1), (0.2, 2, 1))])
    yard.nav.set_obstacles({0: True})
    yard.run()
    assert yard.nav.dump(0)["corners"][0] == approx({"x": 0.6, "y": 0.1, "z": 0}, abs=0.001)
    yard.run(89)
    assert yard["status"] == NavStatus.MOVING
    yard.run(5)
    assert yard["status"] == NavStatus.ARRIVED


def test_17_unreachable_agents_starve_the_rest():
    yard = Yard(*[agent(at(0, -3), at(99, 99))] * 32, agent(at(0, -3), at(5, -3)), ground=level(A))
    yard.run(100)
    assert (yard.agents["plans"][32], yard.agents["status"][32]) == (0, NavStatus.ARRIVED)
    assert yard.nav.tables.walkers["waiting"].tolist() == [False] * 32 + [True]


@pytest.mark.parametrize(("speed", "tick", "beyond"), [(6, 216, -0.09), (7, 184, 0.26), (10, 136, 1.5)])
def test_18_fast_agents_overshoot(speed, tick, beyond):
    places, statuses = trip(None, (0, 0), (20, 0), ticks=300, speed=speed)
    arrived = np.flatnonzero(statuses == NavStatus.ARRIVED)[0] + 1
    assert (arrived, places[:, 0].max() - 20) == (approx(tick, abs=2), approx(beyond, abs=0.02))
    if beyond > 0:
        assert np.flatnonzero(statuses == NavStatus.MOVING)[-1] + 2 == approx(206, abs=3)
