import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment

from engine.editor.bindings import bind_block, bind_text, together
from engine.ogt.parser import loads
from engine.ogt.schema import Field, Kind, Schema
from engine.project.open_file import OpenFile
from widgets.forms.form import Form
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
def form(show, session, file):
    return show(Form(session, bind_block(file, SCHEMA, ["agent"])).watch(file.changed))


def type_into(qtbot, field, text):
    qtbot.mouseClick(field, Qt.LeftButton)
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key_Return)


def test_a_drag_changes_one_token_and_is_one_undo_step(qtbot, form, file):
    field = form.controls["radius"]
    qtbot.mousePress(field, Qt.LeftButton, pos=QPoint(10, 10))
    for x in (25, 40):
        qtbot.mouseMove(field, QPoint(x, 10))
    qtbot.mouseRelease(field, Qt.LeftButton, pos=QPoint(40, 10))
    assert file.document.text == TEXT.replace("0.40", "0.5")
    file.history.undo()
    assert (file.document.text, field.text()) == (TEXT, "0.4")


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("0,75 m", "0.75"),
        ("+1", "1"),
        (" .5 M", "0.5"),
        ("-1", "0"),
        ("9", "2"),
        ("wide", "0.40"),
        ("nan", "0.40"),
    ],
)
def test_a_typed_number_is_kept_in_range_and_nonsense_changes_nothing(qtbot, form, file, typed, stored):
    type_into(qtbot, form.controls["radius"], typed)
    assert file.document.text == TEXT.replace("0.40", stored)


def test_other_kinds_of_field_add_their_lines(qtbot, form, file):
    qtbot.mouseClick(form.controls["flies"], Qt.LeftButton, pos=QPoint(6, 12))
    type_into(qtbot, form.controls["eye"].layout().itemAt(2).widget(), "-3")
    type_into(qtbot, form.controls["name"], '"; drop')
    assert file.document.text.endswith('\tflies true\r\n\teye 0 1 -3\r\n\tname "\\"; drop"\r\n}\r\n')


def test_markup_in_a_tooltip_stays_text(qapp):
    assert QTextDocumentFragment.fromHtml(tip("<b>x</b> & y")).toPlainText() == "<b>x</b> & y"


def test_several_things_show_what_differs_and_change_in_one_step(qtbot, show, session, tmp_path):
    text = "type stage\nversion 1\n---\na {\n  radius 1\n  eye 1 2 3\n}\nb {\n  flies true\n  eye 1 5 6\n}\n"
    file = OpenFile(tmp_path / "a.ogt", loads(text))
    form = show(Form(session, together(bind_block(file, SCHEMA, [key]) for key in "ab")).watch(file.changed))
    eye = [form.controls["eye"].layout().itemAt(at).widget() for at in range(3)]
    assert [number.text() or number.placeholderText() for number in eye] == ["1", "mixed", "mixed"]
    assert form.controls["flies"].text() == "mixed"
    assert (eye[1].binding.field.name, eye[1].component) == ("eye", 1)
    type_into(qtbot, eye[1], "0")
    assert file.document.text == text.replace("1 2 3", "1 0 3").replace("1 5 6", "1 0 6")
    file.history.undo()
    assert file.document.text == text


def test_a_picker_takes_typing_and_escape_and_a_refused_value_goes_back(qtbot, show, session):
    names = ["guard"]
    binding = bind_text(
        "who", "", lambda: names[-1], lambda new: new.islower() and names.append(new), lambda: ["hero"]
    )
    picker = show(Form(session, [binding]).watch()).controls["who"]
    for typed, key, shown in (
        ("BAD", Qt.Key_Return, "guard"),
        ("x", Qt.Key_Escape, "guard"),
        ("cat", Qt.Key_Return, "cat"),
    ):
        picker.setFocus()
        picker.lineEdit().selectAll()
        qtbot.keyClicks(picker, typed)
        qtbot.keyClick(picker, key)
        assert (picker.currentText(), names[-1]) == (shown, shown)


def test_a_narrow_number_rounds_its_decimals_and_shows_them_all_for_typing(qtbot, form):
    field = form.controls["radius"]
    field.setFixedWidth(50)
    field.show_value(1.23456)
    assert field.text() in ("1.23", "1.2")
    qtbot.mouseClick(field, Qt.LeftButton)
    assert field.selectedText() == "1.23456"
