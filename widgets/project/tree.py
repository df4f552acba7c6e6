"""The project's files."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.ogt.problems import Severity
from engine.project.session import Session
from engine.view.colours import SEVERITY_ROLES, Role
from widgets import theme
from widgets.forms.rows import Column, RowsModel
from widgets.forms.rows_view import RowsView
from widgets.parts import EmptyState, column, describe, follow
from widgets.project.file_menu import FileMenu

_NO_FILES = "No files yet. Drop a level, a behaviour or a sound here, or use File ▸ New."
_MANY_FILES = 14
"""A folder with more starts folded."""
_ICONS = {
    "behaviour": ("file-tree", "orange"),
    "navmesh": ("vector-polygon", "blue"),
    "stage": ("movie-open-outline", "green"),
    "mix": ("tune-vertical", "purple"),
    "sfx": ("sine-wave", "purple"),
    "sound": ("waveform", "purple"),
    "mesh": ("cube-outline", "teal"),
    "tiles": ("grid", "teal"),
    "tilemap": ("grid", "teal"),
    "project": ("cog-outline", "dim"),
}
_OTHER_ICON = ("file-outline", "dim")


class ProjectPanel(QWidget):
    """A click opens a file; a drag carries it to the 3D view."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._project = session, session.project
        self._contents: dict[Path, list[Path]] = {}
        self._seen_folders: set[Path] = set()
        self._worst: dict[str, Severity] = {}
        self._unsaved: set[Path] = set()
        self.search = QLineEdit(placeholderText="Filter files", clearButtonEnabled=True)
        self.search.textChanged.connect(self._list)
        describe(self.search, "Filter files")
        name: Column[Path] = Column("Name", self._title, icon=self._icon, colour=self._colour, tip=self._tip)
        self.model: RowsModel[Path] = RowsModel(
            lambda: self._contents.get(self._project.folder, ()),
            [name],
            key=lambda path: path,
            children=lambda path: self._contents.get(path, ()),
            drag=self._mime_data,
        )
        self.tree = RowsView("Project files", self.model)
        self.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names differ at their ends
        self.tree.picked.connect(self._open)
        self.tree.chosen.connect(self._open)
        self.menu = FileMenu(session, self.tree, lambda: self.tree.current)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)
        self._empty = EmptyState("folder-open-outline", _NO_FILES)
        self.setLayout(column(self.search, self.tree, self._empty, margin=theme.GAP // 2, gap=theme.GAP // 2))
        follow(self, self._project.listing_changed, self._list)
        for signal in (self._project.state_changed, session.problems.changed):
            follow(self, signal, self._mark)
        follow(self, session.selection.file_changed, self._show_current)
        self._list()

    def _list(self) -> None:
        project, wanted = self._project, self.search.text().casefold()
        contents: dict[Path, dict[Path, None]] = {}
        for path in project.files():
            if wanted in path.name.casefold() and project.kind(path) != "layout":  # where states stand
                while path != project.folder:
                    parent = path.parent if path.is_relative_to(project.folder) else project.folder
                    contents.setdefault(parent, {})[path] = None
                    path = parent
        self._contents = {folder: list(paths) for folder, paths in contents.items()}
        self.model.refresh()
        for folder, paths in self._contents.items():
            if wanted or (folder not in self._seen_folders and len(paths) <= _MANY_FILES):
                self.tree.expand(self.model.index_of(folder))
        self._seen_folders = set(self._contents)
        self.tree.setVisible(bool(contents or wanted))
        self._empty.setVisible(not (contents or wanted))
        self._mark()
        self._show_current()

    def _mark(self) -> None:
        unsaved = {*(file.path for file in self._project.modified), *self._project.inputs.by_stage}
        worst = {problem.file: problem.severity for problem in reversed(self._session.problems.all)}
        if (unsaved, worst) != (self._unsaved, self._worst):
            self._unsaved, self._worst = unsaved, worst
            self.tree.viewport().update()

    def _title(self, path: Path) -> str:
        return f"{path.name} •" if path in self._unsaved else path.name

    def _icon(self, path: Path) -> QIcon:
        if path in self._contents:
            return theme.icon("folder-outline", "dim")
        return theme.icon(*_ICONS.get(self._project.kind(path), _OTHER_ICON))

    def _colour(self, path: Path) -> Role:
        severity = self._worst.get(str(path))
        return SEVERITY_ROLES[severity] if severity else "text"

    def _tip(self, path: Path) -> str:
        return f"{path.name}\n{'folder' if path in self._contents else self._project.kind(path)}"

    def _mime_data(self, paths: list[Path]) -> QMimeData:
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths if path not in self._contents])
        return data

    def _open(self, path: Path) -> None:
        if path not in self._contents:
            self._session.open(path)
            self.tree.setFocus()  # another workspace may have come up, and F2 and Del are meant for the file

    def _show_menu(self, point: QPoint) -> None:
        on_screen = self.mapToGlobal(point)
        self.tree.setCurrentIndex(self.tree.indexAt(self.tree.viewport().mapFromGlobal(on_screen)))
        self.menu.popup(on_screen)

    def _show_current(self) -> None:
        if (path := self._session.selection.file) and self.model.index_of(path).isValid():
            self.tree.select([path])
