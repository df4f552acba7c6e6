import shutil
from functools import partial

import pytest

from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.trying import try_behaviour
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.fields import StageFields
from engine.editor.stage.grounds import StageFiles
from engine.editor.stage.items import ENTITY, StageItem
from engine.project.baked_checks import baked_ground
from engine.project.checks import Checker
from engine.project.session import Session
from engine.sim.stage.description import FloorGround, GridGround, NavmeshGround, TilemapGround
from tests.engine.editor.navmesh.levels import MAP, TILESET, project_with
from tests.engine.sim.projects import write

READS_FIELDS = """
route beat { point 2 0 2; point 9 0 4 }
tree { selector {
  sequence { check Foe.hp below 30; flee }
  sequence { check Game.phase is 1; check NavAgent.speed; patrol beat { speed Tuning.walk } }
} }
"""


def tried(path):
    session = Session(path)
    model, notices = session.model(SimulationModel), []
    session.noticed.connect(lambda text, _: notices.append(text))
    try_behaviour(session, path.resolve())
    session.jobs.wait()
    model.step(180)
    return model, session.problems.all, notices


def test_a_loose_behaviour_gets_a_floor_and_guessed_fields(tmp_path):
    model, problems, notices = tried(write(tmp_path / "foe.ogt", "behaviour", READS_FIELDS))
    assert (problems, type(model.chosen.stage.ground), model.simulation.get("agent.node")) == (
        [],
        FloorGround,
        "patrol beat",
    )
    assert "Foe.hp, Game.phase, Tuning.walk" in notices[0]
    assert not model.chosen.path.exists()


def test_the_games_defaults_and_the_projects_navmesh_are_used(tmp_path):
    write(tmp_path / "project.ogt", "project", 'profile "3d"')
    write(tmp_path / "assets/nav/a-far.ogt", "navmesh", "box { center 90 -0.5 0; size 20 1 20 }")
    write(tmp_path / "assets/nav/b-near.ogt", "navmesh", "box { center 0 -0.5 0; size 20 1 20 }")
    (tmp_path / "src").mkdir()
    (tmp_path / "src/components.ts").write_text(
        'export const Tuning = defineResource("Tuning", { walk: f32(1.25) });'
    )
    model, problems, notices = tried(write(tmp_path / "assets/ai/foe.ogt", "behaviour", READS_FIELDS))
    assert (problems, type(model.chosen.stage.ground), model.chosen.stage.ground.path.stem) == (
        [],
        NavmeshGround,
        "b-near",
    )
    assert (model.simulation.get("agent.NavAgent.speed"), "Tuning" in notices[0]) == (1.25, False)


def test_routes_on_xy_make_a_flat_stage(tmp_path):
    body = "route r { point 11 6.5 0; point 16 9 0 }; tree { patrol r }"
    model, problems, _ = tried(write(tmp_path / "slime.ogt", "behaviour", body))
    assert (problems, model.chosen.stage.flat, type(model.chosen.stage.ground)) == ([], True, GridGround)
    assert model.timeline.tracks()["agent"].positions[:, 1].max() > 8.5


def test_a_faulty_behaviour_makes_no_stage(tmp_path):
    model, _, notices = tried(write(tmp_path / "bad.ogt", "behaviour", "tree { dance }"))
    assert (model.chosen.path, "dance" in notices[0]) == (None, True)


@pytest.mark.parametrize("folder", [".", "later"])
def test_every_real_behaviour_runs(corpus, tmp_path, folder):
    paths = sorted((corpus / "ogt/behaviour" / folder).glob("*.ogt"))
    assert paths
    for path in paths:
        (tmp_path / path.stem).mkdir()
        model, problems, _ = tried(tmp_path / shutil.copy(path, tmp_path / path.stem))
        assert (problems, model.tick) == ([], 180), path.name
        assert model.simulation.ai.trace(model.agent).tick == 179


def states_within(model, seconds, agent):
    model.step(60 * seconds)
    return {span.label for span in model.timeline.spans(agent, 0)}


def test_the_real_minion_comes_to_strike(corpus, tmp_path):
    model, _, _ = tried(tmp_path / shutil.copy(corpus / "ogt/behaviour/rpg-minion.ogt", tmp_path))
    assert {"hunt", "strike"} <= states_within(model, 5, "minion")


