import multiprocessing
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from engine.ogt.assets import Assets
from engine.progress import Progress
from engine.project.playtesting import play_stage
from engine.sim.playtest import workers
from engine.sim.playtest.junit import junit_xml
from engine.sim.playtest.play import play
from engine.sim.playtest.results import Playtest
from engine.sim.script.steps import tick_at
from engine.sim.spawning import step_times
from tests.engine.sim.projects import YARD, make_stage, read

SEEN_AT_ONE = YARD + 'duration 3; at 1 "teleport:hero:-6,0,0"\n'

RULINGS = {
    "expect 1 guard.state is patrol": (True, 60),
    "expect 1.1 guard.state is patrol": (False, 66),
    "expect by 2 guard.sees": (True, 61),
    "expect by 1 guard.sees": (False, 60),
    "expect by 3 command alarm { from 2 }": (False, 180),
    "expect always guard.state is patrol { until 1 }": (True, 60),
    "expect always hero.Hero.hp is 100": (False, 62),
    "expect always guard.target is hero { from 1.5 }": (True, 180),
    "expect never command bite": (False, 61),
    'expect never guard.node is "wander"': (True, 180),
    "expect never distance guard hero below 3": (False, 60),
    "expect always silence": (False, 62),
    "expect by 1 sound": (False, 60),
    "expect by 2 sound": (True, 62),
    "expect 0 guard.sees": (False, 0),
}


def test_each_kind_of_expectation_can_pass_and_can_fail(loaded_stage_of):
    outcomes = play(loaded_stage_of(SEEN_AT_ONE + "\n".join(RULINGS)), 0).outcomes
    assert dict(zip(RULINGS, ((each.passed, each.tick) for each in outcomes), strict=True)) == RULINGS
    assert outcomes[1].found == "guard.state is alert"


@pytest.mark.parametrize("count", [1, 2])
def test_a_soak_finds_the_seeds_that_fail(tmp_path, count):
    path = make_stage(tmp_path, YARD + 'at 1 "teleport:hero:-6,0,0" { vary 0.5 }; expect by 1.1 guard.sees')
    result = play_stage(path, Assets.around(path), 8, Progress(), count)
    assert [run.seed for run in result.seeds] == list(range(8))
    stage = read(path)[0]
    late = [seed for seed in range(8) if tick_at(step_times(stage, seed)[0][0], 60) >= 66]
    assert [failure.seed for failure in result.failures] == late != []
    suite = ElementTree.fromstring(junit_xml(Playtest([result], [])))
    assert (suite.get("tests"), len(suite.findall(".//failure"))) == ("8", len(result.failures))
    missed = [part.text for part in Playtest([result], []).never_ran]
    assert ("to search" in missed, "wander" in missed, "chase" in missed) == (True, True, False)


@pytest.mark.parametrize("count", [None, 500])
def test_no_more_processes_play_than_windows_can_wait_on(monkeypatch, count):
    others = []

    def stand_in(_load):
        """For a process that fails to start, so that its share is played here."""
        pipe, far_end = multiprocessing.Pipe()
        far_end.close()
        others.append(SimpleNamespace(pipe=pipe, is_ready=False, owed=[], stop=pipe.close))
        return others[-1]

    monkeypatch.setattr(workers, "_Worker", stand_in)
    monkeypatch.setattr(workers, "_cores", lambda: 256)
    monkeypatch.setattr(workers, "WORTH_SHARING_SECONDS", 1e-12)
    with workers.Workers(lambda _variant, seed, _progress: seed, None, count) as pool:
        played = [seed for _, seed in pool.play((workers.Run(None, n) for n in range(300)), lambda _: None)]
    assert (1 + len(others), sorted(played)) == (61, list(range(300)))


def test_a_stuck_agent_is_reported(loaded_stage_of):
    body = 'floor { size 9 9; wall { size 1 3 9 } }; duration 4; entity "a" { Transform { position -2 0 0 }'
    (flag,) = play(loaded_stage_of(body + "; NavAgent { target 3 0 0; seeking true } }"), 0).stuck
    assert flag.sentence == "a wants to move and gets nowhere."
