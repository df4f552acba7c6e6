import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from engine.editor.mix.rendering import Renderer
from engine.editor.simulate import transport
from engine.editor.simulate.breakpoints import StageBreakpoints
from engine.editor.simulate.console import Console
from engine.editor.simulate.forecast import Forecaster
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.pacing import FLAT_OUT, Pace
from engine.editor.simulate.plots import Plots
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem
from engine.progress import Progress
from engine.project.session import Session
from engine.sim.history.breakpoints import CommandBreak, ConditionBreak, Scope
from engine.sim.script.steps import step
from tests.engine.sim.projects import YARD, make_stage, write


@pytest.fixture
def session(tmp_path):
    write(tmp_path / "assets/nav/yard.ogt", "navmesh", "box { center 0 -0.5 0; size 40 1 40 }")
    write(tmp_path / "playbench/zz-mix.ogt", "mix", "bus sfx { volume 1 }")
    make_stage(
        tmp_path,
        YARD.replace(
            "floor { size 40 40; wall { center 0 1.5 0; size 1 3 8 } }",
            'navmesh "nav/yard.ogt"; mix "zz-mix.ogt"',
        ),
    )
    opened = Session(tmp_path)
    yield opened
    opened.close()


@pytest.fixture
def model(session):
    model = session.model(SimulationModel)
    session.jobs.wait()
    model._pace = Pace(clock=lambda: 0)
    return model


def edit(session, name, old, new):
    file = session.project.open(session.project.folder / name)
    assert old in file.document.text
    file.set_text("Edit", file.document.text.replace(old, new))
    session.jobs.wait()


def listen(model, *names):
    heard = []
    for name in names:
        getattr(model, name).connect(lambda *_, name=name: heard.append(name))
    return heard


def test_importing_the_model_loads_no_kernels():
    code = "import sys, engine.editor.simulate.console; sys.exit('llvmlite' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[4], check=False).returncode
        == 0
    )


def test_the_stage_is_read_while_kernels_are_still_compiling(session):
    session.jobs.compiling = frozenset({"nav"})
    model = session.model(SimulationModel)
    while not model.chosen.stage:
        session.advance(0)
    model.play()
    assert (model.loader.is_busy, model.simulation, session.model(RecordedInputs).teleport(0, (0, 0, 0))) == (
        True,
        None,
        False,
    )
    session.jobs.compiling = frozenset()
    session.jobs.wait()
    session.advance(0.02)
    assert (model.loader.is_busy, model.tick, session.selection.entity, model.agent) == (False, 1, "guard", 1)


def test_the_transport(session, model):
    session.advance(1)
    assert model.tick == 0
    model.play()
    for _ in range(30):
        session.advance(1 / 60)
    assert model.tick == 30
    model.set_speed(0.1)
    session.advance(0.5)
    assert model.tick == 33
    model.set_speed(1)
    session.advance(20)
    assert model.tick == 93
    model.step(-3)
    assert (model.tick, model.last_tick, model.playing) == (90, 93, False)
    model.step(5)
    model.seek(1000)
    assert (model.tick, model.last_tick) == (95, 95)
    transport.reset(session)
    assert (model.tick, model.last_tick) == (0, 0)


def test_flat_out_runs_until_the_beat_is_used_up():
    now = [0.0]
    pace = Pace(clock=lambda: now[0])
    pace.speed = FLAT_OUT
    for ticks in pace.portions(0.016, 60):
        now[0] += ticks * 1e-4
    assert 0.01 < now[0] < 0.04


def test_only_playing_is_heard(session, model):
    heard = listen(model, "resumed", "silenced", "ticked")
    model.play()
    session.frame.emit(0.1)
    model.seek(2)
    assert heard == ["resumed", "ticked", "silenced", "ticked"]
    model.set_speed(FLAT_OUT)
    model.play()
    assert heard[-1] == "silenced"


