"""One stage editor behind three workspaces, worked with the mouse and the keys."""

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton

from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.placing import Placing
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem
from engine.view.camera import Mode
from engine.view.handles import Gizmo
from tests.app.driving import settle, type_into
from tests.engine.sim.projects import write
from tests.widgets.viewport.hands import LEFT, RIGHT, Hands

CTRL = Qt.KeyboardModifier.ControlModifier
KINDS = {
    "a hero": 'at 1 "restart:{}"',
    "an obstacle": 'at 1 "obstacle:{}:open"',
    "a wall": "",
    "a reverb zone": "expect 1 alive {}",
    "an empty entity": "expect 1 {}.Transform.position.y is 0",
    "walk.ogt": 'at 1 "teleport:{}:0,0,0"',
    "step.ogt": 'at 1 "set:{}.AudioSource.playing=false"',
}
"""What can be added, each with a line that names it."""


class Designer(Hands):
    def __init__(self, window, qtbot):
        super().__init__(window.panel("view"))
        self.window, self.session = window, window.session
        self.editor, self.run = self.session.model(StageEditor), self.session.model(SimulationModel)
        qtbot.waitUntil(lambda: self.panel.canvas.renderer is not None, timeout=60_000)
        self.panel.setFixedSize(440, 330)  # so that a pixel is the same point in every workspace
        settle(window)

    def look_down_on(self, *points):
        self.view.camera.set_mode(Mode.TOP)
        self.view.camera.frame(np.array(points, float))

    @property
    def text(self):
        self.session.jobs.wait()
        QApplication.processEvents()
        return self.editor.file.document.text

    def choose(self, title):
        menu = QApplication.activePopupWidget()
        action = next(action for action in menu.actions() if action.text() == title)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())

    def drop(self, name, point):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(self.session.project.assets.root / name))])
        at, plain = self.pixel(point), (Qt.CopyAction, data, LEFT, Qt.NoModifier)
        QApplication.sendEvent(self.panel, QDragEnterEvent(at, *plain))
        QApplication.sendEvent(self.panel, QDropEvent(QPointF(at), *plain))

    def position(self, name):
        self.session.jobs.wait()
        return self.run.frame.poses[self.run.frame.find(name)]["position"].tolist()


@pytest.fixture
def designer(open_window, qtbot, tmp_path):
    def designer(stage="floor", workspace="simulate", **files):
        folder = tmp_path / workspace
        write(folder / "project.ogt", "project", 'profile "3d"')
        write(folder / "assets/walk.ogt", "behaviour", "tree { wander }")
        write(folder / "assets/step.ogt", "sfx", 'preset "footstep"')
        write(folder / "playbench/stage.ogt", "stage", stage)
        for name, body in files.items():
            write(folder / f"assets/{name}.ogt", name, body)
        made = Designer(open_window(folder, workspace), qtbot)
        made.look_down_on((-12, 0, -12), (12, 0, 12))
        return made

    return designer


def texts_of_a_life(hands, kind):
    """After each of adding, renaming, moving and deleting."""
    if kind.endswith(".ogt"):
        hands.drop(kind, (3, 0, 3))
    else:
        hands.click((3, 0, 3), RIGHT)
        hands.choose(f"Add {kind} here")
    [item] = hands.editor.selected
    if line := KINDS[kind]:
        hands.editor.add_line("Name it", line.format(item.name))
    yield hands.text
    hands.window.show_panel("inspector")
    type_into(hands.window.panel("inspector").page.controls["name"], "renamed")
    yield hands.text
    start = next(each for each in hands.view.handles() if isinstance(each, Gizmo)).pose.position
    hands.drag(start, np.add(start, (-6, 0, 0)))
    yield hands.text
    hands.press(Qt.Key_Delete)
    yield hands.text


def test_each_kind_of_item_gets_the_same_text_from_each_workspace(designer):
    texts = {}
    for workspace in ("simulate", "navmesh", "mix"):
        hands = designer("floor { size 40 40 }", workspace)
        hands.session.preferences.set("sound.muted", True)
        empty = hands.text
        texts[workspace] = {kind: list(texts_of_a_life(hands, kind)) for kind in KINDS}
        assert hands.session.problems.all == []
        hands.window.hide()
    assert texts["simulate"] == texts["navmesh"] == texts["mix"]
    for kind, (added, renamed, moved, deleted) in texts["mix"].items():
        assert len({added, renamed, moved, deleted}) == 4 and deleted == empty, kind
        assert renamed.count("renamed") == 1 + bool(KINDS[kind]), kind


CROWD = """floor
entity "a" { Transform { position -6 0 0 }; NavAgent { speed 1 }
  entity "lamp" { Transform { position 0 2 0 } } }
entity "b" { Transform { position -2 0 4 }; NavAgent { speed 2 } }
entity "c" { Transform { position 8 0 -6 } }
"""


