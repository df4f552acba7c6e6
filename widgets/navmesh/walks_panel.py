"""What the walk check found: each place, its cause, its replay and its remedy."""

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSlider, QWidget

from engine.editor.navmesh.walks.check import WalkCheck
from engine.editor.navmesh.walks.remedies import RemedyEditor
from engine.editor.navmesh.walks.replay import Replay
from engine.editor.navmesh.walks.wording import coverage, headline, role_of, title_of
from engine.editor.navmesh.wording import Answer
from engine.project.session import Session
from widgets import theme
from widgets.forms.form import Form
from widgets.forms.rows import Column, RowsModel, Width
from widgets.forms.rows_view import RowsView
from widgets.navmesh.cards import AnswerCard
from widgets.parts import (
    STRETCH,
    button,
    column,
    describe,
    follow,
    holding,
    icon_button,
    label,
    row,
    scrolling,
)

if TYPE_CHECKING:
    from engine.nav.walks.check import Trap

_LISTED = 4
"""More scroll, so that the chosen one's cause and remedy stay in sight."""
_COLUMNS: "tuple[Column[Trap], ...]" = (
    Column(
        "An agent",
        title_of,
        icon=lambda trap: theme.icon("close-octagon" if trap.stopped else "alert", role_of(trap)),
        tip=lambda trap: trap.message,
    ),
    Column("Journeys", lambda trap: f"{len(trap.journeys):,}", width=Width.FIT, right=True),
    Column("Stopped", lambda trap: f"{trap.stopped:,}", width=Width.FIT, right=True),
)


class ReplayBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._replay = session.model(Replay)
        self.play, self.time = (
            icon_button("play", "Play or pause the replay", self._replay.toggle),
            label(role="dim"),
        )
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.actionTriggered.connect(lambda: self._replay.seek(self.slider.sliderPosition()))
        describe(self.slider, "Replay", "The worst journey through this place.")
        self.time.setMinimumWidth(self.time.fontMetrics().horizontalAdvance("00.0 s"))
        self.setLayout(row(self.play, self.slider, self.time, gap=theme.GAP // 2))
        follow(self, self._replay.changed, self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.play.setIcon(theme.icon("pause" if self._replay.playing else "play"))
        self.slider.setMaximum(self._replay.last_tick)
        self.slider.setValue(self._replay.tick)
        self.time.setText(f"{self._replay.seconds:.1f} s")


class OffersForm(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._editor = session.model(RemedyEditor)
        self.watch(session.model(WalkCheck).changed)

    def shape(self) -> Hashable:
        return tuple((offer.answer, id(offer.remedy)) for offer in self._editor.offers)

    def build(self) -> None:
        for at, (answer, remedy) in enumerate(self._editor.offers):
            card = self.controls[f"offer {at}"] = AnswerCard()
            self.add_row("", card)
            card.show_answer(answer)
            if remedy:
                apply = self.guarded(partial(self._editor.apply, remedy))
                self.controls[f"apply {at}"] = button("Apply", apply, "check", primary=not at)
                card.add_button(self.controls[f"apply {at}"])


class WalksPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._check = check = session.model(WalkCheck)
        self.headline, self.cause, self.replay = AnswerCard(), label(wrap=True), ReplayBar(session)
        model = RowsModel(lambda: check.report.traps if check.report else (), _COLUMNS)
        self.list = RowsView("Places where agents go wrong", model, headers=True, fit=_LISTED)
        self.list.selection_edited.connect(lambda: check.choose(next(iter(self.list.selected), None)))
        back = icon_button("close", "Back to the whole result", partial(check.choose, None))
        self._chosen = holding(column(self.cause, row(self.replay, back, gap=2), gap=2))
        self.resume = button("Go on with the check", check.resume, "refresh")
        self.offers, self.settings = OffersForm(session), Form(session, check.bindings()).watch(check.changed)
        self.settings.add_note("At speed 0, each agent goes at its own.")
        parts = self.headline, self.resume, self.list, self._chosen, self.offers, self.settings
        self.setLayout(column(scrolling(holding(column(*parts, STRETCH, margin=theme.GAP, gap=6)))))
        follow(self, check.changed, self._refresh)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._check.want_remedies(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._check.want_remedies(False)

    def _refresh(self) -> None:
        check, trap = self._check, self._check.chosen
        traps, answer = check.report.traps if check.report else (), headline(check)
        brief = Answer(answer.title, answer.role, "")
        self.headline.show_answer(brief if trap else answer._replace(fix=coverage(check)))
        self.list.source.refresh()
        self.list.select([at for at, each in enumerate(traps) if each is trap])
        self.list.setVisible(bool(traps))
        self.list.setEnabled(check.is_current)
        self.cause.setText(trap.message if trap else "")
        self._chosen.setVisible(trap is not None)
        self.settings.setVisible(trap is None)
        self.resume.setVisible(check.was_cancelled)
