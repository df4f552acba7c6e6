import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from engine.editor.behaviour.model import BehaviourModel
from engine.editor.simulate.forecast import Forecaster
from engine.editor.simulate.layers.blind_spots import BlindSpotLayer
from engine.editor.simulate.playtests import Playtests
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem
from engine.ogt.spelling import block, new_file
from engine.project import file_operations
from tests.app.driving import button_named, choose, click, click_row, settle, type_into
from widgets.simulate.lanes import NAMES_WIDTH

HERO_START = (0, 0.8, 16)


def stage_text(window):
    return window.session.model(StageEditor).file.document.text


def select(window, name):
    window.session.model(StageEditor).select(StageItem(ENTITY, name))
    settle(window)
    return window.panel("inspector").page


def show(window, panel):
    window.show_panel(panel)
    settle(window)
    return window.panel(panel)


def test_the_transport_plays_steps_and_resets(window, run, qtbot):
    click(button_named(window.top_bar, "Play or pause (Space)"))
    qtbot.waitUntil(lambda: run.tick > 5, timeout=60_000)
    QTest.keyClick(window, Qt.Key_Space)
    paused_at, hashed = run.tick, run.simulation.hash()
    QTest.keyClick(window, Qt.Key_Period)
    assert (run.playing, run.tick) == (False, paused_at + 1)
    QTest.keyClick(window, Qt.Key_Comma)
    assert run.simulation.hash() == hashed
    click(button_named(window.top_bar, "Reset (Shift+Space)"))
    assert (run.tick, run.last_tick) == (0, 0)


def test_dragging_the_hero_edits_the_stage_at_the_start_and_is_an_input_later(window, run, hands):
    before = stage_text(window)
    hands.drag(HERO_START, (3, 0.8, 16))
    settle(window)
    assert run.simulation.get("hero.Transform.position.x") == pytest.approx(3, abs=0.5)
    window.menus.run("undo")
    settle(window)
    assert stage_text(window) == before

    run.step(30)
    hero, guard = (np.array(run.simulation.get(f"{name}.Transform.position")) for name in ("hero", "guard"))
    assert run.simulation.get("guard.state") == "patrol"
    hands.drag(hero + np.array([0, 0.8, 0]), guard + np.array([-2.5, 0.8, 0]))
    run.step(10)
    assert run.simulation.get("guard.state") == "alert"
    assert (stage_text(window), len(run.history.tape.inputs)) == (before, 1)


def test_a_behaviour_dropped_on_the_level_becomes_an_agent_on_the_mesh(window, run, hands, demo):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(demo / "assets/ai/imp.ogt"))])
    at, plain = hands.pixel((-10, 0, 6)), (Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier)
    QApplication.sendEvent(hands.panel, QDragEnterEvent(at, *plain))
    QApplication.sendEvent(hands.panel, QDropEvent(QPointF(at), *plain))
    settle(window)
    assert run.simulation.get("imp2.Transform.position") == pytest.approx((-10, 0.1, 6), abs=0.2)
    hands.panel.setFocus()
    QTest.keyClick(hands.panel, Qt.Key_D, Qt.ControlModifier)
    assert 'entity "imp3"' in stage_text(window)
    hands.press(Qt.Key_Delete)
    settle(window)
    run.step(5)
    assert "imp3" not in stage_text(window)
    assert run.simulation.get("imp2.node") == "wander"


def test_keys_steer_the_hero_and_the_saved_inputs_replay(window, run, hands):
    run.step(1)
    hands.panel.setFocus()
    QTest.keyPress(hands.panel, Qt.Key_D)
    run.step(40)
    QTest.keyRelease(hands.panel, Qt.Key_D)
    run.step(40)
    steered = run.simulation.get("hero.Transform.position")
    assert steered[0] > 1
    settle(window)
    click(window.panel("timeline").save_inputs)
    settle(window)
    assert stage_text(window).count('"steer:hero') == 2
    assert (run.tick, run.history.tape.inputs, run.simulation.get("hero.Transform.position")) == (
        81,
        [],
        steered,
    )


def test_scrubbing_back_and_narrowing_the_cone_changes_the_future(window, run):
    run.step(900)
    assert run.simulation.get("guard.state") == "chase"
    lanes = show(window, "timeline").lanes
    x = NAMES_WIDTH + lanes.shown.share_of(120) * (lanes.viewport().width() - NAMES_WIDTH)
    QTest.mouseClick(lanes.viewport(), Qt.LeftButton, pos=QPoint(round(x), 8))
    assert run.tick == pytest.approx(120, abs=2)
    for name in ("sentry", "guard"):
        type_into(select(window, name).controls["Perception.sight"], "0.5")
    settle(window)
    assert "past its sight of 0.5 m" in window.panel("senses").sentences.model().index(0, 0).data()
    assert {span.label for span in window.session.model(Forecaster).forecast.spans("guard", 0)} == {"patrol"}
    run.step(900 - run.tick)
    settle(window)
    assert run.simulation.get("guard.state") == "patrol"
    assert "Parts from the earlier run" in window.panel("timeline").parting.text()


