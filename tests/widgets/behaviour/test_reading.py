"""The graph as it is looked at: zoomed out, following the agent, and opened again."""

from PySide6.QtGui import QPainter

from engine.editor.simulate.model import SimulationModel
from engine.ogt.spelling import block, new_file
from widgets.behaviour import primitives
from widgets.behaviour.camera import Camera
from widgets.behaviour.view import DiagramView

FIVE_STATES = (
    "machine { state patrol { wander; to alert { check sees } };"
    "state alert { enter { command alarm }; stop; to chase { after 0.8 } };"
    "state chase { selector { sequence { check targetDistance below 1; command strike }; chase };"
    "to search { check sinceSeen above 1.5 } };"
    "state search { move_to lastSeen; to chase { check sees }; to home { after 4 } };"
    "state home { move_to 0 0 0; to chase { check sees }; to patrol { after 2 } } }"
)
LONG = "tree { steps { " + "wait 0.05; " * 40 + "wait 9 } }"
IN_SIMULATE = 380, 330
"""The least that the canvas gets in a window of 1280 × 720."""


def written(designer, monkeypatch):
    """Each text that a repaint draws, with its height on the screen."""
    texts = []

    def draw_text(painter, at, text):
        texts.append((text, painter.font().pixelSize() * painter.transform().m11()))

    designer.canvas.look_through(designer.canvas.camera)  # ends any glide
    with monkeypatch.context() as patch:
        patch.setattr(QPainter, "drawText", draw_text)
        designer.canvas.grab()
    return texts


def test_five_states_can_be_read_in_a_small_panel(design, monkeypatch):
    designer = design(FIVE_STATES)
    canvas = designer.canvas
    canvas.setFixedSize(*IN_SIMULATE)
    texts = written(designer, monkeypatch)
    said = " ".join(text for text, _ in texts)
    assert all(map(canvas.camera.area(canvas.extent).holds, designer.model.diagram.bounds.corners))
    for words in (
        "patrol",
        "alert",
        "chase",
        "search",
        "home",
        "After 0.8 s",
        "No target seen for over 1.5 s",
    ):
        assert words in said
    assert said.count("Sees the target") == 3


def test_long_names_break_and_labels_stay_in_sight(design, monkeypatch):
    ways = "to running_for_help { check Watchman.courage below 20 }"
    designer = design(
        f"machine {{ state making_the_rounds {{ wander; to givingChase {{ check sees }}; {ways} }};"
        f"state givingChase {{ chase; {ways} }}; state running_for_help {{ flee }} }}"
    )
    canvas, bounds = designer.canvas, designer.model.diagram.bounds
    canvas.camera = Camera(0, 0.5).centred_on(bounds.centre, canvas.extent)
    said = "".join(text for text, _ in written(designer, monkeypatch))
    assert "making_the_rounds" in said and "running_for_help" in said
    boxes = [label.box for label in canvas.labels(0.35).values()]
    assert all(bounds.left - 1e-6 <= box.left and box.right <= bounds.right + 1e-6 for box in boxes)


def test_no_zoom_makes_text_smaller_than_ten_pixels(design, monkeypatch):
    for text in (FIVE_STATES, "tree { utility { option a { score n linear 0 1; check sees; wait 1 } } }"):
        designer = design(text)
        for zoom in (0.31, 0.5, 0.7, 0.9, 0.92, 1):
            designer.canvas.camera = Camera(0, zoom).centred_on(
                designer.model.diagram.bounds.centre, designer.canvas.extent
            )
            assert (
                min(size for _, size in written(designer, monkeypatch)) >= primitives.LEAST_TEXT_PIXELS - 1e-6
            )


def test_the_view_follows_the_running_node_when_asked(design, tmp_path):
    (tmp_path / "playbench").mkdir()
    (tmp_path / "playbench/stage.ogt").write_text(
        new_file("stage", block('entity "one"', 'behaviour "a.ogt"'))
    )
    designer = design(LONG)
    canvas, minimap, run = designer.canvas, designer.panel.minimap, designer.session.model(SimulationModel)
    designer.session.jobs.wait()
    run.step(1)
    at_first = minimap.grab().toImage()
    run.step(130)
    last = designer.card("Wait 9")
    assert canvas.running_card() is last
    assert not canvas.camera.area(canvas.extent).holds(last.box.centre)
    assert minimap.grab().toImage() != at_first
    designer.push("Follow the running node")
    assert canvas.camera.area(canvas.extent).holds(last.box.centre)


def test_the_camera_comes_back_with_the_project(design):
    designer = design(LONG)
    designer.press("Ctrl+=", "Ctrl+=")
    designer.session.view_state.flush()
    assert design(LONG).canvas.camera == designer.canvas.camera != Camera()


def test_a_camera_outlasts_a_first_size_at_which_it_shows_nothing(design):
    designer = design(LONG)
    designer.canvas.setFixedSize(*IN_SIMULATE)
    left = Camera(designer.model.diagram.bounds.corner - (200 + 200j), 1.0)
    designer.canvas.look_through(left)
    designer.model.set_narrow(False)  # as it is at a start
    view = DiagramView(designer.session)
    for size in ((100, 30), IN_SIMULATE):
        view.resize(*size)
        view.grab()
    assert view.camera == left
    view.deleteLater()
