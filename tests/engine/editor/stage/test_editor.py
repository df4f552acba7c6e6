import pytest

from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.plots import Plots
from engine.editor.stage.components import Components
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, OBSTACLE, StageItem
from engine.editor.stage.templates import EMPTY, HERO
from engine.project.session import Session
from engine.world.records import INDEX_BITS
from tests.engine.sim.projects import write

MIND = "machine { initial chase; state chase { sequence { check Foe.hp is Tuning.least; command chase } } }"
STAGE = """
entity "chase" { behaviour "mind.ogt"; Foe { hp 5 }; entity "lamp" { Transform } }
entity "other" { behaviour "mind.ogt"; Foe { hp 5 }; NavAgent; Steering { pursue "chase" }; Perception }
resource Tuning { least 1 }
obstacle "lamp" { center 0 0 9; size 1 1 1 }
on chase { when alive chase; despawn other }
on chase { teleport chase 1 2 3; set self.Foe.hp chase.Foe.hp; obstacle lamp open; restart self }
at 1 "set:chase.Foe.hp=2"
expect 1 other.state is chase
expect 1 other.target is chase
expect by 2 command chase chase
expect never distance lamp 1 2 3 below chase.Foe.hp
"""


@pytest.fixture
def session(tmp_path):
    write(tmp_path / "assets/mind.ogt", "behaviour", MIND)
    write(tmp_path / "playbench/stage.ogt", "stage", STAGE)
    opened = Session(tmp_path)
    opened.model(SimulationModel)
    opened.jobs.wait()
    assert opened.problems.all == []
    yield opened
    opened.close()


def lines_after(session):
    session.jobs.wait()
    assert session.problems.all == []
    return [line.strip() for line in session.model(StageEditor).file.document.text.splitlines()]


def test_a_new_name_is_followed_where_it_means_the_entity_and_nowhere_else(session):
    before = lines_after(session)
    session.model(StageEditor).rename(StageItem(ENTITY, "chase"), "old guard")
    assert [new for old, new in zip(before, lines_after(session), strict=True) if old != new] == [
        'entity "old guard" {',
        'pursue "old guard"',
        'when alive "old guard"',
        'teleport "old guard" 1 2 3',
        'set self.Foe.hp "old guard.Foe.hp"',
        'at 1 "set:old guard.Foe.hp=2"',
        'expect 1 other.target is "old guard"',
        'expect by 2 command chase "old guard"',
        'expect never distance lamp 1 2 3 below "old guard.Foe.hp"',
    ]


def test_an_obstacle_is_renamed_apart_from_an_entity_of_its_name(session):
    before = lines_after(session)
    session.model(StageEditor).rename(StageItem(OBSTACLE, "lamp"), "gate")
    assert set(lines_after(session)) - set(before) == {'obstacle "gate" {', "obstacle gate open"}


def test_deleting_takes_what_depended_on_it_in_one_undo_step(session):
    stage_editor, before = session.model(StageEditor), lines_after(session)
    stage_editor.delete(StageItem(ENTITY, "chase"))
    left = lines_after(session)
    assert [line for line in left if "chase" in line] == ["on chase {", "expect 1 other.state is chase"]
    assert "despawn other" not in left and "restart self" in left
    assert list(session.model(SimulationModel).simulation.stage.indices) == ["other"]
    session.project.undo()
    assert lines_after(session) == before


def test_a_new_agent_gets_the_fields_that_its_behaviour_reads(session):
    before = lines_after(session)
    mind = "tree { sequence { check Ammo.left above Tuning.few; check Tuning.least; stop } }"
    session.model(Components).add_agent(
        write(session.project.folder / "assets/archer.ogt", "behaviour", mind), (0, 0, 0)
    )
    session.jobs.wait()
    values = map(
        session.model(SimulationModel).simulation.get, ("archer.Ammo.left", "Tuning.few", "Tuning.least")
    )
    assert list(values) == [10, 2, 1]
    session.project.undo()
    assert lines_after(session) == before


def notices_of(session):
    notices = []
    session.noticed.connect(lambda text, _: notices.append(text))
    return notices


def test_a_new_name_is_followed_alike_while_the_behaviour_has_an_error(session):
    editor, mind = (
        session.model(StageEditor),
        session.project.open(session.project.folder / "assets/mind.ogt"),
    )
    editor.rename(StageItem(ENTITY, "chase"), "old guard")
    followed = editor.file.document.text
    session.project.undo()
    mind.set_text("Type", mind.document.text.replace("sequence", "sequnce"))
    session.jobs.wait()
    assert not editor.stage.behaviours
    editor.rename(StageItem(ENTITY, "chase"), "old guard")
    assert editor.file.document.text == followed


