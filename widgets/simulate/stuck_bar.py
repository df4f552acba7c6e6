"""In the timeline's bar, why the agent that is flagged at the cursor gets nowhere."""

from PySide6.QtWidgets import QWidget

from engine.editor.navmesh.walks.check import WalkCheck
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.stuck import StuckCauses
from engine.project.session import Session
from widgets import theme
from widgets.parts import button, describe, label, row
from widgets.simulate.live import keep_fresh


class StuckBar(QWidget):
    def __init__(self, session: Session, timeline: QWidget) -> None:
        super().__init__()
        self._session, self._causes, run = session, session.model(StuckCauses), session.model(SimulationModel)
        self.cause = label(role="warning", wrap=True)
        self.cause.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        self.mend = button("Replay and remedies", self._investigate, "walk")
        describe(
            self.mend, "Replay and remedies", "Add its journey to the walk check, in the Navmesh workspace."
        )
        layout = row(self.cause, self.mend)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.mend.hide()
        signals = run.ticked, self._causes.changed, session.selection.entity_changed
        keep_fresh(timeline, session, self._refresh, *signals)

    def _refresh(self) -> None:
        flag = self._causes.at_cursor()
        verdict = flag and self._causes.verdict(flag)
        self.cause.setText(f"{flag.lane}: {verdict.message}" if flag and verdict else "")
        self.mend.setVisible(bool(verdict and verdict.report))

    def _investigate(self) -> None:
        flag = self._causes.at_cursor()
        if flag and (verdict := self._causes.verdict(flag)) and verdict.report:
            self._session.model(SimulationModel).pause()
            self._session.show_workspace("navmesh")
            self._session.show_panel("walks")
            self._session.model(WalkCheck).investigate(verdict.report)
