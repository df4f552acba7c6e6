import pytest

from engine.view.view import View
from tests.widgets.viewport.hands import Hands
from widgets.viewport.panel import viewport


@pytest.fixture
def show(qtbot, themed):
    """Shows layers in a real GL view."""

    def show(*layers):
        view = View()
        view.show(layers)
        panel = viewport(view)
        qtbot.addWidget(panel)
        panel.resize(480, 360)
        with qtbot.waitExposed(panel):
            panel.show()
        qtbot.waitUntil(lambda: panel.canvas.renderer is not None, timeout=60_000)
        return Hands(panel)

    return show
