"""The stage's expectations beside the results of the last playtest."""

from functools import partial

from PySide6.QtWidgets import QSplitter

from engine.editor.simulate.playtests import Finding, Playtests
from engine.project.session import Session
from widgets import theme
from widgets.forms.number_field import NumberField
from widgets.forms.rows import Column, RowsModel
from widgets.forms.rows_view import RowsView
from widgets.parts import (
    STRETCH,
    button,
    column,
    describe,
    follow,
    holding,
    label,
    row,
)
from widgets.popups import choices_button
from widgets.stage.lines import LinesView, expectation_additions

_MAX_SEEDS = 10_000
_GLYPHS = {"failure": "close-circle", "warning": "alert", "success": "check-circle", "dim": "sleep"}


class PlaytestPanel(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__(childrenCollapsible=False)
        self._playtests = playtests = session.model(Playtests)
        self.expectations = LinesView(session, "expect")
        self.expect = choices_button(
            "Expect this",
            lambda: {
                each.as_condition(): partial(playtests.expect_this, each) for each in playtests.candidates()
            },
            "target",
        )
        describe(self.expect, "Expect this", "Keep what the selected entity is doing at this tick.")
        head = row(
            label("Expectations", bold=True),
            STRETCH,
            self.expect,
            choices_button("Add", partial(expectation_additions, session)),
        )
        self.addWidget(holding(column(head, self.expectations, margin=theme.GAP, gap=theme.GAP // 2)))
        self.seeds = NumberField(1, _MAX_SEEDS, "seeds", whole=True)
        self.seeds.setFixedWidth(12 * theme.GAP)
        self.seeds.show_value(playtests.seeds)
        self.seeds.edited.connect(lambda seeds: setattr(playtests, "seeds", int(seeds)))
        describe(
            self.seeds, "Seeds", "Each further seed varies spawn points and timings as the stage allows."
        )
        self.start = button("Run playtests", playtests.start, "play", primary=True)
        self.summary = label(role="dim", wrap=True)
        finding: Column[Finding] = Column(
            "Result", lambda each: each.text, icon=lambda each: theme.icon(_GLYPHS[each.role], each.role)
        )
        self.results = RowsView("Playtest results", RowsModel(playtests.findings, [finding]), wrap=True)
        self.results.picked.connect(playtests.reveal)
        self.results.chosen.connect(playtests.reveal)
        head = row(self.start, self.seeds, self.summary)
        head.setStretchFactor(self.summary, 1)
        self.addWidget(holding(column(head, self.results, margin=theme.GAP, gap=theme.GAP // 2)))
        self.setSizes([2000, 3000])
        follow(self, playtests.changed, self._show_results)
        self._show_results()

    def _show_results(self) -> None:
        self.summary.setText(self._playtests.summary or "Plays every stage, saved or not.")
        self.results.source.refresh()
