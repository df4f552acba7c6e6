import pytest

from engine.editor.behaviour import actions
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.simulate.model import SimulationModel
from engine.ogt import edits
from engine.ogt.problems import Refused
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


WARY = 'entity "a" { behaviour "ai/guard.ogt" } expect 1 a.state is wary'


def test_a_redo_after_another_edit_renames_nothing(studio, tmp_path):
    s = studio(WARY, guard=MIND)
    project = s.session.project
    actions.rename(s.editor, s.entry("state wary"), "tense")
    project.undo()
    stage = project.open(project.files("stage")[0])
    stage.edit("Add", edits.insert(stage.document.root, "duration 3"))
    project.redo()
    assert "tense" not in stage.document.text + s.editor.file.document.text
    assert project.modified == [stage]


def test_a_rename_that_a_stage_cannot_follow_is_refused_with_its_lines(studio):
    s = studio(WARY, guard=MIND.replace("command hum", "wait"))
    with pytest.raises(Refused, match=r"Nothing was renamed.* stage.ogt line 7"):
        actions.rename(s.editor, s.entry("state wary"), "tense")
    assert s.session.project.modified == []


def test_a_rule_that_keeps_the_old_name_is_listed(studio):
    s = studio(STAGE.format(**NAMES), guard=MIND, other=MIND)
    notices = []
    s.session.noticed.connect(lambda text: notices.append(text))
    actions.rename(s.editor, s.entry("state calm"), "new")
    assert "`calm` stays in stage.ogt line 11" in notices[0]


def test_a_key_is_renamed_in_every_file_that_shares_it(studio):
    user = 'key n 0; tree { Sequence { check n; use "ai/part.ogt" } }'
    stage = 'entity "b" { behaviour "ai/other.ogt" } expect 1 b.n is 1; expect 1 running b "set n"'
    s = studio(
        stage, guard=user, other=user, part="key taken 0; tree { set n 1 }", apart="key n 0; tree { check n }"
    )
    with pytest.raises(Refused, match=r"part\.ogt line 4 has a key called `taken`"):
        actions.rename(s.editor, s.entry("key n"), "taken")
    actions.rename(s.editor, s.entry("key n"), "laps")
    counts = {file.path.stem: file.document.text.count("laps") for file in s.session.project.modified}
    assert counts == {"guard": 2, "other": 2, "part": 1, "stage": 2}
