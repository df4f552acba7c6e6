"""Why the selected entity sees, or is seen by, each of the others."""

from functools import cache

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QStackedWidget

from engine.ai.components import PERCEPTION
from engine.editor.simulate.model import SimulationModel
from engine.project.session import Session
from engine.sim.frames.sight import pairs_around
from widgets import theme
from widgets.forms.rows import Column, RowsModel
from widgets.forms.rows_view import RowsView
from widgets.parts import EmptyState, follow
from widgets.simulate.live import keep_fresh

_HINT = "Select an agent or the hero to learn who sees whom, and why."
_NOBODY = "There is nobody for it to see. Add a hero, or give another entity a Perceivable."


class SensesPanel(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._run = run = session.model(SimulationModel)
        sentence = Column("Sight", lambda pair: self._sight(*pair).sentence, icon=self._icon)
        self.sentences = RowsView("Who sees whom", RowsModel(self._pairs, [sentence]), wrap=True)
        self.sentences.setSelectionMode(RowsView.SelectionMode.NoSelection)
        self.empty = EmptyState("eye-outline", _HINT)
        self.addWidget(self.empty)
        self.addWidget(self.sentences)
        follow(self, run.rebuilt, self._show)  # at once, since the rows are indices into the old stage
        keep_fresh(self, session, self._show, run.ticked, session.selection.entity_changed)

    def _pairs(self) -> list[tuple[int, int]]:
        """Only the rows that are drawn are put into words, so a crowd costs no more than a few."""
        source, frame, agent = self._run.source, self._run.frame, self._run.agent
        if source is None or frame is None or agent is None:
            return []
        self._sight = cache(source.sight)
        return pairs_around(frame, agent)

    def _icon(self, pair: tuple[int, int]) -> QIcon:
        return (
            theme.icon("eye", "failure")
            if self._sight(*pair).is_seen
            else theme.icon("eye-off-outline", "dim")
        )

    def _show(self) -> None:
        self.sentences.source.refresh()
        self.sentences.scheduleDelayedItemsLayout()  # a sentence may now wrap onto more lines
        frame, agent = self._run.frame, self._run.agent
        has_eyes = frame is not None and agent is not None and frame.has(agent, PERCEPTION)
        self.empty.message.setText(_NOBODY if has_eyes else _HINT)
        self.setCurrentIndex(self.sentences.source.rowCount() > 0)
