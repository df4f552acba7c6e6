"""Editing the demo's stage in the inspector and in the lists of rules, steps and expectations."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem
from engine.editor.stage.lines import StageLines
from tests.app.driving import button_named, choose, click, click_row, settle, type_into
from widgets.stage.new_field import NewFieldDialog


def stage_text(window):
    return window.session.model(StageEditor).file.document.text


def page_of(window):
    settle(window)
    return window.panel("inspector").page


def select(window, name):
    window.session.model(StageEditor).select(StageItem(ENTITY, name))
    return page_of(window)


def pick(picker, text):
    picker.showPopup()
    QTest.qWait(QApplication.doubleClickInterval())  # a list ignores the release of the click that opened it
    picker.view().scrollTo(picker.model().index(picker.findText(text), 0))
    click_row(picker.view(), picker.findText(text))


def open_line(window, panel, name, words):
    """Clicks the last row of a list that begins with some words."""
    window.show_panel(panel)
    settle(window)
    view, lines = getattr(window.panel(panel), name).rows, window.session.model(StageLines)
    row = max(at for at, line in enumerate(view.source.rows) if lines.words(line).startswith(words))
    view.scrollTo(view.model().index(row, 0))
    click_row(view, row)
    return page_of(window)


def test_a_rule_is_built_and_narrowed_to_some_arguments(window, run):
    page, before = open_line(window, "rules", "rules", "On alarm"), stage_text(window)
    type_into(page.controls["arguments"].lineEdit(), 'loud "far off" 2')
    choose(button_named(page, "Add a line to the rule"), "noise")
    type_into(page_of(window).controls["loudness"].lineEdit(), "3")
    added = set(stage_text(window).splitlines()) - set(before.splitlines())
    assert added == {'on alarm loud "far off" 2 {', "  noise 3"}
    settle(window)
    rule = next(rule for rule in run.stage.rules if rule.arguments)
    assert (rule.arguments, rule.lines[-1].step.arguments) == (("loud", "far off", "2"), ("3",))


def test_a_rules_sound_is_tuned_and_reset_in_its_options(window, run):
    page, before = open_line(window, "rules", "rules", "play"), stage_text(window)
    click(button_named(page, "Options"))
    assert page.controls["Options.spatial"].isChecked()
    type_into(page.controls["Options.volume"], "-12")
    settle(window)
    assert run.stage.rules[-1].lines[-1].options == {"volume": 0.2512}
    click(button_named(page, "Reset the options"))
    assert stage_text(window) == before


def test_an_expectation_is_narrowed_and_loses_what_a_new_timing_cannot_use(window, run):
    page = open_line(window, "playtests", "expectations", "always")
    assert "Options.until" not in page.controls and page.controls["Options.toTheEnd"].isChecked()
    type_into(page.controls["Options.from"], "2")
    QTest.mouseClick(page.controls["Options.toTheEnd"], Qt.LeftButton, pos=QPoint(8, 12))
    assert page.controls["Options.until"].value == run.stage.duration
    type_into(page.controls["Options.until"], "8")
    settle(window)
    assert (run.stage.expectations[-1].start, run.stage.expectations[-1].until) == (2, 8)
    pick(page.controls["when"], "by")
    assert stage_text(window).endswith("hero.Hero.hp above 0 {\n  from 2\n}\n")
    pick(page.controls["when"], "at")
    assert stage_text(window).endswith("hero.Hero.hp above 0\n")


def test_a_step_is_added_varied_and_removed(window):
    before = stage_text(window)
    window.show_panel("rules")
    choose(button_named(window.panel("rules"), "Add a step"), "restart")
    page = page_of(window)
    type_into(page.controls["time"], "1.5")
    type_into(page.controls["Options.vary"], "0.5")
    assert 'at 1.5 "restart:hero" {\n  vary 0.5\n}\n' in stage_text(window)
    QTest.keyClick(window.panel("rules").steps.rows, Qt.Key_Delete)
    assert stage_text(window) == before


def test_the_last_of_2000_rules_is_listed_and_edited(window, run):
    rules = "".join(f"on alarm n{number} {{\n  noise {number % 90}\n}}\n" for number in range(2000))
    count = len(run.stage.rules)
    window.session.model(StageEditor).add_line("Paste", rules)
    page = open_line(window, "rules", "rules", "noise")
    type_into(page.controls["loudness"].lineEdit(), "99")
    settle(window)
    last = run.stage.rules[-1]
    assert (len(run.stage.rules), last.arguments, last.lines[0].step.arguments) == (
        count + 2000,
        ("n1999",),
        ("99",),
    )
    assert len(window.panel("rules").findChildren(type(page.controls["loudness"]))) == 0


def test_a_models_clips_are_offered_in_the_inspector_and_in_rules(window, run):
    page = select(window, "guard")
    click(button_named(page, "Animation"))
    pick(page.controls["Animation.autoplay"], "Run")
    settle(window)
    assert run.simulation.animation(run.stage.indices["guard"]).clip == "Run"
    pick(open_line(window, "rules", "rules", 'clip self "Run"').controls["clip"], "Walk")
    assert 'clip self "Run"' not in stage_text(window)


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
    type_into(page.controls["Morale.nerve"], "3")
    click(button_named(page, "Steering"))
    pick(page.controls["Steering.pursue"], "hero")
    settle(window)
    assert run.simulation.get("guard.Morale.nerve") == 3
    assert 'pursue "hero"' in stage_text(window)


def test_removing_what_a_behaviour_reads_offers_it_back(window, run):
    click(button_named(select(window, "imp"), "Remove Foe"))
    click(button_named(page_of(window), "Add them"))
    settle(window)
    assert run.simulation.get("imp.Foe.hp") > 0
