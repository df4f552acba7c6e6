from pathlib import Path

import pytest

from engine.project.session import Session
from tests.widgets.behaviour.designer import Designer, write_behaviour
from widgets.behaviour.blackboard import BlackboardPanel
from widgets.behaviour.forms.page import behaviour_page
from widgets.behaviour.panel import GraphPanel
from widgets.forms.inspector import InspectorPanel
from widgets.parts import holding, row
from widgets.text.pane import TextPane


@pytest.fixture
def design(qtbot, themed, tmp_path):
    """The editor's panels side by side, on a file or on a behaviour in shorthand."""
    sessions = []

    def design(shorthand):
        path = shorthand if isinstance(shorthand, Path) else tmp_path / "assets/a.ogt"
        if path is not shorthand:
            write_behaviour(path, shorthand)
        sessions.append(session := Session(path))
        session.open(path)
        panel, text, board = GraphPanel(session), TextPane(session), BlackboardPanel(session)
        panel.setMinimumSize(900, 600)
        window = holding(row(panel, InspectorPanel(session, [behaviour_page]), text, board))
        qtbot.addWidget(window)
        with qtbot.waitExposed(window):
            window.show()
        with qtbot.waitActive(window):
            window.activateWindow()
        panel.setFocus()
        designer = Designer(window, panel)
        designer.text, designer.board = text, board
        return designer

    yield design
    for session in sessions:
        session.close()
