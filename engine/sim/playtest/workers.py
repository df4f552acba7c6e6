"""Playing many runs on all cores. A run depends only on its variant and its seed, not on who plays it."""

import multiprocessing
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, Generic, NamedTuple, Self, TypeAlias, TypeVar

from engine.ogt.problems import Refused
from engine.progress import Progress

Result = TypeVar("Result")
Play: TypeAlias = Callable[[Any, int, Progress | None], Result]
"""Plays a variant of a stage at a seed."""

WORTH_SHARING_SECONDS = 3.0
"""Less work than this is done before other processes could have loaded the stage."""
MAX_WORKERS = 61
"""This process included. Windows can wait on no more."""

_MOST_IN_A_BATCH = 16
_LOW_ON_WORK = 2
_POLL_SECONDS = 0.05


class Run(NamedTuple):
    variant: Any
    seed: int


class _Worker:
    def __init__(self, load: Callable[[], Play[Any]]) -> None:
        spawner = multiprocessing.get_context("spawn")
        self.pipe, far_end = spawner.Pipe()
        self.process = spawner.Process(target=_serve, args=(load, far_end), daemon=True)
        self.process.start()
        far_end.close()
        self.is_ready = False
        self.owed: deque[Run] = deque()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Workers(Generic[Result]):
    """The caller's thread plays from the first moment, and other processes join in as they get ready.

    Leaving the `with` block ends them all. One whose parent has died ends by itself.
    """

    def __init__(
        self, play: Play[Result], load: Callable[[], Play[Result]], count: int | None = None
    ) -> None:
        """Another process calls `load` for its own `play`. `count` forces a number, this process included."""
        self._play, self._load, self._count = play, load, count
        self._others: list[_Worker] = []
        self._started = 0
        self._played, self._seconds = 0, 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._others:
            self._others.pop().stop()

    def play(self, runs: Iterable[Run], heartbeat: Callable[[float], None]) -> Iterator[tuple[Run, Result]]:
        """In the order that they finish.

        `heartbeat` is told often how far this thread's own run is, and may raise to end the work.
        """
        waiting, progress = deque(runs), Progress(lambda share, _: heartbeat(share))
        if self._count:
            self._start(self._count - 1)
            while not all(worker.is_ready for worker in self._others):
                heartbeat(0)
                yield from self._collect(waiting, _POLL_SECONDS)
        own: deque[Run] = deque()
        while waiting or own or any(worker.owed for worker in self._others):
            heartbeat(0)
            own = own or deque(self._batch(waiting))
            self._feed(waiting)
            if own:
                run, began = own.popleft(), time.perf_counter()
                result = self._play(*run, progress)
                self._note(time.perf_counter() - began, len(waiting))
                yield run, result
            yield from self._collect(waiting, 0 if own or waiting else _POLL_SECONDS)

    def _note(self, seconds: float, left: int) -> None:
        """Start a process for each stretch of work that would repay its start."""
        self._played += 1
        is_known = self._played > 1 or seconds > WORTH_SHARING_SECONDS  # the first run also builds the world
        if is_known and not self._count:
            self._seconds += seconds
            ahead = self._seconds / max(self._played - 1, 1) * left
            self._start(min(_cores() - 1, left, int((self._seconds + ahead) / WORTH_SHARING_SECONDS)))

    def _start(self, count: int) -> None:
        """Up to that many in all. One that has died is not replaced."""
        while self._started < min(count, MAX_WORKERS - 1):
            self._started += 1
            self._others.append(_Worker(self._load))

    def _batch(self, waiting: deque[Run]) -> list[Run]:
        """Runs of one variant share a world. Batches shrink towards the end, so that all finish together."""
        size = min(len(waiting) // (2 * len(self._others) + 2), _MOST_IN_A_BATCH) if self._played else 1
        batch = [waiting.popleft()] if waiting else []
        while waiting and len(batch) < size and waiting[0].variant == batch[0].variant:
            batch.append(waiting.popleft())
        return batch

    def _feed(self, waiting: deque[Run]) -> None:
        for worker in self._others:
            if waiting and worker.is_ready and len(worker.owed) <= _LOW_ON_WORK:
                worker.owed += (batch := self._batch(waiting))
                with suppress(OSError):  # `_collect` finds that it has gone
                    worker.pipe.send(batch)

    def _collect(self, waiting: deque[Run], timeout: float) -> Iterator[tuple[Run, Result]]:
        """What a process owed when it died is played by the others."""
        ready = wait([worker.pipe for worker in self._others], timeout) if self._others else []
        for worker in [worker for worker in self._others if worker.pipe in ready]:
            try:
                while worker.pipe.poll():
                    result = worker.pipe.recv()
                    if worker.is_ready:
                        yield worker.owed.popleft(), result
                    worker.is_ready = True
            except (EOFError, OSError):
                waiting += worker.owed
                self._others.remove(worker)
                worker.stop()


def _cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _serve(load: Callable[[], Play[Any]], pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    with suppress(
        EOFError, OSError, Refused
    ):  # the parent has gone, or a file has and the parent plays alone
        play = load()
        pipe.send(None)
        while True:
            for variant, seed in pipe.recv():
                pipe.send(play(variant, seed, None))
