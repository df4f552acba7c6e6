"""Why the selected entity sees, or is seen by, each of the others."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget

from engine.editor.simulate.describe import sight_lines
from engine.editor.simulate.model import SimulationModel
from engine.project.session import Session
from widgets import theme
from widgets.parts import EmptyState, configured
from widgets.simulate.live import keep_fresh


class SensesPanel(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._run = run = session.model(SimulationModel)
        self.sentences = configured(
            QListWidget(), wordWrap=True, spacing=theme.GAP // 2, accessibleName="Who sees whom"
        )
        self.sentences.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.sentences.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.addWidget(
            EmptyState("eye-outline", "Select an agent or the hero to learn who sees whom, and why.")
        )
        self.addWidget(self.sentences)
        keep_fresh(self, session, self._show, run.ticked, run.rebuilt, session.selection.entity_changed)

    def _show(self) -> None:
        source, frame, agent = self._run.source, self._run.frame, self._run.agent
        found = sight_lines(source, frame, agent, 8) if source and frame and agent is not None else []
        self.setCurrentIndex(bool(found))
        self.sentences.clear()
        for sighting in found:
            icon = ("eye", "failure") if sighting.is_seen else ("eye-off-outline", "dim")
            QListWidgetItem(theme.icon(*icon), sighting.sentence, self.sentences)