def test_a_breakpoint_pauses_and_changes_can_be_walked(session, model):
    stops = []
    model.stopped.connect(stops.append)
    model.breakpoints.add(CommandBreak("alarm"))
    model.step(20)
    session.model(RecordedInputs).teleport(0, (-6, 0, 3))
    session.selection.pick_entity("hero")
    model.play()
    session.frame.emit(1)
    assert (model.tick, model.playing, session.selection.entity) == (21, False, "guard")
    assert [stop.sentence for stop in stops] == ["guard raised alarm."]
    transport.seek_change(session, -1)
    assert (model.tick, model.simulation.ai.trace(model.agent).state.name) == (1, "patrol")
    transport.seek_change(session, 1)
    assert (model.tick, model.simulation.ai.trace(model.agent).state.name) == (21, "alert")


def test_saved_inputs_give_the_same_run(session, model):
    model.step(7)
    session.model(RecordedInputs).steer(0, (-1, 0, -1 / 3))
    model.step(100)
    session.model(RecordedInputs).noise((-6, 0, 0), 2)
    session.model(RecordedInputs).perform(step("obstacle", "gate", "close"))
    model.step(100)
    expected = model.simulation.hash()
    session.model(RecordedInputs).save()
    session.jobs.wait()
    assert (model.tick, model.history.tape.inputs, model.simulation.hash()) == (207, [], expected)
    assert 'at 0.1167 "steer:hero:-1,0,-0.333"' in model.chosen.stage.document.text


def test_a_faulty_input_is_a_notice(session, model):
    notices = []
    session.noticed.connect(lambda text, _: notices.append(text))
    assert not session.model(RecordedInputs).set_field("guard.NavAgent.speed", 1e3)
    assert ("from 0 to 100" in notices[0], model.history.tape.inputs) == (True, [])


def test_edits_apply_to_the_running_simulation(session, model):
    model.step(30)
    edit(session, "assets/ai/guard.ogt", "check heard", "check elapsed above 0.6")
    model.step(10)
    assert (model.tick, model.simulation.get("guard.state")) == (40, "search")
    edit(session, "playbench/stage.ogt", "hp 100", "hp 70")
    assert (model.tick, model.simulation.get("hero.Hero.hp"), model.simulation.get("guard.state")) == (
        40,
        70,
        "search",
    )
    edit(session, "assets/nav/yard.ogt", "40 1 40", "20 1 20")
    assert (model.tick, model.simulation.nav.nearest((15, 0, 15))) == (40, None)


def test_a_half_typed_edit_is_listed_and_the_run_goes_on(session, model):
    model.step(30)
    running = model.simulation
    edit(session, "assets/ai/guard.ogt", "chase", "cha")
    assert model.simulation is running
    assert Path(session.problems.all[0].file).name == "guard.ogt"
    session.project.undo()
    session.jobs.wait()
    assert (session.problems.all, model.simulation) == ([], running)


def test_a_fader_keeps_the_run_and_reaches_a_rendering(session, model):
    session.model(RecordedInputs).perform(step("play", "bite"))
    model.step(20)
    model.seek(5)
    heard, renderings = listen(model, "rebuilt"), []
    for volume in ("volume 1", "volume 0.5"):
        edit(session, "playbench/zz-mix.ogt", "volume 1", volume)
        renderings.append(session.model(Renderer).mixdown()(model.stage.mix, Progress()))
    assert (heard, model.last_tick) == ([], 20)
    loud, quiet = (np.abs(each.samples).max() for each in renderings)
    assert quiet == pytest.approx(loud / 2, rel=0.01) and loud > 0.1


def test_the_forecast_follows_inputs_and_comes_true(session, model):
    session.model(Forecaster).set_seconds(2)
    session.jobs.wait()
    calm = session.model(Forecaster).forecast
    session.model(RecordedInputs).teleport(0, (-9, 0, -3))
    session.jobs.wait()
    forecast = session.model(Forecaster).forecast
    assert (forecast.last_tick, model.last_tick) == (120, 0)
    assert [each.names.text(each.tracks()["guard"].states[-1]) for each in (calm, forecast)] == [
        "patrol",
        "alert",
    ]
    model.play()
    session.frame.emit(1)
    assert session.model(Forecaster).forecast is None
    assert model.timeline.positions(60) == forecast.positions(60)


