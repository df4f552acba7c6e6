"""What happened in a run, for drawing and searching. A lane is named as scripts name its entity."""

import copy
import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Table, Vec3
from engine.sim.history.rows import DIGEST, EVENT, FLAGS, LASTING, MARKS, NO_LABEL, SAMPLE, Kind, Log, Names

SAMPLES_PER_SECOND = 10


class Span(NamedTuple):
    start: int
    stop: int
    label: str


class Mark(NamedTuple):
    tick: int
    kind: Kind
    label: str
    """Whom it came to see (nothing: it lost sight), or the command's or the sound's name."""


class Flag(NamedTuple):
    start: int
    stop: int
    lane: str
    kind: Kind

    @property
    def sentence(self) -> str:
        return f"{self.lane} {FLAGS[self.kind]}."


class Track(NamedTuple):
    ticks: Array
    positions: Array
    states: Array
    """A number for the state (in a tree, the node) at each point; `Timeline.names.text` gives its name."""


class Timeline:
    def __init__(self, rate: int, first_tick: int = 0, names: Names | None = None) -> None:
        self.rate = rate
        self.first_tick = self.last_tick = first_tick
        self.names = names or Names()
        self.events = Log(np.zeros(0, EVENT))
        self.samples = Log(np.zeros(0, SAMPLE))
        self.digests = Log(np.zeros(0, DIGEST))
        self.series: dict[str, Log] = {}
        """The `READING`s of each watched key or field; NaN where it was not there."""

    @property
    def size(self) -> int:
        return sum(log.size for log in (self.events, self.samples, self.digests, *self.series.values()))

    @property
    def sample_ticks(self) -> int:
        return max(1, self.rate // SAMPLES_PER_SECOND)

    def spans(self, lane: str, kind: Kind, first: int = 0, last: float = math.inf) -> list[Span]:
        """The states, nodes or sightings that overlap a range of ticks."""
        rows = self._of(lane, self.events.rows, kind)
        stops = np.append(rows["tick"][1:], self.last_tick + 1)[: len(rows)]
        shown = (rows["label"] != NO_LABEL) & (stops > first) & (rows["tick"] <= last)
        columns = rows["tick"][shown].tolist(), stops[shown].tolist(), rows["label"][shown].tolist()
        return [
            Span(start, stop, self.names.text(label)) for start, stop, label in zip(*columns, strict=True)
        ]

    def marks(self, lane: str, first: int = 0, last: float = math.inf) -> list[Mark]:
        """Sounds that no entity made are on the lane with no name."""
        rows = self._of(lane, self.events.between(first, last), *MARKS)
        return [Mark(tick, Kind(kind), self.names.text(label)) for tick, _, label, kind in rows.tolist()]

    def flags(self, lane: str | None = None, first: int = 0, last: float = math.inf) -> list[Flag]:
        """Seconds that follow each other are one flag."""
        flags: list[Flag] = []
        latest: dict[tuple[int, int], int] = {}
        rows = self._of(lane, self.events.between(first, last + self.rate), *FLAGS)
        for tick, number, _, kind in rows.tolist():
            place = latest.get((number, kind))
            if place is not None and flags[place].stop == tick - self.rate:
                flags[place] = flags[place]._replace(stop=tick)
            else:
                latest[number, kind] = len(flags)
                flags.append(Flag(tick - self.rate, tick, self.names.text(number), Kind(kind)))
        return flags

    def tracks(self, first: int = 0, last: float = math.inf) -> dict[str, Track]:
        """Where everyone who can move went, ten times a second."""
        rows = self.samples.between(first, last)
        rows = rows[np.argsort(rows["lane"], kind="stable")]
        lanes, starts = np.unique(rows["lane"], return_index=True)
        parts = zip(lanes.tolist(), np.split(rows, starts[1:]), strict=False)
        return {
            self.names.text(lane): Track(part["tick"], part["position"], part["state"])
            for lane, part in parts
        }

    def positions(self, tick: int) -> dict[str, Vec3]:
        """Where everyone was at a tick, between the samples on either side of it."""
        reach = self.sample_ticks - 1
        return {
            lane: tuple(float(np.interp(tick, track.ticks, axis)) for axis in track.positions.T)
            for lane, track in self.tracks(tick - reach, tick + reach).items()
        }

    def next_change(self, lane: str | None, tick: int) -> int | None:
        """The next tick at which a lane's state or node is another; with no lane, anyone's."""
        rows = self._of(lane, self.events.between(tick + 1, math.inf), Kind.STATE, Kind.NODE)
        return int(rows[0]["tick"]) if len(rows) else None

    def previous_change(self, lane: str | None, tick: int) -> int | None:
        rows = self._of(lane, self.events.between(0, tick - 1), Kind.STATE, Kind.NODE)
        return int(rows[-1]["tick"]) if len(rows) else None

    def parting_tick(self, other: "Timeline") -> int | None:
        """The first tick at which someone's place, state, running node or commands differ."""
        first, last = max(self.first_tick, other.first_tick) + 1, min(self.last_tick, other.last_tick)
        ours, theirs = self.digests.between(first, last), other.digests.between(first, last)
        differing = np.flatnonzero(ours["digest"] != theirs["digest"])
        return int(ours[differing[0]]["tick"]) if len(differing) else None

    def holding(self, kind: Kind, tick: float = math.inf) -> Table:
        """Each lane's latest event of a kind, up to a tick."""
        backwards = self._of(None, self.events.between(0, tick), kind)[::-1]
        return backwards[np.unique(backwards["lane"], return_index=True)[1]]

    def cut_after(self, tick: int) -> None:
        self.last_tick = tick
        for log in (self.events, self.samples, self.digests, *self.series.values()):
            log.cut_after(tick)

    def forget_before(self, tick: int) -> None:
        held = np.concatenate([self.holding(kind, tick - 1) for kind in LASTING])
        held["tick"] = self.first_tick = tick
        self._copy_logs(tick)
        self.events = Log(np.concatenate([held, self.events.rows]))

    def rename_lanes(self, names: Mapping[str, str]) -> None:
        """What was in a lane that another now takes belonged to an entity that has gone."""
        gone = {name: f"{name} (deleted)" for name in names.values()}
        numbers = {
            self.names.number(old): self.names.number(new) for old, new in (gone | dict(names)).items()
        }
        events, samples = self.events.rows, self.samples.rows
        for column, holds_lane in (
            (events["lane"], True),
            (samples["lane"], True),
            (events["label"], events["kind"] == Kind.SIGHT),
        ):
            places = np.flatnonzero(np.isin(column, list(numbers)) & holds_lane)
            column[places] = [numbers[lane] for lane in column[places].tolist()]

    def copy(self) -> "Timeline":
        twin = copy.copy(self)
        twin._copy_logs(0)
        return twin

    def _copy_logs(self, first: int) -> None:
        self.events = Log(self.events.between(first, math.inf))
        self.samples = Log(self.samples.between(first, math.inf))
        self.digests = Log(self.digests.between(first, math.inf))
        self.series = {path: Log(log.between(first, math.inf)) for path, log in self.series.items()}

    def _of(self, lane: str | None, rows: Table, *kinds: Kind) -> Table:
        rows = rows if lane is None else rows[rows["lane"] == self.names.number(lane)]
        return rows[(rows["kind"][:, None] == kinds).any(1)]
