"""The one channel for what goes wrong while a world runs. No snapshot or hash covers it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from engine.arrays import Table
from engine.ogt.problems import Located, place_of
from engine.world.incidents import INCIDENT
from engine.world.records import NOBODY


class Cause(NamedTuple):
    """What happened and what to do about it. The tick and the entity's name are put before `message`."""

    code: str
    message: str
    fix: str
    at: Located | None = None
    """The line to blame; with none, the entity's own line in the stage."""
    topic: Hashable = ""
    """Warnings of one code, line and topic are listed as one, however many entities they befall."""


class RunWarning(NamedTuple):
    tick: int
    """The first whose state shows it."""
    entity: int
    cause: Cause

    @property
    def group(self) -> object:
        return self.cause.code, self.cause.at, self.cause.topic


class Incident(NamedTuple):
    """A row that a kernel has noted."""

    tick: int
    entity: int
    subject: int
    value: float


class WarningLog:
    """It keeps the first warning of each kind for each entity, so its size does not grow with time."""

    def __init__(self, clock: Table) -> None:
        self._clock = clock
        self._lead = 0
        self._warnings: dict[object, RunWarning] = {}
        self._watched: list[tuple[Table, Callable[[Incident], Cause | None]]] = []
        self._polls: list[Callable[[], object]] = []

    def add(self, cause: Cause, entity: int = NOBODY) -> None:
        """Warn from Python, at the present tick."""
        self._keep(int(self._clock[0]["tick"]) + self._lead, entity, cause)

    def watch(self, rows: int, explain: Callable[[Incident], Cause | None]) -> Table:
        """A table for a kernel to `note` incidents in, with a row for each entity, emitter or node.

        `explain` is called once for each noted row, perhaps many ticks later. None drops the incident.
        """
        self._watched.append((np.zeros(rows, INCIDENT), explain))
        return self._watched[-1][0]

    def poll(self, look: Callable[[], object]) -> None:
        """Call `look` whenever the log is read, for faults that last and that no kernel sees."""
        self._polls.append(look)

    def all(self) -> list[RunWarning]:
        """Earliest first."""
        for table, explain in self._watched:
            for row in np.flatnonzero((table["tick"] > 0) & ~table["is_logged"]):
                table["is_logged"][row] = True
                incident = Incident(*table[row].tolist()[:-1])
                if cause := explain(incident):
                    self._keep(incident.tick, incident.entity, cause)
        for look in self._polls:
            look()
        return sorted(self._warnings.values(), key=lambda warning: warning.tick)

    @contextmanager
    def within_tick(self) -> Iterator[None]:
        """What is added inside belongs to the tick about to run, and so first shows in the next."""
        self._lead = 1
        try:
            yield
        finally:
            self._lead = 0

    def rewind(self) -> None:
        """Forget what lies after the clock, so that it is reported again only if it happens again."""
        tick = self._clock[0]["tick"]
        self._warnings = {key: warning for key, warning in self._warnings.items() if warning.tick <= tick}
        for table, _ in self._watched:
            table[table["tick"] > tick] = 0

    def replace(self, warnings: Iterable[RunWarning]) -> None:
        self._warnings = {(warning.group, warning.entity): warning for warning in warnings}
        for table, _ in self._watched:
            table[:] = 0

    def _keep(self, tick: int, entity: int, cause: Cause) -> None:
        at = cause.at and place_of(cause.at)
        warning = RunWarning(tick, entity, cause._replace(at=at))
        earlier = self._warnings.get((warning.group, entity))
        if earlier is None or tick < earlier.tick:
            self._warnings[warning.group, entity] = warning


def grouped(warnings: Sequence[RunWarning]) -> list[list[RunWarning]]:
    groups: dict[object, list[RunWarning]] = {}
    for warning in warnings:
        groups.setdefault(warning.group, []).append(warning)
    return list(groups.values())
