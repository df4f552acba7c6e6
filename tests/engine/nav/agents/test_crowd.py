import numpy as np
import pytest
from pytest import approx
from scipy.spatial.distance import pdist

from engine.nav.components import NavStatus
from tests.engine.nav.agents.yard import FLOOR, Yard, agent, baked


def head_on(first, second, gap=2):
    """One tick of two who close at 1 m/s each. Returns their velocities."""
    fields = {"radius": 0.5, "speed": 2, "acceleration": 1000, "slowRadius": 20}
    walkers = (
        agent((-way * gap, 0, 0), (way * (10 - gap), 0, 0), crowd=crowd, **fields)
        for way, crowd in ((1, first), (-1, second))
    )
    yard = Yard(*walkers)
    yard.agents["velocity"][:, 0] = 1, -1
    yard.run()
    return yard.agents["velocity"]


def test_16_two_who_meet_step_aside():
    first, second = head_on({}, {})[:, 2]
    assert abs(first) > 0.05 and first * second < 0


def test_the_share_of_a_dodge():
    half = head_on({}, {})[0, 2]
    assert head_on({}, None)[:, 2] == approx((2 * half, 0))
    assert head_on({"weight": 0}, {})[0, 2] == head_on({"horizon": 0}, {})[0, 2] == 0
    assert head_on({"neighbours": 0}, {})[0, 2] == head_on({}, {}, gap=4.6)[0, 2] == 0


@pytest.mark.parametrize("flat", [False, True])
def test_a_ring_swaps_sides_with_hardly_a_touch(flat):
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False) + np.random.default_rng(1).normal(0, 0.05, 12)
    ring = 6 * np.column_stack([np.cos(angles), np.sin(angles) * flat, np.sin(angles) * (not flat)])
    closest = []
    for crowd in ({}, None):
        yard = Yard(*(agent(spot, -spot, crowd=crowd, speed=2, acceleration=100) for spot in ring), flat=flat)
        closest.append(min(pdist(places).min() for places in yard.run(1200)))
        assert (yard.agents["status"] == NavStatus.ARRIVED).all()
    assert closest[0] > 0.75 and closest[1] < 0.2


def test_the_order_of_agents_does_not_change_who_is_dodged():
    spots = np.random.default_rng(2).uniform((1, 0, -6), (12, 0, 6), (30, 3))
    others = [agent(spot, -spot, acceleration=1000) for spot in spots]
    dodger = agent((0, 0, 0), (9, 0, 0), crowd={"neighbours": 3}, acceleration=1000)
    nearest = [others[index] for index in np.argsort(np.linalg.norm(spots, axis=1))[:3]]
    trails = [Yard(dodger, *rest).run(3)[:, 0] for rest in (others, others[::-1], nearest, [])]
    assert trails[0].tolist() == trails[1].tolist() == trails[2].tolist() != trails[3].tolist()


def test_agents_on_one_spot_part():
    yard = Yard(agent(crowd={}), agent(crowd={}))
    assert pdist(yard.run(60)[-1])[0] >= 0.8


def test_it_keeps_its_radius_from_the_mesh_s_walls_a_second_time():
    walkers = (agent((0, 0, z), (4.25, 0, z), crowd={"obstacleHorizon": s}) for z, s in ((-2, 0.5), (2, 0)))
    wary, bold = Yard(*walkers, ground=baked(FLOOR)).run(400)[-1, :, 0]
    assert 4.25 - 0.43 < wary < 4.25 - 0.39 and bold > 4.1
