"""Numbers in names are those of Origin's conformance scenarios."""

import math

import numpy as np
import pytest

from engine.level.grid import Grid
from engine.nav.components import FIRST_FLOW, NAV_AGENT, NavStatus
from engine.nav.settings import BakeSettings
from engine.world.components import TRANSFORM, VELOCITY
from tests.engine.nav.agents.yard import FLOOR, Yard, agent, baked

FAR = (100, 0, 0)
WALL = (0, 1.5, -1.5), (0.5, 3, 7)


def ramp(degrees, centre, size):
    half = math.radians(degrees) / 2
    return centre, size, (0, 0, math.sin(half), math.cos(half))


def test_15_an_unreachable_agent_plans_every_tick():
    yard = Yard(agent((0.5, 0.5, 0), (1.5, 1.5, 0)), ground=Grid([[1, 0], [0, 1]]), flat=True)
    yard.run(5)
    assert (yard["status"], yard["plans"], yard.nav.dump(0)["corners"]) == (NavStatus.UNREACHABLE, 5, [])


def test_18_a_blocked_goal_stays_partial():
    yard = Yard(agent((0.5, 0.5, 0), (4.5, 0.5, 0)), ground=Grid([[1, 1, 1, 1, 0]]), flat=True)
    yard.run(300)
    assert (yard["status"], *yard.positions[0]) == pytest.approx((NavStatus.PARTIAL, 3.5, 0.5, 0), abs=0.1)


def test_20_a_flow_agent_arrives_in_the_target_cell():
    walker = agent((0.5, 0.5, 0), (0, 9, 0), nav=FIRST_FLOW)
    yard = Yard(walker, ground=Grid(np.ones((1, 5))), flows=[[(4.5, 0.5, 0)]], flat=True)
    yard.run()
    assert (yard["remaining"], yard.nav.dump(0)["status"]) == (4, "idle")
    for _ in range(100):
        is_there = yard.positions[0, 0] >= 4
        yard.run()
        assert yard["status"] == (NavStatus.ARRIVED if is_there else NavStatus.MOVING)
    assert is_there


@pytest.mark.parametrize("nav", [FIRST_FLOW, FIRST_FLOW + 1])
def test_a_flow_that_is_cut_off_or_unknown_is_unreachable(nav):
    yard = Yard(agent((0.5, 0, 0.5), FAR, nav=nav), ground=Grid([[1, 0, 1]]), flows=[[(2.5, 0, 0.5)]])
    yard.run()
    assert yard["status"] == NavStatus.UNREACHABLE


def test_21_acceleration_and_the_rhythm_of_plans():
    yard, speeds, plans = Yard(agent(target=FAR)), [], []
    assert yard.nav.dump(0) is None
    for _ in range(70):
        yard.run()
        speeds.append(yard["velocity"][0])
        plans.append(int(yard["plans"]))
        if len(plans) == 1:
            assert (speeds[0], yard.positions[0, 0]) == pytest.approx((0.3333, 0.005556), rel=1e-3)
            assert (yard["remaining"], *yard["waypoint"]) == (100, *FAR)
    assert speeds[9] < 3.4 and speeds[10] == pytest.approx(3.5)
    assert [plans.index(count) + 1 for count in (1, 2, 3)] == [1, 32, 63]


@pytest.mark.parametrize(("target", "aside", "plans"), [(0.4, 0, 1), (0.6, 0, 2), (0, 1.5, 1), (0, 2, 2)])
def test_22_early_plans(target, aside, plans):
    yard = Yard(agent(target=FAR))
    yard.run(5)
    yard["target"][1] += target
    yard.positions[0, 2] += aside
    yard.run()
    assert yard["plans"] == plans


def test_23_only_32_plan_in_a_tick():
    yard = Yard(*[agent(target=FAR)] * 33)
    yard.run()
    assert yard.agents["status"].tolist() == [NavStatus.MOVING] * 32 + [NavStatus.ARRIVED]
    assert yard.agents["plans"][32] == 0
    yard.run()
    assert (yard.agents["plans"] == 1).all() and (yard.agents["status"] == NavStatus.MOVING).all()


def test_24_idle_and_undriven_agents_are_not_moved():
    yard = Yard(agent((0, 0.7, 0)), agent((1, 0, 0), (3, 0, 3), drive=False), ground=baked(FLOOR))
    yard.run(10)
    assert yard.positions.tolist() == np.float32([[0, 0.7, 0], [1, 0, 0]]).tolist()
    assert (yard.agents["status"].tolist(), yard.agents["plans"].tolist()) == (
        [NavStatus.IDLE, NavStatus.MOVING],
        [0, 1],
    )


