"""Work that runs beside the window. Of several requests for one thing, only the newest matters."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar, get_args

from psygnal import Signal

from engine.ogt.problems import Refused
from engine.progress import Cancelled, Progress

Result = TypeVar("Result")

KernelPackage: TypeAlias = Literal["ai", "audio", "level", "nav", "sim"]
ALL_KERNELS: tuple[KernelPackage, ...] = get_args(KernelPackage)
GROUND_KERNELS: tuple[KernelPackage, ...] = ("level", "nav")

_POLL_SECONDS = 0.005


@dataclass(eq=False)
class Job:
    title: str
    """What the status bar says; a job without one is too quick to mention."""
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    refused: Callable[[Refused], object] | None
    kernels: tuple[KernelPackage, ...]
    fraction: float = 0
    doing: str = ""
    result: Any = None
    error: Exception | None = None
    ended: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self.progress = Progress(self._note)

    def _note(self, fraction: float, doing: str) -> None:
        self.fraction, self.doing = fraction, doing

    def run(self) -> None:
        try:
            self.result = self.work(self.progress)
        except Exception as error:  # raised again on the thread that asked
            self.error = error
        finally:
            self.ended.set()


class Jobs:
    """Work runs on threads, and its callbacks on the thread that calls `deliver`."""

    started = Signal()
    refused = Signal(Refused)
    """A job was refused, and had no callback for that."""

    def __init__(self) -> None:
        self.compiling: frozenset[str] = frozenset()
        """The packages that other processes are still compiling. Jobs that need one of them wait."""
        self._running: dict[Hashable, Job] = {}
        self._waiting: dict[Hashable, Job] = {}

    def start(
        self,
        key: Hashable,
        title: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        refused: Callable[[Refused], object] | None = None,
        *,
        needs_kernels: bool | tuple[KernelPackage, ...] = True,
        interrupt: bool = True,
    ) -> None:
        """Run `work`, then hand its result to `done`. Jobs of one key never run at once.

        An earlier job of the key is cancelled, unless `interrupt` is false: then the one that is running
        still delivers, so that results keep coming during a drag.
        """
        if interrupt:
            self.cancel(key)
        kernels = ALL_KERNELS if needs_kernels is True else needs_kernels or ()
        self._waiting[key] = Job(title, work, done, refused, kernels)
        self._launch()
        self.started.emit()

    def cancel(self, key: Hashable) -> None:
        self._waiting.pop(key, None)
        if key in self._running:
            self._running[key].progress.cancel()

    def cancel_all(self) -> None:
        for key in [*self._running, *self._waiting]:
            self.cancel(key)

    @property
    def keys(self) -> set[Hashable]:
        return self._running.keys() | self._waiting.keys()

    def is_busy(self, key: Hashable = None) -> bool:
        """With a key, or with anything."""
        return bool(self.keys) if key is None else key in self.keys

    @property
    def shown(self) -> dict[Hashable, Job]:
        """The running jobs that are worth a progress bar."""
        return {key: job for key, job in self._running.items() if job.title and not job.progress.cancelled}

    def deliver(self) -> None:
        """Call back for the jobs that have ended, and start those that were waiting for them."""
        while ended := [key for key, job in self._running.items() if job.ended.is_set()]:
            self._call_back(self._running.pop(ended[0]))
        self._launch()

    def wait(self) -> None:
        """Block until all work is delivered, and the work that it started in turn."""
        while self.is_busy():
            time.sleep(_POLL_SECONDS)
            self.deliver()

    def _launch(self) -> None:
        for key, job in list(self._waiting.items()):
            if key not in self._running and self.compiling.isdisjoint(job.kernels):
                self._running[key] = self._waiting.pop(key)
                threading.Thread(target=job.run, name=job.title, daemon=True).start()

    def _call_back(self, job: Job) -> None:
        if job.progress.cancelled or isinstance(job.error, Cancelled):
            return
        if isinstance(job.error, Refused):
            (job.refused or self.refused.emit)(job.error)
        elif job.error:
            raise job.error
        else:
            job.done(job.result)
