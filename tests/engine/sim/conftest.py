import pytest

from tests.engine.sim.projects import YARD, load, make_stage


@pytest.fixture
def loaded_stage_of(tmp_path):
    return lambda body=YARD, **behaviours: load(make_stage(tmp_path, body, **behaviours))


@pytest.fixture
def simulate(loaded_stage_of):
    from engine.sim.simulation import Simulation

    return lambda body=YARD, seed=None, **behaviours: Simulation(loaded_stage_of(body, **behaviours), seed)
