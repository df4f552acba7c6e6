import json
import subprocess
import sys

import engine
from tests.app.test_command_line import MAIN


def test_the_guard_sees_the_hero_and_chases_him_up_the_stairs(demo):
    run, states = engine.load_stage(demo / "playbench/keep.ogt"), []
    while run.get("guard.Transform.position.y") < 3 and run.seconds < 30:
        run.step(6)
        states.append(run.get("guard.state"))
    assert list(dict.fromkeys(states)) == ["patrol", "alert", "chase"]
    assert run.holds("guard.Transform.position.y above 3")


def test_two_processes_end_a_minute_on_one_hash(demo):
    command = [sys.executable, MAIN, "run", demo / "playbench/keep.ogt", "--ticks", "3600", "--json"]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE, cwd=demo) for _ in range(2)]
    first, second = (json.loads(process.communicate()[0]) for process in both)
    assert (first["tick"], first["hash"], first["warnings"]) == (3600, second["hash"], [])
