import math
import struct

import numpy as np
import pytest

from engine.level.mesh import box_mesh
from engine.nav.components import STEERING, NavStatus
from tests.engine.nav.agents.yard import Yard, agent, prop

SECOND_ENTITY = 2**32 + 1


def eager(position=(0, 0, 0), target=None, **steering):
    """An agent that has the velocity it wants after one tick."""
    return agent(position, target, steering=steering, speed=4, acceleration=1000)


def wanted(*entities, **options):
    yard = Yard(*entities, **options)
    yard.run()
    return yard["velocity"].tolist()


def test_weights_add_up_and_the_sum_is_capped():
    fleeing = {"fleeFrom": (0, 0, -1), "fleeRadius": 0}
    assert wanted(eager(target=(9, 0, 0), seek=0.25, flee=0.5, **fleeing)) == pytest.approx([1, 0, 2])
    assert wanted(eager(target=(9, 0, 0), seek=3, flee=4, **fleeing)) == pytest.approx([2.4, 0, 3.2])


@pytest.mark.parametrize(("gap", "speed"), [(1.5, 3), (5.9, 1), (6, 0), (0, 4)])
def test_flight_fades_with_distance(gap, speed):
    assert wanted(eager((gap, 0, 0), flee=1, fleeFrom=(0, 7, 0))) == pytest.approx([speed, 0, 0])


@pytest.mark.parametrize(("gap", "lead"), [(4, 1), (40, 2)])
def test_pursuit_leads_its_quarry_by_at_most_two_seconds(gap, lead):
    yard = Yard(eager(pursue=SECOND_ENTITY), prop((gap, 0, 0), velocity=(0, 0, 3)))
    yard.run()
    assert yard["velocity"] == pytest.approx(np.array([gap, 0, 3 * lead]) * 4 / math.hypot(gap, 3 * lead))
    assert yard["status"] == NavStatus.MOVING
    yard.world.despawn(1)
    yard.run()
    assert (yard["status"], *yard["velocity"]) == (NavStatus.IDLE, 0, 0, 0)


def test_evasion_flees_the_predicted_position():
    threat = prop((4, 0, 0), velocity=(-4, 0, 3))
    assert wanted(eager(evade=SECOND_ENTITY), threat) == pytest.approx([0, 0, -2])


@pytest.mark.parametrize("flat", [False, True])
def test_wander_follows_the_hash_of_handle_and_tick(flat):
    yard, angle, heading = Yard(eager(wander=1, wanderJitter=50), flat=flat), 0, np.array([1, 0])
    for tick in range(20):
        state = 0xCBF29CE484222325
        for byte in struct.pack("<QQ", 2**32, tick):
            state = (state ^ byte) * 0x100000001B3 % 2**64
        angle += ((state >> 40) / 2**23 - 1) * 50 / 60
        spot = 2 * heading + (math.cos(angle), math.sin(angle))
        heading = spot / np.linalg.norm(spot)
        yard.run()
        assert yard.world.read(0, STEERING)["wanderAngle"] == pytest.approx(angle, abs=1e-4)
        assert yard["velocity"][[0, 1 if flat else 2]] == pytest.approx(4 * heading, abs=1e-3)


def test_separation_through_the_hash_equals_comparing_every_pair():
    random = np.random.default_rng(5)
    places = random.uniform(-12, 12, (400, 3)).astype(np.float32)
    ranges = np.where(np.arange(400) % 50 == 0, 20, random.uniform(0, 1.5, 400))
    yard = Yard(*(eager(p, separation=1, separationRadius=r) for p, r in zip(places, ranges, strict=True)))
    yard.run()
    away = (places[:, None] - places) * (1, 0, 1)
    gaps = np.linalg.norm(away, axis=2, keepdims=True)
    shares = (1 - gaps / np.maximum(ranges, 0.8)[:, None, None]).clip(0)
    pushes = (away / np.where(gaps > 0, gaps, 1) * shares).sum(axis=1)
    expected = 4 * pushes / np.linalg.norm(pushes, axis=1, keepdims=True).clip(1)
    assert expected.any(axis=1).sum() > 300
    assert yard.agents["velocity"] == pytest.approx(expected, abs=1e-3)


def test_agents_on_one_spot_part():
    yard = Yard(eager(separation=1), eager(separation=1))
    yard.run(60)
    assert np.linalg.norm(yard.positions[0] - yard.positions[1]) > 0.9


def test_avoidance_turns_halfway_between_the_normal_and_the_tangent():
    wall = box_mesh((0, 0, 1), (20, 4, 1))  # the left or right whisker meets it after 1 m
    velocity = wanted(eager(target=(9, 0, 0), seek=0.1, avoidance=1), level=wall)
    assert velocity == pytest.approx([0.4 + 2 * math.sqrt(0.5), 0, -2 * math.sqrt(0.5)], abs=1e-4)


@pytest.mark.parametrize(("mask", "veers"), [(0, True), (2, True), (1, False)])
def test_it_veers_round_a_collider_on_its_layers_and_ignores_its_own(mask, veers):
    steering = {"avoidance": 3, "avoidMask": mask}
    walker = agent((0, 0, 0), (10, 0, 0), steering=steering, collider={"offset": (1, 0, 0)})
    yard = Yard(walker, prop((5, 0, 0), collider={"shape": 3, "layers": 2}))
    trail = yard.run(400)[:, 0]
    assert (np.linalg.norm(trail - (5, 0, 0), axis=1).min() > 0.5) == veers == trail[:, 2].any()
    assert yard["status"] == NavStatus.ARRIVED
