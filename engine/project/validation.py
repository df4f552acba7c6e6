"""Keeps the list of problems up to date, by checking changed files in the background."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from psygnal import Signal

from engine.ai.lint.surroundings import WalkQuery
from engine.ogt.assets import Assets
from engine.ogt.generation import MARKER_FILE, MARKERS
from engine.ogt.parser import is_document
from engine.ogt.problems import Problem, Report
from engine.progress import Progress
from engine.project.checks import Checker
from engine.project.cook_rules import is_cooked
from engine.project.dependencies import Dependencies
from engine.project.file_types import is_misnamed_stage
from engine.project.listing import is_shown, real_path, walk_files
from engine.project.neighbours import Neighbours
from engine.project.session import Session
from engine.sim.stage.description import Stage

CHECK_SECONDS = 0.25

_TEXTS, _LEVELS, _FOLDERS = "check", "check.levels", "check.folders"


class Validation:
    checked = Signal()

    def __init__(self, session: Session) -> None:
        self._session, self._project = session, session.project
        self._dependencies = session.model(Dependencies)
        self._stale: set[Path] = set()
        self._checked: set[Path] = set()
        self._neighbours = Neighbours(self._project.assets)
        self._edited: set[Path] = set()
        """The documents that have changed since `_neighbours` read them."""
        self._since_check = 0.0
        self._project.file_changed.connect(self._note_change)
        self._project.listing_changed.connect(self._note_all)
        session.opened.connect(self._note_opened)
        session.frame.connect(self._beat)
        self._ground: tuple[str, Any] = "", None
        """The running stage's file and its bake."""
        session.ground_baked.connect(self._note_ground)
        self._note_all()
        self.check()

    @property
    def has_checked_all(self) -> bool:
        """Until each file has been checked once, an empty list is no all-clear."""
        return self._checked.issuperset(self._project.files())

    def _note_ground(self, stage_file: str, bake: Any) -> None:
        if bake is not self._ground[1]:
            self._ground = stage_file, bake
            self._stale.update(self._project.files("behaviour"))

    def _ground_of(self) -> Callable[[Stage], WalkQuery | None]:
        """Routes are tried on the running stage's mesh."""
        file, bake = self._ground

        def ground_of(stage: Stage) -> WalkQuery | None:
            if stage.file != file:
                return None
            from engine.project.baked_checks import MeshGround

            return MeshGround(bake)

        return ground_of

    def _note_all(self) -> None:
        self._neighbours, self._edited = Neighbours(self._project.assets), set()
        self._stale |= {*self._project.files(), *self._project.sources, *self._checked}
        assets, publish = self._project.assets, partial(self._session.problems.publish, _FOLDERS)
        self._session.jobs.start(_FOLDERS, "", lambda _: _unlisted(assets), publish, needs_kernels=False)

    def _note_opened(self, path: Path) -> None:
        self._stale.add(path)

    def _note_change(self, path: Path) -> None:
        kind = self._project.kind(path)
        affected = self._dependencies.affected_by([path])
        self._stale |= affected
        self._edited |= {real_path(each) for each in affected if is_document(each)}
        if path.name in MARKERS or not kind or kind == "project":  # code, or a file that is not listed
            self._note_all()

    def _beat(self, seconds: float) -> None:
        self._since_check += seconds
        if self._since_check >= CHECK_SECONDS:
            self._since_check = 0
            self.check()

    def check(self) -> None:
        """Check the files that have changed. Levels are slow to read, so they have a job of their own."""
        levels = {path for path in self._stale if self._project.kind(path) in ("mesh", "navmesh")}
        texts, jobs = self._stale - levels, self._session.jobs
        if levels and not jobs.is_busy(_LEVELS):
            work = partial(_check, Checker(self._project.assets), self._take_stale(levels))
            jobs.start(_LEVELS, "", work, self._publish, needs_kernels=False)
        if texts and not jobs.is_busy(_TEXTS):
            self._check_texts(self._take_stale(texts))

    def _take_stale(self, paths: set[Path]) -> dict[Path, bool]:
        """Each with whether it is still there."""
        self._stale -= paths
        return {path: self._project.has(path) for path in paths}

    def _check_texts(self, paths: dict[Path, bool]) -> None:
        assets, ground_of, before = self._project.assets, self._ground_of(), self._neighbours
        edited, self._edited = self._edited, set()

        def work(progress: Progress) -> tuple[Neighbours, dict[Path, list[Problem]]]:
            now, linted = before.after(assets, edited) if edited else (before, ())
            return now, _check(Checker(assets, ground_of, now), dict.fromkeys(linted, True) | paths, progress)

        def done(result: tuple[Neighbours, dict[Path, list[Problem]]]) -> None:
            if self._neighbours is before:  # or else files have come or gone meanwhile
                self._neighbours = result[0]
            self._publish(result[1])

        self._session.jobs.start(_TEXTS, "", work, done, needs_kernels=False)

    def _publish(self, found: dict[Path, list[Problem]]) -> None:
        self._checked |= found.keys()
        with self._session.problems.changed.paused(lambda *_: ()):
            for path, problems in found.items():
                self._session.problems.publish(path, problems)
        self.checked.emit()

    def repair(self, problem: Problem) -> None:
        """Carry out a problem's fix. It is looked for afresh, as the text may have moved since."""
        path, checker = Path(problem.file), Checker(self._project.assets, self._ground_of())
        current = next((found for found in checker.check(path) if found == problem), None)
        if current:
            self._project.open(path).edit(current.fix.rstrip("."), current.repair)
        self.check()


def _check(checker: Checker, paths: dict[Path, bool], _: Progress) -> dict[Path, list[Problem]]:
    return {path: checker.check(path) if is_there else [] for path, is_there in paths.items()}


def _unlisted(assets: Assets) -> Report:
    """The problems of what the project's list of files leaves out."""
    report = Report()
    others = [path for path in walk_files(assets.project, report) if not is_shown(path)]
    report += Checker(assets).check_all(
        p
        for p in others
        if p == assets.project / MARKER_FILE or is_misnamed_stage(p, assets) or is_cooked(p, assets)
    )
    return report
