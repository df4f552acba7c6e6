import pytest

from engine.editor.behaviour.model import BehaviourModel
from engine.editor.behaviour.routes import RouteLayer
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from tests.engine.sim.projects import write


@pytest.fixture
def layer(session, demo):
    session.open(demo / "assets/ai/guard.ogt")
    session.model(GroundModel)
    session.model(ViewModel).show([session.model(RouteLayer)])
    session.jobs.wait()
    return session.model(RouteLayer)


def points(session):
    return session.model(BehaviourModel).behaviour.routes["beat"].points


def test_a_dragged_point_snaps_to_the_mesh_and_is_one_undo_step(session, layer):
    before, handle, gesture = points(session), next(layer.handles()), object()
    x, y, z = handle.position
    for step in (0.25, 0.5):
        handle.move((x - step, y + 0.6, z), gesture)
    assert points(session)[0] == pytest.approx((x - 0.5, y, z), abs=0.15)
    session.project.undo()
    assert points(session) == before and not session.project.modified


def test_a_click_adds_a_point_and_delete_takes_one_away(session, layer):
    before, view = points(session), session.model(ViewModel)
    layer.start_placing("beat")
    pointer = view.pointer((300, 200))
    view.tool.click(pointer)
    assert points(session)[-1] == pytest.approx(session.model(GroundModel).snap(pointer.point), abs=1e-3)
    next(layer.handles()).press()
    assert layer.key("Delete", True)
    assert points(session)[:-1] == before[1:]


def test_with_no_level_the_camera_goes_to_each_behaviours_routes(tmp_path):
    far = {
        x: write(tmp_path / f"{x}.ogt", "behaviour", f"route r {{ point {x} 0 0 }} tree") for x in (100, 900)
    }
    session = Session(tmp_path)
    view = session.model(ViewModel).start()
    session.show_layers((RouteLayer,))
    for x, path in far.items():
        session.open(path)
        assert view.camera.lens.target[0] == pytest.approx(x, abs=2)
    session.close()
