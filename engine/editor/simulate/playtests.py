"""Running the project's playtests from the window, and making new expectations."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from psygnal import Signal

from engine.editor.simulate.describe import facts
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.phrases import Phrase
from engine.ogt.assets import Assets
from engine.ogt.problems import Severity
from engine.progress import Progress
from engine.project.game_fields.records import declared_records
from engine.project.session import Session
from engine.sim.frames.source import Ability
from engine.sim.playtest.results import StageResult, never_ran
from engine.sim.stage.conditions import Timing
from engine.view.colours import Role

JOB = "playtests"


class Finding(NamedTuple):
    """A row of the results, and where a click on it leads."""

    role: Role
    text: str
    file: Path
    line: int = 1
    seed: int | None = None
    tick: int = 0


class Playtests:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session, self._stage_editor = session, session.model(StageEditor)
        self._run = session.model(SimulationModel)
        self.seeds = 1
        self.results: list[StageResult] = []

    def start(self) -> None:
        """Play every stage as it reads now, saved or not."""
        project = self._session.project
        work = partial(_play, project.files("stage"), project.assets, self.seeds)
        self._session.jobs.start(JOB, "Running playtests", work, self._take)

    def _take(self, results: list[StageResult]) -> None:
        self.results = results
        self._session.notify(self.summary)
        self.changed.emit()

    @property
    def summary(self) -> str:
        passed, failed = sum(r.passed for r in self.results), sum(len(r.failures) for r in self.results)
        return f"{passed} passed, {failed} failed." if self.results else ""

    def findings(self) -> Iterator[Finding]:
        """Failures first."""
        for result in self.results:
            for problem in filter(lambda problem: problem.severity == "error", result.problems):
                yield Finding(
                    "failure", f"{result.name}: {problem.message}", Path(problem.file), problem.line
                )
            for path, seed, outcome in result.failures:
                text = f"{outcome.expectation}: {outcome.found} (seed {seed}, tick {outcome.tick})"
                yield Finding("failure", text, path, outcome.line, seed, outcome.tick)
        for result in self.results:
            for played in result.seeds:
                for flag in played.stuck:
                    text = f"{flag.sentence} (seed {played.seed}, tick {flag.start})"
                    yield Finding("warning", text, result.path, seed=played.seed, tick=flag.start)
            if result.passed and not result.failures:
                yield Finding("success", f"{result.name}: {result.passed} passed", result.path)
        for part in never_ran(self.results):
            yield Finding(
                "dim", f"Never ran: {part.text} ({Path(part.file).name})", Path(part.file), part.line
            )

    def reveal(self, finding: Finding) -> None:
        if finding.seed is None:
            self._session.open(finding.file, finding.line)
        else:
            self._run.start(finding.file, finding.seed, finding.tick)
            self._session.panel_wanted.emit("timeline")

    def candidates(self) -> list[Phrase]:
        """What could be expected of the selected entity at the tick under the cursor."""
        run = self._run
        return facts(run.frame, run.agent) if run.frame and run.agent is not None else []

    def expect_this(self, phrase: Phrase | None = None) -> None:
        """Recorded inputs are saved with it, as it would not hold without them."""
        run, phrase = self._run, phrase or next(iter(self.candidates()), None)
        if phrase is None:
            self._session.notify("Select an entity first, at the moment that you want to keep.")
            return
        if run.is_varied or not run.history:
            varied = "This run is varied by its seed, so what it shows may not hold in the stage as written."
            fix = "Click the seed in the top bar to leave it."
            self._session.notify(run.why_not(Ability.BRANCH) or f"{varied} {fix}", Severity.WARNING)
            return
        line = phrase.as_expectation(Timing.AT, round(run.seconds, 3))
        self._session.model(RecordedInputs).save()
        self._stage_editor.add_line("Add an expectation", line)
        self._session.notify(f"Added: {line}")
        self._session.panel_wanted.emit("playtests")


def _play(stages: list[Path], assets: Assets, seeds: int, progress: Progress) -> list[StageResult]:
    from engine.sim.playtest.soak import soak

    declared = declared_records(assets)
    return [soak(path, assets, declared, seeds, progress) for path in stages]
