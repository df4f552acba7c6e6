from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QMenu, QSlider, QToolButton

from engine.view.action import Action
from engine.view.camera import Mode
from engine.view.geometry import NO_TURN, Pose, X, Y, rotate
from engine.view.grips import ARM_PIXELS
from engine.view.handles import Gizmo, Handle, Slide, Turn
from engine.view.layer import Choice, Layer, Pick, Toggle, Tool
from tests.widgets.viewport.hands import LEFT, PLAIN, RIGHT

Key = Qt.Key
START = Pose((0.0, 1.0, 0.0), NO_TURN, (4.0, 2.0, 4.0))


class Crate(Layer):
    """A box with a gizmo, which remembers all that is done to it."""

    def __init__(self):
        self.pose, self.gestures = START, set()

    def handles(self):
        yield Gizmo("crate", self.pose, self.change, Turn.FREE, size=True)

    def change(self, pose, gesture):
        self.pose = pose
        self.gestures.add(gesture)
        self.redraw()


class Deck(Layer):
    """A surface 2 m up, with a marker on it."""

    def __init__(self, slide=Slide.SURFACE):
        self.place, self.slide, self.heard = (1.0, 0.0, 1.0), slide, []
        self.toggles, self.choices = [Toggle("A & B")], [Choice("Look", ["one", "two"])]
        self.tools = [Tool("Mark", "flag", "Click", lambda pointer: self.heard.append(pointer.point))]

    def cast(self, ray):
        return ray.to_plane(Y * 2, Y)

    def handles(self):
        yield Handle("marker", self.place, self.move, slide=self.slide)

    def move(self, point, gesture):
        self.place = point
        self.redraw()

    def pick(self, pointer):
        near = pointer.nearest([(-4, 2, 0)])
        return near and Pick(near[1], lambda: self.heard.append("picked"))

    def deselect(self):
        self.heard.append("nothing")

    def actions(self, pointer):
        yield Action("Wave", lambda: self.heard.append("waved"))

    def key(self, name, down):
        self.heard.append((name, down))
        return name != "X"

    def accepts(self, path):
        return path.suffix == ".wav"

    def drop(self, path, pointer):
        return [Action("Take it", lambda: self.heard.append((path, pointer.point)))]


def arm(hands):
    return hands.view.camera.lens.metres_per_pixel(START.position)[0] * ARM_PIXELS


def named(hands, name):
    return next(
        each for each in hands.panel.findChildren(QToolButton) if each.accessibleName().startswith(name)
    )


