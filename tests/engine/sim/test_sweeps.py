import csv
import io
import multiprocessing
import random
from types import SimpleNamespace

import numpy as np
import pytest

from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.ogt.schema import Field, Kind
from engine.progress import Cancelled, Progress
from engine.project.loading import load_stage_file
from engine.project.sweeping import plan_sweep, with_values
from engine.sim.playtest.estimates import Rate
from engine.sim.playtest.places import find_places
from engine.sim.playtest.results import BriefResult
from engine.sim.script.verbs import Mistake
from engine.sim.simulation import Simulation
from engine.sim.tuning.kept import kept_sweeps, sweep_text
from engine.sim.tuning.question import Axis, Goal, Question
from engine.sim.tuning.results import Point, SweptNumber
from engine.sim.tuning.solving import solve
from engine.sim.tuning.table import sweep_csv
from engine.sim.tuning.tunables import find_tunable, written_numbers
from tests.engine.sim.projects import YARD, line_of, load, make_stage, read, write

# The hero stands anywhere from 5 to 15 m from a guard who sees all round.
OPEN_FIELD = """
duration 0.05
entity "guard" { behaviour "ai/idle.ogt"; Perception { sight 8; fov 360 } }
entity "hero" { Transform { position 10 0 0 }; Perceivable; vary { Transform.position.x 5 } }
expect by 0.05 guard.sees
"""
SIGHT, SEES = "guard.Perception.sight", "by 0.05 guard.sees"
CHASE = YARD + 'duration 2; at 0.3 "teleport:hero:-6,0,1" { vary 0.3 }; expect by 2 command bite\n'


@pytest.fixture
def field(tmp_path):
    return make_stage(tmp_path, OPEN_FIELD, idle="tree { wait 9 }")


def swept(path, *axes, workers=1, **question):
    asked = Question(tuple(Axis(*axis) for axis in axes), **question)
    return plan_sweep(path, Assets.around(path), asked, Progress()).run(Progress(), workers)


def test_the_curve_is_the_one_that_geometry_gives_and_its_intervals_cover_it(field):
    points, covered = swept(field, (SIGHT, 4, 16, 5), seeds=401).points, []
    assert [point.value for point in points] == [4, 7, 10, 13, 16]
    assert [point.rate(0).share for point in points[::4]] == [0, 1]
    for point in points[1:4]:
        truth = (point.value - 5) / 10
        assert point.rate(0).allows(truth)
        blocks = np.reshape([run.passes[0] for run in point.runs[1:]], (20, 20))
        covered += [Rate(int(block.sum()), 20).allows(truth) for block in blocks]
    assert 0.87 <= np.mean(covered) < 1


def test_the_solved_value_is_the_one_that_geometry_gives(field):
    result = swept(field, (SIGHT, 0, 20, 3), seeds=60, outcome=SEES, goal=Goal.SOLVE, target=0.3)
    point, (low, high), fresh, fresh_seeds, is_confirmed = result.solution
    assert low <= min(8, point.value) <= max(8, point.value) <= high < low + 3.5
    assert (fresh.runs, set(fresh_seeds) & set(result.seeds), is_confirmed) == (60, set(), fresh.allows(0.3))
    simulation, distances = Simulation(load(field), restartable=True), []
    for seed in fresh_seeds:
        simulation.restart(seed)
        distances.append(simulation.get("hero.Transform.position.x"))
    assert fresh.passed == sum(distance <= point.value for distance in distances)


def solved(holds, target, seeds=40, kind=Kind.F32):
    """The solver alone, on a rule that says whether a seed passes at a value from 0 to 100."""

    def play(wanted, seeds):
        points = [Point(values, np.zeros(1, int)) for values in wanted]
        for point in points:
            for seed in seeds:
                point.add(BriefResult(seed, bytes([holds(point.value, seed)]), (), ""))
        result.points += points * (seeds == result.seeds)
        return points

    question, number = Question((Axis("x", 0, 100),), target=target), SweptNumber("x", "x", "", 0)
    result = SimpleNamespace(
        question=question, numbers=[number], seeds=range(seeds), outcome=0, points=[], solution=None
    )
    field = Field("x", kind, 0)
    play([(("x", value),) for value in question.axes[0].values(field)], result.seeds)
    solve(result, field, play)
    return result


