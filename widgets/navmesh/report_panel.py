"""The findings of the latest bake. Choosing one flies the camera there."""

from PySide6.QtWidgets import QWidget

from engine.editor.navmesh.bake_report import ReviewModel, title_of
from engine.editor.navmesh.wording import count
from engine.nav.bake.findings import Finding
from engine.project.session import Session
from widgets import theme
from widgets.forms.rows import Column, RowsModel, Width
from widgets.forms.rows_view import RowsView
from widgets.parts import column, follow, label

_COLUMNS: tuple[Column[Finding], ...] = (
    Column(
        "Finding",
        title_of,
        icon=lambda f: (
            theme.icon("alert", "warning") if f.is_warning else theme.icon("information-outline", "dim")
        ),
        width=Width.FIT,
    ),
    Column("Cause", lambda finding: finding.message, tip=lambda f: f"{f.message}\n{f.fix}".strip()),
)


class ReportPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._model = session.model(ReviewModel)
        self.summary = label(role="dim")
        self.summary.setContentsMargins(theme.GAP, theme.GAP // 2, theme.GAP, theme.GAP // 2)
        self.summary.setMinimumWidth(1)
        self.rows = RowsView("Findings", RowsModel(lambda: self._model.findings, _COLUMNS))
        self.rows.selection_edited.connect(self._choose)
        self.rows.picked.connect(self._choose)
        self.setLayout(column(self.summary, self.rows, gap=0))
        follow(self, self._model.changed, self._fill)
        follow(self, self._model.chosen_changed, self._show_chosen)
        follow(self, self._model.fell_behind, self._show_summary)
        self._fill()

    def _show_summary(self) -> None:
        self.summary.setText("Looking over the new bake…" if self._model.is_behind else self._summary())
        self.rows.setEnabled(not self._model.is_behind)

    def _fill(self) -> None:
        self._show_summary()
        self.rows.source.refresh()
        self._show_chosen()

    def _summary(self) -> str:
        figures = self._model.figures
        if figures is None:
            return "After each bake of a navmesh, what deserves a look is listed here."
        size = f"{figures.area:,.1f} m² of floor in {count(figures.polygons, 'polygon')}"
        warnings = len(self._model.warnings)
        verdict = count(warnings, "warning") if warnings else "no warnings"
        return f"{size}, {count(figures.islands, 'island')}, {verdict}"

    def _choose(self) -> None:
        for finding in self.rows.selected:
            self._model.choose(finding)

    def _show_chosen(self) -> None:
        chosen = self._model.chosen
        self.rows.select([self._model.findings.index(chosen)] if chosen else [])
