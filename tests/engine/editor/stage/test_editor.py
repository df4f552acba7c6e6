import pytest

from engine.editor.stage.editor import StageEditor, StageItem
from engine.project.session import Session
from tests.engine.sim.projects import write

MIND = "machine { initial chase; state chase { sequence { check Foe.hp is Tuning.least; command chase } } }"
STAGE = """
entity "chase" { behaviour "mind.ogt"; Foe { hp 5 }; entity "lamp" { Transform } }
entity "other" { behaviour "mind.ogt"; Foe { hp 5 }; Steering { pursue "chase" }; Perception }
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
    opened.model(StageEditor)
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
    session.model(StageEditor).rename(StageItem("entity", "chase"), "old guard")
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
    session.model(StageEditor).rename(StageItem("obstacle", "lamp"), "gate")
    assert set(lines_after(session)) - set(before) == {'obstacle "gate" {', "obstacle gate open"}


def test_deleting_takes_what_depended_on_it_in_one_undo_step(session):
    stage_editor, before = session.model(StageEditor), lines_after(session)
    stage_editor.delete(StageItem("entity", "chase"))
    left = lines_after(session)
    assert [line for line in left if "chase" in line] == ["on chase {", "expect 1 other.state is chase"]
    assert "despawn other" not in left and "restart self" in left
    assert list(stage_editor.run.simulation.stage.indices) == ["other"]
    session.project.undo()
    assert lines_after(session) == before


def test_a_new_agent_gets_the_fields_that_its_behaviour_reads(session):
    stage_editor, before = session.model(StageEditor), lines_after(session)
    mind = "tree { sequence { check Ammo.left above Tuning.few; check Tuning.least; stop } }"
    stage_editor.add_file(write(session.project.folder / "assets/archer.ogt", "behaviour", mind), (0, 0, 0))
    session.jobs.wait()
    values = map(stage_editor.run.simulation.get, ("archer.Ammo.left", "Tuning.few", "Tuning.least"))
    assert list(values) == [2, 2, 1]
    session.project.undo()
    assert lines_after(session) == before