@pytest.mark.parametrize(("target", "sign"), [(0.5, 1), (0.2, -1)])
def test_a_solution_s_interval_covers_the_truth_about_as_often_as_it_claims(target, sign):
    dice, covered, confirmed, truth = random.Random(2), 0, 0, 50 if sign > 0 else 62
    for _ in range(150):
        limits = [dice.uniform(30, 70) for _ in range(80)]
        solution = solved(lambda value, seed, at=limits: sign * value > sign * at[seed], target).solution
        covered += solution.interval[0] <= truth <= solution.interval[1]
        confirmed += solution.is_confirmed
    assert 0.92 <= covered / 150 < 1
    assert 0.75 <= confirmed / 150 <= 0.92  # two samples differ more than one does from the truth


def test_a_solve_says_when_there_is_no_answer_or_more_than_one():
    weak, step = (
        solved(lambda value, seed: seed < value / 10, 0.5),
        solved(lambda value, _: value > 41.3, 0.5),
    )
    assert (weak.solution, step.solution) == (None, None)
    assert "stays between 0% and 25%" in weak.conclusion
    assert "jumps from 0% at 41.3 to 100% at 41.3" in step.conclusion
    hill = solved(lambda value, seed: abs(value - 50) < seed, 0.5)
    assert (hill.is_monotonic, weak.is_monotonic, hill.solution.point.value) == (
        False,
        True,
        pytest.approx(30.5, abs=1),
    )
    assert "rises and falls" in hill.conclusion
    whole = solved(lambda value, seed: value > seed + 20, 0.5, kind=Kind.U32)
    assert all(point.value % 1 == 0 for point in whole.points)
    assert whole.solution.point.value == 40


def test_a_ranking_puts_first_the_number_that_moves_the_rate_most(field):
    axes = ("guard.Perception.hearing", 1, 20, 2), ("hero.Transform.position.z", 0, 3, 2), (SIGHT, 4, 16, 2)
    result = swept(field, *axes, seeds=30, outcome=SEES, goal=Goal.RANK)
    first, _, last = result.influences(0)
    assert (first.number.name, first.effect, first.is_clear) == (SIGHT, 1, True)
    assert (last.number.name, last.effect, last.is_clear) == (axes[0][0], 0, False)


def test_a_point_has_one_hash_alone_and_with_any_number_of_workers(tmp_path):
    path = make_stage(tmp_path, CHASE)
    axes = ("Tuning.reach", 1, 4, 2), ("ai/guard.ogt:alert/selector/chase/reach", 0.5, 2, 2)
    one, two = (swept(path, *axes, seeds=6, outcome="by 1 command bite", workers=count) for count in (1, 2))
    assert [point.runs for point in one.points] == [point.runs for point in two.points]
    assert len({point.runs[3].hash for point in one.points}) == 4
    assert multiprocessing.active_children() == []
    for point in one.points:
        alone = Simulation(
            load_stage_file(path, with_values(path, Assets.around(path), point.values), Report()), 3
        )
        alone.advance(120)
        assert alone.hash() == point.runs[3].hash


def test_a_cancelled_sweep_leaves_no_process(field):
    sweep = plan_sweep(field, Assets.around(field), Question((Axis(SIGHT, 4, 16),), 5000), Progress())
    others = []

    def cancel_midway(fraction, _):
        if fraction > 0.002:
            others[:] = multiprocessing.active_children()
            progress.cancel()

    with pytest.raises(Cancelled):
        sweep.run(progress := Progress(cancel_midway), 2)
    assert [process.is_alive() for process in others] == [False]
    assert 0 < sweep.result.played < sweep.result.planned
    assert f"{sweep.result.played} of 35,000 runs" in sweep.result.coverage


@pytest.mark.parametrize(
    ("axes", "question", "said"),
    [
        ([("guard.Perception.sigth", 1, 2)], {}, "Did you mean `sight`"),
        ([("ai/idle.ogt:wiat", 1, 2)], {}, "Did you mean `wait`"),
        ([("hero.Transform.position", 1, 2)], {}, "position.x"),
        ([(SIGHT, 9, 2)], {}, "smaller end first"),
        ([(SIGHT, 2, 2)], {}, "is empty"),
        ([(SIGHT, 2, 9, 0)], {}, "2 or more"),
        ([(SIGHT, 2, 900)], {}, "from 0 to 500"),
        ([(SIGHT, 2, 9, 10**12)], {}, "fewer values"),
        ([(SIGHT, 2, 9, 99)], {"seeds": 99_999}, "fewer values or seeds"),
        ([(SIGHT, 2, 9), ("guard.og.Perception.sight", 3, 4)], {}, "twice"),
        ([(SIGHT, 2, 9)], {"outcome": "by 1 gaurd.sees"}, "Did you mean `guard`"),
        ([(SIGHT, 2, 9)], {"outcome": SEES, "goal": Goal.SOLVE, "target": 50}, "0.5 for half"),
    ],
)
def test_a_faulty_question_is_refused_before_any_work(field, monkeypatch, axes, question, said):
    monkeypatch.setattr("engine.project.sweeping.load_stage_file", None)
    with pytest.raises(Mistake, match=said):
        swept(field, *axes, **question)


