from engine.ogt.assets import Assets
from engine.ogt.spelling import block, new_file
from engine.project.checks import MAX_LISTED, Checker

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


def test_a_flood_of_warnings_is_cut_short_and_hides_no_error(tmp_path):
    problems = check(tmp_path, "a.ogt", *["stop 1"] * (MAX_LISTED + 9), "wait")
    assert len(problems) == MAX_LISTED + 1
    assert (problems[0].code, problems[-1].message) == ("bad-value", "10 more problems are not listed.")
