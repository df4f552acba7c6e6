import hashlib
import json
import subprocess
import sys

import pytest

from tests.engine.sim.projects import ROOT, YARD, make_stage


def test_two_processes_end_a_minute_of_the_demo_on_one_hash_and_the_same_sound(demo, tmp_path, playbench):
    words = [
        "run",
        demo / "playbench/keep.ogt",
        "--commands",
        "20:obstacle:gate:close",
        "--ticks",
        "3600",
        "--json",
    ]
    code, out, _ = playbench(*words, "--audio", tmp_path / "a.wav")
    other = subprocess.check_output([sys.executable, ROOT / "main.py", *words, "--audio", tmp_path / "b.wav"])
    ours, theirs, silent = json.loads(out), json.loads(other), json.loads(playbench(*words)[1])
    assert (code, ours["tick"]) == (0, 3600)
    assert ours["hash"] == theirs["hash"] == silent["hash"]
    assert ours["audio"] == theirs["audio"]
    assert ours["audio"]["wavSha256"] == hashlib.sha256((tmp_path / "a.wav").read_bytes()).hexdigest()
    assert (tmp_path / "a.wav").stat().st_size == 44 + 60 * 48_000 * 4
    assert "alarm" in {command["name"] for command in ours["raised"]}


def test_a_plain_run_prints_its_files_and_its_hash(tmp_path, playbench):
    stage = make_stage(tmp_path, YARD)
    code, out, err = playbench("run", stage, "--commands", "1:dump_ai:guard;1:nope", "--out", tmp_path / "o")
    assert (code, out.splitlines()[0]) == (0, str(tmp_path / "o/dump_ai-000060.json"))
    assert out.splitlines()[1].split()[::2] == ["tick", "hash", "entities"]
    assert "\nWARN tick 60: `nope`" in err


def test_a_malformed_script_runs_nothing(tmp_path, playbench):
    words = "run", make_stage(tmp_path, YARD), "--commands", "1:dump_world;0:quit", "--out", tmp_path / "o"
    code, _, err = playbench(*words)
    assert (code, "Step 2" in err, (tmp_path / "o").exists()) == (2, True, False)


def test_a_faulty_stage_names_its_line_and_the_rest_runs(tmp_path, playbench):
    code, out, err = playbench("run", make_stage(tmp_path, "bogus\n" + YARD), "--ticks", "5", "--json")
    assert (code, json.loads(out)["tick"], "stage.ogt:4:1: error" in err) == (1, 5, True)


@pytest.mark.parametrize(
    "words",
    [
        ["missing.ogt"],
        ["assets/ai/guard.ogt"],
        ["assets"],
        ["playbench/stage.ogt", "--audio", "playbench/stage.ogt/a.wav"],
        ["playbench/stage.ogt", "--audio", "a.wav", "--ticks", "999999"],
    ],
)
def test_what_cannot_run_is_refused(tmp_path, playbench, monkeypatch, words):
    make_stage(tmp_path, YARD)
    monkeypatch.chdir(tmp_path)
    code, out, _ = playbench("run", *words, "--json")
    assert (code, json.loads(out)["problems"][0]["severity"]) == (1, "error")


def test_the_demo_meets_its_expectations(demo, playbench):
    code, out, _ = playbench("test", demo, "--json")
    assert (code, json.loads(out)["failures"]) == (0, [])
    assert json.loads(out)["passed"] > 0


def test_a_failed_expectation_says_how_to_open_it(tmp_path, playbench, monkeypatch):
    stage = make_stage(tmp_path, YARD + "expect 0.5 guard.sees").relative_to(tmp_path)
    monkeypatch.chdir(tmp_path)
    code, out, _ = playbench("test", tmp_path, "--seeds", "2", "--junit", tmp_path / "j.xml")
    assert (code, out.splitlines()[-1]) == (1, "0 passed, 2 failed, 2 warnings")
    assert f"playbench {stage} --seed 1 --ticks 30" in out
    assert "never ran: to alert" in out
    assert (tmp_path / "j.xml").read_text().count("<failure") == 2


@pytest.mark.parametrize("body", [YARD, YARD + "expect 1 guard.state is patrol; expect 1 guard.nope"])
def test_expecting_nothing_or_something_faulty_fails(tmp_path, playbench, body):
    assert playbench("test", make_stage(tmp_path, body))[0] == 1
