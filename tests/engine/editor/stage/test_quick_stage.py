import shutil

import pytest

from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.trying import try_behaviour
from engine.project.session import Session
from engine.sim.stage.description import FloorGround, GridGround, NavmeshGround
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
