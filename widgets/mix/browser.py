"""Every sound of the project, to be heard at a click or dragged into the level."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem

from engine.editor.mix.clip_editor import ClipEditor
from engine.editor.mix.waveforms import Waveforms
from engine.project.session import Session
from widgets import theme
from widgets.mix.chips import Chip
from widgets.mix.lists import flat_list
from widgets.mix.watching import Watcher
from widgets.parts import column, describe, label, row, tip

_PATH = Qt.ItemDataRole.UserRole


class _SoundList(QTreeWidget):
    def mimeData(self, items: Sequence[QTreeWidgetItem]) -> QMimeData:
        dragged = QMimeData()
        dragged.setUrls([QUrl.fromLocalFile(item.data(0, _PATH)) for item in items])
        return dragged


class SoundBrowser(Watcher):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._editor = session, session.model(ClipEditor)
        self.search = QLineEdit(placeholderText="Find a sound", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a sound")
        self.search.textChanged.connect(self._filter)
        self.autoplay = Chip("", lambda: self.autoplay.light(not self.autoplay.lit), glyph="ear-hearing")
        self.autoplay.light(True)
        describe(self.autoplay, "Play on click", "Hear each sound as it is picked.")
        self.list = flat_list("Sounds", _SoundList(), 2)
        self.list.setDragEnabled(True)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.list.itemClicked.connect(self._pick)
        self.list.itemActivated.connect(self._pick)
        self.hint = label("No sounds yet. Put some in assets/, or make one under Presets.", "dim", wrap=True)
        head = row(self.search, self.autoplay, gap=theme.GAP // 2)
        self.setLayout(column(head, self.hint, self.list, margin=theme.GAP // 2, gap=theme.GAP // 2))
        self.watch(self._fill, session.project.listing_changed, theme.changed)

    def _items(self) -> list[QTreeWidgetItem]:
        return self.list.findItems("", Qt.MatchFlag.MatchContains)

    def _fill(self) -> None:
        project = self._session.project
        paths, assets = self._session.model(Waveforms).paths, project.assets
        self.list.clear()
        for path in sorted(paths, key=lambda path: (path.parent, path.name)):
            item = QTreeWidgetItem(self.list, [path.name, path.parent.name])
            is_preset = project.kind(path) == "sfx"
            item.setIcon(
                0, theme.icon("sine-wave", "orange") if is_preset else theme.icon("waveform", "accent")
            )
            item.setForeground(1, theme.colour("faint"))
            item.setData(0, _PATH, str(path))
            item.setToolTip(0, tip(f"{assets.name_of(path)}\nDrag it into the level to place a source."))
            item.setSelected(path == self._editor.path)
        self.hint.setVisible(not paths)
        self._filter()

    def _filter(self) -> None:
        wanted = self.search.text().casefold()
        for item in self._items():
            item.setHidden(wanted not in f"{item.text(1)}/{item.text(0)}".casefold())

    def _pick(self, item: QTreeWidgetItem) -> None:
        path = Path(item.data(0, _PATH))
        self._editor.choose(path, play=bool(self.autoplay.lit))
        self._session.selection.inspect(path)
        self._session.show_panel("waveform")
