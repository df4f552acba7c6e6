import pytest

from engine.editor.behaviour import actions
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.simulate.model import SimulationModel
from engine.project.session import Session
from tests.engine.sim.projects import make_stage, ogt

MIND = """
key spot 0 0 0
route beat { point 0 0 0; point 1 0 0 }
machine { state calm { command hum; patrol beat; to wary { check sees } } state wary }
"""
STAGE = """
entity "a" {{ behaviour "ai/guard.ogt" }}
entity "b" {{ behaviour "ai/other.ogt" }}
on hum {{ when self.state is calm; when self.state is {wary}; set a.{spot} 1 2 3 }}
at 1 "set:a.{spot}.x=4"
expect 1 a.state is {calm}
expect 1 b.state is calm
expect 1 a.{spot}.y below a.{spot}.z
expect 1 b.spot.y below 1
expect 1 a.node is "patrol {beat}"
expect 1 running a "patrol {beat}"
expect 1 running b "patrol beat"
"""
NAMES = {name: name for name in ("spot", "beat", "calm", "wary")}


@pytest.mark.parametrize("name", NAMES)
def test_a_stage_follows_a_rename_in_the_same_undo_step(tmp_path, name):
    path = make_stage(tmp_path, STAGE.format(**NAMES), guard=MIND, other=MIND.replace("wary", "tense"))
    session = Session(tmp_path)
    session.open(tmp_path / "assets/ai/guard.ogt")
    model, project = session.model(BehaviourModel), session.project
    declared = (e for e in model.file.document.root.walk() if e.key in ("key", "route", "state"))
    actions.rename(model, next(entry for entry in declared if entry.name == name), "new")
    renamed = ogt("stage", STAGE.format(**NAMES | {name: "new"}))
    assert project.open(path).document.text == renamed
    project.undo()
    assert project.modified == []
    project.redo()
    assert (project.open(path).document.text, len(project.modified)) == (renamed, 2)
    session.close()


def test_the_run_takes_a_rename_without_complaint(session, demo):
    run, notices = session.model(SimulationModel), []
    session.open(demo / "assets/ai/guard.ogt")
    session.jobs.wait()
    session.noticed.connect(lambda text: notices.append(text))
    model = session.model(BehaviourModel)
    actions.rename(model, model.behaviour.states[0].entry, "rounds")
    session.jobs.wait()
    assert (notices, str(run.simulation.stage.expectations[0].condition)) == ([], "guard.state is rounds")
