import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import PySide6QtAds as ads
import pytest
from PySide6.QtWidgets import QMainWindow

from engine.level.mesh import placement
from engine.view import figures, shapes
from engine.view.camera import Mode
from engine.view.drawing import (
    Depth,
    Label,
    Lines,
    Points,
    Rings,
    Shades,
    Shapes,
    Skinned,
    SkinnedShape,
    Triangles,
)
from engine.view.geometry import Pose
from engine.view.layer import Layer
from tests.widgets.screen import Repaints, assert_screen_is_fresh, on_screen
from widgets import theme
from widgets.viewport import support, uploads

ORIGIN = 0, 0, 0


class Fixed(Layer):
    def __init__(self, *drawings, scenery=False):
        self.drawings, self.scenery = drawings, scenery

    def draw(self):
        return self.drawings


def level(*poses):
    corners = np.concatenate([figures.box_faces(pose) for pose in poses])
    return Fixed(Triangles(corners, "level", lit=True, is_level=True), scenery=True)


def rgb(role):
    return np.array(theme.colour(role).getRgb()[:3])


def redness(colour):
    return colour[0] - colour[2]


ROOF = Pose((0, 4, 0), size=(30, 0.5, 30))
RED = {
    "triangles": Triangles(figures.sector((0, 0, -2), (0, 0, 1), 5, 90), "red"),
    "lines": Lines([((-3, 0, 0), (3, 0, 0))], "red", width=6),
    "points": Points([ORIGIN], "red", size=14),
    "rings": Rings([(2, 0, 0)], "red", 2, width=8),
    "shapes": Shapes(shapes.SPHERE, [ORIGIN], "red", 2),
}


@pytest.mark.parametrize("kind", RED)
def test_each_batch_is_drawn_where_it_is_until_the_level_hides_it(show, kind):
    layer = Fixed(RED[kind])
    hands = show(layer)
    assert hands.colour(ORIGIN) == pytest.approx(rgb("red"), abs=25 if kind == "shapes" else 1)
    assert redness(hands.colour((8, 0, 0))) < 0
    hands.view.show([level(ROOF), layer])
    assert redness(hands.colour(ORIGIN)) < 0
    hands.view.xray.set(True)
    assert redness(hands.colour(ORIGIN)) > 70
    hands.view.xray.set(False)
    hands.view.set_cut(3)
    assert redness(hands.colour(ORIGIN)) > 70


def test_hidden_lines_are_gone_faint_or_on_top(show):
    places = {depth: (0, 0, 3 * at - 3) for at, depth in enumerate(Depth)}
    lines = [Lines([((-3, 0, z), (3, 0, z))], "red", 6, depth=depth) for depth, (_, _, z) in places.items()]
    hands = show(level(ROOF), Fixed(*lines))
    gone, faint, on_top = (redness(hands.colour(place)) for place in places.values())
    assert gone < 0 < faint < on_top / 2


def test_a_room_is_seen_through_the_back_of_its_ceiling(show):
    room = Triangles(
        figures.box_faces(Pose((0, 2, 0), size=(30, 6, 30)))[:, ::-1], "level", lit=True, is_level=True
    )
    hands = show(Fixed(room, scenery=True), Fixed(RED["points"]))
    assert redness(hands.colour(ORIGIN)) > 70


def test_lines_are_as_wide_as_asked_even_when_they_pass_behind_the_eye(show):
    hands = show(Fixed(Lines([((0, 0, -1000), (0, 0, 1000))], "red", width=8)))
    camera = hands.view.camera
    camera.turn(camera.lens.yaw / 0.006, 0)
    row = hands.picture()[250]
    assert (redness(row.T) > 60).sum() == 8


def test_shades_blend_and_follow_the_theme(show):
    hands = show(Fixed(Points([ORIGIN], Shades(("red", "blue"), [0.5]), size=14)))
    assert hands.colour(ORIGIN) == pytest.approx((rgb("red") + rgb("blue")) / 2, abs=2)
    try:
        theme.apply("light")
        assert hands.colour(ORIGIN) == pytest.approx((rgb("red") + rgb("blue")) / 2, abs=2)
        assert hands.picture()[0, 0] == pytest.approx(rgb("sky"), abs=2)
    finally:
        theme.apply("dark")


