import pytest
from PySide6.QtTest import QTest

import resources
from engine.editor.navmesh.bake_report import ReviewModel
from engine.editor.navmesh.walks.check import QUIET_SECONDS, WalkCheck
from engine.editor.simulate.layers.actors import ActorLayer
from engine.editor.simulate.model import SimulationModel
from engine.project.starters import copy_of_demo
from engine.view.camera import Mode
from engine.view.drawing import Label
from tests.engine.editor.navmesh.levels import WEDGE, WEDGED
from tests.widgets.navmesh.test_workbench import Bench, bench  # noqa: F401
from tests.widgets.rows import click_cell, texts
from tests.widgets.viewport.hands import LEFT


def pause(hands):
    for _ in range(3):
        hands.session.advance(QUIET_SECONDS)
        hands.settle()


def test_an_area_and_a_link_are_placed_and_dragged_with_the_mouse(bench):  # noqa: F811
    hands = bench()
    hands.view.camera.set_mode(Mode.TOP)
    hands.view.camera.advance(10)
    parts, plain = hands.window.panel("parts"), hands.colour((6, 0.1, -6))
    QTest.mouseClick(parts.area, LEFT)
    hands.click((5, 0, -5))
    hands.settle()
    assert abs(hands.colour((6, 0.1, -6)) - plain).max() > 20
    assert {"id", "shape", "turn"} <= hands.window.panel("bake").selected.content.controls.keys()
    QTest.mouseClick(parts.link, LEFT)
    hands.click((-3, 0, 6))
    hands.click((3, 0, 6))
    hands.settle()
    hands.drag((3, 0.1, 6), (6, 0.1, 3))
    hands.settle()
    [link] = hands.navigation.bake.markup.links
    assert (*link.start, *link.end) == pytest.approx((-3, 0.1, 6, 6, 0.1, 3), abs=0.15)
    assert texts(parts.list)[-2:] == ["Area 1", "Jump 1"]
    assert hands.session.project.next_undo and len(hands.session.project.history.done) == 3


def test_a_stuck_agent_leads_from_the_timeline_to_a_remedy_that_frees_it(bench):  # noqa: F811
    hands = bench({"assets/nav/rooms.ogt": WEDGE, "playbench/rooms.ogt": WEDGED})
    check, run = hands.session.model(WalkCheck), hands.session.model(SimulationModel)
    check.bindings()[0].write(10, None)
    hands.window.show_workspace("simulate")
    run.step(400)
    pause(hands)
    bar = hands.window.panel("timeline").stuck
    assert bar.isVisible() and "wedges here for good" in bar.cause.text()
    QTest.mouseClick(bar.mend, LEFT)
    pause(hands)
    panel = hands.window.panel("walks")
    assert panel.isVisible() and texts(panel.list)[0] == "Wedges"
    click_cell(panel.list, 0)
    assert "→ 0" in panel.offers.controls["offer 0"].message.text()
    QTest.mouseClick(panel.offers.controls["apply 0"], LEFT)
    pause(hands)
    assert check.is_current and not check.report.stopped


def test_the_second_demo_opens_with_no_warning_and_shows_who_is_on_a_link(open_window, qtbot, tmp_path):
    hands = Bench(open_window(copy_of_demo(resources.CROSSING, tmp_path / "crossing"), "navmesh"), qtbot)
    pause(hands)
    session, check = hands.session, hands.session.model(WalkCheck)
    assert session.model(ReviewModel).figures and not session.model(ReviewModel).warnings
    assert check.is_current and not check.report.traps
    hands.window.show_workspace("simulate")
    session.model(SimulationModel).step(120)
    labels = [each.text for each in session.model(ActorLayer).draw() if isinstance(each, Label)]
    assert "lookout · on Ladder 1" in labels
