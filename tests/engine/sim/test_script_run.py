import json

import numpy as np
import pytest
import soundfile

from engine.sim.script.actions import ACTIONS
from engine.sim.script.runner import ScriptRun
from engine.sim.script.steps import parse_script
from tests.engine.sim.projects import ROOT, YARD


@pytest.fixture
def run_script(simulate, tmp_path):
    def run_script(script, ticks=None, body=YARD):
        run = ScriptRun(simulate(body), parse_script(script), tmp_path / "out", (lines := []).append)
        run.run(ticks)
        run.lines = lines
        return run

    return run_script


def written(run):
    return {path.name: json.loads(path.read_text()) for path in run.out.written}


@pytest.mark.parametrize(
    ("script", "ticks", "end", "warnings"),
    [
        ("1:seed:1", None, 60, 0),
        ("1:seed:1", 100, 100, 0),
        ("1:seed:1", 30, 30, 1),
        ("0.5:quit;1:seed:1", 100, 30, 0),
        ("0.5:pause;1:seed:1", 100, 30, 1),
        ("0.5:pause;0.5:advance:40;1:resume", 100, 100, 0),
        ("0:advance:3600;1:quit", None, 60, 0),
        ("0:advance:3601", None, 0, 1),
        ("0:advance:50", 20, 20, 0),
        ("0:dance;0.1:teleport:nobody:1,2", None, 6, 2),
    ],
)
def test_when_a_run_ends(run_script, script, ticks, end, warnings):
    run = run_script(script, ticks)
    assert (run.simulation.tick, len(run.warnings)) == (end, warnings)


def test_steps_of_one_time_run_as_written_around_an_advance(run_script):
    run = run_script("1:get:Tuning;1:advance:30;1:get:Tuning.reach;1.25:get:hero.Hero")
    assert [(each["tick"], each["value"]) for each in written(run).values()] == [
        (60, {"reach": 1.5}),
        (75, {"hp": 100}),
        (90, 1.5),
    ]
    assert run.lines[-1] == "INFO tick 90: get Tuning.reach = 1.5"


def test_the_dumps(run_script):
    script = "0:teleport:hero:-6,0,4;0.5:dump_ai:guard:a.json;0.5:dump_nav:#1.1"
    run = run_script(script + ";0.5:dump_entity:hero;0.5:dump_world")
    mind, path, hero, world = written(run).values()
    assert list(written(run))[:2] == ["a.json", "dump_nav-000030.json"]
    assert (mind["state"], mind["node"], mind["blackboard"]["target"]) == (
        "alert",
        "chase",
        {"entity": 2**32},
    )
    assert (path["entity"], path["status"], path["target"]) == ("guard", "moving", {"x": -6, "y": 0, "z": 4})
    assert (hero["id"], hero["components"]["og.Transform"]["position"]) == ("#0.1", [-6, 0, 4])
    assert (hero["components"]["Hero"], world["resources"]["og.Audio"]["sfx"]) == ({"hp": 100}, 1)
    assert (world["tick"], world["hash"]) == (30, run.simulation.hash())
    assert sum(each["count"] for each in world["archetypes"]) == world["entities"] == 3
    assert run.raised == [{"tick": 0, "entity": "guard", "name": "alarm", "args": ()}]


def test_listen_gives_the_latest_seconds_and_less_early_on(run_script):
    run = run_script("0:listen;0.25:listen;2.5:play:bite;3:listen:a.wav:0.25;3:listen:9")
    none, early, late, capped = (soundfile.read(path)[0] for path in run.out.written)
    assert [len(each) for each in (none, early, late, capped)] == [0, 12_000, 12_000, 96_000]
    assert not capped[:72_000].any()
    assert np.abs(capped[72_000:72_800]).max() > 0.1


@pytest.mark.parametrize(
    "name", ["../x", "a/../../x", "{folder}/x", ".x", "a/.x", r"C\:x", r"..\\x", "link/x", "a/"]
)
def test_output_stays_inside_its_folder(run_script, tmp_path, name):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/link").symlink_to(tmp_path)
    run = run_script(f"0:dump_world:{name.format(folder=tmp_path)}")
    assert (run.out.written, len(run.warnings), (tmp_path / "x").exists()) == ([], 1, False)


def test_a_name_used_twice_gets_a_number(run_script):
    run = run_script(";".join(["0:dump_world:sub/a.json"] * 3))
    assert (list(written(run)), len(run.warnings)) == (["a.json", "a-2.json", "a-3.json"], 2)


def test_help_and_the_manual_list_every_action(run_script):
    lines, manual = run_script("0:help").lines, (ROOT / "docs/scripts.md").read_text()
    for name, line in zip(ACTIONS, lines, strict=True):
        assert line.startswith(f"INFO tick 0: {name}")
        assert f"`{name}" in manual
