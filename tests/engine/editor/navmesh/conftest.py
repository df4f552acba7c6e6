import pytest

from engine.editor.simulate.model import SimulationModel
from engine.editor.viewport.ground import GroundModel
from engine.project.session import Session
from tests.engine.editor.navmesh.levels import ROOMS, project_with


@pytest.fixture
def workbench(tmp_path):
    """Opens a session at the workbench, on the two rooms and any other files, and waits for its bake."""
    sessions = []

    def workbench(files=None, rooms=ROOMS):
        files = ({"assets/nav/rooms.ogt": rooms} if rooms else {}) | (files or {})
        session = Session(project_with(tmp_path / "game", files))
        sessions.append(session)
        session.model(SimulationModel)
        session.model(GroundModel).chosen.set_at_workbench(True)
        session.jobs.wait()
        return session, session.model(GroundModel)

    yield workbench
    for session in sessions:
        session.close()
