"""While a run is paused, what will happen after the cursor."""

from contextlib import suppress
from functools import partial

from psygnal import Signal

from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.plots import Plots
from engine.project.session import Session
from engine.sim.history.series import Series
from engine.sim.history.timeline import Timeline
from engine.sim.script.verbs import Mistake

MAX_FORECAST_SECONDS = 60.0


class Forecaster:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._jobs, self._run = session.jobs, session.model(SimulationModel)
        self.seconds = 0.0
        """0 is no forecast."""
        self.forecast: Timeline | None = None
        self._run.source_changed.connect(self._drop)
        self._run.ticked.connect(self._look_ahead)
        self._run.transport_changed.connect(self._look_ahead)
        session.model(Plots).changed.connect(self._look_ahead)

    def scrub(self, tick: int) -> None:
        """Move the cursor, in the past or into the forecast. The run plays on to there, as was forecast."""
        reach = max(self._run.last_tick, self.forecast.last_tick if self.forecast else 0)
        self._run.step(min(max(tick, 0), reach) - self._run.tick)

    def set_seconds(self, seconds: float) -> None:
        self.seconds = min(max(seconds, 0.0), MAX_FORECAST_SECONDS)
        self._look_ahead()

    def _look_ahead(self) -> None:
        """The forecast under way still arrives, so that pictures keep coming during a drag."""
        history = self._run.history
        if self._run.playing or not (history and self.seconds):
            self._drop()
            return
        from engine.sim.history.forecast import forecast

        plotted, ticks = {}, round(self.seconds * history.timeline.rate)
        for path in history.timeline.series:
            with suppress(Mistake):  # an edit has taken it away, so its plot ends
                plotted[path] = Series(path, history.loaded.stage)
        work = partial(forecast, history.fork(), history.loaded, ticks, plotted=plotted)
        self._jobs.start(Forecaster, "", work, self._show, interrupt=False)

    def _drop(self) -> None:
        self._jobs.cancel(Forecaster)
        if self.forecast:
            self._show(None)

    def _show(self, forecast: Timeline | None) -> None:
        self.forecast = forecast
        self.changed.emit()
