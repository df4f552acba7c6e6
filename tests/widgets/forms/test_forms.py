import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment

from engine.ogt.parser import loads
from engine.ogt.schema import Field, Kind, Schema
from engine.project.open_file import OpenFile
from widgets.forms.forms import BlockForm
from widgets.parts import tip

TEXT = "type navmesh\r\nversion 1\r\n---\r\nagent {\r\n\tradius   0.40  # wide\r\n}\r\n"
SCHEMA = Schema(
    "agent",
    "",
    (
        Field("radius", Kind.F32, 0.4, low=0, high=2, unit="m"),
        Field("flies", Kind.BOOL, False),
        Field("eye", Kind.VEC3, (0.0, 1.0, 0.0)),
        Field("name", Kind.TEXT, ""),
    ),
)


@pytest.fixture
def file(tmp_path):
    return OpenFile(tmp_path / "a.ogt", loads(TEXT))


@pytest.fixture
def form(qtbot, themed, file):
    made = BlockForm(file, SCHEMA, ["agent"])
    qtbot.addWidget(made)
    made.setFocus()
    with qtbot.waitActive(made):
        made.show()
        made.activateWindow()
    return made


def type_into(qtbot, field, text):
    qtbot.mouseClick(field, Qt.LeftButton)
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key_Return)


def test_a_drag_changes_one_token_and_is_one_undo_step(qtbot, form, file):
    field = form.editors["radius"].widget
    qtbot.mousePress(field, Qt.LeftButton, pos=QPoint(10, 10))
    for x in (25, 40):
        qtbot.mouseMove(field, QPoint(x, 10))
    qtbot.mouseRelease(field, Qt.LeftButton, pos=QPoint(40, 10))
    assert file.document.text == TEXT.replace("0.40", "0.5")
    file.undo()
    assert (file.document.text, field.text()) == (TEXT, "0.4")


@pytest.mark.parametrize(
    ("typed", "stored"), [("0,75 m", "0.75"), ("9", "2"), ("wide", "0.40"), ("nan", "0.40")]
)
def test_a_typed_number_is_kept_in_range_and_nonsense_changes_nothing(qtbot, form, file, typed, stored):
    type_into(qtbot, form.editors["radius"].widget, typed)
    assert file.document.text == TEXT.replace("0.40", stored)


def test_other_kinds_of_field_add_their_lines(qtbot, form, file):
    qtbot.mouseClick(form.editors["flies"].widget, Qt.LeftButton, pos=QPoint(6, 12))
    type_into(qtbot, form.editors["eye"].widget.layout().itemAt(2).widget(), "-3")
    type_into(qtbot, form.editors["name"].widget, '"; drop')
    assert file.document.text.endswith('\tflies true\r\n\teye 0 1 -3\r\n\tname "\\"; drop"\r\n}\r\n')


def test_markup_in_a_tooltip_stays_text(qapp):
    assert QTextDocumentFragment.fromHtml(tip("<b>x</b> & y")).toPlainText() == "<b>x</b> & y"