@pytest.mark.parametrize(
    "branches",
    [
        "sequence { check sees; check Foe.stagger below 0.01; check Foe.ammo above 0; chase }; stop",
        "sequence { check Foe.hp atMost 0; command die }; sequence { check Foe.stunned; stop }; chase",
        "sequence { check sees; check Foe.nerve below Tuning.least; flee }; chase",
        "sequence { check Game.phase not 1; stop }; sequence { invert { check Foe.asleep }; chase }",
        "sequence { check Foe.goHome; move_to 0 0 -9 }; sequence { check Game.phase is 3; chase }",
    ],
)
def test_guesses_open_gates_and_start_no_interruption(tmp_path, branches):
    model, _, _ = tried(write(tmp_path / "foe.ogt", "behaviour", f"tree {{ selector {{ {branches} }} }}"))
    assert model.simulation.get("agent.targetDistance") < 1


def test_a_guess_is_marked_until_it_is_changed(tmp_path):
    session = Session(write(tmp_path / "foe.ogt", "behaviour", READS_FIELDS))
    try_behaviour(session, tmp_path / "foe.ogt")
    session.jobs.wait()
    editor, agent = session.model(StageEditor), [StageItem(ENTITY, "agent")]
    foe, guesses = editor.stage.records.components["Foe"], session.model(StageFields).guesses
    assert guesses(agent, foe) == {"hp"}
    editor.set_fields(agent, foe, {"hp": 40})
    assert not guesses(agent, foe) and "    hp 40\n" in editor.file.document.text


def test_a_made_up_floor_has_nothing_to_say_of_a_real_route(tmp_path):
    body = "route r { point 0 0 0; point 6 0.9 4 }; tree { patrol r }"
    write(tmp_path / "project.ogt", "project", 'profile "3d"')
    model, _, _ = tried(path := write(tmp_path / "assets/foe.ogt", "behaviour", body))
    (tmp_path / "playbench").mkdir()
    model.chosen.path.write_text(model.stage.document.text)
    assets = model.chosen.reading.assets
    assert type(model.stage.ground) is FloorGround
    assert Checker(assets, partial(baked_ground, assets)).check(path) == []


WIDE_MAP = MAP.replace("size 4 4", "size 9 4").replace("####", "#" * 9).replace("#..#", "#.......#")
MAP_FILES = {"assets/map.ogt": WIDE_MAP, "assets/tiles.ogt": TILESET}
HUNTS = "machine { initial idle; state idle { %s; to hunt { check sees } }; state hunt { chase } }"


@pytest.mark.parametrize(
    "route", ["", "point 1.5 -1.5 0; point 7.5 -2.5 0", "point 1.5 1.5 0; point 7.5 2.5 0"]
)
def test_a_projects_tilemap_is_the_ground(tmp_path, route):
    project_with(tmp_path, MAP_FILES)
    body = f"route r {{ {route} }}; {HUNTS % 'patrol r'}" if route else HUNTS % "stop"
    model, problems, _ = tried(write(tmp_path / "assets/slime.ogt", "behaviour", body))
    assert (problems, model.stage.flat, type(model.stage.ground)) == ([], True, TilemapGround)
    assert "hunt" in states_within(model, 1, "agent")


def test_a_3d_stage_follows_its_ground_onto_a_tilemap_and_back(tmp_path):
    session = Session(project_with(tmp_path, MAP_FILES))
    write(tmp_path / "assets/slime.ogt", "behaviour", HUNTS % "stop")
    facing_x = "Transform { position 2 0 2; quaternion 0 0.7071 0 0.7071 }"
    agent = f'entity "a" {{ behaviour "slime.ogt"; {facing_x}; NavAgent; Perception {{ eyeHeight 1.5 }} }}'
    hero = 'entity "hero" { Transform { position 9.5 0 2 }; Perceivable { eyeHeight 1.5 } }'
    session.open(write(tmp_path / "playbench/a.ogt", "stage", f"floor; {agent}; {hero}"))
    run, (ground, *_) = session.model(SimulationModel), session.model(StageFiles).bindings()
    for choice, flat, place in (("map.ogt", True, (7.5, -1.5, 0)), ("floor", False, (7.5, 0, 1.5))):
        session.jobs.wait()
        ground.write(choice, None)
        session.jobs.wait()
        assert (session.problems.all, run.stage.flat) == ([], flat)
        assert run.simulation.get("hero.Transform.position") == pytest.approx(place)
        assert "hunt" in states_within(run, 1, "a")
    assert len(session.project.history.done) == 2


def test_a_tilemap_typed_into_a_3d_stage_says_what_to_change(tmp_path):
    project_with(tmp_path, MAP_FILES)
    session = Session(write(tmp_path / "playbench/a.ogt", "stage", 'tilemap "map.ogt"'))
    session.model(SimulationModel)
    session.jobs.wait()
    assert [problem.fix for problem in session.problems.all] == [
        'Say `profile "2d"`, and give every position a z of 0.'
    ]
