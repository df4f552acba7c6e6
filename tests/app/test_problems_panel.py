from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.editor.simulate.model import SimulationModel
from tests.app.driving import settle
from tests.engine.sim.projects import make_stage


def test_a_runs_warning_leads_to_its_tick_and_no_problem_is_left_out(open_window, tmp_path):
    body = 'entity "a" { behaviour "ai/mind.ogt" }; at 1 "despawn:a"; at 2 "restart:a"'
    make_stage(tmp_path, body, mind="tree { stop }", guard=f"tree {{ steps {{ {'stop 1;' * 700} }} }}")
    window = open_window(tmp_path, "simulate")
    window.show_panel("problems")
    settle(window)
    run, panel = window.session.model(SimulationModel), window.panel("problems")
    run.step(200)
    settle(window)
    assert panel.model.rowCount() == 701
    button = panel.model.index(700, 2)
    panel.rows.scrollTo(button)
    QTest.mouseClick(panel.rows.viewport(), Qt.LeftButton, pos=panel.rows.visualRect(button).center())
    assert (run.tick, panel.model.rowCount()) == (120, 701)
