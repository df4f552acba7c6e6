import pytest

from tests.engine.sim.projects import YARD, load, make_stage


@pytest.fixture
def blueprint_of(tmp_path):
    return lambda body=YARD, **behaviours: load(make_stage(tmp_path, body, **behaviours))


@pytest.fixture
def simulate(blueprint_of):
    from engine.sim.simulation import Simulation

    return lambda body=YARD, seed=None, **behaviours: Simulation(blueprint_of(body, **behaviours), seed)