def test_25_the_dump_holds_the_last_plan_and_not_the_arrival():
    yard = Yard(agent(target=(5, 0, 0.1), repathTicks=0))
    yard.run(200)
    assert (yard["status"], *yard["velocity"]) == (NavStatus.ARRIVED, 0, 0, 0)
    start, end = {"x": 0, "y": 0, "z": 0}, {"x": 5, "y": 0, "z": 0.1}
    assert yard.nav.dump(0) == {
        "status": "moving",
        "corners": [start, end],
        "next": 1,
        "target": end,
        "age": 199,
    }
    yard.agents["seeking"] = False
    yard.run()
    assert (yard["status"], yard["remaining"], yard.nav.dump(0)["corners"]) == (NavStatus.IDLE, 0, [])


def test_it_slows_inside_the_slow_radius():
    yard = Yard(agent(target=(1, 0, 0), slowRadius=4, acceleration=1000))
    yard.run()
    assert yard["velocity"][0] == pytest.approx(3.5 / 4)


def test_it_walks_round_a_wall_on_the_surface():
    yard = Yard(agent((-3, 0, -3), (3, 0, -3)), ground=baked(FLOOR, WALL))
    yard.run()
    assert yard["remaining"] == pytest.approx(yard.nav.navmesh.find_path((-3, 0, -3), (3, 0, -3)).length)
    assert len(yard.nav.path_of(0)) >= 3
    trail = yard.run(400)[:, 0]
    assert yard["status"] == NavStatus.ARRIVED
    assert trail[abs(trail[:, 0]) < 0.25, 2].min() > 2.2
    assert trail[:, 1] == pytest.approx(0.125)


def test_a_velocity_is_written_for_physics_and_keeps_its_fall():
    yard = Yard(agent(target=FAR, velocity=(1, -2, 0)), agent(target=FAR, velocity=(0, 0, 2), drive=False))
    yard.nav.step()
    assert yard.world.table(VELOCITY)["linear"][0] == pytest.approx((1 + 20 / 60, -2, 0))
    assert not yard.positions.any()
    assert yard.agents["velocity"][1].tolist() == [0, 0, 2]


@pytest.mark.parametrize(("flat", "target", "value"), [(False, (50, 0, 0), 1), (True, (0, 50, 0), 2)])
def test_it_turns_to_face_its_movement(flat, target, value):
    yard = Yard(agent(target=target, faceMovement=True, turnSpeed=6), flat=flat)
    quaternion = yard.world.table(TRANSFORM)["quaternion"][0]
    for ticks, angle in ((5, 0.5), (30, math.pi / 2)):
        yard.run(ticks)
        assert (quaternion[value], quaternion[3]) == pytest.approx((math.sin(angle / 2), math.cos(angle / 2)))


def test_a_path_with_more_turns_than_are_kept_is_walked_to_its_end():
    costs = np.ones((3, 321))
    costs[:2, 1::4] = costs[1:, 3::4] = 0
    ends = (0.5, 0.5, 0), (320.5, 0.5, 0)
    walker = agent(*ends, speed=12, acceleration=1000, repathTicks=0)
    yard = Yard(walker, ground=Grid(costs), flat=True)
    yard.run()
    whole = yard.nav.grid.find_path(*ends, radius=0.4)
    assert len(yard.nav.dump(0)["corners"]) < len(whole.points)
    assert yard["remaining"] == pytest.approx(whole.length)
    yard.run(3300)
    assert (yard["status"], yard["plans"], *yard.positions[0]) == pytest.approx(
        (NavStatus.ARRIVED, 2, *ends[1]), abs=0.1
    )


def test_a_target_on_the_slab_above_needs_the_ramp():
    slabs = [((0, y - 0.1, 0), (6, 0.2, 6)) for y in (0, 3)]
    cut_off = Yard(agent((0, 0.1, 0), (0, 3, 0)), ground=baked(*slabs, settings=BakeSettings()))
    assert cut_off.run(100)[:, 0, 1].max() < 0.2
    assert cut_off["status"] == NavStatus.PARTIAL
    ways = [
        ((-5, -0.1, 2), (6, 0.2, 10)),
        ((3, 2.9, 4.5), (3, 0.2, 5)),
        ramp(25, (-1.6, 1.42, 5.5), (7.1, 0.2, 3)),
    ]
    joined = Yard(
        agent((0, 0.1, 0), (0, 3, 0)), ground=baked(*slabs, *ways, settings=BakeSettings(max_error=0.9))
    )
    trail = joined.run(600)[:, 0]
    assert (joined["status"], trail[-1, 1]) == (NavStatus.ARRIVED, pytest.approx(3.1, abs=0.11))
    assert abs(np.diff(trail[:, 1])).max() < 0.3


