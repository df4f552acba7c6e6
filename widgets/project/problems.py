"""The list of problems."""

from pathlib import Path

from PySide6.QtWidgets import QHeaderView, QStackedWidget, QTreeWidget, QTreeWidgetItem

from engine.ogt.problems import Problem, Severity
from engine.project.session import Session
from engine.project.validation import Validation
from widgets import theme
from widgets.parts import EmptyState, button, configured, describe, follow, tip

_MAX_ROWS = 500
_WHERE, _WHAT, _REPAIR = range(3)
_ICONS = {Severity.ERROR: ("close-circle", "error"), Severity.WARNING: ("alert", "warning")}


class ProblemsPanel(QStackedWidget):
    """A click goes to the line, and a mechanical fix is a button."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.shown: list[Problem] = []
        self.rows = configured(
            QTreeWidget(), columnCount=3, headerHidden=True, rootIsDecorated=False, wordWrap=True
        )
        self.rows.setAccessibleName("Problems")
        self.rows.header().setStretchLastSection(False)
        self.rows.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.rows.header().setSectionResizeMode(_WHAT, QHeaderView.ResizeMode.Stretch)
        self.rows.itemClicked.connect(self._reveal)
        self.rows.itemActivated.connect(self._reveal)
        self.addWidget(EmptyState("check-circle-outline", "No problems."))
        self.addWidget(self.rows)
        follow(self, session.problems.changed, self._rebuild)
        self._rebuild()

    def _rebuild(self) -> None:
        problems = self._session.problems.all[:_MAX_ROWS]
        is_same, self.shown = problems == self.shown, problems  # equal problems may hold newer repairs
        if not is_same:
            self.rows.clear()
            for index, problem in enumerate(problems):
                self._add_row(index, problem)
            self.setCurrentIndex(1 if problems else 0)

    def _add_row(self, index: int, problem: Problem) -> None:
        sentence = f"{problem.message} {problem.fix}".strip()
        item = QTreeWidgetItem(self.rows, [f"{Path(problem.file).name}:{problem.line}", sentence])
        item.setIcon(_WHERE, theme.icon(*_ICONS[problem.severity]))
        item.setToolTip(_WHERE, tip(f"{problem.file}\n{problem.severity}: {problem.code}"))
        item.setToolTip(_WHAT, tip(sentence))
        if problem.repair:
            fix = button("Fix", lambda: self._session.model(Validation).repair(self.shown[index]), "auto-fix")
            fix.setFixedHeight(theme.ROW_HEIGHT)
            describe(fix, "Fix", problem.fix)
            self.rows.setItemWidget(item, _REPAIR, fix)

    def _reveal(self, item: QTreeWidgetItem) -> None:
        problem = self.shown[self.rows.indexOfTopLevelItem(item)]
        if Path(problem.file) in self._session.project.files():
            self._session.open(Path(problem.file), problem.line)
