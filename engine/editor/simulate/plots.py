"""The keys and fields that the timeline plots. They are kept from one run to the next."""

from contextlib import suppress
from functools import partial

import numpy as np
from psygnal import Signal

from engine.arrays import Table
from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.references import Renaming
from engine.project.session import Session
from engine.sim.history.rows import Log
from engine.sim.history.series import Series, read_series
from engine.sim.script.verbs import Mistake


class Plots:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._jobs, self._run = session.jobs, session.model(SimulationModel)
        self.paths: list[str] = []
        self._run.history_changed.connect(self._fill)
        session.model(StageEditor).renamed.connect(self._follow_renaming)
        self._show(session.view_state.keep("plots", list[str], lambda: self.paths) or [])

    def add(self, path: str) -> None:
        """Plot it over the whole run. Raises `Mistake`."""
        if self._run.source and path not in self._run.source.timeline.series:
            self._run.source.watch(path)
            self._show([*self.paths, path])

    def remove(self, path: str) -> None:
        self._jobs.cancel((Plots, path))
        if self._run.source:
            self._run.source.unwatch(path)
        self._show([other for other in self.paths if other != path])

    def _follow_renaming(self, renaming: Renaming) -> None:
        paths = [renaming.path(path) for path in self.paths]
        for path in set(self.paths) - set(paths):
            self.remove(path)
        self._show(paths)

    def _show(self, paths: list[str]) -> None:
        self.paths = list(dict.fromkeys(paths))
        self._fill()
        self.changed.emit()

    def _fill(self) -> None:
        source = self._run.source
        for path in self.paths:
            self._jobs.cancel((Plots, path))
            with suppress(Mistake):  # this stage has no such thing, so it waits for one that has
                if source and path not in source.timeline.series:
                    source.watch(path)
                self._replay(path)

    def _replay(self, path: str) -> None:
        """Read the ticks that ran before it was watched."""
        if history := self._run.history:
            timeline, known = history.timeline, history.timeline.series[path].rows["tick"]
            if ticks := range(timeline.first_tick, known[0] if len(known) else timeline.last_tick + 1):
                work = partial(read_series, history.tape.copy(), Series(path, history.stage), ticks)
                self._jobs.start((Plots, path), f"Reading {path}", work, partial(self._prepend, path))

    def _prepend(self, path: str, readings: Table) -> None:
        if self._run.timeline and (log := self._run.timeline.series.get(path)):
            self._run.timeline.series[path] = Log(np.concatenate([readings, log.rows]))
            self.changed.emit()
