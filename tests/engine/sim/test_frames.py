import math
import subprocess
import sys

import numpy as np
import pytest

from engine.ai.breakpoints import Breakpoint
from engine.ai.components import AI_AGENT, PERCEPTION
from engine.ai.perception.inspect import senses
from engine.sim.frames.capture import capture, from_fields
from engine.sim.frames.frame_list import FrameList
from engine.sim.frames.sight import headings
from engine.sim.frames.source import Ability
from engine.sim.history.breakpoints import Breakpoints, CommandBreak, Scope
from engine.sim.history.history import History
from engine.sim.history.rows import LASTING, Kind
from engine.sim.script.steps import parse_step
from engine.sim.simulation import Simulation
from tests.engine.sim.projects import ROOT, YARD, load, make_stage, read

HERO, GUARD, SCOUT = range(3)
BUSY = f"""{YARD}
entity "scout" {{
  behaviour "ai/guard.ogt"; Transform {{ position -9 0 4 }}; NavAgent; Perception {{ fov 360 }}
}}
at 0.5 "teleport:hero:-6,0,0"
at 3 "teleport:hero:15,0,15"
"""
PLOTTED = ("hero.Hero.hp", "guard.alert", "guard.Transform.position.z", "Tuning.reach", "guard.sinceSeen")


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    return load(make_stage(tmp_path_factory.mktemp("busy"), BUSY))


@pytest.fixture(scope="module")
def recorded(loaded):
    """A history, and its frame at every tick."""
    history = History(loaded)
    for path in PLOTTED:
        history.watch(path)
    frames = [history.frame()]
    for _ in range(300):
        history.advance(1)
        frames.append(history.frame())
    return history, frames


@pytest.mark.parametrize("tick", [1, 40, 130, 200, 290])
def test_a_kept_frame_says_what_the_simulation_said_at_its_tick(recorded, tick):
    history, frames = recorded
    history.seek(tick)
    frame, simulation = frames[tick], history.simulation
    for index in (GUARD, SCOUT):
        assert frame.read(index, PERCEPTION) == simulation.world.read(index, PERCEPTION)
        assert frame.blackboard(index) == simulation.ai.blackboard(index)
        assert frame.trace(index).events == simulation.ai.trace(index).events
        assert frame.path(index).tolist() == simulation.nav.path_of(index).tolist()
        assert headings(frame, np.array([index]))[0] == pytest.approx(
            senses(simulation.ai, index).heading, abs=1e-5
        )
    behaviour = frame.behaviour(GUARD)
    assert frame.heat(behaviour) == simulation.ai.heat(behaviour)


def test_a_list_of_frames_has_the_timeline_and_the_plots_of_the_run_that_made_them(recorded):
    history, frames = recorded
    listed = FrameList(frames)
    for kind in LASTING:
        assert listed.timeline.spans("guard", kind) == history.timeline.spans("guard", kind) != []
    for path in PLOTTED:
        listed.watch(path)
        np.testing.assert_array_equal(
            *(run.timeline.series[path].rows["value"][-300:] for run in (listed, history))
        )


def test_a_frame_has_the_voices_that_play(recorded):
    history, frames = recorded
    listed = FrameList(frames)
    tick = next(mark.tick for mark in history.timeline.marks("guard") if mark.kind is Kind.SOUND) + 3
    for run in (listed, history):
        run.seek(tick)
    ours, theirs = (
        [(*voice[:3], round(voice.seconds, 4)) for voice in run.loudness(None)] for run in (listed, history)
    )
    assert ours == theirs != []


def test_cones_without_walls_are_those_of_a_simulation_in_the_open(loaded_stage_of):
    history = History(loaded_stage_of(YARD.replace("sight 9; fov 360", "sight 2; fov 70; occlude false")))
    history.advance(100)
    watchers = np.array([GUARD])
    np.testing.assert_allclose(
        FrameList([history.frame()]).cones(watchers, 9), history.cones(watchers, 9), atol=1e-4
    )


def test_nothing_is_shown_as_true_during_a_gap(tmp_path):
    stage, _ = read(make_stage(tmp_path, YARD))
    fields = {"guard": {"AiAgent": {"status": 1}}, "hero": {"Hero": {"hp": 7}}}
    listed = FrameList([from_fields(stage, tick, fields) for tick in (10, 15)], stride=5)
    listed.watch("hero.Hero.hp")
    listed.append(from_fields(stage, 60, fields))
    assert listed.gaps == [range(20, 60)]
    assert listed.timeline.spans("guard", Kind.STATE) == [(10, 20, "patrol"), (60, 61, "patrol")]
    np.testing.assert_array_equal(listed.timeline.series["hero.Hero.hp"].rows["value"], [7, 7, math.nan, 7])
    listed.seek(40)
    assert (listed.tick, listed.frame().tick) == (40, 15)
    assert all(listed.why_not(ability).endswith(".") for ability in Ability)
    with pytest.raises(ValueError, match="does not come after"):
        listed.append(from_fields(stage, 60, fields))


def test_a_list_of_frames_loads_no_kernels():
    code = "import sys, engine.sim.frames.frame_list; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0


@pytest.mark.parametrize(
    ("otherwise", "label"), [("", "Nothing to do"), ("command grumble", "Tell the game: grumble")]
)
def test_a_lane_is_never_named_after_a_check_that_failed(loaded_stage_of, otherwise, label):
    tree = f"tree {{ selector {{ sequence {{ check sees; chase }}; {otherwise} }} }}"
    history = History(loaded_stage_of(guard=tree))
    history.advance(5)
    frame = history.frame()
    assert frame.behaviour(GUARD).nodes[frame.read(GUARD, AI_AGENT)["node"]].test
    assert (frame.doing(GUARD), history.timeline.spans("guard", Kind.NODE)) == (label, [(1, 6, label)])


@pytest.mark.parametrize("on_a_state", [False, True])
@pytest.mark.parametrize(
    ("scope", "stopped"),
    [
        (Scope(), GUARD),
        (Scope(agent="scout"), SCOUT),
        (Scope(is_on=False), None),
        (Scope(agent="gone"), None),
    ],
)
def test_a_breakpoint_stops_only_within_its_scope(loaded, on_a_state, scope, stopped):
    history, breakpoints = History(loaded), Breakpoints()
    alert = loaded.stage.behaviour_of(GUARD).states[1]
    breakpoints.set_scope(Breakpoint(alert.id) if on_a_state else CommandBreak("alarm"), scope)
    stop = history.play([100], breakpoints)
    assert (stop and stop.entity) == stopped


def test_an_input_that_an_edit_has_made_impossible_is_reported(loaded_stage_of):
    history = History(loaded_stage_of())
    history.advance(20)
    history.perform(parse_step("set:hero.Hero.hp=5"))
    history.seek(10)
    history.revise(loaded_stage_of(YARD.replace("hp", "health")))
    history.advance(20)
    assert [(it.code, it.tick) for it in history.warnings if "hp" in it.message] == [("input-failed", 20)]


def test_a_frame_has_a_noise_once_whether_or_not_it_has_been_heard(loaded):
    simulation = Simulation(loaded)
    simulation.advance(3)
    simulation.ai.noise((1, 0, 2), 1.5)
    for _ in range(3):
        assert capture(simulation).noises["loudness"].tolist() == [1.5]
        simulation.advance(1)