def test_the_mouse_orbits_pans_and_zooms(show):
    hands = show()
    camera, before = hands.view.camera, hands.view.camera.lens
    hands.drag(QPoint(200, 200), QPoint(260, 200))
    assert camera.lens.yaw < before.yaw and camera.lens.target == before.target
    goal = hands.pixel((2, 0, 2)) + QPoint(40, 20)
    hands.drag((2, 0, 2), goal, Qt.MouseButton.MiddleButton)
    assert (hands.pixel((2, 0, 2)) - goal).manhattanLength() <= 1
    wheel = QWheelEvent(
        goal,
        goal,
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        PLAIN,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(hands.panel, wheel)
    assert camera.lens.distance < before.distance * 0.8
    assert (hands.pixel((2, 0, 2)) - goal).manhattanLength() <= 1


def test_the_fly_camera_moves_while_a_key_is_held(show, qtbot):
    hands = show()
    camera = hands.view.camera
    QTest.mouseClick(named(hands, "Fly"), LEFT)
    eye = camera.eye
    QTest.keyPress(hands.panel, Key.Key_W)
    qtbot.waitUntil(lambda: (camera.eye - eye) @ camera.forward > 0.5)
    QTest.keyRelease(hands.panel, Key.Key_W)
    eye = camera.eye
    qtbot.wait(50)
    assert camera.mode is Mode.FLY and camera.eye == pytest.approx(eye)


def test_an_arrow_moves_along_its_axis_in_one_gesture(show):
    crate = Crate()
    hands = show(crate)
    held = START.position + X * arm(hands) * 0.7
    hands.drag(held, held + X * 3)
    assert crate.pose.position == pytest.approx((3, 1, 0), abs=0.1)
    assert crate.pose.position[1:] == (1, 0) and len(crate.gestures) == 1
    assert hands.view.camera.lens.target == (0, 0, 0)


def test_escape_puts_back_what_a_drag_changed(show):
    crate = Crate()
    hands = show(crate)
    hands.drag(START.position, (3, 1, 2), release=False)
    assert crate.pose.position == pytest.approx((3, 1, 2), abs=0.1)
    hands.press(Key.Key_Escape)
    QTest.mouseMove(hands.panel, QPoint(90, 200))
    QTest.mouseRelease(hands.panel, LEFT)
    assert crate.pose == START and len(crate.gestures) == 1


def test_a_ring_turns(show):
    crate = Crate()
    hands = show(crate)
    hands.press(Key.Key_R)
    start, end = np.array([(1, 0, 1), (1, 0, -1)]) * arm(hands) / 2**0.5 + START.position
    hands.drag(start, end)
    assert rotate(crate.pose.quaternion, X) == pytest.approx((0, 0, -1), abs=0.04)


def test_a_face_grip_sizes_and_leaves_the_opposite_face(show):
    crate = Crate()
    hands = show(crate)
    QTest.mouseClick(named(hands, "Size"), LEFT)
    hands.drag((2, 1, 0), (5, 1, 0))
    assert crate.pose.size == pytest.approx((7, 2, 4), abs=0.1)
    assert crate.pose.box.low == pytest.approx(START.box.low)


@pytest.mark.parametrize(
    ("slide", "goal"), [(Slide.SURFACE, (4, 2, -1)), (Slide.LEVEL, (4, 0, -1)), ((0, 1, 0), (1, 3, 1))]
)
def test_a_handle_slides_as_it_says(show, slide, goal):
    deck = Deck(slide)
    show(deck).drag(deck.place, goal)
    assert deck.place == pytest.approx(goal, abs=0.12)


def test_clicks_pick_deselect_or_use_the_chosen_tool(show):
    deck = Deck()
    hands = show(deck)
    hands.click((-4, 2, 0))
    hands.click((4, 2, 0))
    QTest.mouseClick(named(hands, "Mark"), LEFT)
    hands.click((-4, 2, 0))
    hands.drag((4, 2, 0), (6, 2, 0))
    assert deck.heard == ["picked", "nothing", pytest.approx((-4, 2, 0), abs=0.1)]
    hands.press(Key.Key_Escape)
    assert hands.view.tool is None


def test_a_gizmo_does_not_take_the_clicks_of_a_tool(show):
    deck = Deck()
    hands = show(deck, Crate())
    QTest.mouseClick(named(hands, "Mark"), LEFT)
    hands.click(START.position)
    assert len(deck.heard) == 1


def test_the_cut_away_hides_surfaces_from_the_pointer_too(show, qtbot):
    hands = show(Deck())
    QTest.mouseClick(named(hands, "Cut away"), LEFT)
    slider = hands.panel.findChild(QSlider)
    qtbot.waitUntil(slider.isVisible)
    QTest.keyClick(slider, Key.Key_End)
    assert hands.view.cut == 0.5
    assert hands.view.pointer((240, 180)).point == pytest.approx((0, 0, 0), abs=1e-6)


def test_revealing_a_floor_cuts_only_what_hides_it(show):
    view = show(Deck()).view
    view.reveal((0, 0, 0))
    assert 0 < view.cut < 2
    view.reveal((0, 2, 0))
    assert view.cut is None


def test_layers_get_keys_before_the_views_shortcuts(show):
    deck = Deck()
    hands = show(deck)
    for key in (Key.Key_2, Key.Key_Delete, Key.Key_X):
        hands.press(key)
    assert deck.heard[:4] == [("2", True), ("2", False), ("Delete", True), ("Delete", False)]
    assert hands.view.camera.mode is Mode.ORBIT and hands.view.xray.on


def test_a_layers_toggles_choices_and_actions_are_offered(show, qtbot):
    deck = Deck()
    hands = show(deck)
    menu = named(hands, "Choose what is shown").menu()
    menu.aboutToShow.emit()
    with qtbot.waitCallback() as redrawn:
        deck.changed.connect(lambda: redrawn())
        next(action for action in menu.actions() if action.text() == "A && B").trigger()
    deck.changed.disconnect()
    QTest.keyClick(hands.panel.findChild(QComboBox), Key.Key_Down)
    assert not deck.toggles[0].on and deck.choices[0].chosen == "two"
    hands.click((4, 2, 0), RIGHT)
    offered = next(each for each in hands.panel.findChildren(QMenu) if each.isVisible())
    QTest.mouseClick(offered, LEFT, pos=offered.actionGeometry(offered.actions()[0]).center())
    assert deck.heard == ["waved"]


@pytest.mark.parametrize(("name", "is_taken"), [("drip é.wav", True), ("notes.txt", False)])
def test_a_dropped_file_lands_on_the_surface(show, tmp_path, name, is_taken):
    deck = Deck()
    hands = show(deck)
    data, at = QMimeData(), hands.pixel((3, 2, 1))
    data.setUrls([QUrl.fromLocalFile(tmp_path / name)])
    details = Qt.DropAction.CopyAction, data, LEFT, PLAIN
    for event in (QDragEnterEvent(at, *details), QDropEvent(QPointF(at), *details)):
        QApplication.sendEvent(hands.panel, event)
    assert deck.heard == [(Path(tmp_path / name), pytest.approx((3, 2, 1), abs=0.1))] * is_taken
