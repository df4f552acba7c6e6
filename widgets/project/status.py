"""The status bar: the last notice, background work, and the count of problems."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QStatusBar

from engine.ogt.generation import MARKERS
from engine.ogt.problems import Severity
from engine.project.session import Session
from widgets import theme
from widgets.parts import ShrinkingLabel, follow, holding, icon_button, label, row, tip

_NOTICE_SECONDS = 8
_STEPS = 1000
_BAR_WIDTH = 120


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self._notice_left = 0.0
        self.compiled = 1.0
        """The share of the kernels that is compiled."""
        self.notice, self.doing = ShrinkingLabel(), label(role="dim")
        self.setContentsMargins(theme.GAP, 0, 0, 0)
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setFixedWidth(_BAR_WIDTH)
        self.cancel = icon_button("close", "Cancel", self._cancel)
        self._work = holding(row(self.doing, self._bar, self.cancel))
        self._work.hide()
        self.count = icon_button("check", "Problems", lambda: session.show_panel("problems"))
        self.count.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.release = label(role="dim")
        self.release.setToolTip(tip("The project's release decides its words and the form of new files."))
        self.addWidget(self.notice, 1)
        self.addPermanentWidget(self._work)
        self.addPermanentWidget(self.release)
        self.addPermanentWidget(self.count)
        follow(self, session.noticed, self._show_notice)
        follow(self, session.frame, self._beat)
        follow(self, session.problems.changed, self._show_count)
        follow(self, session.project.file_changed, self._follow_file)
        self._show_count()
        self.release.setText(session.project.settings.release)

    def _follow_file(self, path: Path) -> None:
        if path.name in MARKERS:
            self.release.setText(self._session.project.settings.release)

    def _show_notice(self, text: str, severity: Severity | None) -> None:
        if severity is not Severity.ERROR:  # those get a banner
            self.notice.setText(text)
            self.notice.setToolTip(tip(text))
            self._notice_left = _NOTICE_SECONDS * (3 if severity else 1)

    def _cancel(self) -> None:
        for key in self._session.jobs.shown:
            self._session.jobs.cancel(key)

    def _beat(self, seconds: float) -> None:
        self._notice_left -= seconds
        if self._notice_left < 0:
            self.notice.setText("")  # `clear` repaints even an empty label, and with it the whole window
        job = next(iter(self._session.jobs.shown.values()), None)
        self._work.setVisible(bool(job) or self.compiled < 1)
        self.cancel.setVisible(bool(job))
        self.doing.setText((job.doing or job.title) if job else "Compiling the engine, this once")
        self._bar.setValue(round(_STEPS * (job.fraction if job else self.compiled)))

    def _show_count(self) -> None:
        problems = self._session.problems.all
        if not problems:
            self.count.setIcon(theme.icon("check", "success"))
        elif problems[0].severity is Severity.ERROR:
            self.count.setIcon(theme.icon("close-circle", "error"))
        else:
            self.count.setIcon(theme.icon("alert", "warning"))
        self.count.setText(f"{len(problems) or 'No'} problem{'' if len(problems) == 1 else 's'}")
