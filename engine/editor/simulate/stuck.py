"""Why the agents that the timeline flags get nowhere."""

from functools import partial
from typing import TYPE_CHECKING

from psygnal import Signal

from engine.editor.simulate.model import SimulationModel
from engine.nav.components import NAV_AGENT
from engine.progress import Progress
from engine.project.session import Session
from engine.sim.history.rows import Kind
from engine.sim.history.timeline import Flag
from engine.sim.stage.references import entity_id

if TYPE_CHECKING:
    from engine.nav.walks.stuck import Verdict
    from engine.sim.history.player import Tape

_KINDS = (Kind.STUCK, Kind.DEADLOCK, Kind.JITTERING)
_FIRST_FLAGS = 20
"""These are looked into unasked. A crowd may raise thousands."""

_Moment = tuple[int, str]
"""The tick at which a flag was raised, and its lane."""


class StuckCauses:
    """Each cause comes from a second simulation, which is taken to the tick of the flag."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session, self._run = session, session.model(SimulationModel)
        self._verdicts: dict[_Moment, Verdict | None] = {}
        self._run.history_changed.connect(self._forget)

    def at_cursor(self) -> Flag | None:
        """The selected agent's comes first. Asking starts the search for causes."""
        flags, tick, timeline = self._flags(), self._run.tick, self._run.timeline
        # Flags grow a second at a time, so one that ends in the run's last second may still hold.
        settled = min(tick, timeline.last_tick - timeline.rate + 1) if timeline else tick
        here = [flag for flag in flags if flag.start <= tick and settled <= flag.stop]
        here.sort(key=lambda flag: flag.lane != self._session.selection.entity)
        self._look_into(here[:1] + flags[:_FIRST_FLAGS])
        return next(iter(here), None)

    def verdict(self, flag: Flag) -> "Verdict | None":
        return self._verdicts.get(self._moment(flag))

    def cause(self, flag: Flag) -> str:
        """Nothing if it is not known. `flag` may be any part of a longer one."""
        whole = (
            it for it in self._flags(flag.lane) if it.kind is flag.kind and it.start <= flag.start < it.stop
        )
        verdict = next(map(self.verdict, whole), None) if self._verdicts else None
        return verdict.message if verdict else ""

    def _flags(self, lane: str | None = None) -> list[Flag]:
        history = self._run.history
        return [flag for flag in history.timeline.flags(lane) if flag.kind in _KINDS] if history else []

    def _moment(self, flag: Flag) -> _Moment:
        return flag.start + (self._run.timeline.rate if self._run.timeline else 0), flag.lane

    def _look_into(self, flags: list[Flag]) -> None:
        moments = sorted(set(map(self._moment, flags)) - self._verdicts.keys())
        if moments and (history := self._run.history) and not self._session.jobs.is_busy(self):
            self._session.jobs.start(self, "", partial(_diagnose, history.tape.copy(), moments), self._take)

    def _take(self, verdicts: "dict[_Moment, Verdict | None]") -> None:
        self._verdicts |= verdicts
        self.changed.emit()

    def _forget(self) -> None:
        self._session.jobs.cancel(self)
        self._verdicts = {}


def _diagnose(tape: "Tape", moments: list[_Moment], progress: Progress) -> "dict[_Moment, Verdict | None]":
    from engine.nav.walks.stuck import diagnose, snag_of
    from engine.sim.history.player import Player

    player, verdicts = Player(tape, moments[0][0]), dict[_Moment, "Verdict | None"]()
    for done, (tick, lane) in enumerate(moments):
        progress.report(done / len(moments))
        player.seek(tick)
        stage, world, nav = player.simulation.stage, player.simulation.world, player.simulation.nav
        walkers = (at for at in range(len(stage.entities)) if entity_id(stage, at) == lane)
        index = next((at for at in walkers if world.has(at, NAV_AGENT)), None)
        verdicts[tick, lane] = None if index is None else diagnose(snag_of(world, nav, index))
    return verdicts
