"""Watching and driving a stand-in game through the editor's model, with no window."""

import os
import time

import numpy as np
import pytest

from engine.ai.breakpoints import Breakpoint
from engine.ai.components import AI_AGENT
from engine.editor.attach.model import Address, Attachment
from engine.editor.attach.predictions import Predictions
from engine.editor.behaviour.blackboard import Blackboard
from engine.editor.mix.editor import MixEditor
from engine.editor.simulate.console import Console
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.layers.inputs import InputLayer
from engine.editor.simulate.live_values import LiveValues
from engine.editor.simulate.model import SimulationModel
from engine.link import live_run, probe
from engine.nav.components import NAV_AGENT
from engine.ogt.problems import Report
from engine.project.loading import load_stage_file
from engine.sim.frames.capture import capture
from engine.sim.frames.sight import target_of
from engine.sim.history.breakpoints import CommandBreak, ConditionBreak
from engine.world.components import TRANSFORM
from tests.engine.link.stand_in import closed_port, stand_in

BOTH = pytest.mark.parametrize("build", ["early", "late"])


class User:
    def __init__(self, session):
        self.session, self.notices = session, []
        self.run, self.game = session.model(SimulationModel), session.model(Attachment)
        session.jobs.wait()
        session.noticed.connect(lambda text, severity: severity and self.notices.append(text))

    def until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, self.notices
            time.sleep(0.01)
            self.session.advance(0.01)

    def attach(self, port):
        self.game.address = Address(port)
        self.game.attach()
        self.until(lambda: self.game.is_attached or not self.game.link)

    def step(self, ticks):
        wanted = self.run.tick + ticks
        self.run.step(ticks)
        self.until(lambda: self.run.tick == wanted)

    def told(self, words):
        self.until(lambda: any(words in text for text in self.notices))
        return sum(words in text for text in self.notices)


@pytest.fixture
def user(session, monkeypatch):
    monkeypatch.setattr("engine.editor.simulate.stage_loader.StageLoader._load", lambda self: None)
    monkeypatch.setattr(probe, "SLOW_SECONDS", 60)
    monkeypatch.setattr("engine.link.driver.IDLE_SECONDS", 0.05)
    return User(session)


def other_stage(demo, text):
    (path := demo / "playbench/zz.ogt").write_text(f"type stage\nversion 1\n---\n{text}")
    return path


def test_nothing_connects_unasked_and_the_default_port_is_origins(user):
    assert (user.game.link, user.game.address.port, probe.HOST) == (None, 47800, "127.0.0.1")


@BOTH
def test_frames_show_what_the_game_holds(user, keep, build, monkeypatch):
    for name in ("ws_proxy", "http_proxy", "https_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{closed_port()}")
    monkeypatch.setenv("no_proxy", "")
    with stand_in(keep, build) as game:
        while not game.sim.get("guard.Perception.sees"):
            game.run(10)
        game.run(60)
        user.attach(game.port)
        user.step(1)
        ours, truth = user.run.frame, capture(game.sim)
        assert [each.name for each in ours.stage.entities] == ["hero", "guard", "sentry", "imp", "runt"]
        for index in range(5):
            assert ours.trace(index).path[-1].id == truth.trace(index).path[-1].id
            np.testing.assert_array_equal(ours.poses[index], truth.poses[index])
        assert (ours.doing(1), target_of(ours, 1)) == ("chase", 0)
        np.testing.assert_allclose(ours.path(0), truth.path(0), atol=1e-5)
        assert ours.blackboard(1)["targetDistance"].value == pytest.approx(
            truth.blackboard(1)["targetDistance"].value, abs=0.2
        )
        assert ours.read(0, ours.stage.records.resources["Game"]) == {"alarm": True}
        user.step(40)
        assert len(user.run.source.gaps) == 1
        assert user.notices == []


