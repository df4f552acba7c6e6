"""Which stage runs, and keeping it read and loaded as the project's files change."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from psygnal import Signal

from engine.ogt.assets import PROJECT_FILE, Assets
from engine.ogt.problems import Refused, Report
from engine.progress import Progress
from engine.project.game_fields.records import declared_records
from engine.project.session import Session
from engine.sim.stage.description import Stage
from engine.sim.stage.reader import FILE_TYPE, open_stage

if TYPE_CHECKING:
    from engine.sim.history.history import History
    from engine.sim.loaded_stage import LoadedStage

_READING, _LOADING = "stage.read", "stage.load"
_NAMED_BY_STAGES = ("behaviour", "navmesh", "tilemap", "mix")


class Start(NamedTuple):
    """Where a new run is to begin."""

    seed: int | None = None
    tick: int = 0


class StageLoader:
    """A stage is read without kernels, so it shows at once. Loading it follows."""

    stage_changed = Signal()
    busy_changed = Signal()
    started = Signal(object)
    """A new `History`."""
    revised = Signal(object)
    """A new `LoadedStage` for the run that is going on."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.path: Path | None = None
        self.stage: Stage | None = None
        self._start: Start | None = None
        self._used: frozenset[Path] = frozenset()
        self._report = Report()
        self._errors_in_use = 0
        session.project.file_changed.connect(self._follow_file)

    @property
    def is_busy(self) -> bool:
        return self._session.jobs.is_busy(_READING) or self._session.jobs.is_busy(_LOADING)

    def stage_for(self, path: Path | None) -> Path | None:
        """A stage itself, or else a stage that names the file: the present one if it does."""
        project = self._session.project
        if path is None or project.kind(path) not in _NAMED_BY_STAGES:
            return path if path and project.kind(path) == FILE_TYPE else None
        stages = sorted(project.files(FILE_TYPE), key=lambda stage: stage != self.path)
        return next((stage for stage in stages if _names(project.assets, stage, path)), None)

    def begin(self, path: Path, start: Start) -> None:
        """Make a new run, whatever is going on."""
        self._session.jobs.cancel(_READING)
        self._session.jobs.cancel(_LOADING)
        if path != self.path:
            self.path, self.stage = path, None
            self.stage_changed.emit()
        self._start = start
        self._read()

    def _follow_file(self, path: Path) -> None:
        kind = self._session.project.kind(path)
        is_shared = path.name == PROJECT_FILE or path.suffix == ".ts" or kind == "import"
        may_be_wanted = self.is_busy or self._report  # a stage being read, or one that misses a file
        if path in self._used or path == self.path or is_shared or may_be_wanted:
            self._read()

    def _read(self) -> None:
        path, assets, report = self.path, self._session.project.assets, Report()
        if path:
            self._run(
                _READING,
                "",
                lambda _: open_stage(path, assets, report, declared_records(assets)),
                lambda stage: self._load(stage, assets, report),
                report,
            )

    def _load(self, stage: Stage, assets: Assets, report: Report) -> None:
        self.stage, start = stage, self._start
        self._used |= stage.files
        self._run(
            _LOADING,
            f"Loading {stage.name}" if start else "",
            lambda progress: _build(stage, assets, report, start, progress),
            lambda built: self._deliver(report, *built),
            report,
        )
        self.stage_changed.emit()

    def _deliver(self, report: Report, loaded: "LoadedStage", history: "History | None") -> None:
        """An edit that brings a new error waits until it is mended, so a half-typed line breaks no run."""
        self._publish(report)
        if self._start and history:
            self._start, self._errors_in_use, self._used = None, len(report.errors), loaded.files
            self.started.emit(history)
        elif len(report.errors) <= self._errors_in_use:
            self._errors_in_use, self._used = len(report.errors), loaded.files
            self.revised.emit(loaded)
        elif not self.is_busy:  # a later edit may have mended it already
            self._session.notify("The run keeps its last good files until the error in Problems is mended.")

    def _run(self, key: str, title: str, work: Callable, done: Callable, report: Report) -> None:
        def refused(refusal: Refused) -> None:
            self._publish(Report([*report, *refusal.problems]))

        self._session.jobs.start(
            key, title, work, done, refused, needs_kernels=key == _LOADING, interrupt=False
        )
        self.busy_changed.emit()

    def _publish(self, report: Report) -> None:
        self._report = report
        self._session.problems.publish(_LOADING, report)
        self.busy_changed.emit()


def _names(assets: Assets, stage: Path, path: Path) -> bool:
    try:
        entries = assets.document(stage).root.walk()
    except Refused:
        return False
    names = (assets.name_of(path), path.name)
    return any(entry.key in _NAMED_BY_STAGES and entry.name in names for entry in entries)


def _build(
    stage: Stage, assets: Assets, report: Report, start: Start | None, progress: Progress
) -> "tuple[LoadedStage, History | None]":
    from engine.sim.history.history import History
    from engine.sim.loaded_stage import prepare_stage

    loaded = prepare_stage(stage, assets, report, progress)
    # Even if the run is not wanted, making it loads the kernels and sorts the level off the window's thread.
    history = History(loaded, start.seed if start else None)
    while start and history.tick < start.tick:
        progress.report(history.tick / start.tick, "Running to the tick")
        history.advance(min(stage.rate, start.tick - history.tick))
    return loaded, history if start else None
