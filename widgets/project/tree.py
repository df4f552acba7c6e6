"""The project's files."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtWidgets import QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from engine.ogt.problems import Severity
from engine.project.session import Session
from engine.view.colours import Role
from widgets import theme
from widgets.parts import EmptyState, column, configured, describe, follow, tip

_PATH = Qt.ItemDataRole.UserRole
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
_SEVERITY_ROLES: dict[Severity | None, Role] = {
    None: "text",
    Severity.WARNING: "warning",
    Severity.ERROR: "error",
}


class _FileTree(QTreeWidget):
    def mimeTypes(self) -> list[str]:
        return ["text/uri-list"]

    def mimeData(self, items: Sequence[QTreeWidgetItem]) -> QMimeData:
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(item.data(0, _PATH)) for item in items if item.data(0, _PATH)])
        return data


class ProjectPanel(QWidget):
    """A click opens a file; a drag carries it to the 3D view."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.items: dict[Path, QTreeWidgetItem] = {}
        self._folders: dict[Path, QTreeWidgetItem] = {}
        self.search = QLineEdit(placeholderText="Filter files", clearButtonEnabled=True)
        self.search.textChanged.connect(self._rebuild)
        self.tree = configured(_FileTree(), headerHidden=True, indentation=14, dragEnabled=True)
        self.tree.itemClicked.connect(self._open)
        self.tree.itemActivated.connect(self._open)
        self._empty = EmptyState("folder-open-outline", "No files yet. Drop a glTF here, or use File ▸ New.")
        describe(self.search, "Filter files")
        self.tree.setAccessibleName("Project files")
        self.setLayout(column(self.search, self.tree, self._empty, margin=theme.GAP // 2, gap=theme.GAP // 2))
        follow(self, session.project.listing_changed, self._rebuild)
        for signal in (session.project.state_changed, session.problems.changed, theme.changed):
            follow(self, signal, self._mark)
        follow(self, session.selection.file_changed, self._show_current)
        self._rebuild()

    def _open(self, item: QTreeWidgetItem) -> None:
        if path := item.data(0, _PATH):
            self._session.open(Path(path))

    def _rebuild(self) -> None:
        project, wanted = self._session.project, self.search.text().casefold()
        was_open = {folder: item.isExpanded() for folder, item in self._folders.items()}
        self.tree.clear()
        self.items, self._folders = {}, {}
        listed = (path for path in project.files() if project.kind(path) != "layout")  # where states stand
        paths = [path for path in listed if wanted in path.name.casefold()]
        for path in paths:
            item = self.items[path] = QTreeWidgetItem(self._folder_item(path.parent))
            item.setData(0, _PATH, str(path))
            item.setIcon(0, theme.icon(*_ICONS.get(project.kind(path), _OTHER_ICON)))
            item.setToolTip(0, tip(f"{path.name}\n{project.kind(path)}"))
        for folder, item in self._folders.items():
            item.setExpanded(bool(wanted) or was_open.get(folder, item.childCount() <= _MANY_FILES))
        self.tree.setVisible(bool(paths or wanted))
        self._empty.setVisible(not (paths or wanted))
        self._mark()
        self._show_current()

    def _folder_item(self, folder: Path) -> QTreeWidgetItem:
        top = self._session.project.folder
        if folder == top or not folder.is_relative_to(top):
            return self.tree.invisibleRootItem()
        if folder not in self._folders:
            self._folders[folder] = QTreeWidgetItem(self._folder_item(folder.parent), [folder.name])
            self._folders[folder].setIcon(0, theme.icon("folder-outline", "dim"))
        return self._folders[folder]

    def _mark(self) -> None:
        modified = {file.path for file in self._session.project.modified}
        worst = {problem.file: problem.severity for problem in reversed(self._session.problems.all)}
        for path, item in self.items.items():
            item.setText(0, f"{path.name} •" if path in modified else path.name)
            item.setForeground(0, theme.colour(_SEVERITY_ROLES[worst.get(str(path))]))

    def _show_current(self) -> None:
        if (path := self._session.selection.file) and path in self.items:
            self.tree.setCurrentItem(self.items[path])
