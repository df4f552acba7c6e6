import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from engine.editor.behaviour.model import BehaviourModel
from engine.editor.sharing.recording_reader import read_recording
from engine.editor.sharing.recordings import save_recording
from engine.editor.simulate.layers.places import PlacesLayer
from engine.editor.simulate.playtests import Playtests
from engine.editor.simulate.sweeps import Sweeps
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem
from engine.ogt.generation import Generation
from engine.project.conversion.converter import convert
from engine.sim.tuning.question import Axis, Goal, Question
from tests.app.driving import button_named, choose, click, click_row, settle, type_into


def right_click(control, title):
    middle = control.rect().center()
    QApplication.sendEvent(
        control, QContextMenuEvent(QContextMenuEvent.Mouse, middle, control.mapToGlobal(middle))
    )
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == title)
    QTest.mouseClick(menu, Qt.LeftButton, pos=menu.actionGeometry(action).center())


def inspect(window, *names):
    window.session.model(StageEditor).select(*(StageItem(ENTITY, name) for name in names))
    settle(window)
    return window.panel("inspector").page.controls


def click_place(plot, place):
    QTest.mouseClick(plot.viewport(), Qt.LeftButton, pos=plot.pixel_of(*place[:2]).toPoint())


def test_the_tour_s_question_is_answered_with_the_mouse(window, run):
    session, sweeps = window.session, window.session.model(Sweeps)
    sweeps.asked.change(seeds=1)
    file, before = session.model(StageEditor).file, session.model(StageEditor).file.document.text
    right_click(inspect(window, "guard")["Perception.sight"], "Sweep")
    settle(window)
    panel = window.panel("sweeps")
    assert (panel.isVisible(), len(panel.plot.places)) == (True, 7)
    whole, plotted = sweeps.asked.question, "by 15 guard.state is chase"
    sweeps.run_kept(whole._replace(axes=(Axis("guard.Perception.sight", 2, 10, 2),)))
    settle(window)
    sweeps.asked.change(outcome="")  # as it is while the curve fills in, and after Stop
    assert f"Showing `{plotted}`" in dict(sweeps.remarks())["text"]
    sweeps.start(Goal.SOLVE)
    assert sweeps.asked.question.outcome == plotted
    sweeps.asked.take(whole)
    type_into(panel.form.controls["seeds"], "6")
    assert "by 45 command strike" in sweeps.asked.outcomes()
    type_into(panel.form.controls["outcome"].lineEdit(), "by 45 command strike")
    click(button_named(panel, "Solve for"))
    settle(window)
    point, (low, high), *_ = sweeps.result.solution
    assert 5 < low < point.value < high < 11
    assert "fresh seeds" in panel.remarks[0].text()

    for held in (1, 0):
        click_place(panel.plot, next(place for place in panel.plot.places if place[2] is point))
        settle(window)
        kept = point.runs[run.source.seed]
        assert (kept.passes[-1], run.tick < 2700) == (held, held)
        run.step(2700 - run.tick)
        assert run.source.simulation.hash() == kept.hash
    assert file.document.text == before

    click(panel.apply)
    settle(window)
    assert file.document.text == before.replace("sight 10", f"sight {point.value:g}")
    assert not any("Showing seed" in text for _, text in sweeps.remarks())
    run.start(file.path, kept.seed, 2700)
    settle(window)
    assert (run.simulation.hash(), sweeps.outdated_by) == (kept.hash, [])
    assert sweeps.result.numbers[0].written == point.value
    session.project.undo()
    settle(window)
    assert (file.document.text, sweeps.result.numbers[0].written, sweeps.outdated_by) == (before, 10, [])
    type_into(inspect(window, "guard")["Perception.fov"], "99")
    settle(window)
    assert panel.remarks[0].text().startswith("Out of date: keep.ogt")


def test_a_measure_is_plotted_and_opens_where_it_was_taken(window, run, tmp_path):
    sweeps, measure = window.session.model(Sweeps), "measure first guard.Perception.sees"
    assert measure in sweeps.asked.outcomes()
    sweeps.asked.take(Question((Axis("guard.Perception.sight", 1, 19, 3),), 2, measure))
    window.show_panel("sweeps")
    click(button_named(panel := window.panel("sweeps"), "Sweep"))
    settle(window)
    (_, later, _), (_, sooner, point) = panel.plot.places[-2:]
    assert 0 <= sooner < later <= 1
    click_place(panel.plot, panel.plot.places[-1])
    settle(window)
    assert run.seconds == point.runs[0].readings[0] and run.source.simulation.get("guard.Perception.sees")
    save_recording(window.session, tmp_path / "point.pbrec")
    settle(window)
    recording = read_recording(tmp_path / "point.pbrec")
    assert (recording.run.tick, "sight 19\n" in recording.stage.read_text()) == (run.tick, True)
    assert "Showing seed 0" in panel.remarks[0].text()
    click(button_named(window.top_bar, "Leave the sweep's run"))
    assert "Showing" not in panel.remarks[0].text()
    click(button_named(panel, "Solve for"))
    settle(window)
    assert "no rate" in panel.remarks[0].text()
    choose(button_named(panel, "Keep or export"), "Keep in the stage")
    settle(window)
    window.session.model(StageEditor).rename(StageItem(ENTITY, "guard"), "warden")
    assert [each.outcome for each in sweeps.asked.kept().values()] == [measure.replace("guard", "warden")]


