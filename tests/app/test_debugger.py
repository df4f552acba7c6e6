import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from engine.editor.simulate.forecast import Forecaster
from engine.editor.simulate.layers.blind_spots import BlindSpotLayer
from engine.editor.simulate.playtests import Playtests
from engine.editor.stage.editor import StageEditor, StageItem
from tests.app.driving import button_named, choose, click, click_row, settle, type_into
from widgets.forms.forms import BlockForm
from widgets.simulate.lanes import NAMES_WIDTH
from widgets.stage.line_options import OptionsButton
from widgets.stage.lines import MAX_LINES
from widgets.stage.new_field import NewFieldDialog
from widgets.stage.pickers import PhraseEditor, Picker

HERO_START = (0, 0.8, 16)


def stage_text(window):
    return window.session.model(StageEditor).file.document.text


def select(window, name):
    window.session.model(StageEditor).select(StageItem("entity", name))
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
        type_into(select(window, name).forms["Perception"].editors["sight"].widget, "0.5")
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
    QTest.mouseClick(page.view, Qt.LeftButton, pos=page.view.tabRect(1).center())
    settle(window)
    health = next(form for schema, form in page.live.forms.items() if schema.name == "Hero").editors["hp"]
    assert health.widget.text() == "100"
    type_into(health.widget, "7")
    run.step(30)
    settle(window)
    assert run.timeline.series["hero.Hero.hp"].rows["value"][[0, 29, 31, 60]].tolist() == [100, 100, 7, 7]


def test_a_rule_is_built_in_its_form(window, run):
    form = show(window, "rules").rules
    before = stage_text(window)
    choose(button_named(form, "Add"), "noise")
    settle(window)
    line = next(e for e in form.findChildren(PhraseEditor) if e.isVisible() and e.phrase.verb.name == "noise")
    type_into(line.arguments[1].lineEdit(), "3")
    assert set(stage_text(window).splitlines()) - set(before.splitlines()) == {"  noise 3"}
    settle(window)
    assert run.chosen.stage.rules[0].lines[-1].step.arguments == ("3",)


def set_option(form, name, text):
    """In the last line that has options."""
    click([each for each in form.findChildren(OptionsButton) if each.isVisible()][-1])
    popup = QApplication.activePopupWidget()
    type_into(popup.findChild(BlockForm).editors[name].widget, text)


def pick(picker, text):
    picker.showPopup()
    QTest.qWait(QApplication.doubleClickInterval())  # a list ignores the release of the click that opened it
    click_row(picker.view(), picker.findText(text))


def test_a_rules_sound_is_tuned_and_reset_in_its_options(window, run):
    form, before = show(window, "rules").rules, stage_text(window)
    set_option(form, "volume", "0.25")
    settle(window)
    assert 'play "audio/bite.ogt" {\n    volume 0.25\n  }\n' in stage_text(window)
    assert run.chosen.stage.rules[-1].lines[-1].options == {"volume": 0.25}
    click([each for each in form.findChildren(OptionsButton) if each.isVisible()][-1])
    assert QApplication.activePopupWidget().findChild(BlockForm).editors["spatial"].widget.isChecked()
    click(button_named(QApplication.activePopupWidget(), "Reset"))
    QApplication.activePopupWidget().close()
    assert stage_text(window) == before


def test_an_expectation_is_narrowed_and_loses_what_a_new_timing_cannot_use(window, run):
    form = show(window, "playtests").form
    set_option(form, "from", "2")
    set_option(form, "until", "8")
    settle(window)
    assert (run.chosen.stage.expectations[-1].start, run.chosen.stage.expectations[-1].until) == (2, 8)
    timing = [p for p in form.findChildren(Picker) if p.accessibleName() == "When" and p.isVisible()][-1]
    pick(timing, "by")
    assert stage_text(window).endswith("hero.Hero.hp above 0 {\n  from 2\n}\n")
    pick(timing, "at")
    assert stage_text(window).endswith("hero.Hero.hp above 0\n")


def test_steps_vary_by_their_options_and_those_past_the_limit_are_counted(window, run):
    stage_editor, form = window.session.model(StageEditor), show(window, "rules").steps
    stage_editor.add_line("Add a step", 'at 1 "restart:guard"')
    settle(window)
    set_option(form, "vary", "0.5")
    assert 'at 1 "restart:guard" {\n  vary 0.5\n}\n' in stage_text(window)
    stage_editor.add_line("Add steps", 'at 2 "restart:guard"\n' * MAX_LINES)
    settle(window)
    shown = [each.text() for each in form.findChildren(QLabel) if each.isVisible()]
    assert any(text.startswith(f"The first {MAX_LINES} of {MAX_LINES + 1}.") for text in shown)


def test_a_models_clips_are_offered_in_the_inspector_and_in_rules(window, run):
    page = select(window, "guard")
    click(button_named(page, "Animation"))
    pick(next(p for p in page.findChildren(Picker) if p.accessibleName() == "autoplay"), "Run")
    settle(window)
    assert run.simulation.animation(run.chosen.stage.indices["guard"]).clip == "Run"
    form = show(window, "rules").rules
    line = next(e for e in form.findChildren(PhraseEditor) if e.phrase.arguments == ("self", "Run"))
    pick(line.arguments[1], "Walk")
    assert 'clip self "Run"' not in stage_text(window)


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
    last = [editor for editor in panel.form.findChildren(PhraseEditor) if editor.isVisible()][-1]
    type_into(last.arguments[2].lineEdit(), "search")
    run.reset()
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
    for picker, text in zip(panel.new.condition.arguments, ("guard.state", "is", "chase"), strict=True):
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
    type_into(select(window, "guard").name, name)
    settle(window)
    assert window.session.problems.all == []
    assert name in run.simulation.stage.indices
    assert window.panel("entities").rows.currentItem().text(0) == name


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
    assert not panel.form.findChildren(PhraseEditor)[-1].visibleRegion().isEmpty()


def test_a_field_of_ones_own_and_a_link_are_made_in_forms(window, run):
    page = select(window, "guard")
    choose(button_named(page, "Add a component"), "A field of your own…")
    dialog = window.findChild(NewFieldDialog)
    QTest.keyClicks(dialog.record, "tuning")
    type_into(dialog.field, "nerve")
    assert dialog.fault.text().startswith("The name Tuning is taken.")
    type_into(dialog.record, "morale")
    settle(window)
    window.activateWindow()
    type_into(page.forms["Morale"].editors["nerve"].widget, "3")
    click(button_named(page, "Steering"))
    pursue = next(p for p in page.findChildren(Picker) if p.accessibleName() == "pursue" and p.isVisible())
    pursue.showPopup()
    QTest.keyClick(pursue.view(), Qt.Key_Down)
    QTest.keyClick(pursue.view(), Qt.Key_Return)
    settle(window)
    assert run.simulation.get("guard.Morale.nerve") == 3
    assert 'pursue "hero"' in stage_text(window)


def test_removing_what_a_behaviour_reads_offers_it_back(window, run):
    page = select(window, "imp")
    click(button_named(page, "Remove Foe"))
    settle(window)
    click(button_named(page, "Add them"))
    settle(window)
    assert run.simulation.get("imp.Foe.hp") > 0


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
