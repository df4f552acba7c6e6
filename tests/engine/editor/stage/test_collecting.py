import engine
from engine.editor.simulate.exports import collect_stage
from engine.editor.simulate.model import SimulationModel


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
