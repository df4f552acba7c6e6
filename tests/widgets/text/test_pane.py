import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.project.session import Session
from widgets import theme
from widgets.text.pane import TextPane

TEXT = "\ufefftype navmesh\r\nversion 1\n---\r\n# 😀\u00a0\u2029\r\nagent {\r\n\tradius 0.4\r\n}"


@pytest.fixture
def pane(qtbot, themed, tmp_path):
    path = tmp_path / "nav.ogt"
    path.write_bytes(TEXT.encode())
    session = Session(path)
    session.open(path)
    pane = TextPane(session)
    pane.session = session
    qtbot.addWidget(pane)
    pane.show()
    session.selection.pick_line(path, 6)
    QTest.keyClick(pane, Qt.Key.Key_End)
    return pane


def test_typing_keeps_every_other_byte_and_is_one_undo_step(pane, monkeypatch):
    monkeypatch.setattr("widgets.text.pane.PAUSE_SECONDS", 600)
    QTest.keyClicks(pane, "5\rheight 2")
    assert pane.file.document.text == TEXT.replace("0.4", "0.45\r\n\theight 2")
    pane.session.project.undo()
    assert pane.file.document.text == TEXT
    assert pane.document().findBlockByNumber(5).text() == "\tradius 0.4" and pane.blockCount() == 7


def test_a_fault_is_shown_on_its_line_as_it_is_typed(pane):
    QTest.keyClicks(pane, "m")
    pane.repaint()
    assert [problem.code for problem in pane.problems[6]] == ["bad-number"]
    assert [each.cursor.selectedText() for each in pane.extraSelections()] == ["0.4m"]
    colours = [span.format.foreground().color() for span in pane.textCursor().block().layout().formats()]
    assert colours[-1] == theme.colour("error")
