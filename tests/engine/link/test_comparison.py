"""Comparing with a game that was attached to in mid-run."""

import random

import numpy as np
import pytest

from engine.editor.stage.items import ENTITY, StageItem
from engine.editor.stage.references import Renaming
from engine.link.comparing.comparison import compare_from
from engine.link.moment import make_moment
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.progress import Progress
from engine.project.loading import load_stage_file
from engine.sim.script.steps import step
from engine.sim.simulation import Simulation
from engine.sim.stage.reader import open_stage
from tests.engine.link.stand_in import StandIn
from tests.engine.link.watching import play_the_yard, record, yard

BOTH = pytest.mark.parametrize("build", ["early", "late"])
GUARD_PAUSES, GUARD_CHASES = 335, 700


def compared(game, stage, ticks, *, paused=True):
    frames, watcher = record(game, stage, ticks, paused=paused)
    return compare_from(frames, watcher.writer, watcher.seed, Progress())


@pytest.mark.parametrize(
    ("name", "build"), [("keep", "early"), ("keep", "late"), ("yard", "early"), ("yard", "late")]
)
def test_a_faithful_game_never_differs_wherever_it_is_attached(demo, name, build):
    stage = yard(demo) if name == "yard" else demo / "playbench/keep.ogt"
    game, dice, unknown = StandIn(stage, build), random.Random(f"{name} {build}"), []
    if name == "yard":
        play_the_yard(game)
    for is_stepped in True, True, False, True, True:
        game.run(dice.randrange(1, 500))
        comparison = compared(game, stage, 90, paused=is_stepped)
        assert comparison.parting is None, comparison.sentence
        assert len(comparison.compared) == (3 if name == "yard" else 4)
        if is_stepped:
            assert all("branches of owl's" in each.unknown for each in comparison.unsure)
        unknown += comparison.unknown
    assert any("the timer of" in words for words in unknown)


@BOTH
def test_a_planted_difference_is_found_at_its_tick_in_mid_run(keep, build):
    game = StandIn(keep, build)

    def parting(start, after, *action, paused=True):
        game.sim.restore(first)
        game.run(start)
        game.plant(start + after, *action)
        return compared(game, keep, after + 20, paused=paused).parting

    first = game.sim.snapshot()
    game.run(GUARD_PAUSES)
    assert not game.sim.get("guard.NavAgent.seeking")
    nearby = tuple(np.add(game.sim.get("guard.Transform.position"), (0.1, 0, 0)))
    assert parting(GUARD_PAUSES, 5, "teleport", "guard", nearby)[:3] == (
        GUARD_PAUSES + 6,
        GUARD_PAUSES + 5,
        "guard",
    )
    found = parting(GUARD_CHASES, 10, "restart", "guard")
    assert (found.tick, found.entity) == (GUARD_CHASES + 11, "guard")
    found = parting(GUARD_CHASES, 40, "teleport", "sentry", (3.6, 3, 8), paused=False)
    assert found.entity == "sentry" and found.after <= GUARD_CHASES + 41 <= found.tick


def test_an_unknown_timer_excuses_no_more_than_it_could_have_lasted(keep, demo):
    guard = demo / "assets/ai/guard.ogt"
    text = guard.read_text()
    guard.write_text(text.replace("wait 1", "wait 3"))
    game = StandIn(keep, "late")
    guard.write_text(text)
    game.run(100)
    assert not game.sim.get("guard.NavAgent.seeking")
    parting = compared(game, keep, 70).parting
    assert parting.entity == "guard" and 160 <= parting.tick <= 166


@BOTH
def test_a_made_stage_goes_on_from_the_moment(keep, demo, build):
    game = StandIn(keep, build)
    game.run(GUARD_CHASES)
    frames, watcher = record(game, keep, 20)
    (path := demo / "playbench/made.ogt").write_text(make_moment(frames, watcher.writer, watcher.seed).text)
    report = Report()
    made = Simulation(load_stage_file(path, watcher.writer.assets, report))
    assert not [each for each in report if each.file == str(path)]
    assert (made.get("guard.state"), made.get("guard.NavAgent.speed")) == ("chase", 1.5)
    made.advance(20)
    for path in (
        "guard.elapsed",
        "guard.Transform.position",
        "hero.Transform.position",
        "guard.Perception.sinceSeen",
    ):
        assert made.get(path) == pytest.approx(game.sim.get(path), abs=0.05)
    assert made.get("Game.alarm") is True


def test_a_stage_that_resumes_what_its_behaviour_lacks_warns_and_starts_afresh(keep):
    text = keep.read_text()
    for lines, state in ('state "serch"', "patrol"), ('state "search"\nnode "chase"', "search"):
        keep.write_text(text.replace('"ai/guard.ogt"\n', f'"ai/guard.ogt"\nresume {{\n{lines}\n}}\n'))
        report = Report()
        run = Simulation(load_stage_file(keep, Assets.around(keep), report))
        run.advance(1)
        assert ([each.code for each in report], run.get("guard.state")) == (["cannot-resume"], state)


def test_a_resumed_target_follows_a_renaming(keep):
    keep.write_text(
        keep.read_text().replace('"ai/guard.ogt"\n', '"ai/guard.ogt"\nresume {\ntarget "imp"\n}\n')
    )
    stage = open_stage(keep, Assets.around(keep), Report())
    changes = Renaming(stage, {StageItem(ENTITY, "imp"): "pest"}).edits()
    assert 'target "pest"' in edits.apply(stage.document, *changes).text


def test_an_entity_that_is_spawned_later_is_an_unknown_and_no_difference(keep):
    game = StandIn(keep, "late")
    game.run(120)
    hero = {each: game.world.table(each)[0].copy() for each in game.world.components.values()}
    game.world.despawn(0)

    def spawn():
        game.world.entities["alive"][0] = True
        for schema, row in hero.items():
            game.world.table(schema)[0] = row
        game.sim.perform(step("teleport", "hero", (-8, 0, -2)))

    game.planted[125] = spawn
    comparison = compared(game, keep, 10)
    assert comparison.parting is None
    assert comparison.unsure[0] == (126, "guard", "what hero, who was spawned later, does")