def test_a_selection_and_a_node_make_a_heat_map_in_typescript(open_window, demo, tmp_path):
    convert(demo, tmp_path / "game", Generation.TYPESCRIPT)
    window = open_window(tmp_path / "game", "simulate")
    session, sweeps = window.session, window.session.model(Sweeps)
    settle(window)
    sweeps.asked.change(seeds=1, outcome="by 15 guard.state is chase")
    right_click(inspect(window, "guard", "sentry")["Perception.sight"], "Sweep")
    sweeps.stop()
    session.open(guard := tmp_path / "game/content/ai/guard.ts")
    settle(window)
    model = session.model(BehaviourModel)
    model.select(
        [next(way for way in model.behaviour.transitions if way.after == pytest.approx(0.8)).entry.line]
    )
    settle(window)
    right_click(window.panel("inspector").page.controls["after"], "Add to the sweep")
    sweeps.asked.change(axes=tuple(axis._replace(steps=2) for axis in sweeps.asked.question.axes))
    panel = window.panel("sweeps")
    click(button_named(panel, "Sweep"))
    settle(window)
    assert [number.title for number in sweeps.result.numbers] == [
        "guard, sentry: sight",
        "guard: to chase after",
    ]
    assert len({point.runs[0].hash for point in sweeps.result.points}) == 3  # unseen, he is never alert
    choose(button_named(panel, "Keep or export"), "Keep in the stage")
    assert (list(sweeps.asked.kept().values()), sweeps.outdated_by) == ([sweeps.asked.question], [])
    click_place(panel.plot, panel.plot.places[-1])
    settle(window)
    files = session.model(StageEditor).file, session.project.open(guard)
    before = [file.document.text for file in files]
    click(panel.apply)
    assert (files[0].document.text.count("sight 20\n"), "1.6" in files[1].document.text) == (2, True)
    session.project.undo()
    assert [file.document.text for file in files] == before
    settle(window)
    session.model(StageEditor).rename(StageItem(ENTITY, "guard"), "old guard")
    (kept,) = sweeps.asked.kept().values()
    assert kept.axes[0].name == "old guard.Perception.sight+sentry.Perception.sight"
    assert kept.outcome == 'by 15 "old guard.state" is chase'


def test_a_failure_opens_on_its_agent_with_the_list_in_view(window, run, monkeypatch):
    session, playtests = window.session, window.session.model(Playtests)
    right_click(inspect(window, "imp")["Foe.hp"], "Vary by seed…")
    type_into(QApplication.activePopupWidget().focusWidget(), "30")
    settle(window)
    assert inspect(window, "imp")["Varied by seeds.Foe.hp"].value == 30
    section = inspect(window, "imp")["Foe.hp"].parentWidget()
    (title,) = (each for each in section.findChildren(QLabel) if each.text() == "Hp")
    right_click(title, "Measure its last value")
    session.model(StageEditor).add_line("Expect", "expect 1 imp.Foe.hp atLeast 40")
    inspect(window, "hero")
    window.show_panel("playtests")
    panel, playtests.seeds = window.panel("playtests"), 6
    click(panel.only_this_stage)
    click(panel.start)
    settle(window)
    first = playtests.result.failures[0]
    click_row(panel.results, 0)
    settle(window)
    assert (run.source.seed, run.tick, session.selection.entity) == (first.seed, 60, "imp")
    assert (run.simulation.get("imp.Foe.hp") < 40, panel.isVisible(), panel.histogram.isVisible()) == (
        True,
    ) * 3

    monkeypatch.setattr("engine.editor.simulate.layers.places.SEED_COUNTS", (3, 1))
    layer = session.model(PlacesLayer)
    layer.wanted.set(True)
    layer.choices[0].set(0)
    settle(window)
    inspect(window, "guard")
    assert "first seen by guard: 3 of 3" in [getattr(each, "text", "") for each in layer.draw()]
