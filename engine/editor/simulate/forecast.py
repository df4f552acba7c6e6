"""What background jobs work out about a run: its forecast, and the past of watched keys and fields."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from psygnal import Signal

from engine.arrays import Table
from engine.project.session import Session
from engine.sim.history.rows import Log
from engine.sim.history.timeline import Timeline
from engine.sim.script.verbs import Mistake

if TYPE_CHECKING:
    from engine.sim.history.history import History

MAX_FORECAST_SECONDS = 60.0

_FORECAST = "simulation.forecast"


class Forecaster:
    forecast_changed = Signal()
    series_changed = Signal()

    def __init__(self, session: Session) -> None:
        self._jobs = session.jobs
        self._history: History | None = None
        self._is_paused = True
        self.forecast_seconds = 0.0
        """0 is no forecast."""
        self.forecast: Timeline | None = None
        """From the cursor on, while paused."""
        self.watched: list[str] = []
        """The keys and fields in `timeline.series`. They are kept from one run to the next."""

    def follow(self, history: "History | None") -> None:
        self._history = history
        self._drop_forecast()
        for path in self.watched:
            self._jobs.cancel((Forecaster, path))
            with suppress(Mistake):  # this stage has no such thing
                if history:
                    history.watch(path)

    def set_forecast_seconds(self, seconds: float) -> None:
        self.forecast_seconds = min(max(seconds, 0.0), MAX_FORECAST_SECONDS)
        self.look_ahead(self._is_paused)

    def look_ahead(self, is_paused: bool) -> None:
        """The forecast under way still arrives, so that pictures keep coming during a drag."""
        self._is_paused, history = is_paused, self._history
        if not (is_paused and history and self.forecast_seconds):
            self._drop_forecast()
            return
        from engine.sim.history.forecast import forecast

        ticks = round(self.forecast_seconds * history.timeline.rate)
        work = partial(forecast, history.fork(), history.loaded, ticks)
        self._jobs.start(_FORECAST, "", work, self._show_forecast, interrupt=False)

    def watch(self, path: str) -> None:
        """Plot a key or field over the whole run. Raises `Mistake`."""
        if self._history and path not in self.watched:
            self._history.watch(path)
            self.watched.append(path)
            self.fill_series()
            self.series_changed.emit()

    def unwatch(self, path: str) -> None:
        if path in self.watched:
            self.watched.remove(path)
            self._jobs.cancel((Forecaster, path))
            if self._history:
                self._history.unwatch(path)
            self.series_changed.emit()

    def fill_series(self) -> None:
        """Replay the ticks that ran before a series was watched."""
        if history := self._history:
            from engine.sim.history.series import SeriesSource, read_series

            for path, log in history.timeline.series.items():
                known_from = int(log.rows[0]["tick"]) if len(log.rows) else history.timeline.last_tick + 1
                if ticks := range(history.timeline.first_tick, known_from):
                    with suppress(Mistake):
                        work = partial(
                            read_series, history.tape.copy(), SeriesSource(path, history.simulation), ticks
                        )
                        self._jobs.start(
                            (Forecaster, path), f"Reading {path}", work, partial(self._prepend, path)
                        )

    def _prepend(self, path: str, readings: Table) -> None:
        if self._history and (log := self._history.timeline.series.get(path)):
            self._history.timeline.series[path] = Log(np.concatenate([readings, log.rows]))
            self.series_changed.emit()

    def _drop_forecast(self) -> None:
        self._jobs.cancel(_FORECAST)
        if self.forecast:
            self._show_forecast(None)

    def _show_forecast(self, forecast: Timeline | None) -> None:
        self.forecast = forecast
        self.forecast_changed.emit()
