import pytest

from engine.audio.synth.editing import retune
from engine.audio.synth.reader import read_sfx
from engine.audio.synth.recipe import SfxRecipe
from engine.audio.synth.render import RATE, render
from engine.ogt import edits
from engine.ogt.parser import loads
from engine.ogt.problems import Refused, Report
from engine.ogt.spelling import new_file


def read(*lines):
    report = Report()
    return read_sfx(loads(new_file("sfx", *lines), "a.ogt"), None, report), report


@pytest.mark.parametrize(("length", "seconds"), [(1, 0.282), (2, 0.554), (50, 2.73)])
def test_scenario_27_length_scales_all_but_the_tail(length, seconds):
    recipe, _ = read('preset "coin"', f"length {length}")
    assert len(render(recipe)) == pytest.approx(seconds * RATE, abs=1.01)


@pytest.mark.parametrize(
    ("lines", "code", "line"),
    [
        (("preset coin", "gain 2"), "unknown-entry", 5),
        (('preset "boing"',), "unknown-preset", 4),
        (("seed 3",), "no-preset", 3),
        (("preset coin", "pitch high"), "bad-value", 5),
        (("preset 3",), "unknown-preset", 4),
    ],
)
def test_scenario_28_refusals_name_the_line_and_a_fix(lines, code, line):
    with pytest.raises(Refused) as refusal:
        read(*lines)
    (problem,) = refusal.value.problems
    assert (problem.code, problem.line, bool(problem.fix)) == (code, line, True)


def test_the_last_line_wins_and_ranges_clamp_with_a_warning():
    recipe, report = read("pitch 3", "preset coin", "pitch 0", "seed -4", "volume 1e30")
    assert recipe == SfxRecipe("coin", pitch=0.1, volume=4)
    assert [problem.line for problem in report] == [6, 7, 8]
    assert read("preset hit", "seed 2.9")[0].seed == 2


def test_our_loops_load_with_a_warning():
    assert [p.code for p in read("preset fire")[1]] == ["extension"]


def test_a_recipe_reads_back_and_an_edit_changes_the_line_that_counts():
    recipe = SfxRecipe("door", 3, 0.8, 1.5, 0.25)
    assert read_sfx(loads(recipe.text()), None, Report()) == recipe
    document = loads(new_file("sfx", "preset hit", "pitch 2", "pitch 3  # mine"))
    assert edits.apply(document, retune(document, "pitch", 1.5)).text.endswith("pitch 2\npitch 1.5  # mine\n")
