"""Subtrees, utilities, actions and trials by mouse and keys, in late text and in TypeScript."""

import json

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTreeView

from engine.ai.terms import Status
from engine.editor.simulate.model import SimulationModel
from engine.ogt.spelling import block, new_file
from engine.ogt.typescript.writing import text_for
from tests.widgets.behaviour.designer import LEFT, PLAIN, write_behaviour
from widgets.behaviour.palette import PalettePanel

MOODS = "option rest { score 0.4; wait 9 }; option heal { score hp inverse 0 100; wait 8 }"


@pytest.fixture(params=["ogt", "ts"])
def later(request, design, tmp_path):
    """The editor on a running agent. A behaviour is given in the words of 0.1.0."""

    def later(shorthand):
        path, name = tmp_path / "assets/a.ogt", "a.ogt"
        if request.param == "ogt":
            (tmp_path / "project.ogt").write_text(new_file("project", 'engine "0.9.0"'))
            write_behaviour(
                path, shorthand.replace("selector", "ReactiveFallback").replace("steps", "Sequence")
            )
        else:
            (tmp_path / "og-project.json").write_text(
                json.dumps({"version": 1, "engine": "0.9.0", "name": "x"})
            )
            write_behaviour(path, shorthand)
            text, declaration, name = path.read_text(), tmp_path / "content/a.ts", "base/a"
            path.unlink()
            (path := declaration).parent.mkdir()
            path.write_text(text_for(path, text))
        (tmp_path / "playbench").mkdir()
        (tmp_path / "playbench/stage.ogt").write_text(
            new_file("stage", block('entity "one"', f'behaviour "{name}"'))
        )
        designer = design(path)
        designer.run = designer.session.model(SimulationModel)
        advance(designer, 2)
        return designer

    return later


def advance(designer, ticks):
    designer.session.jobs.wait()
    designer.run.step(ticks)
    assert designer.notices == []
    return designer.run.frame.doing(0)


def test_a_branch_is_extracted_opened_debugged_and_inlined(later):
    designer = later("key n 0; tree { selector { check sees; steps laze { set n 1; wait 0.5 } } }")
    model, before = designer.model, designer.model.file.document.text
    words = sorted(model.file.document.view.split())
    designer.click("laze")
    designer.press("Ctrl+Shift+X", "Return")
    assert [file.path.stem for file in designer.session.project.modified] == ["a", "laze"]
    assert advance(designer, 2) == "Wait 0.5 s"
    designer.double_click("Use")
    assert (model.file.path.stem, list(model.behaviour.keys)) == ("laze", ["n"])
    assert designer.canvas.look().marks[designer.card("Wait").id].status is Status.RUNNING
    designer.click("Set n")
    designer.press("Shift+F9")
    assert designer.control("Only in this use").isChecked()
    designer.press("Esc")
    assert list(designer.canvas.look().breakpoints) == [designer.card("Use").id]
    designer.press("Ctrl+Shift+I")
    assert sorted(model.file.document.view.split()) == words
    designer.session.project.undo()
    designer.session.project.undo()
    assert (model.file.document.text, designer.session.project.modified) == (before, [])


def test_a_utility_is_built_by_typing_and_its_curve_is_dragged(later):
    designer = later("key hp 50; tree { selector { check sees } }")
    designer.click("First")
    designer.type("util\noption rest\nwait 9\n")
    designer.click("Best score")
    designer.type("option heal\nwait 8\n")
    designer.click("Option heal")
    designer.fill("Input", "hp")
    designer.pick("Curve", "inverse")
    designer.fill("To", "200")
    assert advance(designer, 1) == "Wait 8 s"
    assert (
        "heal scored 0.75 (hp 50 gives 0.75), ahead of rest with 0.5"
        in designer.panel.why_bar.sentence.text()
    )
    plot = designer.control("Score curve")
    assert [values.tolist() for values in plot.present.getData()] == [[50], [0.75]]
    steps = len(designer.session.project.history.done)
    QTest.mousePress(plot.viewport(), LEFT, PLAIN, plot.pixel_of(200, 0).toPoint())
    for high in (150, 80):
        QTest.mouseMove(plot.viewport(), plot.pixel_of(high, 0).toPoint())
    QTest.mouseRelease(plot.viewport(), LEFT, PLAIN)
    assert designer.model.behaviour.scores[1].high == pytest.approx(80, abs=2)
    assert (advance(designer, 1), len(designer.session.project.history.done)) == ("Wait 9 s", steps + 1)


def test_branches_are_wrapped_in_a_utility(later):
    designer = later("tree { selector { wait 1; wander } }")
    designer.click("Wait")
    designer.press("Shift+Down", "Ctrl+G")
    designer.type("util\n")
    assert advance(designer, 1) == "Wait 1 s"
    assert len(designer.canvas.look().scores) == 2


def test_a_button_finishes_an_action(later):
    designer = later("tree { selector { steps { action open; wait 9 }; wait 8 } }")
    designer.push("Succeed")
    assert not designer.control("Fail").isEnabled()
    assert advance(designer, 1) == "Wait 9 s"
    designer.run.seek(1)
    designer.push("Fail")
    assert advance(designer, 1) == "Wait 8 s"


def test_a_node_is_switched_off_and_on(later):
    designer = later(f"key hp 10; tree {{ utility {{ {MOODS} }} }}")
    designer.click("Option heal")
    designer.press("F8")
    assert (advance(designer, 1), designer.session.project.modified) == ("Wait 9 s", [])
    assert designer.control("Switched off").isChecked()
    designer.push("Switch on")
    assert advance(designer, 1) == "Wait 8 s"


@pytest.mark.parametrize("later", ["ts"], indirect=True)
def test_a_declared_name_goes_with_its_node(later):
    designer = later("tree { selector { check sees; wait 9 } }")
    file = designer.model.file
    file.set_text("Name it", file.document.text.replace('name: "wait"', 'name: "dozing"'))
    designer.click("Wait")
    designer.press("Ctrl+Shift+X")
    designer.type("nap\n")
    assert designer.card("Use base/nap")

    def names():
        return [node.dump_name for node in designer.model.editable().nodes if node.entry.key == "wait"]

    assert names() == ["dozing"]
    designer.press("Ctrl+Shift+I")
    assert (names(), designer.model.current.key) == (["dozing"], "wait")
    designer.press("Ctrl+X")
    assert names() == []
    designer.press("Ctrl+V")
    assert names() == ["dozing"] and 'name: "dozing"' in file.document.text


def test_the_palette_shows_every_keyword_whole_in_a_narrow_panel(later, qtbot):
    qtbot.addWidget(palette := PalettePanel(later("tree { wait 1 }").session))
    with qtbot.waitExposed(palette):
        palette.show()
    for width in (224, 400):
        palette.setFixedSize(width, 300)
        qtbot.waitUntil(lambda: palette.rows.columnWidth(0) >= QTreeView.sizeHintForColumn(palette.rows, 0))
    assert not palette.rows.isColumnHidden(1)
