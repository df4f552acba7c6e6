"""Keeps the list of problems up to date, by checking changed files in the background."""

from pathlib import Path
from typing import Any

from engine.ai.lint.surroundings import Ground
from engine.ogt.problems import Problem
from engine.progress import Progress
from engine.project.checks import Checker
from engine.project.game_fields.reader import is_typescript
from engine.project.session import Session
from engine.sim.stage.description import Stage

CHECK_SECONDS = 0.25


class Validation:
    def __init__(self, session: Session) -> None:
        self._session, self._project = session, session.project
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
        self._stale.update(self._project.sources[:1])  # one of them reads them all
        self.check()

    def _note_ground(self, stage_file: str, bake: Any) -> None:
        if bake is not self._ground[1]:
            self._ground = stage_file, bake
            self._stale.update(self._project.files("behaviour"))

    def _checker(self) -> Checker:
        """Routes are tried on the running stage's mesh. Models are left to whoever shows them."""
        file, bake = self._ground

        def ground_of(stage: Stage) -> Ground | None:
            if stage.file != file:
                return None
            from engine.project.baked_checks import MeshGround

            return MeshGround(bake)

        return Checker(self._project.assets, ground_of, load_models=False)

    def _note_all(self) -> None:
        self._stale |= {*self._project.files(), *self._checked}

    def _note_opened(self, path: Path) -> None:
        self._stale.add(path)

    def _note_change(self, path: Path) -> None:
        self._stale.add(path)
        if is_typescript(path) or self._project.kind(path) in ("stage", "project"):
            self._stale.update(self._project.files("behaviour"))  # they declare the game's fields
        self._stale.update(self._project.files("stage"))  # a stage depends on nearly everything

    def _beat(self, seconds: float) -> None:
        self._since_check += seconds
        if self._since_check >= CHECK_SECONDS:
            self._since_check = 0
            self.check()

    def check(self) -> None:
        """Check the files that have changed, unless a check is under way."""
        if not self._stale or self._session.jobs.is_busy("check"):
            return
        stale, self._stale = self._stale, set()
        checker, present = self._checker(), {*self._project.files(), *self._project.sources}

        def work(progress: Progress) -> dict[Path, list[Problem]]:
            return {path: checker.check(path) if path in present else [] for path in stale}

        self._session.jobs.start("check", "", work, self._publish, needs_kernels=False)

    def _publish(self, found: dict[Path, list[Problem]]) -> None:
        self._checked |= found.keys()
        with self._session.problems.changed.paused(lambda *_: ()):
            for path, problems in found.items():
                self._session.problems.publish(path, problems)

    def repair(self, problem: Problem) -> None:
        """Carry out a problem's fix. It is looked for afresh, as the text may have moved since."""
        path = Path(problem.file)
        current = next((found for found in self._checker().check(path) if found == problem), None)
        if current:
            self._project.open(path).edit(current.fix.rstrip("."), current.repair)
        self.check()
