"""The stage's expectations beside the results of the last playtest."""

from functools import partial
from itertools import islice

from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSplitter

from engine.editor.simulate.playtests import Finding, Playtests
from engine.project.session import Session
from widgets import theme
from widgets.forms.number_field import NumberField
from widgets.parts import (
    STRETCH,
    button,
    column,
    configured,
    describe,
    follow,
    holding,
    label,
    row,
    tip,
)
from widgets.stage.lines import ExpectationsForm
from widgets.stage.pickers import choices_button

_MAX_ROWS = 300
_MAX_SEEDS = 10_000
_GLYPHS = {"failure": "close-circle", "warning": "alert", "success": "check-circle", "dim": "sleep"}


class PlaytestPanel(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__(childrenCollapsible=False)
        self._playtests = playtests = session.model(Playtests)
        self._findings: list[Finding] = []
        self.form = ExpectationsForm(session)
        self.expect = choices_button(
            "Expect this",
            lambda: {
                each.as_condition(): partial(playtests.expect_this, each) for each in playtests.candidates()
            },
            "target",
        )
        describe(self.expect, "Expect this", "Keep what the selected entity is doing at this tick.")
        head = row(
            label("Expectations", bold=True), STRETCH, self.expect, choices_button("Add", self.form.additions)
        )
        self.addWidget(holding(column(head, self.form.scrolling(), margin=theme.GAP, gap=theme.GAP // 2)))
        self.seeds = NumberField(1, _MAX_SEEDS, "seeds", whole=True)
        self.seeds.setFixedWidth(12 * theme.GAP)
        self.seeds.show_value(playtests.seeds)
        self.seeds.edited.connect(lambda seeds: setattr(playtests, "seeds", int(seeds)))
        describe(
            self.seeds, "Seeds", "Each further seed varies spawn points and timings as the stage allows."
        )
        self.start = button("Run playtests", playtests.start, "play", primary=True)
        self.summary = label(role="dim")
        self.results = configured(QListWidget(), wordWrap=True, accessibleName="Playtest results")
        self.results.itemClicked.connect(self._reveal)
        self.results.itemActivated.connect(self._reveal)
        head = row(self.start, self.seeds, self.summary, STRETCH)
        self.addWidget(holding(column(head, self.results, margin=theme.GAP, gap=theme.GAP // 2)))
        self.setSizes([3000, 2000])
        follow(self, playtests.changed, self._show_results)
        self._show_results()

    def _show_results(self) -> None:
        self._findings = list(islice(self._playtests.findings(), _MAX_ROWS))
        self.summary.setText(self._playtests.summary or "Plays every stage, saved or not.")
        self.results.clear()
        for finding in self._findings:
            item = QListWidgetItem(
                theme.icon(_GLYPHS[finding.role], finding.role), finding.text, self.results
            )
            item.setToolTip(tip("Click to go there."))

    def _reveal(self, item: QListWidgetItem) -> None:
        self._playtests.reveal(self._findings[self.results.row(item)])
