"""Every sound of the project, to be heard at a click or dragged into the level."""

from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QFileDialog, QLineEdit

from engine.editor.mix.clip_editor import ClipEditor
from engine.editor.mix.importing import bring_in
from engine.editor.mix.waveforms import Waveforms
from engine.project.session import Session
from engine.project.sound_import import SUFFIXES, is_sound_file
from widgets import theme
from widgets.forms.rows import Column, RowsModel, Width
from widgets.forms.rows_view import RowsView
from widgets.mix.chips import Chip
from widgets.mix.watching import Watcher
from widgets.parts import column, describe, icon_button, label, row


def _drag(paths: list[Path]) -> QMimeData:
    dragged = QMimeData()
    dragged.setUrls([QUrl.fromLocalFile(path) for path in paths])
    return dragged


def _dropped(event: QDropEvent) -> list[Path]:
    paths = (Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
    return [] if event.source() else [path for path in paths if path.is_dir() or is_sound_file(path)]


class SoundBrowser(Watcher):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._editor, self._waveforms = (
            session,
            session.model(ClipEditor),
            session.model(Waveforms),
        )
        self.search = QLineEdit(placeholderText="Find a sound", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a sound")
        self.search.textChanged.connect(self._refresh)
        self.autoplay = Chip("", lambda: self.autoplay.light(not self.autoplay.lit), glyph="ear-hearing")
        self.autoplay.light(True)
        describe(self.autoplay, "Play on click", "Hear each sound as it is picked.")
        columns: tuple[Column[Path], ...] = (
            Column("Sound", lambda path: path.name, icon=self._icon, tip=self._tip),
            Column("Folder", lambda path: path.parent.name, colour=lambda _: "faint", width=Width.FIT),
        )
        self.list = RowsView("Sounds", RowsModel(self._matches, columns, key=Path, drag=_drag))
        self.list.picked.connect(self._pick)
        self.list.chosen.connect(self._open)
        self.hint = label(
            "No sounds yet. Drop files or a folder here, or make one under Presets.", "dim", wrap=True
        )
        self.setAcceptDrops(True)
        add = icon_button("plus", "Import sounds…", self._ask_for_sounds)
        head = row(self.search, self.autoplay, add, gap=theme.GAP // 2)
        self.setLayout(column(head, self.hint, self.list, margin=theme.GAP // 2, gap=theme.GAP // 2))
        self.watch(self._refresh, session.project.listing_changed)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_dropped(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        bring_in(self._session, _dropped(event))
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete them
        event.accept()

    def _ask_for_sounds(self) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in SUFFIXES)
        names, _ = QFileDialog.getOpenFileNames(self, "Import sounds", "", f"Sounds ({patterns})")
        bring_in(self._session, [Path(name) for name in names])

    def _open(self, path: Path) -> None:
        """A procedural sound goes to where it is shaped."""
        self._session.open(path) if self._session.project.kind(path) == "sfx" else self._pick(path)

    def _matches(self) -> list[Path]:
        wanted = self.search.text().casefold()
        found = (
            path for path in self._waveforms.paths if wanted in f"{path.parent.name}/{path.name}".casefold()
        )
        return sorted(found, key=lambda path: (path.parent, path.name))

    def _icon(self, path: Path) -> QIcon:
        is_preset = self._session.project.kind(path) == "sfx"
        return theme.icon("sine-wave", "orange") if is_preset else theme.icon("waveform", "accent")

    def _tip(self, path: Path) -> str:
        return f"{self._session.project.assets.name_of(path)}\nDrag it into the level to place a source."

    def _refresh(self) -> None:
        self.list.source.refresh()
        self.list.select([self._editor.path])
        self.hint.setVisible(not self._waveforms.paths)

    def _pick(self, path: Path) -> None:
        self._editor.choose(path, play=bool(self.autoplay.lit))
        self._session.selection.inspect(path)
        self._session.show_panel("waveform")
