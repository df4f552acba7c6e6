"""Reads and works a `RowsView` as a user would."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def cell(view, row, column=0):
    """A negative row or column counts from the end."""
    model = view.model()
    return model.index(row % model.rowCount(), column % model.columnCount())


def texts(view, column=0):
    return [cell(view, row, column).data() for row in range(view.model().rowCount())]


def click_cell(view, row, column=0):
    QApplication.processEvents()
    view.scrollTo(cell(view, row, column))
    QTest.mouseClick(
        view.viewport(), Qt.LeftButton, Qt.NoModifier, view.visualRect(cell(view, row, column)).center()
    )


def fill_cell(view, row, column, text):
    click_cell(view, row, column)
    editor = view.indexWidget(cell(view, row, column))
    QTest.keyClicks(editor, text)
    QTest.keyClick(editor, Qt.Key_Return)
    QApplication.processEvents()
