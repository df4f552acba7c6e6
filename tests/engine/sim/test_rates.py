import math
import random
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest

from engine.ogt.assets import Assets
from engine.progress import Progress
from engine.project.playtesting import play_stage
from engine.sim.playtest.estimates import Rate, mean_interval
from engine.sim.playtest.junit import junit_xml
from engine.sim.playtest.play import Runner, play
from engine.sim.playtest.results import Playtest
from engine.sim.simulation import Simulation
from engine.sim.stage.binding import bind
from tests.engine.sim.projects import YARD, line_of, load, make_stage, read, write

VARIED = 'duration 1; entity "a" { Foe { hp 50 }; vary { Foe.hp 50 } }\n'
BUSY = (
    YARD.replace("hp 100", "hp 100; tenth 0.1").replace(
        "fov 360 }", "fov 360 }; vary { position 1; wander true }"
    )
    + """
duration 5; vary { Tuning.reach 0.3 }
at 0.5 "teleport:hero:-6,0,0.3" { vary 0.3 }; at 2.6 "obstacle:gate:close"; at 2.5 "teleport:hero:15,0,15"
at 3 "set:guard.AiAgent.behaviour=2"; at 3.5 "set:guard.AiAgent.behaviour=1"; at 4.5 "despawn:guard"
entity "other" { behaviour "ai/other.ogt" }
"""
)
OTHER = "key alert 1 2 3; machine { state search { wait 9 }; state alert { wait 9 } }"
CONDITIONS = [
    *(f"hero.Hero.tenth {operator} 0.1" for operator in ("is", "not", "below", "above", "atMost", "atLeast")),
    *("guard.state is search", "guard.state not alert", 'guard.node is "chase"', "running guard selector"),
    *("guard.sees", "guard.alert", "guard.alert is 1", "guard.target is hero", "guard.lastSeen.z above 0"),
    *(
        "hero.Hero.hp below 100",
        "guard.targetDistance below Tuning.reach",
        "guard.NavAgent.status is arrived",
    ),
    *("guard.Transform.position.z atLeast -2", "hero.Transform.position is 15 0 15", "other.alert.y is 2"),
    *(
        "distance guard hero below 3",
        "distance hero guard above Tuning.reach",
        "distance guard -6 0 0 atMost 2",
    ),
    *("distance hero -6 0 below 0.5", "command bite", "command alarm guard", 'playing "audio/bite.ogt"'),
    "alive guard",
]


def test_the_kernel_agrees_with_the_judge_at_every_tick(loaded_stage_of):
    lines = [f"measure {kind} {each}" for each in CONDITIONS for kind in ("first", "duration", "count")]
    windows = list(product((1, 150), (True, False)))
    expects = [
        f"expect {'always' if holds else 'never'} {each} {{ from {first / 60} }}"
        for each in CONDITIONS
        for first, holds in windows
    ]
    loaded = loaded_stage_of(BUSY + "\n".join(lines + expects), other=OTHER)
    conditions, runner = (
        [bind(loaded.stage, each.condition) for each in loaded.stage.measures[::3]],
        Runner(loaded),
    )
    for seed in (2, 0):
        simulation, by_tick, expected = Simulation(loaded, seed), [], []
        for _ in range(301):
            by_tick.append([simulation.judge.verdict(condition).holds for condition in conditions])
            simulation.advance(1)
        for held in zip(*by_tick, strict=True):
            starts = sum(now and not before for before, now in zip((False, *held), held, strict=False))
            expected += [held.index(True) / 60 if any(held) else None, sum(held[1:]) / 60, starts]
        assert dict(zip(lines, runner.play(seed).readings, strict=True)) == dict(
            zip(lines, expected, strict=True)
        )
        failures = [
            next((tick for tick in range(first, 301) if held[tick] != holds), None)
            for held in zip(*by_tick, strict=True)
            for first, holds in windows
        ]
        assert [None if each.passed else each.tick for each in runner.play(seed).outcomes] == failures
        steady = [text for text, held in zip(CONDITIONS, expected[1::3], strict=True) if held in (0, 5)]
        assert len(steady) <= 10, "most should change in the course of the run"


def test_a_restored_world_plays_as_a_new_one_does(loaded_stage_of):
    loaded = loaded_stage_of(
        BUSY + "expect never command bite; expect never guard.sees { from 4.6 }", other=OTHER
    )
    runner, hashes = Runner(loaded), set()
    for seed in (3, 0, 7, 3):
        fresh = Simulation(loaded, seed)
        fresh.advance(300)
        hashes.add(fresh.hash())
        assert runner.play_briefly(seed).hash == fresh.hash()
        assert runner.play(seed)._replace(wall_seconds=0) == play(loaded, seed)._replace(wall_seconds=0)
    assert len(hashes) == 3


