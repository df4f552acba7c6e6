import pytest

from engine.project.simulation.model import SimulationModel
from tests.app.driving import settle
from tests.widgets.viewport.hands import Hands


@pytest.fixture
def window(open_window, demo):
    """The demo in the Simulate workspace, loaded and at tick 0."""
    opened = open_window(demo, "simulate")
    settle(opened)
    return opened


@pytest.fixture
def run(window):
    return window.session.model(SimulationModel)


@pytest.fixture
def hands(window, qtbot):
    panel = window.panel("view")
    qtbot.waitUntil(lambda: panel.canvas.renderer is not None, timeout=60_000)
    return Hands(panel)
