"""Taking sounds that are dragged from the Sounds list, the project or the desktop."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QDropEvent, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine.editor.mix.importing import bring_in
from engine.editor.mix.waveforms import SOUND_KINDS
from engine.project.session import Session
from engine.project.sound_import import is_sound_file
from widgets import theme
from widgets.mix.painting import caption, pen, smooth

_DRAGS = (QEvent.Type.DragEnter, QEvent.Type.DragMove, QEvent.Type.Drop)


class SoundDrops(QObject):
    """Files from outside are copied into the project first, in the same undo step."""

    def __init__(
        self,
        session: Session,
        target: QWidget,
        take: Callable[[list[Path], QPointF], object],
        hover: Callable[[QPointF | None], object] = bool,
    ) -> None:
        super().__init__(target)
        self._session, self._take, self._hover = session, take, hover
        target.setAcceptDrops(True)
        target.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.DragLeave:
            self._hover(None)
        if event.type() not in _DRAGS or not isinstance(event, QDropEvent):
            return False
        project = self._session.project
        dragged = (Path(url.toLocalFile()).resolve() for url in event.mimeData().urls() if url.isLocalFile())
        if not (
            paths := [path for path in dragged if is_sound_file(path) or project.kind(path) in SOUND_KINDS]
        ):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self._hover(None if event.type() is QEvent.Type.Drop else event.position())
        if event.type() is QEvent.Type.Drop:
            self._drop(paths, event.position())
        return True

    def _drop(self, paths: list[Path], at: QPointF) -> None:
        project = self._session.project
        listed = project.files(*SOUND_KINDS)
        known = [path for path in paths if path in listed]
        if outside := [path for path in paths if path not in known]:
            bring_in(self._session, outside, lambda added: self._take([*known, *added], at))
        else:
            with self._session.complaining(), project.step("Add sounds"):
                self._take(known, at)


class DropHint(QWidget):
    def __init__(self, text: str) -> None:
        super().__init__()
        self._text, self._is_hovered = text, False
        self.setFixedHeight(theme.ROW_HEIGHT - 2)
        self.setAccessibleName(text)

    def hover(self, at: QPointF | None) -> None:
        self._is_hovered = at is not None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        with smooth(self) as painter:
            painter.setPen(pen("accent" if self._is_hovered else "line", dashed=True))
            painter.drawRoundedRect(box, theme.RADIUS, theme.RADIUS)
            caption(
                painter,
                box.center().x(),
                box.center().y(),
                self._text,
                "accent" if self._is_hovered else "dim",
            )