def test_a_tick_uploads_and_draws_only_what_moved(show, qtbot):
    mover = Fixed(Points([ORIGIN], "red"))
    hands = show(level(ROOF), mover)
    qtbot.waitUntil(lambda: not hands.panel.canvas.renderer.is_draft)
    painter = hands.panel.canvas.renderer.painter
    uploads, painter.items_drawn = painter.uploads.count, 0
    mover.drawings = [Points([(1, 5, 0)], "red")]
    mover.redraw()
    qtbot.waitUntil(lambda: painter.items_drawn > 0)
    qtbot.wait(100)
    assert (painter.uploads.count - uploads, painter.items_drawn) == (1, 1)


def test_tiles_out_of_sight_are_not_drawn(show):
    places = [(x, 0, z) for x in range(-300, 300, 10) for z in range(-300, 300, 10)]
    hands = show(Fixed(Triangles(shapes.BOX.corners + np.array(places)[:, None, None], "red")))
    hands.view.camera.set_mode(Mode.TOP)
    assert redness(hands.colour(ORIGIN)) > 70
    painter = hands.panel.canvas.renderer.painter
    painter.items_drawn = 0
    hands.picture()
    assert 0 < painter.items_drawn < len(places) * 12 / 10


def test_a_label_shows_markup_as_it_was_typed(show):
    def width(text):
        panel = show(Fixed(Label(ORIGIN, text, "red"))).panel
        image = panel.grab().toImage()
        inked = [
            x
            for x in range(100, 380)
            for y in range(150, 170)
            if redness(image.pixelColor(x, y).getRgb()) > 40
        ]
        return max(inked) - min(inked)

    assert width("<b>x</b>") > 4 * width("x")


def test_the_view_survives_floating_and_docking_again(show, qtbot):
    hands = show(level(Pose((0, -1, 0), size=(9, 1, 9))), Fixed(RED["shapes"]))
    window = QMainWindow()
    qtbot.addWidget(window)
    manager = ads.CDockManager(window)
    dock = ads.CDockWidget(manager, "3D view")
    dock.setWidget(hands.panel, ads.CDockWidget.eInsertMode.ForceNoScrollArea)
    window.resize(500, 400)
    window.show()

    def dock_it():
        manager.addDockWidget(ads.CenterDockWidgetArea, dock)

    for move in (dock_it, dock.setFloating, dock_it):
        move()
        qtbot.wait(50)
        assert redness(hands.colour(ORIGIN)) > 70
        assert hands.colour((3, -0.5, 3)) == pytest.approx(rgb("level"), abs=25)
    hands.panel.setParent(None)


def run_alone(code, **environment):
    start = "from PySide6.QtWidgets import *; app = QApplication([]); import sys\n"
    start += "from engine.view.view import View; from widgets.viewport.panel import viewport\n"
    root = Path(__file__).parents[3]
    command = [sys.executable, "-c", start + code]
    return subprocess.run(
        command, env=os.environ | environment, cwd=root, capture_output=True, text=True, check=True
    ).stdout


@pytest.mark.parametrize(
    "environment", [{"MESA_GL_VERSION_OVERRIDE": "2.1"}, {"QT_QPA_PLATFORM": "offscreen"}]
)
def test_without_opengl_3_3_it_says_so(display, environment):
    code = "panel = viewport(View()); print(panel.message.text(), 'OpenGL.GL' in sys.modules)"
    said = run_alone(code, **environment)
    assert "needs OpenGL 3.3" in said and said.endswith("False\n")


def test_at_double_density_it_has_double_the_pixels(display):
    code = """
from engine.view.drawing import Points; from engine.view.layer import Layer
from tests.widgets.viewport.hands import Hands
layer = Layer(); layer.draw = lambda: [Points([(4, 0, 0)], "red", size=20)]
view = View(); view.show([layer]); panel = viewport(view); panel.resize(300, 240); panel.show()
while not panel.canvas.renderer: app.processEvents()
hands = Hands(panel); picture = hands.picture()
print(picture.shape[1], hands.colour((4, 0, 0))[0], (picture[..., 0] > 200).sum(1).max())
"""
    width, red, dot = map(int, run_alone(code, QT_SCALE_FACTOR="2").split())
    assert (width, red) == (600, 240) and 32 <= dot <= 40