def test_a_watched_field_is_plotted_over_the_whole_run(session, model):
    model.step(50)
    session.model(Plots).add("guard.Transform.position.z")
    model.step(10)
    session.jobs.wait()
    readings = model.timeline.series["guard.Transform.position.z"].rows
    assert readings["tick"].tolist() == list(range(61))
    assert readings["value"][0] == -3 < readings["value"][50] < readings["value"][60]


def test_a_failure_opens_at_its_seed_and_tick(session, model):
    model.start(model.chosen.path, 7, 130)
    session.jobs.wait()
    assert (model.simulation.seed, model.tick, model.first_tick) == (7, 130, 0)


def test_opening_a_file_picks_its_stage_unless_a_run_has_begun(session, model, tmp_path):
    imp = write(tmp_path / "assets/ai/imp.ogt", "behaviour", "tree { wander }")
    other = session.project.create(
        tmp_path / "playbench/imps.ogt",
        'type stage\nversion 1\n---\nentity "imp" {\nbehaviour "ai/imp.ogt"\n}\n',
    )
    model.step(1)
    session.open(imp)
    assert model.chosen.path.name == "stage.ogt"
    transport.reset(session)
    session.open(imp)
    session.jobs.wait()
    assert (model.chosen.path, session.selection.entity) == (other.path, "imp")


def test_the_console_runs_steps_at_the_cursor_or_at_their_times(session, model, tmp_path):
    console = session.model(Console)
    assert (
        console.run("set:hero.Hero.hp=3; advance:5; get:hero.Hero.hp")[0]
        == "INFO tick 5: get hero.Hero.hp = 3.0"
    )
    lines = console.run("1:dump_ai:guard:a.json;1:dump_ai:guard:../a.json;1.5:listen")
    assert json.loads((tmp_path / "og-out/a.json").read_text())["state"] == "patrol"
    assert [line.split()[0] for line in lines] == ["INFO", "WARN", "wrote", "wrote"]
    assert (tmp_path / "og-out/listen-000090.wav").stat().st_size == 44 + 4 * 48_000
    assert (len(model.history.tape.inputs), console.run("Nope")[0][:4]) == (1, "WARN")


def test_breakpoints_plots_and_the_selection_follow_a_renaming_and_its_undoing(session, model):
    session.model(StageBreakpoints)
    editor, plots = session.model(StageEditor), session.model(Plots)
    model.breakpoints.add(ConditionBreak("distance guard hero below 2"))
    model.breakpoints.set_scope(CommandBreak("bite"), Scope(agent="guard"))
    plots.add("guard.alert")

    def check(name):
        session.jobs.wait()
        model.step(2)
        session.jobs.wait()
        assert model.breakpoints.scopes == {
            ConditionBreak(f"distance {name} hero below 2"): Scope(),
            CommandBreak("bite"): Scope(agent=name),
        }
        assert plots.paths == list(model.timeline.series) == [f"{name}.alert"]
        assert model.timeline.series[f"{name}.alert"].rows["value"][-1] == 0
        assert session.selection.entity == name

    editor.rename(StageItem(ENTITY, "guard"), "warden")
    check("warden")
    session.project.history.undo()
    check("guard")


def test_playing_names_a_breakpoint_that_cannot_stop_once(session, model):
    session.model(StageBreakpoints)
    notices = []
    session.noticed.connect(lambda text, _: notices.append(text))
    model.breakpoints.add(ConditionBreak("alive hero"))
    model.breakpoints.add(ConditionBreak("alive ghost"))
    for _ in range(2):
        model.play()
        model.pause()
    assert len(notices) == 1 and notices[0].startswith("A breakpoint cannot stop this run: When alive ghost.")
