"""The list of problems."""

from pathlib import Path

from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QStackedWidget

from engine.editor.simulate.model import SimulationModel
from engine.ogt.problems import Problem, Severity
from engine.project.session import Session
from engine.project.validation import Validation
from widgets import theme
from widgets.forms.rows import Column, RowsModel, Width
from widgets.forms.rows_view import RowsView
from widgets.parts import EmptyState, follow

_NARROW_PIXELS = 640
"""Below this, the place joins the sentence and a button shows only its icon."""


class ProblemsPanel(QStackedWidget):
    """A click goes to the line. A mechanical fix is a button, and so is the tick of a run's warning."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._validation = session, session.model(Validation)
        self._is_narrow = False
        columns: list[Column[Problem]] = [
            Column("Where", _place, icon=_severity_icon, tip=_full_place, width=Width.FIT),
            Column(
                "What", self._words, icon=lambda problem: _severity_icon(problem) if self._is_narrow else None
            ),
            Column(
                "",
                lambda problem: "" if self._is_narrow else _button(problem),
                tip=_button,
                icon=_button_icon,
                colour=lambda _: "accent",
                click=self._press,
                width=Width.FIT,
            ),
        ]
        self.model = RowsModel(lambda: session.problems.all, columns, key=lambda problem: problem)
        self.rows = RowsView("Problems", self.model, wrap=True)
        self.rows.picked.connect(self._reveal)
        self.rows.chosen.connect(self._reveal)
        self._all_clear = EmptyState("check-circle-outline", "No problems.")
        self._checking = EmptyState("timer-sand", "Checking the project's files…")
        for page in (self._all_clear, self._checking, self.rows):
            self.addWidget(page)
        follow(self, session.problems.changed, self._refresh)
        follow(self, self._validation.checked, self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._is_narrow = self.width() < _NARROW_PIXELS
        self.rows.setColumnHidden(0, self._is_narrow)
        self.model.refresh()
        super().resizeEvent(event)

    def _words(self, problem: Problem) -> str:
        words = f"{problem.sentence} {problem.fix}".strip()
        return f"{_place(problem)}: {words}" if self._is_narrow else words

    def _refresh(self) -> None:
        self.model.refresh()
        empty = self._all_clear if self._validation.has_checked_all else self._checking
        self.setCurrentWidget(self.rows if self.model.rowCount() else empty)

    def _press(self, problem: Problem) -> None:
        if problem.repair:
            self._validation.repair(problem)
        elif problem.tick is not None:
            self._session.model(SimulationModel).seek(problem.tick)
            if problem.entity:
                self._session.selection.pick_entity(problem.entity)

    def _reveal(self, problem: Problem) -> None:
        path = Path(problem.file)
        if path.is_file() or path in self._session.project.open_files:
            self._session.open(path, problem.line, problem.column)


def _place(problem: Problem) -> str:
    return f"{Path(problem.file).name}:{problem.line}"


def _full_place(problem: Problem) -> str:
    return f"{problem.file}\n{problem.severity}: {problem.code}"


def _severity_icon(problem: Problem) -> QIcon:
    is_error = problem.severity is Severity.ERROR
    return theme.icon("close-circle", "error") if is_error else theme.icon("alert", "warning")


def _button(problem: Problem) -> str:
    return "Fix" if problem.repair else "" if problem.tick is None else "Go to tick"


def _button_icon(problem: Problem) -> QIcon | None:
    return (
        theme.icon("auto-fix" if problem.repair else "timeline-clock-outline", "accent")
        if _button(problem)
        else None
    )