def test_nothing_is_renamed_if_a_line_could_not_follow(session):
    editor, notices = session.model(StageEditor), notices_of(session)
    editor.add_line("Type", 'at 2 "telport:chase:1,0,1"')
    before, line = editor.file.document, editor.file.document.root.all("at")[-1].line
    editor.rename(StageItem(ENTITY, "chase"), "guard")
    assert editor.file.document is before and f"could not follow: {line}." in notices[-1]


@pytest.mark.parametrize("name", ["", "other", "self", "Tuning", "Tuning.x", "a,b", "12", "#0.1", "alive"])
def test_a_name_that_would_mean_something_else_is_refused(session, name):
    editor, notices = session.model(StageEditor), notices_of(session)
    editor.rename(StageItem(ENTITY, "chase"), name)
    assert not session.project.modified and "was not renamed" in notices[0]


def test_a_copy_of_an_entity_has_children_with_names_of_their_own(session):
    editor = session.model(StageEditor)
    editor.duplicate(StageItem(ENTITY, "chase"), StageItem(OBSTACLE, "lamp"))
    assert {'entity "chase2" {', 'entity "lamp2" {', 'obstacle "lamp3" {'} <= set(lines_after(session))
    assert [item.name for item in editor.selected] == ["chase2", "lamp3"]
    assert len(session.project.history.done) == 1


def test_what_is_added_works_as_it_comes(session):
    editor, components = session.model(StageEditor), session.model(Components)
    camera = editor.add(EMPTY, (0, 0, 0))
    components.add([camera], "Perception")
    editor.add(HERO, (0, 0, 4))
    editor.add_line("Add a kerb", 'obstacle "kerb" {\n  center 0 0.1 2\n  size 4 0.2 0.2\n  solid true\n}')
    session.jobs.wait()
    run = session.model(SimulationModel)
    run.step(3)
    assert run.simulation.get("entity.Perception.sees") is True


def test_recorded_inputs_follow_a_new_name_and_go_with_what_they_name(session):
    editor, run, inputs = map(session.model, (StageEditor, SimulationModel, RecordedInputs))
    run.step(2)
    inputs.set_field("other.Foe.hp", 9)
    editor.rename(StageItem(ENTITY, "other"), "imp")
    session.jobs.wait()
    run.seek(0)
    run.step(3)
    assert run.simulation.get("imp.Foe.hp") == 9
    editor.delete(StageItem(ENTITY, "imp"))
    assert not session.project.inputs.by_stage
    session.project.undo()
    assert [str(step) for _, step in session.project.inputs.by_stage[editor.file.path].steps] == [
        "set:imp.Foe.hp=9"
    ]


BY_HANDLE = """
entity "first" { Foe { hp 1 }; entity { Foe { hp 2 } } }
entity { Foe { hp 3 } }
entity { Foe { hp 4 }; NavAgent; Steering { pursue %d } }
at 1 "set:#2.1.Foe.hp=30"
at 1 "teleport:#1.1:1,0,1"
expect 2 "#2.1.Foe.hp" below "#3.1.Foe.hp"
expect always alive "#3.1"
"""


@pytest.mark.parametrize(
    ("change", "shift"),
    [
        (lambda editor, first: editor.delete(first), -2),
        (lambda editor, first: editor.delete(StageItem(ENTITY, "#1.1")), -1),
        (lambda editor, first: editor.duplicate(first), 2),
        (lambda editor, first: editor.add(EMPTY, (0, 0, 0), first), 1),
    ],
)
def test_handles_follow_their_entities_when_others_come_and_go(session, change, shift):
    editor, run, plots = map(session.model, (StageEditor, SimulationModel, Plots))
    write(editor.file.path.with_name("handles.ogt"), "stage", BY_HANDLE % (1 << INDEX_BITS | 2))
    session.open(editor.file.path.with_name("handles.ogt"))
    before = lines_after(session)
    plots.add("#2.1.Foe.hp")
    run.step(70)
    change(editor, StageItem(ENTITY, "first"))
    lines, third, fourth = lines_after(session), f"#{2 + shift}.1", f"#{3 + shift}.1"
    assert {
        f"pursue {1 << INDEX_BITS | 2 + shift}",
        f'at 1 "set:{third}.Foe.hp=30"',
        f'expect 2 "{third}.Foe.hp" below "{fourth}.Foe.hp"',
        f'expect always alive "{fourth}"',
    } <= set(lines)
    assert ('at 1 "teleport:#1.1:1,0,1"' in lines) == (shift > 0)
    assert [run.simulation.get(f"{each}.Foe.hp") for each in (third, fourth)] == [30, 4]
    assert plots.paths == [f"{third}.Foe.hp"]
    session.project.undo()
    assert (lines_after(session), plots.paths) == (before, ["#2.1.Foe.hp"])
