"""Working the whole window as a user does."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication


def settle(window):
    """Let background work end, and the panels catch up with it."""
    for _ in range(3):
        window.session.jobs.wait()
        QApplication.processEvents()
        window.session.jobs.deliver()
        if not window.session.jobs.is_busy():
            break
    QTest.qWait(110)


def click(widget):
    QTest.mouseClick(widget, Qt.LeftButton)


def click_row(view, row):
    QTest.mouseClick(view.viewport(), Qt.LeftButton, pos=view.visualRect(view.model().index(row, 0)).center())


def button_named(parent, name):
    buttons = parent.findChildren(QAbstractButton)
    return next(b for b in buttons if name in (b.text(), b.accessibleName()) and b.isVisible())


def choose(menu_button, title):
    menu = menu_button.menu()
    menu.popup(menu_button.mapToGlobal(menu_button.rect().center()))
    action = next(action for action in menu.actions() if action.text().split("\t")[0] == title)
    QTest.mouseClick(menu, Qt.LeftButton, pos=menu.actionGeometry(action).center())


def type_into(field, text):
    field.setFocus()
    QTest.keyClick(field, Qt.Key_A, Qt.ControlModifier)
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key_Return)
    if popup := QApplication.activePopupWidget():
        popup.close()
