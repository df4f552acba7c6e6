import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from engine.editor.navmesh.bake_inputs import BakeInputs, InputId
from engine.editor.navmesh.layers.agent import AgentLayer
from engine.editor.navmesh.questions import PathTest, WhyNotHere
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.layers.level import LevelLayer
from engine.ogt.spelling import block, new_file
from engine.view.camera import Mode
from tests.engine.editor.navmesh.levels import MAZE, ROOMS, hall_glb, project_with, quad_obj, stage
from tests.widgets.rows import click_cell, texts
from tests.widgets.screen import assert_screen_is_fresh, pixels_of
from tests.widgets.viewport.hands import LEFT, PLAIN, Hands
from widgets.navmesh.import_dialog import ImportDialog
from widgets.viewport.toolbars import ToolBox


class Bench(Hands):
    def __init__(self, window, qtbot):
        super().__init__(window.panel("view"))
        self.window, self.session = window, window.session
        self.navigation = self.session.model(GroundModel)
        qtbot.waitUntil(lambda: self.panel.canvas.renderer is not None, timeout=60_000)
        self.settle()

    def settle(self):
        self.session.jobs.wait()
        QApplication.processEvents()

    def field(self, name):
        controls = self.window.panel("bake").settings.controls
        return controls.get(f"Agent.{name}") or controls[f"Cells.{name}"]

    def type(self, name, text):
        QTest.mouseClick(self.field(name), LEFT)
        QTest.keyClicks(self.field(name), text)
        QTest.keyClick(self.field(name), Qt.Key.Key_Return)
        self.settle()

    def card(self, source):
        return self.window.panel("answers").cards[self.session.model(source)]


@pytest.fixture
def bench(open_window, qtbot, tmp_path):
    def bench(files=None):
        files = {"assets/nav/rooms.ogt": ROOMS} if files is None else files
        return Bench(open_window(project_with(tmp_path / "game", files), "navmesh"), qtbot)

    return bench


def blueness(colour):
    return colour[2] - colour[0]


def test_dragging_the_radius_rebakes_shows_lost_floor_and_is_one_undo_step(bench):
    hands = bench()
    assert blueness(hands.colour((5, 0, 8.9))) > 50 > blueness(hands.colour((5, 0, 9.8)))
    field = hands.field("radius")
    QTest.mousePress(field, LEFT, pos=QPoint(10, 10))
    for x in range(40, 280, 60):
        QTest.mouseMove(field, QPoint(x, 10))
        hands.settle()
    QTest.mouseRelease(field, LEFT)
    assert hands.navigation.chosen.file.document.text == ROOMS.replace("0.40", "1.1")
    assert blueness(hands.colour((5, 0, 8.9))) < -50
    hands.window.menus.run("undo")
    assert hands.navigation.chosen.file.document.text == ROOMS


def test_a_user_finds_out_why_a_door_is_shut_and_opens_it(bench, qtbot):
    hands = bench({"assets/nav/rooms.ogt": ROOMS.replace("0.40", "0.45")})
    hands.session.model(AgentLayer).shown.set(False)
    hands.view.camera.set_mode(Mode.TOP)
    path, why, _ = hands.window.panel("answers").buttons.values()
    QTest.mouseClick(path, LEFT)
    hands.click((-5, 0, 0))
    hands.click((-5, 0, 6))
    assert hands.card(PathTest).title.text().startswith("Reached in")
    hands.drag((-5, 0, 6), (5, 0, 0))
    QTest.mouseClick(why, LEFT)
    hands.click((0, 0, 0))
    hands.settle()
    assert hands.card(PathTest).title.text().startswith("Stops")
    assert "0.45" in hands.card(WhyNotHere).message.text()

    rows = hands.window.panel("report").rows
    door = next(row for row, text in enumerate(texts(rows)) if text.startswith("Door"))
    distance = hands.view.camera.lens.distance
    click_cell(rows, door)
    qtbot.waitUntil(lambda: not hands.view.camera.in_flight)
    assert hands.view.camera.lens.distance < distance / 2
    assert hands.view.camera.lens.target[::2] == pytest.approx((0, 0), abs=1)

    hands.type("radius", "0.3")
    assert hands.card(PathTest).title.text().startswith("Reached in")
    assert hands.card(WhyNotHere).title.text() == "Walkable"


def test_the_last_question_asked_stays_on_top_through_a_bake(bench):
    hands = bench()
    hands.session.model(WhyNotHere).place((5, 0, 9.8))
    hands.settle()
    for pin, point in enumerate([(-5, 0, 0), (-5, 0, 6)]):
        hands.session.model(PathTest).place(pin, point)
    before = hands.card(WhyNotHere).message.text()
    hands.type("radius", "1.1")
    hands.settle()
    assert hands.card(WhyNotHere).message.text() != before
    assert hands.card(PathTest).y() < hands.card(WhyNotHere).y()


def test_the_whole_legend_moves_aside_for_a_tool_bar(bench, qtbot):
    hands = bench()
    hands.settle()
    hands.view.use(hands.view.tools[0])
    bar = hands.panel.findChild(ToolBox)
    assert_screen_is_fresh(hands.panel, qtbot)
    before = pixels_of(hands.panel.grab())
    bar.resize(bar.width(), hands.panel.height())
    assert_screen_is_fresh(hands.panel, qtbot)
    assert (pixels_of(hands.panel.grab()) != before)[-30:, bar.geometry().right() + 1 :].any()


