"""The findings of the latest bake. Choosing one flies the camera there."""

from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from engine.editor.navmesh.bake_report import ReviewModel, title_of
from engine.editor.navmesh.wording import count
from engine.project.session import Session
from widgets import theme
from widgets.parts import column, follow, label, tip

MOST_ROWS = 500


class ReportPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._model = session.model(ReviewModel)
        self.summary = label(role="dim")
        self.summary.setContentsMargins(theme.GAP, theme.GAP // 2, theme.GAP, theme.GAP // 2)
        self.summary.setMinimumWidth(1)
        self.rows = QTreeWidget(columnCount=2)
        self.rows.setHeaderHidden(True)
        self.rows.setRootIsDecorated(False)
        self.rows.setUniformRowHeights(True)
        self.rows.setAccessibleName("Findings")
        self.rows.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.rows.itemSelectionChanged.connect(self._choose)
        self.rows.itemClicked.connect(self._choose)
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
        self.rows.blockSignals(True)
        self.rows.clear()
        for finding in self._model.findings[:MOST_ROWS]:
            item = QTreeWidgetItem(self.rows, [title_of(finding), finding.message])
            glyph, role = ("alert", "warning") if finding.is_warning else ("information-outline", "dim")
            item.setIcon(0, theme.icon(glyph, role))
            item.setToolTip(1, tip(f"{finding.message}\n{finding.fix}".strip()))
        self.rows.blockSignals(False)
        self._show_chosen()

    def _summary(self) -> str:
        figures, findings = self._model.figures, self._model.findings
        if figures is None:
            return "After each bake of a navmesh, what deserves a look is listed here."
        size = f"{figures.area:,.1f} m² of floor in {count(figures.polygons, 'polygon')}"
        warnings = len(self._model.warnings)
        verdict = count(warnings, "warning") if warnings else "no warnings"
        cut_short = f"; the first {MOST_ROWS} findings are listed" if len(findings) > MOST_ROWS else ""
        return f"{size}, {count(figures.islands, 'island')}, {verdict}{cut_short}"

    def _choose(self) -> None:
        if items := self.rows.selectedItems():
            self._model.choose(self._model.findings[self.rows.indexOfTopLevelItem(items[0])])

    def _show_chosen(self) -> None:
        chosen = self._model.chosen
        item = self.rows.topLevelItem(self._model.findings.index(chosen)) if chosen else None
        self.rows.blockSignals(True)
        self.rows.setCurrentItem(item) if item else self.rows.clearSelection()
        self.rows.blockSignals(False)