def test_the_cone_has_handles_for_its_reach_and_width(window, run, hands):
    run.step(30)
    select(window, "guard")
    sight = next(handle for handle in hands.view.handles() if handle.id[1] == "sight")
    guard = np.array(run.simulation.get("guard.Transform.position"))
    hands.drag(sight.position, (guard + sight.position) / 2)
    settle(window)
    assert run.simulation.get("guard.Perception.sight") == pytest.approx(5, abs=0.3)


def test_a_field_is_plotted_and_changed_at_a_past_tick(window, run):
    run.step(60)
    click(show(window, "timeline").plot)
    type_into(QApplication.activePopupWidget().search, "hero.Hero.hp")
    run.seek(30)
    page = select(window, "hero")
    QTest.mouseClick(page.tabs, Qt.LeftButton, pos=page.tabs.tabRect(1).center())
    settle(window)
    health = page.live.controls["Hero.hp"]
    assert health.text() == "100"
    type_into(health, "7")
    run.step(30)
    settle(window)
    assert run.timeline.series["hero.Hero.hp"].rows["value"][[0, 29, 31, 60]].tolist() == [100, 100, 7, 7]


def test_a_moment_becomes_a_playtest_and_its_failure_opens_at_its_tick(window, run):
    run.step(900)
    select(window, "guard")
    panel = show(window, "playtests")
    choose(panel.expect, "guard.state is chase")
    assert stage_text(window).endswith("expect 15 guard.state is chase\n")
    settle(window)
    click(panel.start)
    settle(window)
    assert panel.summary.text().endswith(" 0 failed.")
    rows = panel.expectations.rows
    rows.scrollToBottom()
    click_row(rows, rows.model().rowCount() - 1)
    type_into(window.panel("inspector").page.controls["value"].lineEdit(), "search")
    window.menus.run("simulate.reset")
    click(panel.start)
    settle(window)
    assert panel.summary.text().endswith(" 1 failed.")
    click_row(panel.results, 0)
    settle(window)
    assert run.tick == 900


def test_breakpoints_on_a_command_and_a_condition_stop_the_clock(window, run, qtbot):
    panel = show(window, "breakpoints")
    choose(button_named(panel, "Break on a command"), "alarm")
    settle(window)
    for picker, text in zip(
        list(panel.new.controls.values())[1:], ("guard.state", "is", "chase"), strict=True
    ):
        type_into(picker.lineEdit(), text)
    click(panel.new.add_condition)
    run.set_speed(float("inf"))
    for state in ("alert", "chase"):
        run.play()
        qtbot.waitUntil(lambda: not run.playing, timeout=60_000)
        assert run.simulation.get("guard.state") == state


def test_the_console_takes_script_commands(window, run):
    console = show(window, "console")
    type_into(console.prompt, "advance:30;get:guard.Perception.sight;teleport:nobody:0,0,0")
    assert run.tick == 30
    assert "guard.Perception.sight = 10" in console.log.toPlainText()
    assert "`nobody` is not an entity" in console.log.toPlainText()


def test_a_new_name_is_followed_by_expectations_and_stays_text(window, run):
    name = '<b>x</b>"; drop'
    type_into(select(window, "guard").controls["name"], name)
    settle(window)
    assert window.session.problems.all == []
    assert name in run.simulation.stage.indices
    assert window.panel("entities").rows.currentIndex().data() == name


def test_every_fact_offered_by_expect_this_holds(window, run):
    run.step(700)
    select(window, "guard")
    panel, playtests = show(window, "playtests"), window.session.model(Playtests)
    before = len(run.chosen.stage.expectations)
    for phrase in playtests.candidates():
        choose(panel.expect, phrase.as_condition())
        settle(window)
    click(panel.start)
    settle(window)
    assert panel.summary.text() == f"{before + 3} passed, 0 failed."
    rows = panel.expectations.rows
    assert rows.model().rowCount() == before + 3
    assert rows.viewport().rect().contains(rows.visualRect(rows.model().index(before + 2, 0)).center())


def test_the_blind_spots_are_where_no_patrol_looks(window):
    select(window, "guard")
    layer = window.session.model(BlindSpotLayer)
    layer.wanted.set(True)
    settle(window)
    points, _, seen, _ = layer.coverage
    on_the_beat, in_the_crypt = (
        np.linalg.norm(points - at, axis=1).argmin() for at in ((-6, 0, -5), (20, -2, 0))
    )
    assert (seen[on_the_beat], seen[in_the_crypt]) == (True, False)


def test_senses_says_when_there_is_nobody_to_see(window, run):
    window.session.model(StageEditor).file.set_text(
        "Alone", new_file("stage", "floor", block('entity "guard"', "Transform", "AiAgent", "Perception"))
    )
    settle(window)
    select(window, "guard")
    senses = show(window, "senses")
    assert senses.empty.isVisible() and "nobody for it to see" in senses.empty.message.text()


def test_the_inspector_lets_go_of_a_behaviour_that_is_deleted(window, run, demo):
    window.session.open(path := demo / "assets/ai/imp.ogt")
    settle(window)
    window.session.model(BehaviourModel).select([])
    settle(window)
    file_operations.delete(window.session.project, path)
    settle(window)
    assert "imp" not in [
        each.text() for each in window.panel("inspector").findChildren(QLabel) if each.isVisible()
    ]
