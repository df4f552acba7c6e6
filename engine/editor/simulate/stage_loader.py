"""Loading the chosen stage to run, again after each edit."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from psygnal import Signal

from engine.editor.stage.chosen import ChosenStage
from engine.ogt.assets import Assets
from engine.ogt.problems import Report
from engine.progress import Progress
from engine.project.session import Session
from engine.sim.stage.description import Stage

if TYPE_CHECKING:
    from engine.sim.history.history import History
    from engine.sim.loaded_stage import LoadedStage

_LOADING = "stage.load"


class Start(NamedTuple):
    """Where a new run is to begin."""

    seed: int | None = None
    """None is the stage's own."""
    tick: int = 0


class StageLoader:
    busy_changed = Signal()
    started = Signal(object)
    """A new `History`, or None while one is being made."""
    revised = Signal(object)
    """A new `LoadedStage` for the run that is going on."""

    def __init__(self, session: Session) -> None:
        self._session, self._chosen = session, session.model(ChosenStage)
        self._start: Start | None = Start()
        self._errors_in_use = 0
        self._reshape: Callable[[Stage], Stage] | None = None
        self.written: LoadedStage | None = None
        """What was last handed on, before any reshaping."""
        self._chosen.switched.connect(lambda: self._give_up(Start()))
        self._chosen.changed.connect(self._load)
        self._chosen.busy_changed.connect(self.busy_changed)
        session.project.file_changed.connect(self._follow_file)
        self._load()

    @property
    def is_busy(self) -> bool:
        return self._chosen.is_busy or self._session.jobs.is_busy(_LOADING)

    def begin(self, start: Start) -> None:
        """Make a new run of the chosen stage as its text is now, whatever is going on."""
        self._chosen.read_again(interrupt=True)
        self._give_up(start)

    def reshape(self, change: Callable[[Stage], Stage] | None) -> None:
        """Run another stage in place of the one that is read, as if it had been edited so."""
        self._reshape = change
        self._load()

    def begin_again(self, loaded: "LoadedStage", seed: int | None) -> None:
        """Make a new run at once, of what is already loaded."""
        from engine.sim.history.history import History

        self.started.emit(History(loaded, seed))

    def _give_up(self, start: Start) -> None:
        self._session.jobs.cancel(_LOADING)
        self._start = start
        self.started.emit(None)

    def _follow_file(self, path: Path) -> None:
        """Until a stage is loaded, it is not known which files its ground and sounds need."""
        if self.is_busy and not self._chosen.depends_on(path):
            self._chosen.read_again()

    def _load(self) -> None:
        if self._chosen.reading is None:
            return
        stage, assets, found = self._chosen.reading
        start, reshape, report = self._start, self._reshape, Report(found)
        self._session.jobs.start(
            _LOADING,
            f"Loading {stage.name}" if start else "",
            lambda progress: _build(stage, assets, report, start, reshape, progress),
            lambda built: self._deliver(report, *built),
            lambda refusal: self._chosen.publish(Report([*report, *refusal.problems])),
            interrupt=False,
        )
        self.busy_changed.emit()

    def _deliver(
        self, report: Report, written: "LoadedStage", loaded: "LoadedStage", history: "History | None"
    ) -> None:
        """An edit that brings a new error waits until it is mended, so a half-typed line breaks no run."""
        self._chosen.publish(report, loaded.files)
        if self._start and history:
            self._start, self._errors_in_use, self.written = None, len(report.errors), written
            self.started.emit(history)
        elif len(report.errors) <= self._errors_in_use:
            self._errors_in_use, self.written = len(report.errors), written
            self.revised.emit(loaded)
        elif not self.is_busy:  # a later edit may have mended it already
            self._session.notify("The run keeps its last good files until the error in Problems is mended.")


def _build(
    stage: Stage,
    assets: Assets,
    report: Report,
    start: Start | None,
    reshape: Callable[[Stage], Stage] | None,
    progress: Progress,
) -> "tuple[LoadedStage, LoadedStage, History | None]":
    from engine.sim.history.history import History
    from engine.sim.loaded_stage import prepare_stage

    written = prepare_stage(stage, assets, report, progress)
    loaded = replace(written, stage=reshape(stage)) if reshape else written
    # Even if the run is not wanted, making it loads the kernels and sorts the level off the window's thread.
    history = History(loaded, start.seed if start else None)
    while start and history.tick < start.tick:
        progress.report(history.tick / start.tick, "Running to the tick")
        history.advance(min(stage.rate, start.tick - history.tick))
    return written, loaded, history if start else None
