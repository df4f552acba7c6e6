"""The worst journey through the chosen trap, played back."""

from functools import partial
from typing import TYPE_CHECKING

from psygnal import Signal

from engine.arrays import Table
from engine.editor.navmesh.walks.check import WalkCheck
from engine.progress import Progress
from engine.project.jobs import GROUND_KERNELS
from engine.project.session import Session

if TYPE_CHECKING:
    from engine.nav.walks.journeys import Course, Journey

_LEAD_SECONDS, _SHOWN_SECONDS = 2, 10


class Replay:
    """It plays the fault by itself, and then pauses: an agent that is stuck may stand for long."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self.track: Table | None = None
        """A `TRACK` row for each tick."""
        self.playing = False
        self._jobs, self._check = session.jobs, session.model(WalkCheck)
        self._cursor, self._lead, self._rate = 0.0, 0, 1
        self._check.chosen_changed.connect(self._load)
        session.frame.connect(self._advance)
        self.changed.connect(session.wake)
        self._load()

    @property
    def tick(self) -> int:
        return int(self._cursor)

    @property
    def last_tick(self) -> int:
        return 0 if self.track is None else len(self.track) - 1

    @property
    def seconds(self) -> float:
        return self.tick / self._rate

    def toggle(self) -> None:
        """From the end, it plays the fault again."""
        self._go(self._lead if self.tick == self.last_tick else self._cursor, not self.playing)

    def seek(self, tick: int) -> None:
        self._go(tick, False)

    def _go(self, cursor: float, playing: bool) -> None:
        self._cursor = min(cursor, self.last_tick)
        self.playing = playing and self._cursor < self.last_tick
        self.changed.emit()

    def _advance(self, seconds: float) -> None:
        if self.playing:
            cursor, pause = self._cursor + seconds * self._rate, self._lead + _SHOWN_SECONDS * self._rate
            self._go(*((pause, False) if self._cursor < pause <= cursor else (cursor, True)))

    def _load(self) -> None:
        self._jobs.cancel(self)
        self._take(None)
        if (trap := self._check.chosen) and (report := self._check.report):
            self._rate = report.course.rate
            self._lead = max(trap.fault.tick - _LEAD_SECONDS * self._rate, 0)
            work = partial(_walk, report.course, trap.journey)
            self._jobs.start(self, "", work, self._take, needs_kernels=GROUND_KERNELS)

    def _take(self, track: Table | None) -> None:
        self.track = track
        self._go(self._lead, True)


def _walk(course: "Course", journey: "Journey", progress: Progress) -> Table:
    from engine.nav.walks.walker import replay

    return replay(course, journey)