def test_seeds_vary_fields_and_wanderers_only_where_asked(simulate):
    wanderer = 'entity "{}" {{ behaviour "ai/roam.ogt"; NavAgent; Foe {{ hp 9 }}; {} }}\n'
    body = wanderer.format("plain", "") + wanderer.format("varied", "vary { wander true; Foe.hp 2 }")
    runs = [simulate(body, seed, roam="tree { wander }") for seed in range(5)]
    runs.append(
        simulate(wanderer.format("plain", "") + wanderer.format("varied", ""), 3, roam="tree { wander }")
    )
    for run in runs:
        run.advance(30)
    for name, kinds in (("plain", 1), ("varied", 5)):  # its own seed plays the stage as written
        assert len({run.get(f"{name}.Transform.position") for run in runs}) == kinds
        assert len({run.get(f"{name}.Foe.hp") for run in runs}) == kinds
    assert all(7 <= run.get("varied.Foe.hp") <= 11 for run in runs)


def test_a_rate_passes_on_a_share_and_failures_group_by_cause(tmp_path):
    half, most = "expect 1 a.Foe.hp above 50 { rate 0.3 0.7 }", "expect 1 a.Foe.hp above 51 { rate 0.9 1 }"
    path = make_stage(tmp_path, f"{VARIED}{half}; {most}; expect 1 a.Foe.hp above 20; measure last a.Foe.hp")
    stage = play_stage(path, Assets.around(path), 60, Progress())
    (measure,), played = stage.measures, Playtest([stage], [])
    low = sorted(hp for hp in measure.values if hp <= 20)
    assert [tally.passed for tally in stage.tallies] == [
        sum(hp > x for hp in measure.values) for x in (50, 51, 20)
    ]
    assert [tally.is_met for tally in stage.tallies] == [True, False, False]
    assert (played.passed, played.failed) == (1 + 60 - len(low), 1 + len(low))
    ((cause, failures),) = stage.causes[line_of(path, "above 20")]
    assert [float(end) for end in cause.removeprefix("a.Foe.hp is ").split(" to ")] == pytest.approx(
        [low[0], low[-1]], abs=1e-6
    )
    assert {failure.outcome.entity for failure in failures} == {"a"}
    assert sorted(seed for each in measure.bins for seed in each.seeds) == list(range(60))
    assert all(each.low <= measure.by_seed[seed] <= each.high for each in measure.bins for seed in each.seeds)
    suite = ElementTree.fromstring(junit_xml(played))
    assert (suite.get("tests"), suite.get("failures")) == ("62", str(played.failed))


@pytest.mark.parametrize("runs", [20, 50, 200])
def test_intervals_cover_the_truth_about_as_often_as_they_claim(runs):
    def coverage(truth):
        covering = (k for k in range(runs + 1) if Rate(k, runs).allows(truth))
        return sum(math.comb(runs, k) * truth**k * (1 - truth) ** (runs - k) for k in covering)

    dice = random.Random(1)
    coverages = [coverage(dice.uniform(0.02, 0.98)) for _ in range(100)]
    assert min(coverages) > 0.88
    assert sum(coverages) / 100 == pytest.approx(0.95, abs=0.01)


@pytest.mark.parametrize("runs", [2, 5, 6, 40])
def test_a_mean_s_interval_covers_the_truth_about_as_often_as_it_claims(runs):
    samples = np.random.default_rng(1).normal(3, 2, (3000, runs)).tolist()
    covered = [low <= 3 <= high for low, high in map(mean_interval, samples)]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.012)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("expect 1 alive a { rate 0.6 0.4 }", "smaller share first"),
        ("expect 1 alive a { rate 40 60 }", "from 0 to 1"),
        ("measure frist alive a", "`first`"),
        ("measure last a.Foe.hp above 1", "one field"),
        ("measure last a.Transform.position", "position.x"),
        ('entity "b" { Foe { hp 1 }; vary { Foe.hpp 1 } }', "`hp`"),
        ('entity "b" { Perception; vary { Perception.sinceSeen 1 } }', "The engine writes"),
        ("vary { a.Foe.hp 1 }", "varied twice"),
    ],
)
def test_a_faulty_line_gets_its_fix(tmp_path, line, said):
    (problem,) = read(make_stage(tmp_path, VARIED + line))[1].errors
    assert said in f"{problem.message} {problem.fix}"


def test_an_event_is_judged_as_playing(tmp_path):
    write(tmp_path / "playbench/mix.ogt", "mix", 'event snap { take "audio/bite.ogt" }')
    path = make_stage(tmp_path, 'mix "mix.ogt"; duration 1; at 0.5 "play:snap"; measure first playing snap')
    assert play(load(path), 0).readings == [0.5]