def test_each_copy_of_a_model_is_skinned_by_its_own_joints(show):
    corners = np.array([[(-1, 0, -1), (0, 0, 1.5), (1, 0, -1)]])
    joints, weights = np.tile([0, 0, 0, 0, 1], (1, 3, 1)), np.tile([0.5, 0, 0, 0, 0.5], (1, 3, 1))
    shape = SkinnedShape(corners, joints, weights, np.array([(1.0, 0, 0, 1)]))
    palettes = placement([(-6, 0, 0), (0, 0, 0), (2, 0, 0), (4, 0, 4)]).reshape(2, 2, 4, 4)[:, :, :3]
    hands = show(Fixed(Skinned(shape, palettes)))
    is_red = [redness(hands.colour(place)) > 100 for place in [(-3, 0, 0), (3, 0, 2), ORIGIN, (-6, 0, 0)]]
    assert is_red == [True, True, False, False]


def test_moving_things_keep_their_buffers(show, monkeypatch):
    def drawings(x):
        return Shapes(shapes.SPHERE, [(x, 0, 0)], "red", 2), Points([(x, 0, 3)], "red", size=14)

    layer = Fixed(*drawings(0))
    hands = show(layer)
    hands.colour(ORIGIN)
    monkeypatch.setattr(uploads, "Buffer", None)
    layer.drawings = drawings(4)
    layer.redraw()
    assert [redness(hands.colour(place)) > 70 for place in [(4, 0, 0), (4, 0, 3), ORIGIN]] == [
        True,
        True,
        False,
    ]


def test_a_label_with_room_shows_however_many_others_there_are(show):
    crowd = [Label((0, 0, 6), "crowd", "blue")] * 200
    image = show(Fixed(Label(ORIGIN, "mine", "red"), *crowd)).panel.grab().toImage()
    assert any(
        redness(image.pixelColor(x, y).getRgb()) > 40 for x in range(100, 380) for y in range(150, 170)
    )


@pytest.mark.parametrize("is_multisampled", [False, True])
def test_a_body_and_its_label_move_on_the_screen_in_one_frame(show, qtbot, monkeypatch, is_multisampled):
    monkeypatch.setattr(support, "_SOFTWARE", () if is_multisampled else ("",))

    def drawings(x):
        return Shapes(shapes.SPHERE, [(x, 0, 0)], "red", 2), Label((x, 1, 0), "mine", "blue")

    layer = Fixed(*drawings(0))
    hands = show(layer)
    assert_screen_is_fresh(hands.panel, qtbot)
    repaints, swaps = Repaints(hands.panel.annotations), []
    hands.panel.canvas.frameSwapped.connect(lambda: swaps.append(1))
    layer.drawings = drawings(4)
    layer.redraw()
    qtbot.waitUntil(lambda: len(swaps) > 0)
    qtbot.wait(20)
    assert len(swaps) == 1
    at = hands.pixel((4, 0, 0))
    assert redness(on_screen(hands.panel)[at.y(), at.x()]) > 70
    assert is_multisampled or sum(part.width() * part.height() for part in repaints.region) < 4000
    assert_screen_is_fresh(hands.panel, qtbot)


def test_merged_washes_show_only_the_first_of_a_pile(show):
    wash = figures.sector((0, 0, -2), (0, 0, 1), 5, 90)
    alone = show(Fixed(Triangles(wash, "red", opacity=0.3))).colour(ORIGIN)
    shades = Shades(("red", "blue"), np.arange(9).repeat(len(wash)))
    pile = Triangles(np.tile(wash, (9, 1, 1)), shades, merged=True, opacity=0.3)
    assert show(Fixed(pile)).colour(ORIGIN) == pytest.approx(alone, abs=1)


def test_a_distant_body_has_fewer_triangles_and_the_same_outline(show):
    body = shapes.capsule(0.15, 0.9)
    hands = show(Fixed())
    painter, found = hands.panel.canvas.renderer.painter, []
    for shape, scale in ((body, 1), (replace(body, coarser=None), 1), (body, 12)):
        hands.view.show([Fixed(Shapes(shape, [ORIGIN], "red", scale))])
        painter.items_drawn = 0
        found.append(((redness(hands.picture().T) > 40).sum(), painter.items_drawn))
    (coarse_area, coarse), (true_area, full), (_, near) = found
    assert coarse < full / 4 and near == full
    assert coarse_area == pytest.approx(true_area, rel=0.15)
