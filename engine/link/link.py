"""A game's connection, on a thread of its own, so that the window never waits for it."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from queue import SimpleQueue
from typing import NamedTuple

from engine.link.driver import Driver
from engine.link.faults import CallRefused, LinkLost, Notice, Notices
from engine.link.probe import open_probe
from engine.link.watcher import Setting, Watcher
from engine.ogt.problems import Refused


class Clock(NamedTuple):
    is_running: bool
    orders_done: int


class Ended(NamedTuple):
    notice: Notice | None


class Link:
    """`news` gives the `Watcher`, then notices, the `Clock` and what the driver delivers, then `Ended`."""

    def __init__(self, port: int, setting: Setting) -> None:
        self.orders_given = 0
        self._news = SimpleQueue[object]()
        self._orders: dict[Hashable, Callable[[Driver], object]] = {}
        self._changed = threading.Condition()
        self._is_closing = False
        self._thread = threading.Thread(target=self._run, args=(port, setting), name="Game link", daemon=True)
        self._thread.start()

    def order(self, order: Callable[[Driver], object], key: Hashable = None) -> None:
        """It replaces one of the same key that is still waiting, so a drag cannot outrun the game."""
        with self._changed:
            self.orders_given += 1
            self._orders.pop(key, None)
            self._orders[self.orders_given if key is None else key] = order
            self._changed.notify()

    def news(self) -> Iterator[object]:
        for _ in range(self._news.qsize()):
            yield self._news.get()

    def close(self, patience: float = 0) -> None:
        with self._changed:
            self._is_closing = True
            self._changed.notify()
        self._thread.join(patience)

    def _run(self, port: int, setting: Setting) -> None:
        notices, ended = Notices(self._news.put), Ended(None)
        try:
            with open_probe(port, notices) as probe:
                watcher = Watcher(probe, setting, notices)
                self._news.put(watcher)
                self._drive(Driver(watcher, self._news.put), notices)
        except LinkLost as lost:
            ended = Ended(lost.notice)
        except CallRefused as refusal:
            ended = Ended(Notice("refused", str(refusal)))
        except Refused as refusal:
            ended = Ended(Notice("bad-reply", f"The game cannot be shown. {refusal.problems[0].message}"))
        finally:
            self._news.put(ended)

    def _drive(self, driver: Driver, notices: Notices) -> None:
        due = 0.0
        while not self._is_closing:
            with self._changed:
                self._changed.wait_for(lambda: self._orders or self._is_closing, due - time.monotonic())
                orders, self._orders, given = self._orders, {}, self.orders_given
            began = time.monotonic()
            for order in orders.values():
                try:
                    order(driver)
                except CallRefused as refusal:
                    notices.say("refused", str(refusal))
            driver.turn()
            self._news.put(Clock(driver.is_running, given))
            due = began + driver.rest
        driver.let_go()
