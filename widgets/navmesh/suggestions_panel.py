"""The links that Playbench suggests."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from engine.editor.navmesh.suggestions import LinkSuggestions
from engine.editor.navmesh.wording import lacking
from engine.project.session import Session
from widgets import theme
from widgets.forms.rows import Column, RowsModel, Width
from widgets.forms.rows_view import RowsView
from widgets.parts import ShrinkingLabel, button, column, extension_badge, follow, row


class SuggestionsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._model = session, session.model(LinkSuggestions)
        columns: list[Column] = [
            Column("Suggestion", lambda each: each.message),
            Column(
                "",
                lambda _: "Add",
                icon=lambda _: theme.icon("plus", "accent"),
                colour=lambda _: "accent",
                click=lambda each: self._accept([each]),
                width=Width.FIT,
            ),
        ]
        self.rows = RowsView("Suggested links", RowsModel(lambda: self._model.all, columns), several=True)
        self.rows.selection_edited.connect(lambda: self._model.choose(self.rows.selected))
        self.summary, self._badge = ShrinkingLabel(role="dim"), extension_badge()
        self.add = button("", self._accept_several)
        bar = row(self.summary, self._badge, self.add)
        bar.setContentsMargins(theme.GAP, 2, 2, 2)
        self.summary.setMinimumHeight(theme.ROW_HEIGHT)
        self.setLayout(column(bar, self.rows, gap=0))
        for signal in (self._model.changed, self._model.chosen_changed):
            follow(self, signal, self._refresh)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._model.set_wanted(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._model.set_wanted(False)

    def _accept_several(self) -> None:
        self._accept(self._model.chosen if len(self._model.chosen) > 1 else self._model.all)

    def _accept(self, suggestions: list) -> None:
        with self._session.complaining():
            self._model.accept(suggestions)

    def _refresh(self) -> None:
        model = self._model
        self.summary.setText(model.summary)
        self.rows.source.refresh()
        self.rows.select([model.all.index(each) for each in model.chosen])
        self.rows.setEnabled(model.is_current)
        self.add.setText(f"Add these {len(model.chosen)}" if len(model.chosen) > 1 else "Add all")
        self.add.setVisible(bool(model.all))
        self.add.setEnabled(model.is_current)
        self._badge.setVisible(bool(model.all and lacking(self._session.project.settings, "links")))
