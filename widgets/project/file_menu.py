"""What can be done to a file or a folder of the Project panel."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QInputDialog, QLineEdit, QMenu, QWidget

from engine.editor.simulate.trying_scenes import try_scene
from engine.project import file_operations
from engine.project.dependencies import Dependencies
from engine.project.listing import real_path
from engine.project.session import Question, Session
from engine.view.action import Action
from widgets import theme

_DIALOG_WIDTH = 460


class FileMenu(QMenu):
    def __init__(self, session: Session, view: QWidget, current: Callable[[], Path | None]) -> None:
        """Its shortcuts work while `view` has the keyboard."""
        super().__init__(view)
        self._session, self._project, self._view, self._current = session, session.project, view, current
        actions: tuple[Action[[Path], Path], ...] = (
            Action(
                "Try this scene", partial(try_scene, session), icon="play-box-outline", enabled=self._is_scene
            ),
            Action(
                "Duplicate",
                self._duplicate,
                shortcut="Ctrl+D",
                icon="content-duplicate",
                enabled=self._is_file,
            ),
            Action("Rename or move…", self._rename, shortcut="F2", icon="form-textbox"),
            Action("Delete", self._delete, shortcut="Del; Backspace", icon="delete-outline"),
            Action("Reveal in the file manager", _reveal, icon="folder-open-outline"),
        )
        self._top = self.addSeparator()
        self._items = {self._add(action): action for action in actions}
        self.addSeparator()
        self.users = self.addMenu("Used by")
        self.aboutToShow.connect(self._show_states)
        self.aboutToHide.connect(self._arm_shortcuts)

    def offer_new_files(self, menu: QMenu) -> None:
        self.insertMenu(self._top, menu)

    def _add(self, action: Action[[Path], Path]) -> QAction:
        item = self.addAction(theme.icon(action.icon), action.title, partial(self._run, action))
        item.setShortcuts(QKeySequence.listFromString(action.shortcut) if action.shortcut else [])
        item.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self._view.addAction(item)
        return item

    def _run(self, action: Action[[Path], Path]) -> None:
        if (path := self._current()) and action.enabled(path):
            with self._session.complaining():
                action.run(path)

    def _show_states(self) -> None:
        path = self._current()
        for item, action in self._items.items():
            item.setEnabled(bool(path and action.enabled(path)))
            item.setVisible(item.isEnabled() or action.enabled != self._is_scene)
        self.users.clear()
        self.users.setEnabled(bool(path and self._is_file(path)))
        with self._session.complaining():
            for reference in self._session.model(Dependencies).references_to(path) if path else ():
                user, line = Path(reference.entry.file), reference.entry.place.line
                title = f"{self._name(user)}:{line}   {reference.entry.key}".replace("&", "&&")
                self.users.addAction(title, partial(self._session.open, user, line))
        if self.users.isEmpty():
            self.users.addAction("No file of the project names it").setEnabled(False)

    def _arm_shortcuts(self) -> None:
        for item in self._items:
            item.setEnabled(True)

    def _is_file(self, path: Path) -> bool:
        return path.is_file() or path in self._project.open_files

    def _is_scene(self, path: Path) -> bool:
        return self._project.kind(path) == "scene"

    def _name(self, path: Path) -> str:
        folder = self._project.folder
        return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()

    def _duplicate(self, path: Path) -> None:
        self._session.notify(f"Made {self._name(file_operations.duplicate(self._project, path))}.")

    def _rename(self, path: Path) -> None:
        name, dialog = self._name(path), QInputDialog(self._view)
        dialog.setWindowTitle("Rename or move")
        dialog.setLabelText("Its path in the project. The files that name it follow, and are saved.")
        dialog.setTextValue(name)
        dialog.resize(_DIALOG_WIDTH, dialog.sizeHint().height())
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.textValueSelected.connect(partial(self._move, path))
        dialog.open()
        if field := dialog.findChild(QLineEdit):
            field.setSelection(len(name) - len(path.name), len(path.stem))

    def _move(self, path: Path, typed: str) -> None:
        """A folder as the new place, or a name with no suffix, means what it would in a file manager."""
        typed = typed.strip().replace("\\", "/")
        target = Path(os.path.normpath(self._project.folder / typed))
        if typed.endswith("/") or (target.is_dir() and self._is_file(path)):
            target /= path.name
        elif self._is_file(path) and not target.suffix:
            target = target.with_suffix(path.suffix)
        if typed and target != path:
            with self._session.complaining():
                file_operations.rename(self._project, path, target)
                self._session.notify(f"{self._name(path)} is now {self._name(target)}.")

    def _delete(self, path: Path) -> None:
        graph, files = self._session.model(Dependencies), self._project.files()
        inside = {file for file in files if file.is_relative_to(path)}
        real = set(map(real_path, inside))
        users = [self._name(file) for file in files if file not in inside and graph.uses(file) & real]
        text = f"{path.name} is used by {', '.join(users)}.\n\nDelete it all the same?"
        if not users or self._session.ask(Question("Delete", text, ("Delete",))):
            file_operations.delete(self._project, path)
            self._session.notify(f"Deleted {path.name}. Undo brings it back.")


def _reveal(path: Path) -> None:
    QDesktopServices.openUrl(
        QUrl.fromLocalFile(next(each for each in (path, *path.parents) if each.is_dir()))
    )