def test_every_number_can_be_set_and_reads_back(tmp_path):
    write(tmp_path / "assets/scenes/camp.ogt", "scene", 'entity "scout" { Perception { sight 3 } }')
    path = make_stage(tmp_path, CHASE + 'scene "scenes/camp.ogt"')
    stage, assets = read(path)[0], Assets.around(path)
    defaults = [
        "guard.Perception.hearing",
        "guard.Transform.scale.y",
        "Audio.master",
        "ai/guard.ogt:patrol/to-alert/after",
    ]
    names = [
        *written_numbers(stage, assets),
        *defaults,
        f"scout.Perception.fov+{SIGHT.replace('sight', 'memory')}",
    ]
    assert {
        "scout.Perception.sight",
        "ai/guard.ogt:search/wander/radius",
        "ai/guard.ogt:route-beat/point#2.z",
    } < set(names)
    values = tuple((name, (at + 1) / 64) for at, name in enumerate(names))
    edited, report = with_values(path, assets, values), Report()
    after = load_stage_file(path, edited, report).stage
    assert report.errors == []
    assert tuple((name, find_tunable(after, edited, name).value) for name in names) == values
    assert after.entities[after.indices["guard"]].components["Perception"]["memory"] == values[-1][1]
    by_line = f"ai/guard.ogt:{line_of(tmp_path / 'assets/ai/guard.ogt', 'after 2')}"
    assert find_tunable(stage, assets, by_line).value == 2


def test_a_kept_sweep_reads_back_and_warns_once_its_number_is_gone(field):
    question = Question((Axis(SIGHT, 2.5, 14, 4),), 12, 'by 1 "guard.sees"', Goal.SOLVE, 0.25)
    field.write_text(field.read_text() + sweep_text('A "name"', question) + "\n")
    stage, report = read(field)
    assert (kept_sweeps(stage.document, report)['A "name"'][0], report) == (question, [])
    field.write_text(field.read_text().replace(SIGHT, "guard.Perception.sigh"))
    assert [problem.code for problem in read(field)[1]] == ["stale-sweep"]


def test_names_stay_text_in_the_table(tmp_path):
    path = make_stage(tmp_path, 'duration 0; entity "=a,b" { Foe { hp 1 } }; expect 0 "=a,b.Foe.hp" above 1')
    rows = list(
        csv.DictReader(io.StringIO(sweep_csv(swept(path, ("=a,b.Foe.hp", -2, 2, 2), seeds=1)).decode()))
    )
    assert [(row["'=a,b.Foe.hp"], row["passed"]) for row in rows] == [("-2", "0"), ("2", "1")]


def test_places_are_where_the_hero_walks_is_seen_and_is_caught(loaded_stage_of):
    walker = "NavAgent { speed 2; target 0 0 0; seeking true }; Perceivable; vary { position 0.5 }"
    body = f"""duration 6; floor {{ size 30 30; wall {{ center 0 1.5 9; size 30 3 1 }} }}
    entity "guard" {{ behaviour "ai/idle.ogt"; Perception {{ sight 6; fov 360 }} }}
    entity "hero" {{ Transform {{ position 10 0 0 }}; {walker} }}
    entity "cut off" {{ Transform {{ position 0 0 11 }}; NavAgent {{ target 0 0 0; seeking true }} }}"""
    places = find_places(loaded_stage_of(body, idle="tree { wait 9 }"), 4, Progress())
    for found, metres in ((places.seen, 6), (places.caught, 1.4)):
        assert [np.linalg.norm(each.position) for each in found] == pytest.approx([metres] * 4, abs=0.15)
    assert {(each.entity, round(each.position[2])) for each in places.stuck} == {("cut off", 10)}
    assert abs(places.cells[:, 2]).max() < 1
    assert (places.cells[:, 0].min() < 1, places.cells[:, 0].max() > 9) == (True, True)
    assert 1 < places.visits.max() <= 4  # a run counts once in a cell, however long it stays
