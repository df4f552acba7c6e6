"""Every sound of the project, to be heard at a click or dragged into the level."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLineEdit

from engine.editor.mix.clip_editor import ClipEditor
from engine.editor.mix.waveforms import Waveforms
from engine.project.session import Session
from widgets import theme
from widgets.forms.rows import Column, RowsModel, Width
from widgets.forms.rows_view import RowsView
from widgets.mix.chips import Chip
from widgets.mix.watching import Watcher
from widgets.parts import column, describe, label, row


def _drag(paths: list[Path]) -> QMimeData:
    dragged = QMimeData()
    dragged.setUrls([QUrl.fromLocalFile(path) for path in paths])
    return dragged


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
        for signal in (self.list.picked, self.list.chosen):
            signal.connect(self._pick)
        self.hint = label("No sounds yet. Put some in assets/, or make one under Presets.", "dim", wrap=True)
        head = row(self.search, self.autoplay, gap=theme.GAP // 2)
        self.setLayout(column(head, self.hint, self.list, margin=theme.GAP // 2, gap=theme.GAP // 2))
        self.watch(self._refresh, session.project.listing_changed)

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
