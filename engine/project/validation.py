"""Keeps the list of problems up to date, by checking changed files in the background."""

from functools import partial
from pathlib import Path
from typing import Any

from psygnal import Signal

from engine.ai.lint.surroundings import Ground
from engine.ogt.assets import Assets
from engine.ogt.generation import MARKERS
from engine.ogt.problems import Problem, Report
from engine.ogt.project_file import check_project
from engine.progress import Progress
from engine.project.checks import Checker
from engine.project.cook_rules import check_links, is_cooked
from engine.project.dependencies import Dependencies
from engine.project.file_types import is_misnamed_stage
from engine.project.listing import is_shown, walk_files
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

    def _checker(self) -> Checker:
        """Routes are tried on the running stage's mesh."""
        file, bake = self._ground

        def ground_of(stage: Stage) -> Ground | None:
            if stage.file != file:
                return None
            from engine.project.baked_checks import MeshGround

            return MeshGround(bake)

        return Checker(self._project.assets, ground_of)

    def _note_all(self) -> None:
        self._stale |= {*self._project.files(), *self._project.sources, *self._checked}
        assets, publish = self._project.assets, partial(self._session.problems.publish, _FOLDERS)
        self._session.jobs.start(_FOLDERS, "", lambda _: _unlisted(assets), publish, needs_kernels=False)

    def _note_opened(self, path: Path) -> None:
        self._stale.add(path)

    def _note_change(self, path: Path) -> None:
        project, kind = self._project, self._project.kind(path)
        self._stale |= self._dependencies.affected_by([path])
        if path.name in MARKERS or not kind or kind == "project":  # code, or a file that is not listed
            self._note_all()
        elif kind in ("stage", "behaviour"):
            self._stale.update(project.files("behaviour"))  # they are linted against each other

    def _beat(self, seconds: float) -> None:
        self._since_check += seconds
        if self._since_check >= CHECK_SECONDS:
            self._since_check = 0
            self.check()

    def check(self) -> None:
        """Check the files that have changed. Levels are slow to read, so they have a job of their own."""
        levels = {path for path in self._stale if self._project.kind(path) in ("mesh", "navmesh")}
        for job, stale in ((_TEXTS, self._stale - levels), (_LEVELS, levels)):
            if stale and not self._session.jobs.is_busy(job):
                self._stale -= stale
                present = {*self._project.files(), *self._project.sources}
                work = partial(_check, self._checker(), stale, present)
                self._session.jobs.start(job, "", work, self._publish, needs_kernels=False)

    def _publish(self, found: dict[Path, list[Problem]]) -> None:
        self._checked |= found.keys()
        with self._session.problems.changed.paused(lambda *_: ()):
            for path, problems in found.items():
                self._session.problems.publish(path, problems)
        self.checked.emit()

    def repair(self, problem: Problem) -> None:
        """Carry out a problem's fix. It is looked for afresh, as the text may have moved since."""
        path = Path(problem.file)
        current = next((found for found in self._checker().check(path) if found == problem), None)
        if current:
            self._project.open(path).edit(current.fix.rstrip("."), current.repair)
        self.check()


def _check(checker: Checker, paths: set[Path], present: set[Path], _: Progress) -> dict[Path, list[Problem]]:
    return {path: checker.check(path) if path in present else [] for path in paths}


def _unlisted(assets: Assets) -> Report:
    """The problems of what the project's list of files leaves out."""
    report = Report()
    check_project(assets, report)
    check_links(assets, report)
    others = [path for path in walk_files(assets.project, report) if not is_shown(path)]
    report += Checker(assets).check_all(
        p for p in others if is_misnamed_stage(p, assets) or is_cooked(p, assets)
    )
    return report