def test_speed_50_through_an_l_arrives_and_stands_still():
    corridor = baked(((0, -0.5, 0), (30, 1, 3)), ((13.5, -0.5, 15), (3, 1, 30)))
    yard = Yard(agent((-13, 0, 0), (13.5, 0, 28), speed=50), ground=corridor)
    trail = yard.run(900)[:, 0]
    assert yard["status"] == NavStatus.ARRIVED and (trail[-60:] == trail[-1]).all()
    assert all(yard.nav.navmesh.nearest(point, (0.01, 0.01, 0.01)) for point in trail)


def test_the_same_goal_set_every_tick_on_a_ramp_arrives_and_stands_still():
    goal = 3, 3 * math.tan(math.radians(20)), 0
    yard, trail = Yard(agent((-3, -1, 0), goal), ground=baked(ramp(20, (0, 0, 0), (10, 0.2, 6)))), []
    for _ in range(300):
        yard.world.insert(0, NAV_AGENT, **yard.world.read(0, NAV_AGENT) | {"target": goal, "seeking": True})
        trail.append(yard.run()[0, 0].tolist())
    assert yard["status"] == NavStatus.ARRIVED and trail[-60:] == [trail[-1]] * 60


@pytest.mark.parametrize("door", [False, True])
def test_two_agents_swap_ends_alike_on_every_run(door):
    walls = [((0, 1.5, z), (0.3, 3, 4.45)) for z in (-2.775, 2.775)] if door else []
    ground, ends = baked(FLOOR, *walls, settings=BakeSettings(cell_size=0.1)), [(-3, 0, 0), (3, 0, 0)]
    runs = [
        Yard(*(agent(*way, steering={"separation": 2}) for way in (ends, ends[::-1])), ground=ground)
        for _ in range(2)
    ]
    trails = [yard.run(200) for yard in runs]
    assert runs[0].world.hash() == runs[1].world.hash()
    assert 0.3 < np.linalg.norm(trails[0][:, 0] - trails[0][:, 1], axis=1).min() < 1


def test_a_steered_agent_slides_along_the_mesh_and_reports_its_real_motion():
    yard = Yard(agent((4, 0, -3), (-4, 0, -4)), ground=baked(FLOOR))
    yard.nav.steer(0, (5, 9, 5))
    yard.run(30)
    assert yard.positions[0, 0] == pytest.approx(4.2499) and yard.positions[0, 2] > -2.5
    assert abs(yard["velocity"][0]) < 0.01 and yard["velocity"][2] > 1
    yard.nav.steer(0, (0, 0, 0))
    yard.run(400)
    assert yard["status"] == NavStatus.ARRIVED


def test_blocked_cells_stop_only_a_steered_agent():
    pushed = agent((0.5, 0.5, 0), steering={"flee": 1, "fleeFrom": (0, 0.5, 0), "fleeRadius": 0})
    yard = Yard(agent((0.5, 0.5, 0)), pushed, ground=Grid([[1, 0, 1]] * 4), flat=True)
    yard.nav.steer(0, (1, 1, 0))
    yard.run(60)
    assert yard.positions[0, 0] < 1 < yard.positions[0, 1] and yard.positions[1, 0] > 2


def test_an_agent_far_from_the_mesh_is_unreachable_and_moves_freely():
    yard = Yard(agent((20, 5, 0), (0, 0, 0), steering={"flee": 1, "fleeRadius": 0}), ground=baked(FLOOR))
    yard.run(30)
    assert yard["status"] == NavStatus.UNREACHABLE and yard.positions[0, 0] > 21 and yard.positions[0, 1] == 5


@pytest.mark.parametrize("value", [math.nan, math.inf, -1e30])
@pytest.mark.parametrize("kind", ["mesh", "grid"])
def test_values_that_are_not_numbers_harm_only_their_agent(kind, value):
    urges = {"separation": 1, "avoidance": 1, "wander": 1}
    wild = [
        agent((value, 0, value), (1, 0, 1), steering=urges, crowd={}),
        agent((4, 0, 0), (value, value, 1), steering=urges | {"separationRadius": value}),
        agent((4, 0, 0), (1, 0, 1), speed=value, radius=value, faceMovement=True, crowd={}),
        agent((value, 0, 0), (1, 0, 1), nav=FIRST_FLOW),
    ]
    ground = baked(FLOOR) if kind == "mesh" else Grid(np.ones((5, 5)))
    yard = Yard(
        agent((0.5, 0, 0.5), (1.5, 0, 3.5), crowd={"obstacleHorizon": 0}),
        *wild,
        ground=ground,
        flows=[[(1, 0, 1)]],
    )
    yard.run(150)
    assert yard["status"] == NavStatus.ARRIVED
