"""News that stays across the top of the window until it is dealt with."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QLabel, QWidget

from engine.ogt.problems import Refused, Severity
from engine.project.autosave import Autosave
from engine.project.open_file import Conflict, OpenFile
from engine.project.session import Session
from widgets import theme
from widgets.parts import button, column, configured, follow, label, row

_LOST = "lost"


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
        self._recovery = session.model(Autosave).recovery
        self._offer_lost_work()
        if damage := session.preferences.damage:
            dismiss = partial(setattr, session.preferences, "damage", "")
            self._add(session.preferences, "cog-outline", damage, {"Dismiss": dismiss})
        for journal in self._recovery.unreadable:
            text = f"Playbench once stopped with unsaved work, and cannot read its record of it: {journal}"
            self._add(journal, "history", text, {"Dismiss": lambda: None, "Delete it": journal.unlink})

    def _offer_lost_work(self) -> None:
        recovery, parts = self._recovery, []
        if edited := recovery.lost_edits():
            parts.append(f"unsaved edits to {_names(edited)}")
        if played := recovery.lost_inputs():
            parts.append(f"inputs recorded in {_names(played)}")
        if parts:
            choices = {"Restore": recovery.restore, "Discard": recovery.discard}
            self._add(_LOST, "history", f"Playbench stopped with {', and '.join(parts)}.", choices)

    def _show_error(self, text: str, severity: Severity | None) -> None:
        if severity is Severity.ERROR:
            self._remove("error")
            self._add("error", "alert-circle-outline", text, {"Dismiss": lambda: None})

    def _show_conflicts(self) -> None:
        conflicts = {
            file: file.conflict for file in self._session.project.open_files.values() if file.conflict
        }
        for file in [key for key in self.shown if isinstance(key, OpenFile) and key not in conflicts]:
            self._remove(file)
        for file, conflict in conflicts.items():
            if file not in self.shown:
                self._ask_about(file, conflict)

    def _ask_about(self, file: OpenFile, conflict: Conflict) -> None:
        choices = {
            "Reload": partial(file.settle_conflict, reload=True),
            "Keep mine": partial(file.settle_conflict, reload=False),
        }
        text = f"Another program changed {file.path.name}, and you have unsaved edits to it."
        if isinstance(conflict.found, Refused):
            text += f" Its version cannot be read. {conflict.found.problems[0].message}"
        self._add(file, "file-alert-outline", f"{text} Reload gives your edits up.", choices)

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
        if key == _LOST:
            self._offer_lost_work()

    def _remove(self, key: Hashable) -> None:
        if banner := self.shown.pop(key, None):
            banner.hide()
            banner.deleteLater()


def _names(paths: Iterable[Path]) -> str:
    return ", ".join(path.name for path in paths)
