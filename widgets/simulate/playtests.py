"""The stage's expectations beside the results of the last playtest."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QSplitter

from engine.editor.simulate.findings import Finding
from engine.editor.simulate.measures import Measures
from engine.editor.simulate.playtests import Playtests
from engine.project.session import Session
from widgets import theme
from widgets.forms.number_field import NumberField
from widgets.forms.rows import Column, RowsModel
from widgets.forms.rows_view import RowsView
from widgets.parts import (
    STRETCH,
    ShrinkingLabel,
    button,
    column,
    describe,
    follow,
    holding,
    label,
    row,
    tip,
)
from widgets.popups import choices_button
from widgets.stage.lines import LinesView, expectation_additions

if TYPE_CHECKING:
    from widgets.simulate.histogram import Histogram

_MAX_SEEDS = 10_000
_GLYPHS = {
    "failure": "close-circle",
    "warning": "alert",
    "success": "check-circle",
    "dim": "sleep",
    "accent": "chart-histogram",
}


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
        self.measure = choices_button("Measure", session.model(Measures).choices, "chart-histogram")
        describe(self.measure, "Measure", "A time or a count to show as a histogram over seeds.")
        head = row(
            label("Expectations", bold=True),
            STRETCH,
            self.expect,
            self.measure,
            choices_button("Add", partial(expectation_additions, session)),
        )
        self.addWidget(holding(column(head, self.expectations, margin=theme.GAP, gap=theme.GAP // 2)))
        self.seeds = NumberField(1, _MAX_SEEDS, "seeds", whole=True)
        self.seeds.setFixedWidth(12 * theme.GAP)
        self.seeds.show_value(playtests.seeds)
        self.seeds.edited.connect(lambda seeds: setattr(playtests, "seeds", int(seeds)))
        describe(self.seeds, "Seeds", "Each further seed varies what the stage lets it.")
        self.start = button("Run playtests", playtests.start, "play", primary=True)
        self.only_this_stage = QCheckBox("This stage only")
        self.only_this_stage.toggled.connect(lambda on: setattr(playtests, "only_this_stage", on))
        self.summary = ShrinkingLabel(role="dim")
        finding: Column[Finding] = Column(
            "Result", lambda each: each.text, icon=lambda each: theme.icon(_GLYPHS[each.role], each.role)
        )
        self.results = RowsView(
            "Playtest results",
            RowsModel(playtests.findings, [finding], children=lambda each: each.children),
            wrap=True,
        )
        self.histogram: Histogram | None = None
        self._measured: Finding | None = None
        self.results.picked.connect(self._pick)
        self.results.chosen.connect(playtests.reveal)
        head = row(self.start, self.seeds, self.only_this_stage, self.summary)
        self.addWidget(holding(column(head, self.results, margin=theme.GAP, gap=theme.GAP // 2)))
        self.setSizes([2000, 4000])
        follow(self, playtests.changed, self._show_results)
        self._show_results()

    def _show_results(self) -> None:
        self.summary.setText(self._playtests.summary or "Plays what you see, saved or not.")
        self.summary.setToolTip(tip(self.summary.text()))
        self.results.source.refresh()
        measures = [each for each in self.results.source.rows if each.measure]
        shown = self._measured and (self._measured.file, self._measured.line)
        self._show_measure(min(measures, key=lambda each: (each.file, each.line) != shown, default=None))

    def _pick(self, finding: Finding) -> None:
        if finding.measure:
            self._show_measure(finding)
        else:
            self._playtests.reveal(finding)
            self.results.expand(self.results.currentIndex())

    def _show_measure(self, finding: Finding | None) -> None:
        self._measured, measure = finding, finding.measure if finding else None
        if measure and not self.histogram:
            from widgets.simulate.histogram import Histogram  # pyqtgraph is slow to load

            self.histogram = Histogram()
            self.histogram.seed_picked.connect(self._open_seed)
            self.addWidget(self.histogram)
            self.setSizes([2000, 3600, 1200])
        if self.histogram:
            self.histogram.setVisible(bool(measure))
            if measure:
                self.histogram.show_measure(measure)

    def _open_seed(self, seed: int) -> None:
        if self._measured:
            self._playtests.reveal(self._measured._replace(seed=seed))
