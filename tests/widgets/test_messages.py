import pytest
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QLabel

from widgets import theme
from widgets.forms.rows import Column, RowsModel
from widgets.forms.rows_view import RowsView
from widgets.messages import as_quoted, laid_out
from widgets.parts import ShrinkingLabel, label, tip


def runs_of(markup):
    """Each stretch of text, and whether it is in the code font."""
    document = QTextDocument()
    document.setHtml(markup)
    block, mono = document.firstBlock(), theme.font(mono=True).family()
    return [
        (block.text()[run.start : run.start + run.length], run.format.font().family() == mono)
        for run in block.textFormats()
    ]


@pytest.mark.parametrize(
    ("message", "runs"),
    [
        ("Use `<b>` & `b`.", [("Use ", False), ("<b>", True), (" & ", False), ("b", True), (".", False)]),
        ("`a`b` is <i>no</i>  key", [("a`b", True), (" is <i>no</i>  key", False)]),
    ],
)
def test_code_is_shown_as_code_and_markup_as_text(themed, message, runs):
    shown = label(message, wrap=True)
    assert runs_of(tip(message)) == runs_of(QLabel.text(shown)) == runs
    assert shown.text() == message


def test_a_menu_gets_quotes_and_a_lone_backtick_stays():
    assert as_quoted("Write `wait 1` in it`s place.") == "Write “wait 1” in it`s place."


def rows(text, **options):
    column = Column("What", str, is_message=options.pop("is_message", False))
    return RowsView("Rows", RowsModel(lambda: [text], [column]), **options)


@pytest.mark.parametrize(
    ("make", "is_message"),
    [
        (ShrinkingLabel, True),
        (lambda text: rows(text, wrap=True), True),
        (lambda text: rows(text, is_message=True), True),
        (lambda text: ShrinkingLabel(text, bold=True), False),
        (rows, False),
    ],
)
def test_backticks_are_drawn_in_names_and_not_in_messages(qtbot, themed, make, is_message):
    def picture(text):
        qtbot.addWidget(widget := make(text))
        widget.resize(200, 60)
        return widget.grab().toImage()

    assert (picture("x ` `") == picture("x")) == is_message
    assert picture("x `y`") != picture("x")


@pytest.mark.parametrize("start", ["a margin of", "a `margin` of"])
def test_no_line_ends_between_a_number_and_its_unit(themed, start):
    message = f"{start} 0.4 m"
    almost = laid_out(message, theme.font(), 1000).idealWidth() - 2
    document = laid_out(message, theme.font(), almost)
    assert document.size().width() <= almost
    assert document.firstBlock().layout().lineAt(1).textLength() == len("0.4 m")
    assert "0.4\N{NO-BREAK SPACE}m" in QLabel.text(label(message, wrap=True))
