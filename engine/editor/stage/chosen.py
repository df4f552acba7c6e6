"""Which stage is chosen, and keeping it read as the project's files change."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from psygnal import Signal

from engine.ogt.assets import Assets
from engine.ogt.generation import PROJECT_FILE
from engine.ogt.problems import Refused, Report
from engine.project.game_fields.records import declared_records
from engine.project.session import Session
from engine.sim.stage.description import Stage
from engine.sim.stage.reader import FILE_TYPE, open_stage

_READING = "stage.read"
_NAMED_BY_STAGES = ("behaviour", "navmesh", "tilemap", "mix")


class Reading(NamedTuple):
    stage: Stage
    assets: Assets
    """The project's files as they were when it was read."""
    report: Report


class ChosenStage:
    """Reading a stage needs no kernels, so it shows at once. Loading it to run is the simulation's job."""

    switched = Signal()
    """`path` is another."""
    changed = Signal()
    """`stage` was read again, or is none."""
    busy_changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self.path: Path | None = None
        self.reading: Reading | None = None
        self.is_in_use: Callable[[], bool] = bool
        """While this holds, only opening a stage itself switches to it."""
        self._used: frozenset[Path] = frozenset()
        self._has_problems = False
        session.opened.connect(self._follow_opened)
        session.project.file_changed.connect(self._follow_file)
        session.project.moved.connect(self._follow_move)
        session.project.listing_changed.connect(self._find_a_stage)
        self._find_a_stage()

    @property
    def paths(self) -> list[Path]:
        return self._session.project.files(FILE_TYPE)

    @property
    def stage(self) -> Stage | None:
        """As it reads now. A run's indices follow its own stage, which may be older."""
        return self.reading.stage if self.reading else None

    @property
    def is_busy(self) -> bool:
        return self._session.jobs.is_busy(_READING)

    def choose(self, path: Path | None) -> None:
        if path != self.path:
            self.path, self.reading, self._used = path, None, frozenset()
            self.read_again(interrupt=True)
            self.switched.emit()
            self.changed.emit()

    def read_again(self, *, interrupt: bool = False) -> None:
        """Unless it is interrupted, a reading under way still arrives, so that a drag keeps showing."""
        path, assets, report = self.path, self._session.project.assets, Report()
        if path:
            self._session.jobs.start(
                _READING,
                "",
                lambda _: Reading(open_stage(path, assets, report, declared_records(assets)), assets, report),
                self._take,
                lambda refusal: self.publish(Report([*report, *refusal.problems])),
                needs_kernels=False,
                interrupt=interrupt,
            )
            self.busy_changed.emit()

    def publish(self, report: Report, files: Iterable[Path] = ()) -> None:
        """List the stage's problems. A change to any of `files` has it read again."""
        self._has_problems, self._used = bool(report), self._used.union(files)
        self._session.problems.publish(ChosenStage, report)
        self.busy_changed.emit()

    def depends_on(self, path: Path) -> bool:
        kind = self._session.project.kind(path)
        is_shared = path.name == PROJECT_FILE or path.suffix == ".ts" or kind == "import"
        may_be_wanted = self.is_busy or self._has_problems  # a stage being read, or one that misses a file
        return path in self._used or path == self.path or is_shared or may_be_wanted

    def _take(self, reading: Reading) -> None:
        self.reading = reading
        self._used |= reading.stage.files
        self.changed.emit()

    def _follow_file(self, path: Path) -> None:
        if self.depends_on(path):
            self.read_again()

    def _follow_move(self, source: Path, target: Path) -> None:
        if source == self.path:
            self.choose(target)

    def _follow_opened(self, path: Path) -> None:
        stage = self._stage_for(path)
        if stage and (stage == path or not self.is_in_use()):
            self.choose(stage)

    def _find_a_stage(self) -> None:
        if self.path not in (paths := self.paths) and paths:
            wanted = self._stage_for(self._session.last_opened(FILE_TYPE) or self._session.selection.file)
            self.choose(wanted or paths[0])
        elif not paths and self.path and self._session.project.is_gone(self.path):
            self._session.jobs.cancel(_READING)
            self.choose(None)
            self.publish(Report())

    def _stage_for(self, path: Path | None) -> Path | None:
        """A stage itself, or else a stage that names the file: the present one if it does."""
        project = self._session.project
        if path is None or project.kind(path) not in _NAMED_BY_STAGES:
            return path if path and project.kind(path) == FILE_TYPE else None
        stages = sorted(self.paths, key=lambda stage: stage != self.path)
        return next((stage for stage in stages if _names(project.assets, stage, path)), None)


def _names(assets: Assets, stage: Path, path: Path) -> bool:
    try:
        entries = assets.document(stage).root.walk()
    except Refused:
        return False
    names = (assets.name_of(path), path.name)
    return any(entry.key in _NAMED_BY_STAGES and entry.name in names for entry in entries)