@BOTH
def test_the_game_is_driven(user, keep, build):
    with stand_in(keep, build) as game:
        user.attach(game.port)
        user.step(5)
        run, inputs, stops = user.run, user.session.model(RecordedInputs), []
        user.game.take_snapshot()
        assert inputs.set_field("guard.NavAgent.acceleration", 7.0)
        user.until(lambda: run.frame.read(1, NAV_AGENT)["acceleration"] == 7)
        user.session.model(MixEditor).set_bus("music", {"volume": 0.25})
        inputs.teleport(1, (-8, 0, -5))
        user.step(1)
        assert game.sim.get("Audio.music") == 0.25
        assert game.sim.get("guard.Transform.position.x") == pytest.approx(-8, abs=0.1)
        assert not inputs.noise((0, 0, 0)) and user.told("only new values")
        game.write = lambda *_: False
        inputs.set_field("guard.NavAgent.speed", 2.0)
        assert user.told("refused to set `guard.og.NavAgent.speed`") == 1

        run.stopped.connect(stops.append)
        run.breakpoints.add(CommandBreak("alarm"))
        run.breakpoints.add(Breakpoint(run.stage.behaviour_of(1).states[1].id))
        game.plant(30, "teleport", "hero", (-11, 0, -5))
        run.play()
        user.until(lambda: stops)
        assert user.told("does not report its commands") == 1
        assert (game.paused, run.playing, run.frame.doing(1)) == (True, False, "alert")
        assert "guard entered the state alert" in stops[0].sentence
        assert f"paused at tick {game.sim.tick}, up to" in stops[0].sentence

        run.breakpoints.add(ConditionBreak("guard.state is chase"))
        user.game.record_every_tick(True)
        run.play()
        user.until(lambda: stops[1:])
        assert stops[1].sentence.endswith(f"came to hold at tick {game.sim.tick}. The game paused there.")

        user.game.go_back(user.game.snapshots[0])
        user.until(lambda: user.game.earlier)
        assert (game.sim.tick, run.first_tick, run.tick, run.frame.doing(1)) == (5, 0, 5, "patrol")
        assert user.game.earlier[0].timeline.last_tick == stops[1].tick
        game.snapshots.clear()
        user.game.go_back(user.game.snapshots[0])
        assert user.told("cannot go back to tick 5") == 1
        run.play()
        user.until(lambda: run.tick > 6)
        user.game.detach()
        user.until(lambda: not game.paused)
        assert "save_scene" not in game.calls


def test_going_back_to_the_present_tick_stays_attached(user, keep):
    with stand_in(keep) as game:
        user.attach(game.port)
        user.game.take_snapshot()
        user.until(lambda: user.game.snapshots)
        user.game.go_back(user.game.snapshots[0])
        user.until(lambda: user.game.earlier)
        assert user.game.is_attached


def test_live_values_are_readable_and_what_a_game_refuses_is_greyed(user, keep):
    def shown(schema):
        return {each.field.name: each.read() for each in values.bindings(schema)}

    with stand_in(keep) as game:
        game.run(400)
        assert 0 < abs(game.sim.get("guard.Transform.position.y")) < 1e-5
        user.attach(game.port)
        user.step(1)
        values, layer = LiveValues(user.session, "guard"), InputLayer(user.session)
        assert shown(TRANSFORM)["position"][1] == 0
        mind = shown(AI_AGENT)
        assert (mind["behaviour"], mind["state"], mind["node"]) == ("guard", "chase", "Chase at Tuning.chase")
        values.bindings(user.run.stage.records.resources["Tuning"])[0].write(2.5, None)
        user.until(lambda: game.sim.get("Tuning.chase") == 2.5)
        assert user.session.model(Console).run("set:guard.Perception.fov=20") == []
        user.until(lambda: game.sim.get("guard.Perception.fov") == 20)
        reasons = [tool.why_not() for tool in layer.tools] + [each.why_not for each in layer.actions(None)]
        assert len(reasons) == 5 and all("live game" in each for each in reasons)
        board = user.session.model(Blackboard)
        assert ("blackboard key" in board.why_fixed("alert"), board.why_fixed("Tuning.chase")) == (True, "")
        user.game.detach()
        assert "recording" in values.why_fixed and all(
            each.field.output for each in values.bindings(TRANSFORM)
        )


def test_only_its_own_old_dumps_are_cleared_away(user, keep, demo):
    (folder := demo / "og-out").mkdir()
    names = ["playbench-0123abcd-1.json", "playbench-notes.json", "playbench-0123abcd-2.json"]
    for name in names:
        (folder / name).touch()
    for name in names[:2]:
        os.utime(folder / name, (0, 0))
    with stand_in(keep) as game:
        user.attach(game.port)
    assert {path.name for path in folder.iterdir()} == {*names[1:]}


def test_no_game_and_a_published_build_get_one_notice(user, keep):
    user.attach(closed_port())
    with stand_in(keep, "published") as game:
        user.attach(game.port)
    assert [text[:25] for text in user.notices] == ["No game is listening on p", "This is a published build"]
    assert user.game.live is None


