from pathlib import Path

from engine.ogt.assets import Assets
from engine.ogt.spelling import block, new_file
from engine.project import checks
from engine.project.checks import Checker

STAGE = new_file("stage", block('entity "a"', 'behaviour "staged.ogt"', block("Foe", "health 3")))


def check(folder, name, *nodes):
    path = folder / name
    path.write_text(new_file("behaviour", block("tree", block("steps", *nodes))))
    return Checker(Assets.around(path)).check(path)


def test_one_behaviours_stage_does_not_make_anothers_fields_unknown(tmp_path):
    (tmp_path / "stage.ogt").write_text(STAGE)
    nodes = "check Foe.helth", "check Foe.anger", "check Tuning.reach"
    assert [problem.line for problem in check(tmp_path, "staged.ogt", *nodes)] == [6, 7, 8]
    assert [problem.line for problem in check(tmp_path, "other.ogt", *nodes)] == [6]


def test_a_behaviours_problems_come_in_the_order_of_its_lines(tmp_path):
    problems = check(tmp_path, "a.ogt", "check nope", "wait", "wait 1s")
    assert [problem.code for problem in problems] == ["unknown-operand", "bad-value", "bad-number"]


def test_every_problem_is_listed(tmp_path):
    assert len(check(tmp_path, "a.ogt", *["stop 1"] * 600, "wait")) == 601


def test_a_check_that_raises_is_a_problem_of_that_file_alone(tmp_path, monkeypatch):
    (tmp_path / "a.ogt").write_text(new_file("mix"))
    (tmp_path / "b.ogt").write_text(new_file("behaviour", block("tree", "wait")))
    monkeypatch.setitem(checks._READERS, "mix", lambda *_: 1 / 0)
    problems = Checker(Assets.around(tmp_path)).check_all([tmp_path / "a.ogt", tmp_path / "b.ogt"])
    assert [(Path(each.file).name, each.code) for each in problems] == [
        ("a.ogt", "check-failed"),
        ("b.ogt", "bad-value"),
    ]
