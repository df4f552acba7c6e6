"""Watching and driving a game, one turn at a time. The window does this on a thread of its own."""

from collections.abc import Callable
from typing import NamedTuple

from engine.link.faults import CallRefused
from engine.link.replies import Snapshot, Tick
from engine.link.stops import first_stop, with_lateness
from engine.link.watcher import Watcher
from engine.sim.frames.frame import Frame
from engine.sim.history.breakpoints import Breakpoints

POLL_SECONDS = 0.05
IDLE_SECONDS = 0.25
MAX_STEPS = 3600


class Restored(NamedTuple):
    """The game has gone back to a snapshot."""

    frame: Frame | None


class Driver:
    """Its methods raise `LinkLost` and `CallRefused`. Frames, stops and snapshots go to `deliver`."""

    def __init__(self, watcher: Watcher, deliver: Callable[[object], object]) -> None:
        self.watcher, self._probe, self._deliver = watcher, watcher.probe, deliver
        self.breakpoints = Breakpoints()
        self.every_tick = False
        self._is_stepping = False
        """The game is held, and Playbench runs it tick by tick."""
        self._frame: Frame | None = None

    @property
    def is_running(self) -> bool:
        return self._is_stepping or not self.watcher.sampler.is_paused

    @property
    def rest(self) -> float:
        """The seconds from the start of one turn to the next."""
        if self._is_stepping:
            return 1 / self.watcher.writer.rate
        return POLL_SECONDS if self.is_running else IDLE_SECONDS

    def turn(self) -> None:
        if self.every_tick and not self.watcher.sampler.is_paused and self._frame:
            self.resume()
        if self._is_stepping:
            self._probe.call("advance", Tick, steps=1)
        before, was_running = self._frame, self.is_running
        self.look()
        now = self._frame
        if not (was_running and before and now and now.tick > before.tick):
            return
        if stop := first_stop(self.breakpoints, before, now):
            self.pause()
            self._deliver(with_lateness(stop, before.tick, (self._frame or now).tick))

    def look(self) -> None:
        if frame := self.watcher.poll():
            self._frame = frame
            self._deliver(frame)

    def pause(self) -> None:
        self._is_stepping = False
        self._probe.call("pause", bool)
        self.look()

    def resume(self) -> None:
        self._is_stepping = self.every_tick
        self._probe.call("pause" if self.every_tick else "resume", bool)
        self.look()

    def record_every_tick(self, wanted: bool) -> None:
        self.every_tick = wanted
        if self._is_stepping and not wanted:
            self.resume()

    def step(self, ticks: int) -> None:
        self._is_stepping = False
        self._probe.call("pause", bool)
        self._probe.call("advance", Tick, steps=min(ticks, MAX_STEPS))
        self.look()

    def snapshot(self) -> None:
        self._deliver(self._probe.call("snapshot", Snapshot))

    def restore(self, snapshot: Snapshot) -> None:
        self.pause()
        if not self._probe.call("restore", bool, id=snapshot.id):
            text = (
                f"The game cannot go back to tick {snapshot.tick}: it has dropped that snapshot, or reloaded."
            )
            raise CallRefused(text)
        self._frame = self.watcher.poll() or self._frame  # it may not have moved since the snapshot
        self._deliver(Restored(self._frame))

    def let_go(self) -> None:
        """A game that was only held to record every tick runs on."""
        if self._is_stepping:
            self._probe.call("resume", bool)
