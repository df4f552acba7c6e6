"""The few things that the window asks or tells in a box of its own."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QHeaderView,
    QMessageBox,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from app import VERSION
from app.workspace import Host, WindowAction
from engine.project.session import Question
from widgets import messages, theme
from widgets.parts import column, configured

_SHEET_SIZE = 520, 640
_Button = QMessageBox.StandardButton


def ask(parent: QWidget, question: Question) -> str | None:
    box = QMessageBox(QMessageBox.Icon.NoIcon, question.title, "", _Button.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(messages.as_quoted(question.text))
    answers = {
        box.addButton(answer, QMessageBox.ButtonRole.AcceptRole): answer for answer in question.answers
    }
    box.setDefaultButton(next(iter(answers)))
    box.exec()
    box.deleteLater()
    return next((answer for button, answer in answers.items() if button is box.clickedButton()), None)


def may_close(host: Host) -> bool:
    """Ask about unsaved work. If a save fails, the window stays."""
    finish_typing()
    project = host.session.project
    if not project.has_unsaved_work:
        return True
    stages = list(project.inputs.by_stage)
    parts = [*(file.path.name for file in project.modified), *map(project.inputs.describe, stages)]
    note = "\n\nInputs are saved into their stage as steps, which every run then plays." if stages else ""
    buttons = _Button.Save | _Button.Discard | _Button.Cancel
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Unsaved changes", "", buttons, host.window())
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText("\n".join(["Save your changes?\n", *parts]) + note)
    answer = box.exec()
    if answer == _Button.Save:
        for stage in stages:
            with host.session.complaining():
                project.inputs.write_into(stage)
        with host.session.complaining():
            project.save(project.modified)
    return answer == _Button.Discard or not project.has_unsaved_work


def finish_typing() -> None:
    """A field takes what was typed when the keyboard leaves it."""
    if typing_in := QApplication.focusWidget():
        typing_in.clearFocus()
        typing_in.setFocus()


def show_shortcuts(parent: QWidget, actions: Iterable[WindowAction]) -> None:
    rows = configured(QTreeWidget(), columnCount=2, headerHidden=True, accessibleName="Shortcuts")
    rows.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
    groups: dict[str, QTreeWidgetItem] = {}
    for action in filter(lambda action: action.shortcut, actions):
        name = f"In the {action.panel} panel" if action.panel else action.menu.partition("/")[0] or "Anywhere"
        if name not in groups:
            groups[name] = QTreeWidgetItem(rows, [name])
            groups[name].setFont(0, theme.font(bold=True))
        title = f"{action.menu.partition('/')[2]}: {action.title}".removeprefix(": ")
        item = QTreeWidgetItem(groups[name], [title, action.shortcut.replace("; ", "  or  ")])
        item.setForeground(1, theme.colour("accent"))
    rows.expandAll()
    sheet = configured(QDialog(parent), windowTitle="Keyboard shortcuts")
    sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    sheet.setLayout(column(rows, margin=theme.GAP))
    sheet.resize(*_SHEET_SIZE)
    sheet.show()


def show_about(parent: QWidget) -> None:
    lines = [
        f"Playbench {VERSION}",
        "An editor and debugger for Origin Engine behaviours, navmeshes and sound.",
        "MIT licence. It uses Qt through PySide6, under the LGPL.",
    ]
    QMessageBox.about(parent, "About Playbench", "\n\n".join(lines))
