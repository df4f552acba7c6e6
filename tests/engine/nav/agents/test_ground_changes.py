import numpy as np
import pytest

from engine.level.grid import Grid
from engine.nav.components import FIRST_FLOW, STAGE_NAV, NavStatus
from engine.nav.shapes import Bounds, Box
from tests.engine.nav.agents.yard import FLOOR, Yard, agent, baked

GATE = Bounds((-0.5, 0, -5), (0.5, 0.1, 5))


def open_grid():
    return Grid(np.ones((10, 10)), 1, (-5, -5))


@pytest.mark.parametrize(
    ("ground", "status"), [(lambda: baked(FLOOR), NavStatus.PARTIAL), (open_grid, NavStatus.UNREACHABLE)]
)
def test_an_obstacle_makes_agents_plan_again_and_blocks_only_walking(ground, status):
    yard = Yard(agent((-3, 0, 0), (3, 0, 0), repathTicks=0), ground=ground(), obstacles=[GATE])
    yard.run(2)
    yard.nav.set_obstacles({0: True})
    yard.run()
    assert (yard["status"], yard["plans"], list(yard.nav.obstacles)) == (status, 2, [0])
    assert yard.run(120)[:, 0, 0].max() < -0.9
    assert yard.rays.cast((-3, 0.05, 0), (1, 0, 0)) is None
    yard.nav.set_obstacles({0: False})
    yard.run(200)
    assert yard["status"] == NavStatus.ARRIVED


def test_only_a_real_change_of_cost_replans_and_it_reaches_flows_and_rays():
    walker = agent((0.5, 0.5, 0), (4.5, 0.5, 0))
    yard = Yard(walker, ground=Grid(np.ones((2, 5))), flows=[[(4.5, 0.5, 0)]], flat=True)
    yard.run()
    for cost, plans, flow_cost, is_wall in ((1, 1, 4000, False), (0, 2, 4828, True), (1, 3, 4000, False)):
        yard.nav.set_cost(2, 0, cost)
        yard.run()
        assert (yard["plans"], yard.nav.flow_fields[0].costs[0, 0]) == (plans, flow_cost)
        assert bool(yard.rays.cast((0.5, 0.5, 0), (1, 0, 0))) == is_wall


@pytest.mark.parametrize("kind", ["mesh", "grid"])
def test_restoring_any_tick_and_running_on_gives_the_same_hash(kind):
    random = np.random.default_rng(6)
    urges = {"separation": 1, "wander": 0.2, "avoidance": 1}
    walkers = [
        agent(*random.uniform(-4, 4, (2, 3)) * (1, 0, 1), steering=urges, collider={"shape": 1}, nav=nav)
        for nav in [STAGE_NAV] * 40 + [FIRST_FLOW] * 3
    ]
    crates = [Box((x, 0, z), (1, 1, 1), x) for x, z in random.uniform(-4, 3, (12, 2))]
    ground = baked(FLOOR) if kind == "mesh" else open_grid()
    yard = Yard(*walkers, ground=ground, flows=[[(4, 0, 4)]], obstacles=crates)

    def play(step):
        yard.nav.set_obstacles({step: step % 4 != 3, (step + 9) % 12: False})
        if kind == "grid":
            yard.nav.set_cost(step % 10, 5, step % 3)
        yard.run(7)
        return yard.world.snapshot()

    snapshots = [play(step) for step in range(12)]
    expected = yard.world.hash()
    for step in (7, 0, 10, 3):
        yard.world.restore(snapshots[step])
        yard.nav.after_restore()
        for later in range(step + 1, 12):
            play(later)
        assert yard.world.hash() == expected


def test_a_call_that_cannot_be_obeyed_changes_nothing():
    yard = Yard(agent(), ground=open_grid())
    before = yard.world.hash()
    for message, call in {
        "outside": lambda: yard.nav.set_cost(10, 0, 1),
        "255": lambda: yard.nav.set_cost(0, 0, 256),
        "NavAgent": lambda: yard.nav.steer(5, (1, 0, 0)),
        "no grid": lambda: Yard().nav.set_cost(0, 0, 1),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()
    assert yard.world.hash() == before


def test_a_turned_obstacle_blocks_only_the_cells_that_it_overlaps():
    yard = Yard(ground=open_grid(), obstacles=[Box((0, 0, 0), (8, 1, 0.1), np.pi / 4)])
    yard.nav.set_obstacles({0: True})
    rows, columns = np.nonzero(yard.nav.grid.costs == 0)
    assert set(rows + columns) == {8, 9, 10} and len(rows) == 16
