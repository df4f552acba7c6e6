"""How many ticks to run in one beat of the window's timer."""

import math
import time
from collections.abc import Callable, Iterator

SLOWEST = 0.1
FLAT_OUT = math.inf
SPEEDS = (SLOWEST, 0.25, 0.5, 1.0, 2.0, 4.0, 16.0, FLAT_OUT)
FASTEST_AUDIBLE = 4.0

_ROUNDING = 1e-9
_BEAT_SECONDS = 0.025
"""The most that one beat spends on ticks, so that the window stays alive under any load."""
_MOST_OWED_SECONDS = 1.0
"""After a stall, this much real time is caught up, which keeps music on its bars."""


class Pace:
    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self.speed = 1.0
        self._clock = clock
        self._owed = 0.0

    def forgive(self) -> None:
        self._owed = 0.0

    def portions(self, seconds: float, rate: int) -> Iterator[int]:
        """Counts of ticks to run, doubling until all that is owed has run or the beat's time is up."""
        if self.speed == FLAT_OUT:
            self._owed = FLAT_OUT
        else:
            self._owed = min(
                self._owed + seconds * self.speed * rate, max(_MOST_OWED_SECONDS * self.speed * rate, 1)
            )
        deadline, portion = self._clock() + _BEAT_SECONDS, 1
        while self._owed + _ROUNDING >= 1:
            began, ticks = self._clock(), int(min(portion, self._owed + _ROUNDING))
            self._owed -= ticks
            yield ticks
            now = self._clock()
            if now + (now - began) > deadline:
                return
            portion *= 2