def test_a_box_is_placed_dragged_picked_and_deleted(bench):
    hands = bench()
    hands.session.model(AgentLayer).shown.set(False)
    QTest.mouseClick(hands.window.panel("parts").box, LEFT)
    hands.click((5, 0, 5))
    placed = hands.navigation.chosen.file.document.root.all("box")[-1].first("center").numbers
    assert placed == pytest.approx((5, 0.5, 5), abs=0.1) and hands.view.tool is None
    hands.drag(placed, (5, 0.5, -4))
    hands.settle()
    assert hands.navigation.snap((5, 0.2, -4))[1] == pytest.approx(1.1, abs=0.11)
    assert [step.label for step in hands.navigation.chosen.file.history.done] == ["Add box", "Change box"]
    hands.click(QPoint(hands.panel.width() - 100, 60))
    assert hands.window.panel("bake").selected.isHidden()
    hands.click((5, 1, -4))
    assert hands.window.panel("parts").list.currentIndex().data() == "Box 4"
    hands.press(Qt.Key.Key_Delete)
    assert hands.navigation.chosen.file.document.text == ROOMS


def test_dragging_an_obstacle_out_of_the_door_opens_it(bench):
    gate = block('obstacle "<b>gate"', "center 0 1 0", "size 1 2 1")
    hands = bench({"assets/nav/rooms.ogt": ROOMS, "playbench/a.ogt": stage(gate)})
    assert not hands.navigation.query.find_path((-5, 0, 0), (5, 0, 0)).complete
    hands.click((0.5, 1, 0))
    assert hands.window.panel("parts").list.currentIndex().data() == "<b>gate"
    hands.drag((0, 1, 0), (5, 1, 5))
    hands.settle()
    assert hands.navigation.query.find_path((-5, 0, 0), (5, 0, 0)).complete


def test_a_refused_bake_says_why_beside_the_settings(bench):
    hands = bench()
    hands.type("cellSize", "0.001")
    card = hands.window.panel("bake").refusal
    assert card.isVisible() and "columns" in card.message.text() and "cellSize" in card.fix.text()


def test_a_model_dropped_on_the_view_of_an_empty_project_is_baked(bench, tmp_path):
    hands = bench({})
    (tmp_path / "hall.obj").write_text(quad_obj(30))
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "hall.obj")])
    at, details = (
        hands.panel.mapTo(hands.window, QPoint(200, 200)),
        (Qt.DropAction.CopyAction, data, LEFT, PLAIN),
    )
    for event in (QDragEnterEvent(at, *details), QDropEvent(QPointF(at), *details)):
        QApplication.sendEvent(hands.window.windowHandle(), event)
    hands.settle()
    dialog = hands.window.findChild(ImportDialog)
    dialog.activateWindow()
    assert QTest.qWaitForWindowActive(dialog)  # until then, no field hears that it has lost the keyboard
    assert dialog.summary.text().startswith("60 × 60 m")
    QTest.mouseClick(scale := dialog.choices.controls["scale"], LEFT)
    QTest.keyClicks(scale, "0.5")
    QTest.mouseClick(dialog.confirm, LEFT)
    hands.settle()
    assert hands.window.panel("bake").title.text() == "hall.ogt"
    assert hands.navigation.loaded.level.bounds.size.tolist() == [30, 0, 30]
    assert blueness(hands.colour((13, 0, 13))) > 50


def test_a_model_shows_its_texture_and_loses_a_node_with_a_tick(bench, tmp_path):
    (tmp_path / "game/assets").mkdir(parents=True)
    (tmp_path / "game/assets/hall.glb").write_bytes(hall_glb())
    hands = bench({"assets/nav/hall.ogt": new_file("navmesh", 'model "hall.glb"')})
    hands.session.model(BakeInputs).select(InputId("model", 0))
    hands.settle()
    nodes = hands.window.panel("bake").selected.content.controls["Nodes"]
    nodes.setCurrentIndex(nodes.source.index_of("Roof"))
    box = nodes.visualRect(nodes.currentIndex())
    QTest.mouseClick(nodes.viewport(), LEFT, pos=QPoint(box.left() + 10, box.center().y()))
    hands.settle()
    assert "1 island" in hands.window.panel("report").summary.text()
    hands.session.model(BakeInputs).deselect()
    hands.session.model(LevelLayer).coloured.set(True)
    hands.settle()
    west, east = hands.colour((-4, 0, 9.75)), hands.colour((4, 0, 9.75))
    assert west[0] > 2 * west[1]
    assert east[1] > 2 * east[0]


def test_an_empty_project_offers_a_first_navmesh(bench):
    hands = bench({})
    QTest.mouseClick(hands.window.panel("bake").findChildren(QPushButton)[0], LEFT)
    hands.settle()
    assert "1 island" in hands.window.panel("report").summary.text()


def test_the_brush_paints_a_2d_grid(bench):
    hands = bench({"playbench/maze.ogt": MAZE})
    before = hands.colour((3.5, 2.5, 0))
    hands.view.use(next(tool for tool in hands.view.tools if tool.label == "Paint costs"))
    hands.drag((1.5, 2.5, 0), (5.5, 2.5, 0))
    hands.settle()
    assert hands.navigation.loaded.grid.costs[2].tolist() == [1, 0, 0, 0, 0, 0, 1, 1]
    assert hands.colour((3.5, 2.5, 0)).sum() > before.sum() * 1.5
    assert len(hands.navigation.chosen.stage_file.history.done) == 1


@pytest.mark.parametrize("name", ["ogt/levels/ai-nav/assets/nav/yard.ogt", "meshes/dungeon.obj"])
def test_real_levels_open_by_path(open_window, qtbot, corpus, name):
    hands = Bench(open_window(corpus / name), qtbot)
    picture = hands.picture()
    assert hands.window.workspace.id == "navmesh"
    assert (blueness(picture.transpose(2, 0, 1)) > 50).mean() > 0.02
