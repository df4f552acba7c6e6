"""The sound check."""

from PySide6.QtWidgets import QHeaderView, QStackedLayout, QTreeWidget, QTreeWidgetItem

from engine.project.mixing.rendering import SoundCheck
from engine.project.session import Session
from widgets import theme
from widgets.mixer.chips import flat_list, shrinking
from widgets.mixer.watching import Watcher
from widgets.parts import EmptyState, button, column, label, restyle, row, tip

_PURPOSE = (
    "It renders test scenes with no speakers and measures them: left and right, near and far, "
    "exact silence, and the freeing of voices."
)


class SoundCheckPanel(Watcher):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._check = session.model(SoundCheck)
        self.run = button("Run the sound check", self._check.run, primary=True)
        self.verdict = shrinking(label())
        self.results = flat_list("Checks", QTreeWidget(), 2)
        self.results.header().setStretchLastSection(True)
        self.results.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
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
            item = QTreeWidgetItem(self.results, [check.name, check.measured])
            item.setIcon(
                0,
                theme.icon("check-circle", "success") if check.ok else theme.icon("close-circle", "failure"),
            )
            item.setToolTip(1, tip(check.measured))
        passed = sum(check.ok for check in checks)
        self.verdict.setText(f"{passed} of {len(checks)} checks pass." if checks else "")
        restyle(self.verdict, role="success" if passed == len(checks) else "failure")
