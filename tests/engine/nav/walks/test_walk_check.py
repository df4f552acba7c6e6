import numpy as np
import pytest
from pytest import approx

from engine.level.mesh import box_mesh
from engine.nav.bake.baker import bake
from engine.nav.markup import Link, Markup
from engine.nav.mesh.query import MeshQuery
from engine.nav.settings import BakeSettings
from engine.nav.shapes import Bounds
from engine.nav.walks.check import check_walks
from engine.nav.walks.journeys import AgentSettings, Course, Journey, draw_journeys
from engine.nav.walks.link_suggestions import suggest_links
from engine.nav.walks.remedies import find_remedies
from engine.nav.walks.stuck import diagnose, snag_of
from engine.nav.walks.walker import replay
from engine.progress import Cancelled, Progress
from tests.engine.nav.agents.yard import A, B, C, Yard, agent, baked
from tests.engine.nav.levels import box, hill, jumble, quad

DEFAULTS = BakeSettings()


def course(boxes, **more):
    return Course(baked(*boxes, settings=DEFAULTS), **more)


def journey(start, goal, **settings):
    return Journey((start[0], 0, start[1]), (goal[0], 0, goal[1]), AgentSettings(**settings), "a test")


@pytest.mark.parametrize("speed", [0.5, 1.4, 3.5, 6])
def test_nothing_is_found_on_an_open_floor(speed):
    floor = course([((0, -0.5, 0), (30, 1, 30))])
    report = check_walks(floor, draw_journeys(floor, 60, agents=[AgentSettings(speed=speed)]))
    assert (len(report.journeys), report.traps, find_remedies(report).tried) == (60, [], 0)


def test_drawn_journeys_find_the_wedge_of_scenario_6_and_a_remedy_that_was_walked():
    level = course(A)
    report = check_walks(level, draw_journeys(level, 300))
    (trap,) = [each for each in report.traps if each.kind == "wedge" and each.point[0] < -4]
    assert trap.point[::2] == approx((-4.76, 0.65), abs=0.3) and "-4.8 0.1 0.4" in trap.message
    track = replay(level, trap.journey)
    assert track["position"][trap.fault.tick] == approx(trap.point, abs=0.2)
    remedies = find_remedies(report)
    assert remedies.for_trap(trap).after.stopped < report.stopped
    for remedy in remedies.helpful:
        change = remedy.change
        assert remedy.after.stopped <= report.stopped
        settings = BakeSettings(
            max_error=change.navmesh.get("maxError", 1.3), tile_size=change.navmesh.get("tileSize", 32)
        )
        by_hand = Course(baked(*(each[:2] for each in change.boxes), *A, settings=settings))
        journeys = [each._replace(agent=AgentSettings(**change.agent)) for each in report.journeys]
        assert check_walks(by_hand, journeys).faults == remedy.after.faults


@pytest.mark.parametrize(
    ("level", "way", "kind", "place", "stops"),
    [
        (A, journey((-6, 1), (5, 1)), "wedge", (-4.76, 0.65), True),
        (A, journey((3, 1), (-3, 1.9), repathTicks=0), "wedge", (0.78, 1.46), True),
        (B, journey((5, 6), (1, 1), speed=1.4), "creep", (11.6, 6), False),
        (B, journey((5, 5.5), (1, 1), speed=2), "pace", (10.5, 5.4), True),
        (A, journey((-7, -4), (4, -4), speed=10), "overshoot", (4, -4), False),
    ],
)
def test_each_fault_is_named_where_it_happens(level, way, kind, place, stops):
    traps = [trap for trap in check_walks(course(level), [way]).traps if trap.kind == kind]
    assert traps[0].point[::2] == approx(place, abs=0.7)
    assert traps[0].stopped == stops


def test_a_plan_that_reverses_an_agent_on_open_floor_is_a_turn_back():
    level = Course(bake(jumble(5) * np.float32([3, 1, 3]), DEFAULTS))
    way = Journey((17.686, 0.28, -15.578), (-20.519, 0.366, -16.136), AgentSettings(speed=1))
    (trap,) = [each for each in check_walks(level, [way]).traps if each.kind == "turn-back"]
    before, at, after = replay(level, way)["position"][trap.fault.tick - 20 :: 20][:3]
    assert np.dot(at - before, after - at) < 0 and not trap.stopped


def test_an_agent_under_an_obstacle_is_seen_to_cross_the_wall():
    level = course(C, obstacles=[Bounds((-1.8, 0, -1), (0.2, 2, 1))])
    (trap,) = check_walks(level, [journey((-0.8, 0), (3, 0))]).traps
    assert (trap.kind, trap.point[0]) == (
        "cross-wall",
        approx(-0.1, abs=0.1),
    ) and "off the mesh" in trap.message


