from collections import namedtuple

import pytest

from app.cli import main
from engine.editor.simulate.model import SimulationModel
from tests.app.driving import settle
from tests.widgets.viewport.hands import Hands

Ended = namedtuple("Ended", "code out err")


@pytest.fixture
def playbench(capsys):
    """Runs the command line in this process."""

    def playbench(*words):
        with pytest.raises(SystemExit) as end:
            main(list(map(str, words)))
        return Ended(end.value.code, *capsys.readouterr())

    return playbench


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
