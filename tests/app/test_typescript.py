"""TypeScript projects in the real window and on the command line."""

import json
import shutil

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QStatusBar

from engine.editor.behaviour.model import BehaviourModel
from engine.editor.simulate.model import SimulationModel
from engine.ogt.generation import Generation
from engine.project.project import Project
from engine.project.unsaved_inputs import InputList
from engine.project.validation import Validation
from engine.sim.script.steps import parse_step
from tests.app.driving import settle
from tests.engine.ogt.typescript.samples import TREE, write_project
from tests.engine.ogt.typescript.test_projects import LEVEL
from tests.engine.sim.projects import write
from widgets import theme

GROUND = '{ name: "ground", components: { "og.Collider": { size: [20, 0.1, 20] } } },'


def test_the_text_pane_and_the_graph_follow_each_other_within_a_line(open_window, tmp_path):
    path = write_project(tmp_path, {"content/wolf.ts": TREE.replace("\n", "\r\n")}) / "content/wolf.ts"
    window = open_window(path)
    window.show_panel("text")
    settle(window)
    pane, model = window.panel("text"), window.session.model(BehaviourModel)
    assert window.findChild(QStatusBar).release.text() == "Origin 0.9.0, TypeScript"
    number, line = next((n, text) for n, text in enumerate(TREE.split("\n"), 1) if "seconds: 2.0" in text)
    pane.setTextCursor(pane.cursor_at(number, line.index("BITE")))
    assert [entry.key for entry in model.selected] == ["command"]
    pane.setTextCursor(pane.cursor_at(number, line.index("2.0") + 4))
    QTest.keyClicks(pane, "5")
    assert [entry.spellings for entry in model.selected] == [("2.05",)]
    assert theme.colour("yellow") in [
        run.format.foreground().color() for run in pane.textCursor().block().layout().formats()
    ]
    QTest.keyClick(pane, Qt.Key_S, Qt.ControlModifier)
    assert path.read_bytes().decode() == TREE.replace("2.0", "2.05").replace("\n", "\r\n")


def test_a_fix_from_problems_is_written_into_the_declaration(open_window, tmp_path):
    faulty = TREE.replace("operand: 'alert'", "operand: 'alrt'")
    path = write_project(tmp_path, {"content/wolf.ts": faulty}) / "content/wolf.ts"
    window = open_window(path)
    settle(window)
    session = window.session
    session.model(Validation).repair(next(p for p in session.problems.of(path) if "alrt" in p.message))
    assert session.project.open(path).document.text == TREE


def test_a_scene_is_tried_from_the_menu_and_an_edit_of_it_reloads(open_window, tmp_path):
    kind, scene = LEVEL["content/main.ts"]
    write_project(
        tmp_path, LEVEL | {"content/main.ts": (kind, scene.replace("entities: [", f"entities: [{GROUND}"))}
    )
    window = open_window(tmp_path, "simulate")
    settle(window)
    window.menus.items["simulate.try_scene"].trigger()
    for _ in range(3):
        settle(window)
    session, run = window.session, window.session.model(SimulationModel)
    assert [entity.name for entity in run.stage.entities] == ["ground", "wall", "ann", "ann/hat", "hero"]
    assert run.stage.ground.path.parent == tmp_path / "playbench"
    assert {file.path.parent for file in session.project.modified} == {tmp_path / "playbench"}
    file = session.project.open(tmp_path / "content/main.ts")
    file.set_text("Faster", file.document.text.replace("speed: 6", "speed: 7"))
    for _ in range(5):
        settle(window)
    assert run.frame.read(2, run.stage.records.components["NavAgent"])["speed"] == 7


def test_the_menu_converts_a_project_with_its_unsaved_edits(open_window, tmp_path, monkeypatch):
    path = write_project(tmp_path / "old", {"content/wolf.ts": TREE}) / "content/wolf.ts"
    window, questions = open_window(path), []
    window.session.project.open(path).set_text("Rename", TREE.replace("'wolf'", "'fox'"))
    window.session.ask = lambda question: questions.append(question) or {1: "Late text"}.get(len(questions))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(tmp_path / "new"), ""))
    stage = write(tmp_path / "old/playbench/s.ogt", "stage", "entity a")
    window.session.project.inputs.set("Noise", stage, InputList(((5, parse_step("noise")),), 60))
    window.menus.items["convert.project"].trigger()
    settle(window)
    assert Project(tmp_path / "new").settings.generation is Generation.LATE_TEXT
    assert "name fox" in (tmp_path / "new/assets/wolf.ogt").read_text()
    assert "is alert" in questions[1].text and "1 input recorded in s.ogt" in questions[1].text
    assert "not-carried" in [problem.code for problem in window.session.problems.all]


def test_commands_take_ids_and_convert_lists_what_it_leaves(playbench, tmp_path, monkeypatch):
    navmesh = "navmesh", "{ boxes: [{ size: [8, 1, 8] }, ...more()] }"
    files = {"content/nav.ts": navmesh, "content/coin.ts": ("sfx", "{ preset: 'coin', pitch: 2 }")}
    monkeypatch.chdir(write_project(tmp_path / "old", files))
    baked = json.loads(playbench("bake", "base/nav", "--json").out)
    assert (baked["triangles"], [problem["code"] for problem in baked["problems"]]) == (12, ["computed"])
    assert playbench("sfx", "base/coin", "--out", "content/copy.ts").code == 0
    assert json.loads(playbench("sfx", "base/copy", "--json").out)["sounds"][0]["pitch"] == 2
    assert playbench("check", "base/copy", "--strict").code == 0
    ended = playbench("convert", ".", "--out", "../new", "--to", "early-text", "--strict")
    assert ended.code == 1 and "content/nav.ts:2:" in ended.err and "`...more()` is computed" in ended.err


def test_the_real_yard_bakes_the_same_in_both_syntaxes(playbench, corpus, tmp_path):
    project = shutil.copytree(corpus / "projects/ts-cook-assets", tmp_path / "game")
    text = next((corpus / "ogt/levels/ai-nav").rglob("yard.ogt"))
    for source, name in ((project / "content/nav/yard.ts", "a.obj"), (text, "b.obj")):
        assert playbench("bake", source, "--out", tmp_path / name).code == 0
    assert (tmp_path / "a.obj").read_bytes() == (tmp_path / "b.obj").read_bytes()


def test_a_new_project_asks_for_its_generation(open_window, tmp_path, monkeypatch):
    window = open_window(write_project(tmp_path / "old", {}))
    window.session.ask = lambda question: question.answers[1]
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "new"))
    window.menus.items["new.project"].trigger()
    assert Project(tmp_path / "new").settings.release == "Origin 0.9.0, TypeScript"
