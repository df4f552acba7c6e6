import shutil

import pytest

import engine
from engine.editor.behaviour.positions import Positions
from engine.editor.simulate.exports import collect_stage
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.project.session import Session


def test_a_collected_stage_runs_as_the_original_does(session, demo, tmp_path):
    (demo / "assets/unused.obj").write_text("v 0 0 0\n")
    file = session.project.open(demo / "playbench/keep.ogt")
    file.set_text("Edit", file.document.text.replace("hp 100", "hp 77"))
    model, notices = session.model(SimulationModel), []
    session.noticed.connect(lambda text, _: notices.append(text))
    for _ in range(2):
        session.jobs.wait()
        collect_stage(session, tmp_path / "copy")
    session.jobs.wait()
    run = engine.load_stage(tmp_path / "copy/playbench/keep.ogt")
    assert run.get("hero.Hero.hp") == 77
    run.step(600)
    model.step(600)
    assert run.hash() == model.simulation.hash()
    assert len(run.warnings) == len(session.problems.all)
    assert not (tmp_path / "copy/assets/unused.obj").exists()
    assert (notices[0].startswith("Copied"), "not empty" in notices[1]) == (True, True)


@pytest.mark.parametrize(
    ("link", "home"), [(None, None), ("ai/guard.ogt", "../common"), ("ai", "../common"), ("ai", "common")]
)
def test_the_copy_has_the_recorded_inputs_the_placed_states_and_linked_files(demo, tmp_path, link, home):
    if link:
        (demo / home).mkdir()
        real = shutil.move(demo / "assets" / link, demo / home)
        (demo / "assets" / link).symlink_to(real)
    session = Session(demo)
    run, guard = session.model(SimulationModel), (demo / "assets/ai/guard.ogt").resolve()
    session.jobs.wait()
    Positions(session.project, guard).store("Move", {"patrol": 120 + 340j})
    run.step(30)
    session.model(RecordedInputs).teleport(run.frame.find("hero"), (-4, 0, -5))
    run.step(120)
    collect_stage(session, tmp_path / "copy")
    session.jobs.wait()
    shutil.rmtree(demo / (home or "assets"))

    copy = engine.load_stage(tmp_path / "copy/playbench/keep.ogt")
    copy.step(150)
    assert copy.hash() == run.simulation.hash()
    project = Session(tmp_path / "copy").project
    assert Positions(project, project.assets.root / "ai/guard.ogt").corners == {"patrol": 120 + 340j}