def test_several_entities_are_moved_and_edited_together_as_one_undo_step_each(designer):
    hands = designer(CROWD)
    before = hands.text
    hands.drag((-9, 0, -3), (1, 0, 7), keys=CTRL)
    assert [item.name for item in hands.editor.selected] == ["a", "lamp", "b"]
    hands.drag((-2, 0, 4), (1, 0, 4))
    assert [hands.position(name)[0] for name in ("a", "lamp", "b", "c")] == pytest.approx(
        (-3, -3, 1, 8), abs=0.1
    )
    hands.window.menus.run("undo")
    assert hands.text == before

    rows = hands.window.panel("entities").rows
    for row, keys in ((0, Qt.NoModifier), (2, CTRL)):
        QTest.mouseClick(rows.viewport(), LEFT, keys, rows.visualRect(rows.model().index(row, 0)).center())
    controls = hands.window.panel("inspector").page.controls
    assert controls["NavAgent.speed"].text() == ""
    controls["NavAgent.speed"].parentWidget().show()
    type_into(controls["NavAgent.speed"], "5")
    assert hands.text.count("speed 5") == 2
    hands.window.menus.run("undo")
    assert hands.text == before

    hands.click((8, 0, -6), keys=CTRL)
    hands.press(Qt.Key_Delete)
    assert "entity" not in hands.text and len(hands.session.project.history.done) == 1


def test_a_crowd_is_written_once_when_it_is_let_go(designer):
    places = ((at % 8 * 2 - 8, at // 8 * 2 - 8) for at in range(64))
    hands = designer(
        "floor;" + "".join(f'entity "{x}_{z}x" {{ Transform {{ position {x} 0 {z} }} }}' for x, z in places)
    )
    before = hands.text
    hands.editor.select(*hands.editor.entities)
    hands.drag((4, 0, 4), (7, 0, 4), release=False)
    assert hands.text == before
    assert hands.session.model(Placing).pose(hands.editor.entities[0]).position[0] == pytest.approx(
        -5, abs=0.1
    )
    hands.press(Qt.Key_Escape)
    QTest.mouseRelease(hands.panel, LEFT)
    assert (hands.text, len(hands.editor.selected)) == (before, 64)
    hands.drag((4, 0, 4), (7, 0, 4))
    assert [hands.position(name)[0] for name in ("-8_-8x", "6_6x")] == pytest.approx((-5, 9), abs=0.1)
    assert len(hands.session.project.history.done) == 1


def test_a_child_is_dragged_in_the_world_and_written_relative_to_its_parent(designer):
    turned = "position 4 0 0; quaternion 0 0.70711 0 0.70711; scale 2 2 2"
    bell = 'entity "bell" { Transform { position 2 0 0 } }'
    hands = designer(f'floor; entity "cart" {{ Transform {{ {turned} }}; {bell} }}')
    before = hands.text
    hands.drag((4, 0, -4), (-5, 0, 5), release=False)
    assert hands.text != before
    hands.press(Qt.Key_Escape)
    QTest.mouseRelease(hands.panel, LEFT)
    assert hands.text == before and not hands.session.project.history.done
    hands.editor.select()
    hands.drag((4, 0, -4), (-5, 0, 5))
    assert hands.position("bell") == pytest.approx((-5, 0, 5), abs=0.1)


@pytest.mark.parametrize("grip", [(0, 0, 0), (3, 0, 0)], ids=["dot", "arrow"])
def test_an_agent_dragged_off_a_high_floor_lands_on_the_low_one(designer, grip):
    level = "box { center 0 -0.25 0; size 24 0.5 24 }; box { center -6 2.25 0; size 6 4.5 6 }"
    hands = designer(
        'navmesh "navmesh.ogt"; entity "a" { Transform { position -6 4.5 0 }; NavAgent }', navmesh=level
    )
    hands.editor.select(StageItem(ENTITY, "a"))
    hands.drag(np.add((-6, 4.5, 0), grip), np.add((4, 4.5, 0), grip))
    assert hands.position("a") == pytest.approx((4, 0.1, 0), abs=0.15)


def test_a_sound_dropped_on_a_walker_is_offered_as_footsteps_which_play(designer):
    hands = designer('floor; entity "a" { behaviour "walk.ogt"; NavAgent }; entity "ears" { AudioListener }')
    hands.drop("step.ogt", (0, 0.8, 0))
    hands.choose("Footsteps of a")
    settle(hands.window)
    heard = 0
    for _ in range(60):
        hands.run.step(3)
        heard += len(hands.run.frame.voices)
    assert hands.run.simulation.get("step.Footsteps.steps") >= 3 and heard


def test_a_scenes_entities_are_selected_and_shown_but_are_no_lines_of_the_stage(designer):
    scene = 'entity "post" { Transform { position -5 0 2 } }; entity "lamp" { Transform { position 5 0 2 } }'
    hands = designer('floor; scene "scene.ogt"; entity "lamp" { Perceivable }', scene=scene)
    before, notices = hands.text, []
    hands.session.noticed.connect(lambda text, _: notices.append(text))
    for name, x in (("post", -5), ("lamp", 5)):
        hands.click((x, 0, 2))
        position = hands.window.panel("inspector").page.controls["position"]
        assert [each.text() for each in position.findChildren(QLineEdit)] == [str(x), "0", "2"]
        hands.press(Qt.Key_Delete)
        assert hands.text == before and notices[-1] == f"{name} comes from scene.ogt, so change it there."
    hands.drag((-5, 0, 2), (-5, 0, 8))
    assert hands.text == before
    hands.drag((5, 0, 2), (5, 0, 8))
    assert hands.position("lamp") == pytest.approx((5, 0, 8), abs=0.1)
    hands.click((-5, 0, 2))
    buttons = hands.window.panel("inspector").page.findChildren(QPushButton)
    next(each for each in buttons if each.text() == "Change it on this stage only").click()
    settle(hands.window)
    hands.drag((-5, 0, 2), (-5, 0, 8))
    assert hands.position("post") == pytest.approx((-5, 0, 8), abs=0.1)
