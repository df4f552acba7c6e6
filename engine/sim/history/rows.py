"""The rows in which a run is recorded. A row's tick is the first at which the world shows it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from enum import IntEnum

import numpy as np

from engine.arrays import Table
from engine.world.records import record

NO_LABEL = -1


class Kind(IntEnum):
    STATE = 0
    NODE = 1
    SIGHT = 2
    """Its label is whom the agent sees from then on, if anyone."""
    HEARD = 3
    COMMAND = 4
    SOUND = 5
    STUCK = 6
    JITTERING = 7
    FLIPPING = 8
    DEADLOCK = 9


LASTING = (Kind.STATE, Kind.NODE, Kind.SIGHT)
"""These hold until the lane's next event of the same kind."""
MARKS = (Kind.SIGHT, Kind.HEARD, Kind.COMMAND, Kind.SOUND)
FLAGS = {
    Kind.STUCK: "wants to move and gets nowhere",
    Kind.JITTERING: "shakes back and forth",
    Kind.FLIPPING: "flips between branches",
    Kind.DEADLOCK: "and a neighbour block each other",
}
"""Each of these is about the second that ends at its tick."""

EVENT = record(tick="i4", lane="i4", label="i4", kind="i4")
SAMPLE = record(tick="i4", lane="i4", state="i4", position=("f4", 3))
DIGEST = record(tick="i8", digest="u8")
"""Of where everyone is, and in which state and running node."""
READING = record(tick="i4", value="f4")

_GROWTH = 1.5


class Log:
    """A table that grows at its end, in order of tick."""

    def __init__(self, rows: Table) -> None:
        self._store = rows.copy()
        self._count = len(rows)

    @property
    def rows(self) -> Table:
        return self._store[: self._count]

    @property
    def size(self) -> int:
        return self._store.nbytes

    def append(self, rows: Table) -> None:
        count = self._count + len(rows)
        if count > len(self._store):
            kept, self._store = self.rows, np.empty(int(count * _GROWTH), self._store.dtype)
            self._store[: self._count] = kept
        self._store[self._count : count] = rows
        self._count = count

    def between(self, first: float, last: float) -> Table:
        """The rows from one tick to another, both included."""
        return self.rows[self._place(first, bisect_left) : self._place(last, bisect_right)]

    def cut_after(self, tick: int) -> None:
        self._count = self._place(tick, bisect_right)

    def _place(self, tick: float, search: Callable[..., int]) -> int:
        return search(self.rows["tick"], tick)  # np.searchsorted would copy the whole column


class Names:
    """Text as small numbers. It only grows, so a run and its ghost can share one."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._texts: list[str] = []

    def number(self, text: str) -> int:
        if text not in self._numbers:
            self._numbers[text] = len(self._texts)
            self._texts.append(text)
        return self._numbers[text]

    def text(self, number: int) -> str:
        return "" if number == NO_LABEL else self._texts[number]
