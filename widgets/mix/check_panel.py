"""The sound check."""

from PySide6.QtWidgets import QListWidgetItem, QStackedLayout

from engine.editor.mix.rendering import SoundCheck
from engine.project.session import Session
from widgets import theme
from widgets.mix.lists import message_list
from widgets.mix.watching import Watcher
from widgets.parts import EmptyState, ShrinkingLabel, button, column, restyle, row

_PURPOSE = (
    "It renders test scenes with no speakers and measures them: left and right, near and far, "
    "exact silence, and the freeing of voices."
)


class SoundCheckPanel(Watcher):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._check = session.model(SoundCheck)
        self.run = button("Run the sound check", self._check.run, primary=True)
        self.verdict = ShrinkingLabel()
        self.results = message_list("Checks")
        self._pages = QStackedLayout()
        self._pages.addWidget(EmptyState("stethoscope", _PURPOSE))
        self._pages.addWidget(self.results)
        self.setLayout(column(row(self.run, self.verdict), self._pages, margin=theme.GAP))
        self.watch(self._refresh, self._check.changed)

    def _refresh(self) -> None:
        checks = self._check.checks
        self._pages.setCurrentIndex(bool(checks))
        self.results.clear()
        for check in checks:
            icon = (
                theme.icon("check-circle", "success") if check.ok else theme.icon("close-circle", "failure")
            )
            QListWidgetItem(icon, f"{check.name.capitalize()}. {check.measured}", self.results)
        passed = sum(check.ok for check in checks)
        self.verdict.setText(f"{passed} of {len(checks)} checks pass." if checks else "")
        restyle(self.verdict, role="success" if passed == len(checks) else "failure")
