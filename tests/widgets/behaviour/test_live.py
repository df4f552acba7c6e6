import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.ai.terms import Status
from engine.editor.simulate.model import SimulationModel
from engine.ogt.spelling import block, new_file
from tests.widgets.behaviour.designer import write_behaviour
from tests.widgets.rows import cell, fill_cell

STAGE = new_file(
    "stage", block('entity "one"', 'behaviour "a.ogt"'), block('entity "two"', 'behaviour "b.ogt"')
)
HURT, IDLE = "sequence hurt { check hp below 30; wait 9 }", "steps idle { wait 0.5; set hp 10 }"
TREE = f"key hp 42; tree {{ selector {{ {HURT}; {IDLE} }} }}"
MACHINE = "machine { state a { to b { after 0.5 } }; state b { stop } }"


@pytest.fixture
def running(design, tmp_path):
    (tmp_path / "playbench").mkdir()
    (tmp_path / "playbench/stage.ogt").write_text(STAGE)
    write_behaviour(tmp_path / "assets/b.ogt", MACHINE)
    designer = design(TREE)
    designer.session.jobs.wait()
    designer.simulation = designer.session.model(SimulationModel)
    designer.simulation.step(5)
    return designer


def mark(designer, text):
    designer.canvas.repaint()
    return designer.canvas.look().marks.get(designer.card(text).id)


def why(designer):
    return designer.panel.why_bar.sentence.text()


def play(designer):
    designer.simulation.play()
    while designer.simulation.playing and designer.simulation.tick < 120:
        designer.session.advance(0.1)


def test_the_graph_shows_the_tick_under_the_cursor(running):
    assert mark(running, "hp below").note == "hp is 42, not below 30"
    assert mark(running, "Wait 0.5").status is Status.RUNNING and mark(running, "Wait 9") is None
    running.click("Wait 9")
    assert "did not run" in why(running)
    running.simulation.step(40)
    assert mark(running, "Wait 9").status is Status.RUNNING and "is running" in why(running)
    running.simulation.seek(5)
    assert mark(running, "Wait 9") is None


def test_the_graph_follows_the_selected_agent(running):
    running.session.selection.pick_entity("two")
    assert running.model.file.path.name == "b.ogt" and mark(running, "a").status is Status.RUNNING
    running.session.open(running.model.file.path.with_name("a.ogt"))
    assert running.session.selection.entity == "one"


def test_a_breakpoint_moves_with_its_node_and_stops_there(running):
    running.click("Set hp")
    running.press("F9")
    running.click("Wait 9")
    running.press("Ctrl+D")
    running.session.jobs.wait()
    play(running)
    assert not running.simulation.playing
    assert running.model.current.key == "set" and "Enters “Set hp to 10”" in why(running)


def test_a_breakpoint_on_a_transition_stops_when_it_is_taken(running):
    running.session.selection.pick_entity("two")
    running.click("After")
    QTest.keyClick(running.control("Pause when taken"), Qt.Key.Key_Space)
    play(running)
    assert running.simulation.tick == 31 and "was taken" in why(running)


def test_stepping_walks_through_one_think_and_into_the_next(running):
    keys = []
    for _ in range(11):
        running.press("F10")
        keys.append(running.model.current.key)
    assert " ".join(keys) == "selector sequence check check sequence steps wait wait steps selector selector"
    assert running.simulation.tick == 6 and mark(running, "hurt") is None
    running.press("Shift+F10")
    assert running.simulation.tick == 5 and mark(running, "hurt").status is Status.FAILURE


def test_heat_counts_runs(running):
    running.press("Ctrl+H")
    running.canvas.repaint()
    heat = running.canvas.look().heat
    assert [heat[running.card(text).id].runs for text in ("hp below", "Wait 9")] == [5, 0]


def test_the_blackboard_marks_a_change_and_names_its_writer(running):
    table = running.board.table
    assert [cell(table, 0, column).data() for column in (0, 1)] == ["hp", "42"]
    running.simulation.step(30)
    assert [cell(table, 0, column).data() for column in (0, 1)] == ["● hp", "10"]
    assert "Set hp to 10" in cell(table, 0, 2).data()


def test_a_value_typed_into_the_blackboard_changes_the_next_think(running):
    fill_cell(running.board.table, 0, 1, "7")
    running.simulation.step(1)
    assert mark(running, "hp below").note == "hp is 7, which is below 30"


def test_an_edit_reaches_the_running_agent(running):
    running.click("hp below")
    running.fill("Value", "50")
    running.session.jobs.wait()
    running.simulation.step(1)
    assert mark(running, "hp below").note == "hp is 42, which is below 50"


def test_a_check_has_a_form_of_its_values_that_fits_any_card(running):
    assert mark(running, "hp below").short_note == "it is 42"


def test_a_tree_that_was_reshaped_while_paused_keeps_the_marks_of_the_past_tick(running):
    running.click("Wait 9")
    running.press("Ctrl+D")
    running.session.jobs.wait()
    assert mark(running, "Wait 0.5").status is Status.RUNNING
    running.simulation.step(1)
    assert mark(running, "hp below").status is Status.FAILURE
