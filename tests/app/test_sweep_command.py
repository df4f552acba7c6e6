import csv
import json

import pytest

from tests.engine.sim.projects import line_of, make_stage
from tests.engine.sim.test_sweeps import OPEN_FIELD, SEES, SIGHT

KEPT = f'sweep "half" {{ vary {SIGHT} 4 16 3; seeds 12; outcome "{SEES}"; goal solve }}'


@pytest.fixture
def stage(tmp_path):
    return make_stage(tmp_path, f"{OPEN_FIELD}measure first guard.sees; {KEPT}", idle="tree { wait 9 }")


def test_the_json_the_table_and_a_single_run_agree(playbench, stage, tmp_path):
    axes = "--vary", f"{SIGHT}=6:12:2", "--vary", "guard.Perception.hearing=1:2:2"
    code, out, _ = playbench("sweep", stage, *axes, "--seeds", 9, "--csv", tmp_path / "t.csv", "--json")
    points, line = json.loads(out)["points"], line_of(stage, "expect")
    assert (code, points[2]["values"]) == (0, {SIGHT: 12, "guard.Perception.hearing": 1})
    counts = [
        (each["line"], each["passed"], each["runs"]) for point in points for each in point["expectations"]
    ]
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert counts == [(line, int(row["passed"]), 9) for row in rows[::2]]
    assert counts[0][1] == counts[1][1] < counts[2][1] == int(rows[5]["runs"])
    settings = "--set", f"{SIGHT}=12", "--set", "guard.Perception.hearing=1"
    assert (
        json.loads(playbench("run", stage, *settings, "--seed", 5, "--json").out)["hash"]
        == points[2]["hashes"][5]
    )


def test_a_solve_by_line_and_a_kept_one_give_one_answer(playbench, stage):
    half = "--solve", f"{line_of(stage, 'expect')}=0.5", "--seeds", 12
    solution = json.loads(playbench("sweep", stage, "--vary", f"{SIGHT}=4:16:3", *half, "--json").out)[
        "solution"
    ]
    assert solution["interval"][0] < 10 < solution["interval"][1]
    assert (
        f"sight {solution['values'][SIGHT]:g} m gives 50%" in playbench("sweep", stage, "--kept", "half").out
    )
    assert (
        json.loads(playbench("sweep", stage, "--vary", f"{SIGHT}=1:2:2", *half, "--json").out)["solution"]
        is None
    )


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "no number to vary"),
        (["--vary", SIGHT], "FIELD=LO:HI:COUNT"),
        (["--vary", f"{SIGHT}=1:nan:3"], "FIELD=LO:HI:COUNT"),
        (["--vary", f"{SIGHT}=1:2:1e30"], "fewer values"),
        (["--vary", "guard.Percepton.sight=1:2"], "`Perception`"),
        (["--vary", f"{SIGHT}=1:2", "--solve", "2=0.5"], "holds no expectation"),
        (["--vary", f"{SIGHT}=1:2", "--seeds", 0], "Give 1 to"),
        (["--kept", "halve"], "`half`"),
    ],
)
def test_a_faulty_question_gets_its_fix(playbench, stage, words, said):
    code, out, _ = playbench("sweep", stage, *words, "--json")
    (problem,) = json.loads(out)["problems"]
    assert (code, problem["file"], said in f"{problem['message']} {problem['fix']}") == (2, str(stage), True)


def test_the_table_replaces_no_other_file(playbench, stage):
    before = stage.read_text()
    assert playbench("sweep", stage, "--vary", f"{SIGHT}=1:2", "--csv", stage).code == 1
    assert stage.read_text() == before
