"""News that stays across the top of the window until it is dealt with."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial

from PySide6.QtWidgets import QFrame, QLabel, QWidget

from engine.ogt.problems import Severity
from engine.project.autosave import Autosave
from engine.project.open_file import OpenFile
from engine.project.session import Session
from widgets import theme
from widgets.parts import button, column, configured, follow, label, row


class Banners(QWidget):
    """Errors, files changed by another program, and edits left by a crash."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.shown: dict[Hashable, QWidget] = {}
        self._stack = column(gap=1)
        self.setLayout(self._stack)
        follow(self, session.noticed, self._show_error)
        follow(self, session.project.state_changed, self._show_conflicts)
        recovery = session.model(Autosave).recovery
        if lost := recovery.lost_edits():
            text = f"Playbench stopped with unsaved edits to {', '.join(path.name for path in lost)}."
            self._add("lost", "history", text, {"Restore": recovery.restore, "Discard": recovery.discard})

    def _show_error(self, text: str, severity: Severity | None) -> None:
        if severity is Severity.ERROR:
            self._remove("error")
            self._add("error", "alert-circle-outline", text, {"Dismiss": lambda: None})

    def _show_conflicts(self) -> None:
        for file in self._session.project.open_files.values():
            if not file.conflict:
                self._remove(file)
            elif file not in self.shown:
                self._ask_about(file)

    def _ask_about(self, file: OpenFile) -> None:
        choices = {
            "Reload": partial(file.settle_conflict, reload=True),
            "Keep mine": partial(file.settle_conflict, reload=False),
        }
        text = f"Another program changed {file.path.name}, and you have unsaved edits to it."
        self._add(file, "file-alert-outline", text, choices)

    def _add(self, key: Hashable, glyph: str, text: str, choices: Mapping[str, Callable[[], object]]) -> None:
        picture = QLabel()
        picture.setPixmap(theme.icon(glyph, "warning").pixmap(theme.ICON_SIZE))
        buttons = [button(name, partial(self._choose, key, choice)) for name, choice in choices.items()]
        layout = row(picture, label(text, wrap=True), *buttons, margin=theme.GAP - 2)
        layout.setStretch(1, 1)
        banner = self.shown[key] = configured(QFrame(), objectName="banner")
        banner.setLayout(layout)
        self._stack.addWidget(banner)

    def _choose(self, key: Hashable, choice: Callable[[], object]) -> None:
        self._remove(key)
        with self._session.complaining():
            choice()

    def _remove(self, key: Hashable) -> None:
        if banner := self.shown.pop(key, None):
            banner.hide()
            banner.deleteLater()
