"""The sound check."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QStackedLayout

from engine.editor.mix.rendering import SoundCheck
from engine.project.session import Session
from widgets import theme
from widgets.forms.rows import Column, RowsModel
from widgets.forms.rows_view import RowsView
from widgets.mix.watching import Watcher
from widgets.parts import EmptyState, ShrinkingLabel, button, column, restyle, row

if TYPE_CHECKING:
    from engine.audio.sound_check import Check

_PURPOSE = (
    "It renders test scenes with no speakers and measures them: left and right, near and far, "
    "exact silence, and the freeing of voices."
)
_RESULT: "Column[Check]" = Column(
    "Check",
    lambda check: f"{check.name.capitalize()}. {check.measured}",
    icon=lambda check: (
        theme.icon("check-circle", "success") if check.ok else theme.icon("close-circle", "failure")
    ),
)


class SoundCheckPanel(Watcher):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._check = session.model(SoundCheck)
        self.run = button("Run the sound check", self._check.run, primary=True)
        self.verdict = ShrinkingLabel()
        self.results = RowsView("Checks", RowsModel(lambda: self._check.checks, (_RESULT,)), wrap=True)
        self._pages = QStackedLayout()
        self._pages.addWidget(EmptyState("stethoscope", _PURPOSE))
        self._pages.addWidget(self.results)
        self.setLayout(column(row(self.run, self.verdict), self._pages, margin=theme.GAP))
        self.watch(self._refresh, self._check.changed)

    def _refresh(self) -> None:
        checks = self._check.checks
        self._pages.setCurrentIndex(bool(checks))
        self.results.source.refresh()
        passed = sum(check.ok for check in checks)
        self.verdict.setText(f"{passed} of {len(checks)} checks pass." if checks else "")
        restyle(self.verdict, role="success" if passed == len(checks) else "failure")
