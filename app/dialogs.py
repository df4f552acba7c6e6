"""The few things that the window asks or tells in a box of its own."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QMessageBox, QTreeWidget, QTreeWidgetItem, QWidget

from app import VERSION
from app.workspace import Action, Host
from widgets import theme
from widgets.parts import column, configured

_SHEET_SIZE = 520, 640
_Button = QMessageBox.StandardButton


def may_close(host: Host) -> bool:
    """Ask about unsaved work. If a save fails, the window stays."""
    project = host.session.project
    if not project.modified:
        return True
    names = "\n".join(file.path.name for file in project.modified)
    buttons = _Button.Save | _Button.Discard | _Button.Cancel
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Unsaved changes", "", buttons, host.window())
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"Save your changes to these files?\n\n{names}")
    answer = box.exec()
    if answer == _Button.Save:
        with host.session.complaining():
            project.save(project.modified)
    return answer == _Button.Discard or not project.modified


def show_shortcuts(parent: QWidget, actions: Iterable[Action]) -> None:
    rows = configured(QTreeWidget(), columnCount=2, headerHidden=True, accessibleName="Shortcuts")
    rows.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
    groups: dict[str, QTreeWidgetItem] = {}
    for action in filter(lambda action: action.shortcut, actions):
        name = f"In the {action.panel} panel" if action.panel else action.menu.partition("/")[0] or "Anywhere"
        if name not in groups:
            groups[name] = QTreeWidgetItem(rows, [name])
            groups[name].setFont(0, theme.font(bold=True))
        item = QTreeWidgetItem(groups[name], [action.title, action.shortcut.replace("; ", "  or  ")])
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
