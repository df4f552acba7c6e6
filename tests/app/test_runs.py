"""Which run the window shows: frames with no simulation, another seed, and the run of the day before."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

from engine.ai.breakpoints import Breakpoint, Trigger
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.simulate.colours import StateColours
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.layers.actors import ActorLayer
from engine.editor.simulate.layers.futures import FutureLayer
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.placing import Placing
from engine.editor.simulate.plots import Plots
from engine.editor.stage.chosen import ChosenStage
from engine.ogt.problems import Problem, Severity
from engine.sim.frames.capture import from_fields
from engine.sim.frames.frame_list import FrameList
from engine.sim.history.breakpoints import CommandBreak, ConditionBreak, Scope
from engine.sim.history.rows import Kind
from engine.view.drawing import Label
from tests.app.driving import button_named, click, settle, type_into
from widgets.simulate.lanes import NAMES_WIDTH, RULER_HEIGHT

RUNNING = 1


def hand_made(stage):
    """The guard walks along x, and from tick 300 chases the hero. Nothing is known from 410 to 590."""
    behaviour = stage.behaviour_of(stage.indices["guard"])
    hero = (1 << 32) + stage.indices["hero"]
    frames = []
    for tick in (*range(0, 410, 10), 590, 600):
        state = behaviour.states[0 if tick < 300 else 2]
        node = [node for node in behaviour.nodes if behaviour.state_of(node) is state][-1]
        guard = {
            "Transform": {"position": (tick / 100, 0, 7)},
            "AiAgent": {"status": RUNNING, "state": state.index, "node": node.index},
            "Perception": {"sees": tick >= 300, "target": hero * (tick >= 300)},
        }
        frame = from_fields(stage, tick, {"guard": guard, "hero": {"Hero": {"hp": 100 - tick / 10}}})
        frames.append(replace(frame, keys={stage.indices["guard"]: {"grudge": tick / 2}}))
    warning = Problem(stage.file, 1, 1, Severity.WARNING, "late", "It is late.", tick=120, entity="sentry")
    return FrameList(frames, stride=10, warnings=[warning])


@pytest.fixture
def recording(open_window, demo, monkeypatch, qtbot):
    """A window in which no simulation is ever made."""
    monkeypatch.setattr("engine.editor.simulate.stage_loader.StageLoader._load", lambda self: None)
    window = open_window(demo, "simulate")
    settle(window)
    run = window.session.model(SimulationModel)
    run.show_source(hand_made(run.stage))
    settle(window)
    yield window
    run.show_source(None)
    assert run.source is None


def cells(view):
    model = view.model()
    return [
        [model.index(row, column).data() for column in range(model.columnCount(model.index(-1, -1)))]
        for row in range(model.rowCount())
    ]


def scrub(window, tick):
    lanes = window.panel("timeline").lanes
    x = NAMES_WIDTH + lanes.shown.share_of(tick) * (lanes.viewport().width() - NAMES_WIDTH)
    QTest.mouseClick(lanes.viewport(), Qt.LeftButton, pos=QPoint(round(x), 8))
    settle(window)


def test_the_panels_show_a_hand_made_list_of_frames(recording, qtbot):
    window, run = recording, recording.session.model(SimulationModel)
    view, senses = window.panel("view"), window.panel("senses").sentences
    qtbot.waitUntil(lambda: view.canvas.renderer is not None, timeout=60_000)
    pictures = []
    for tick, state, sight in ((105, "patrol", "does not report seeing"), (355, "chase", "sees")):
        window.show_panel("senses")
        scrub(window, tick)
        window.show_panel("blackboard")
        settle(window)
        labels = {it.text: it.position for it in view.view.drawings(scenery=False) if isinstance(it, Label)}
        assert labels[f"guard · {state}"][0] == pytest.approx((tick - 5) / 100)
        assert ["guard", state] in cells(window.panel("entities").rows)
        assert cells(senses)[0][0].startswith(f"guard {sight} hero, ")
        live, blackboard = window.panel("graph").editor.live, window.panel("blackboard").table
        machine = run.stage.behaviour_of(run.agent)
        assert [each.name for each in machine.states if each.id in live.marks()] == [state]
        assert live.sentence().startswith(f"guard: {state}")
        assert ["grudge", f"{(tick - 5) / 2:g}"] in [row[:2] for row in cells(blackboard)]
        assert [span.label for span in run.timeline.spans("guard", Kind.STATE, tick, tick)] == [state]
        pictures.append(view.canvas.grabFramebuffer())
    assert pictures[0] != pictures[1]


def test_a_recording_is_plotted_and_played_but_not_changed(recording, qtbot):
    window, run, notices = recording, recording.session.model(SimulationModel), []
    timeline = window.panel("timeline")
    click(timeline.plot)
    type_into(QApplication.activePopupWidget().search, "hero.Hero.hp")
    settle(window)
    _, values = timeline.lanes.plot_lanes["hero.Hero.hp"].curve.getData()
    np.testing.assert_array_equal(values[[0, 40, 41, -1]], [100, 60, np.nan, 40])
    QTest.mouseClick(timeline.lanes.viewport(), Qt.LeftButton, pos=QPoint(10, RULER_HEIGHT + 20))
    assert run.timeline.series == {}

    click(button_named(timeline, "1 warning"))
    type_into(QApplication.activePopupWidget().search, "late")
    assert (run.tick, window.session.selection.entity) == (120, "sentry")

    window.session.noticed.connect(lambda text, _: notices.append(text))
    assert not window.session.model(RecordedInputs).noise((0, 0, 0))
    assert "cannot be changed" in notices[0]
    run.set_speed(float("inf"))
    QTest.keyClick(window, Qt.Key_Space)
    qtbot.waitUntil(lambda: not run.playing, timeout=60_000)
    assert run.tick == 600
    click(button_named(window.top_bar, "Leave the recording"))
    assert run.source is None


def test_another_seed_is_shown_writes_no_places_and_is_left_in_one_click(window, run, hands):
    file = window.session.project.open(run.chosen.path)
    before = file.document.text
    run.start(run.chosen.path, 3, 200)
    settle(window)
    window.menus.run("simulate.expect")
    click(button_named(window.top_bar, "Reset (Shift+Space)"))
    settle(window)
    assert (run.tick, run.source.seed) == (0, 3)
    guard = np.add(run.simulation.get("guard.Transform.position"), (0, 0.8, 0))
    hands.drag(guard, np.add(guard, (3, 0, 0)))
    settle(window)
    assert file.document.text == before
    assert run.simulation.get("guard.Transform.position.x") == pytest.approx(guard[0] + 3, abs=0.7)
    window.session.ask = lambda question: "Discard"
    click(button_named(window.top_bar, "Seed 3"))
    settle(window)
    assert (window.session.model(Placing).is_as_written, run.source.seed) == (True, 0)
    assert run.frame.poses["position"][run.stage.indices["guard"]].tolist() == [-8.5, 0, -5]


def test_a_breakpoint_is_switched_off_and_limited_to_an_agent_in_its_row(window, run):
    chase = run.stage.behaviour_of(run.stage.indices["guard"]).states[2]
    run.breakpoints.add(point := Breakpoint(chase.id, Trigger.ENTERED | Trigger.PREEMPTED))
    window.show_panel("breakpoints")
    settle(window)
    rows = window.panel("breakpoints").rows
    assert cells(rows)[0][:2] == ["guard.ogt: when the state chase is entered or is left", "Every agent"]
    first, second = (rows.visualRect(rows.model().index(0, column)) for column in (0, 1))
    QTest.mouseClick(rows.viewport(), Qt.LeftButton, pos=QPoint(first.left() + 10, first.center().y()))
    QTest.mouseClick(rows.viewport(), Qt.LeftButton, pos=second.center())
    QTest.mouseDClick(rows.viewport(), Qt.LeftButton, pos=second.center())
    settle(window)
    picker = rows.findChild(QComboBox)
    picker.showPopup()
    QTest.keyClicks(picker.view(), "s")
    QTest.keyClick(picker.view(), Qt.Key_Return)
    assert run.breakpoints.scopes == {point: Scope(False, "sentry")}


def test_reopening_shows_the_graph_of_the_agent_that_was_selected(open_window, demo):
    window = open_window(demo, "simulate")
    settle(window)
    window.session.open(demo / "assets/ai/imp.ogt")
    window.session.selection.pick_entity("sentry")
    window.shut_down()
    window = open_window(demo, "simulate")
    settle(window)
    assert window.session.model(BehaviourModel).file.path.name == "sentry.ogt"
    assert window.session.selection.entity == "sentry" and window.panel("inspector").page


def test_reopening_brings_back_the_run_and_how_it_was_shown(open_window, demo):
    other = demo / "playbench" / "zz.ogt"
    other.write_text((demo / "playbench" / "keep.ogt").read_text())
    window = open_window(demo, "simulate")
    settle(window)
    session, run = window.session, window.session.model(SimulationModel)
    colour = session.model(StateColours).role("chase")
    run.start(other, 3, 90)
    settle(window)
    state = run.stage.behaviour_of(run.stage.indices["guard"]).states[1]
    run.breakpoints.set_scope(Breakpoint(state.id, Trigger.ENTERED | Trigger.FAILED), Scope(False, "guard"))
    run.breakpoints.add(CommandBreak("alarm"))
    run.breakpoints.add(ConditionBreak("guard.sees"))
    run.set_speed(float("inf"))
    session.model(Plots).add("hero.Hero.hp")
    session.model(ActorLayer).names.set(False)
    session.model(FutureLayer).reach.set(0)
    left = dict(run.breakpoints.scopes)
    window.shut_down()
    guard = demo / "assets/ai/guard.ogt"
    guard.write_text(
        guard.read_text().replace("  state chase {", "  state nap {\n    stop\n  }\n  state chase {")
    )

    window = open_window(demo, "simulate")
    settle(window)
    settle(window)
    session, run = window.session, window.session.model(SimulationModel)
    assert (session.model(ChosenStage).path, run.source.seed, run.tick, run.speed) == (
        other,
        3,
        90,
        float("inf"),
    )
    assert run.breakpoints.scopes == left
    assert len(run.timeline.series["hero.Hero.hp"].rows) == 91
    assert (session.model(ActorLayer).names.on, session.model(FutureLayer).reach.index) == (False, 0)
    colours = session.model(StateColours)
    machine = run.stage.behaviour_of(run.stage.indices["guard"])
    nap, chase = (colours.of_states(machine)[state.id] for state in machine.states[2:4])
    assert nap != chase == colours.role("chase") == colour