def test_a_fault_ends_the_link_and_keeps_the_recording(user, keep, monkeypatch):
    faults = {
        "cannot be read": lambda reply: reply[:-9],
        "Expected `int`": lambda reply: reply.replace('"tick": ', '"tick": "x", "was": '),
        "belongs to another call": lambda reply: reply.replace('"id": ', '"id": 9', 1),
        "more than 16 MB": lambda reply: " " * (17 << 20),
        "has quit or restarted": lambda reply: game.hang_up(),
        "has not answered": lambda reply: monkeypatch.setattr(probe, "SILENT_SECONDS", 0.1) or None,
    }
    with stand_in(keep) as game:
        for words, fault in faults.items():
            game.tamper, user.notices = lambda method, reply: reply, []
            user.attach(game.port)
            user.step(1)
            if words == "has not answered":
                monkeypatch.setattr(probe, "SILENT_SECONDS", 1)
            game.tamper = lambda method, reply, fault=fault: fault(reply) if method == "state" else reply
            user.until(lambda: not user.game.link)
            assert len(user.notices) == 1 and words in user.notices[0]
            assert user.run.last_tick == user.run.first_tick + 1 == game.sim.tick


def test_a_slow_game_a_reload_a_restart_and_a_full_recording_are_told_once(user, keep, demo, monkeypatch):
    for module in ("sampler", "watcher"):
        monkeypatch.setattr(f"engine.link.{module}.SURVEY_SECONDS", 0)
    with stand_in(keep) as game:
        start = game.snapshot()["id"]
        user.attach(game.port)
        user.step(3)
        monkeypatch.setattr(probe, "SLOW_SECONDS", 0)
        game.systems = [*game.systems, "jump"]
        user.told("reloaded its code")
        with game.lock:
            game.restore(start)
        user.told("started again from tick 0")
        assert user.game.earlier[0].timeline.last_tick == 3
        guard = demo / "assets/ai/guard.ogt"
        guard.write_text(guard.read_text() + "# edited\n")
        user.told("guard.ogt changed")
        monkeypatch.setattr(live_run, "MAX_BYTES", user.game.live.size)
        user.step(1)
        assert [user.told(words) for words in ("slow to answer", "reloaded its code", "has detached")] == [
            1
        ] * 3
        assert len(user.notices) == 5


@BOTH
def test_a_crowd_past_the_cap_is_told(user, demo, build):
    props = 'entity "rock"\n' * 2
    crowd = "".join(
        f'entity "a{n}" {{\nNavAgent\nTransform {{\nposition {n} 0 1\n}}\n}}\n' for n in range(260)
    )
    with stand_in(other_stage(demo, props + crowd), build) as game:
        user.attach(game.port)
        assert user.notices == ["The game has 260 agents and targets, and only 256 of them can be shown."]
        assert user.run.frame.poses["position"][:, 0].tolist() == list(range(256))


def test_another_behaviour_than_the_files_lights_no_card(user, keep, demo):
    with stand_in(keep) as game:
        guard = demo / "assets/ai/guard.ogt"
        guard.write_text(
            guard.read_text().replace("  state patrol {", "  state nap {\nstop\n}\nstate patrol {")
        )
        game.run(20)
        user.attach(game.port)
        user.step(1)
        assert user.told("does not match guard.ogt") == 1
        assert user.run.frame.trace(1) is None and user.run.frame.trace(2)


def test_dumps_are_read_only_in_the_output_folder(user, keep, tmp_path):
    with stand_in(keep, out=tmp_path / "elsewhere") as game:
        game.run(5)
        user.attach(game.port)
        user.step(1)
        (folder := keep.parents[1] / "og-out").mkdir()
        for file in (files := list(game.out.iterdir())):
            (folder / file.name).symlink_to(file)
        user.step(70)
        assert user.told("dumps do not arrive") == 1
        assert "elapsed" not in user.run.frame.blackboard(1) and files == list(game.out.iterdir())
        assert user.run.frame.doing(1) == "patrol"


@BOTH
def test_names_stay_text_in_a_made_stage(user, demo, build):
    name = 'a"\n}\nat 0 <b>x;0:quit'
    spelt = name.replace('"', '\\"').replace("\n", "\\n")
    agent = 'entity "{}" {{\nbehaviour "ai/sentry.ogt"\nNavAgent\nPerception {{\nsight 3.3\n}}\n}}\n'
    with stand_in(other_stage(demo, agent.format(spelt) + agent.format("")), build) as game:
        game.run(3)
        user.attach(game.port)
        user.step(1)
        user.session.model(Predictions).make_stage()
        user.session.jobs.wait()
        path, report = demo / "playbench/game-at-4.ogt", Report()
        stage = load_stage_file(path, user.session.project.assets, report).stage
        agents = {each.name: each.components["Perception"] for each in stage.entities if each.behaviour}
        assert list(agents) == ([name, "unnamed-4-1"] if build == "late" else [name])
        assert (agents[name], report.errors) == ({"sight": 3.3}, [])
        assert build == "late" or user.told("no name of their own cannot be listed, so 1 of 2")
