"""The findings of the latest bake, by their kind. Choosing one flies the camera there."""

from functools import partial

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from engine.editor.navmesh.bake_report import ReportRow, ReviewModel
from engine.editor.navmesh.layers.bake_report import FindingsLayer
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from widgets import theme
from widgets.forms.rows import Column, RowsModel, Width
from widgets.forms.rows_view import RowsView
from widgets.parts import button, column, follow, icon_button, label, row


def _icon(each: ReportRow) -> QIcon:
    return theme.icon("alert", "warning") if each.is_warning else theme.icon("information-outline", "dim")


_COLUMNS: tuple[Column[ReportRow], ...] = (
    Column("Finding", lambda each: each.title, icon=_icon, width=Width.FIT),
    Column("Cause", lambda each: each.text, tip=lambda each: each.tip, is_message=True),
)


class ReportPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._model = model = session.model(ReviewModel)
        self.summary = label(role="dim", wrap=True)
        self.remedy = button("", model.apply_fit, "auto-fix", primary=True)
        self.show_all = button("Show all", partial(model.hide_unreachable, None))
        tool = session.model(FindingsLayer).reach_tool
        self.reach = icon_button(tool.icon, tool.label, partial(session.model(ViewModel).use, tool))
        source = RowsModel(
            lambda: model.rows, _COLUMNS, key=lambda each: each.key, children=lambda each: each.members
        )
        self.rows = RowsView("Findings", source)
        self.rows.selection_edited.connect(self._choose)
        self.rows.picked.connect(self._choose)
        bar = row(self.summary, self.remedy, self.show_all, self.reach, gap=theme.GAP // 2)
        bar.setStretch(0, 1)
        bar.setContentsMargins(theme.GAP, 2, theme.GAP // 2, 2)
        self.setLayout(column(bar, self.rows, gap=0))
        follow(self, model.changed, self._fill)
        follow(self, model.chosen_changed, self._show_chosen)
        follow(self, model.fell_behind, self._show_summary)
        self._fill()

    def _show_summary(self) -> None:
        model = self._model
        self.summary.setText(model.summary)
        self.remedy.setText(model.fit.action if model.fit else "")
        self.remedy.setVisible(model.fit is not None)
        self.show_all.setVisible(model.start is not None)
        self.reach.setEnabled(model.figures is not None)
        self.rows.setEnabled(not model.is_behind)

    def _fill(self) -> None:
        self._show_summary()
        self.rows.source.refresh()
        self._show_chosen()

    def _choose(self) -> None:
        for each in self.rows.selected:
            if each.finding:
                self._model.choose(each.finding)
            else:
                self.rows.expand(self.rows.source.index_of(each.key))

    def _show_chosen(self) -> None:
        chosen = self._model.chosen
        self.rows.select(each.key for each in self.rows.source.rows if chosen and each.finding == chosen)