def test_a_hill_inside_a_polygon_is_walked_through_until_tiles_are_smaller():
    report = check_walks(Course(bake(hill(), DEFAULTS)), [journey((-8, 0), (8, 0))])
    (trap,) = report.traps
    assert (trap.kind, trap.fault.amount, trap.point[0]) == ("sink", approx(1.3, abs=0.2), approx(0, abs=0.3))
    remedy = find_remedies(report).for_trap(trap)
    assert list(remedy.change.navmesh) == ["tileSize"] and not remedy.after.faults


def test_a_thin_floor_overhead_is_not_ground_that_an_agent_has_sunk_under():
    storeys = Course(bake(np.concatenate([quad(-9, 9, -9, 9), quad(-3, 3, -3, 3, 2.2)]), DEFAULTS))
    assert not check_walks(storeys, [journey((-8, 0), (8, 0))]).traps


def test_an_overshoot_is_one_trap_whose_remedy_is_the_slow_radius():
    floor = course([((0, -0.5, 0), (60, 1, 60))])
    report = check_walks(floor, draw_journeys(floor, 10, agents=[AgentSettings(speed=9)]))
    (trap,) = [each for each in report.traps if each.kind == "overshoot"]
    assert find_remedies(report).for_trap(trap).change.agent["slowRadius"] >= 9**2 / 40


def test_a_check_is_seeded_and_its_journeys_are_connected_and_it_can_be_cancelled():
    level = Course(bake(jumble(1), DEFAULTS))
    journeys, query = draw_journeys(level, 40, seed=3), MeshQuery(level.bake)
    assert journeys == draw_journeys(level, 40, seed=3) != draw_journeys(level, 40, seed=4)
    assert len(journeys) == 40 and all(query.find_path(each.start, each.goal).complete for each in journeys)
    forwards, backwards = (check_walks(level, each).faults for each in (journeys, journeys[::-1]))
    assert forwards and set(forwards) == {(39 - index, fault) for index, fault in backwards}
    progress = Progress(lambda *_: progress.cancel())
    with pytest.raises(Cancelled):
        check_walks(level, journeys, progress)


@pytest.mark.parametrize(
    ("walkers", "words"),
    [
        ([agent((-6, 0, 1), (5, 0, 1))], "corner at -4.8 0.1 0.4"),
        ([agent((5, 0, 1), (-6, 0, 1), repathTicks=0)], "corner at 0.8 0.1 1.6"),
        ([agent((0, 0, -4), (7.4, 0, -4), crowd={})], "Crowd keeps it"),
        ([agent((0, 0, -4), (5, 0, -4), steering={"seek": 0})], "Alone, it gets through here. Its Steering"),
        ([*[agent((0, 0, -4), (99, 0, 0))] * 32, agent((0, 0, -4), (5, 0, -4))], "waiting for a plan"),
    ],
)
def test_a_stuck_agent_of_a_run_is_told_why(walkers, words):
    yard = Yard(*walkers, ground=course(A).bake)
    yard.run(400)
    assert words in diagnose(snag_of(yard.world, yard.nav, len(walkers) - 1)).message


def test_jumps_and_drops_are_suggested_where_they_are_clear_and_join_the_islands():
    banks = [box((x, -0.5, 0), (8, 1, 8)) for x in (-5, 5)]
    tower, walled_off, far = (
        box((5, 1.4, 0), (3, 0.2, 3)),
        box((-5, -0.5, 9), (8, 1, 8)),
        box((30, 0, 0), (8, 1, 8)),
    )
    wall = box_mesh((0, 4, 4.5), (30, 8, 0.2)).corners
    plain = bake(np.concatenate([*banks, tower, walled_off, wall, far]), DEFAULTS)
    jump, drop = links = tuple(each.link for each in suggest_links(plain))
    assert jump.bidirectional and sorted([jump.start[0], jump.end[0]]) == approx([-1.5, 1.5], abs=0.11)
    assert not drop.bidirectional and drop.start[1] - drop.end[1] == approx(1.5, abs=0.11)
    linked = bake(plain.triangles, DEFAULTS, markup=Markup(links=links))
    assert MeshQuery(linked).find_path((5, 1.5, 0), (-5, 0, 0)).complete and not suggest_links(linked)


def test_no_jump_is_suggested_through_a_wall_that_stands_at_its_very_middle():
    floor = box((0, -0.5, 0), (12, 1, 12))
    wall = box_mesh((0.10005, 4, 0), (0, 8, 14)).corners
    assert not suggest_links(bake(np.concatenate([floor, wall]), DEFAULTS))


def test_journeys_cross_links_and_keep_to_their_direction():
    banks = np.concatenate([box((x, -0.5, 0), (8, 1, 8)) for x in (-5, 5)])
    link = Link(1, (-2, 0, 0), (2, 0, 0), bidirectional=False, by_game=True)
    level = Course(bake(banks, DEFAULTS, markup=Markup(links=(link,))))
    report = check_walks(level, draw_journeys(level, 30))
    assert {(each.start[0] > 0, each.goal[0] > 0) for each in report.journeys} == {(0, 0), (0, 1), (1, 1)}
    assert report.stopped == 0
