"""Keeping breakpoints in step with the stage: they follow a renaming, and one that cannot stop says so."""

from engine.editor.simulate.describe import breakpoint_in_words
from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.references import Renaming
from engine.ogt.problems import Severity
from engine.project.session import Session
from engine.sim.history.breakpoints import AnyBreakpoint, ConditionBreak, Scope


class StageBreakpoints:
    def __init__(self, session: Session) -> None:
        self._session, self._run = session, session.model(SimulationModel)
        self._told = list[str]()
        session.model(StageEditor).renamed.connect(self._follow_renaming)
        self._run.transport_changed.connect(self._tell_of_idle)
        self._run.breakpoints.changed.connect(self._tell_of_idle)

    def why_idle(self, point: AnyBreakpoint) -> str:
        run = self._run
        reason = run.breakpoints.why_idle(point, run.stage) if run.stage else ""
        return reason or (run.source.why_blind(point) if run.source else "")

    def _tell_of_idle(self) -> None:
        run = self._run
        if not run.playing:
            return
        idle = [
            f"{breakpoint_in_words(point, run.stage)}. {reason}"
            for point, scope in run.breakpoints.scopes.items()
            if scope.is_on and (reason := self.why_idle(point))
        ]
        if idle and idle != self._told:
            which = "A breakpoint cannot" if len(idle) == 1 else f"{len(idle)} breakpoints cannot"
            self._session.notify(f"{which} stop this run: {idle[0]}", Severity.WARNING)
        self._told = idle

    def _follow_renaming(self, renaming: Renaming) -> None:
        scopes: dict[AnyBreakpoint, Scope] = {}
        for point, scope in self._run.breakpoints.scopes.items():
            new = (
                ConditionBreak(renaming.condition(point.text)) if isinstance(point, ConditionBreak) else point
            )
            scopes[new] = scope._replace(agent=renaming.entity(scope.agent))
        self._run.breakpoints.replace(scopes)
