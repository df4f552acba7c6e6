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
from engine.ogt.generation import MARKERS
from engine.ogt.problems import Problem, Severity, failing
from engine.progress import Progress
from engine.project.game_fields.reader import is_typescript
from engine.project.listing import real_path
from engine.project.playtesting import playtest
from engine.project.session import Session
from engine.project.survey import survey
from engine.sim.frames.source import Ability
from engine.sim.playtest.results import Playtest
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
        self.result: Playtest | None = None
        self._changed_files: set[Path] = set()
        """Since the playtest that gave `result` began."""
        self._changed_meanwhile: set[Path] = set()
        """Since the latest one began, which may still be running."""
        session.project.file_changed.connect(self._note_change)

    def start(self) -> None:
        """Play every stage as it reads now, saved or not."""
        self._changed_meanwhile = set()
        work = partial(_play, self._session.project.assets, self.seeds)
        self._session.jobs.start(JOB, "Running playtests", work, self._take)

    def _take(self, result: Playtest) -> None:
        self.result, self._changed_files = result, set(self._changed_meanwhile)
        self._session.notify(self.summary)
        self.changed.emit()

    def _note_change(self, path: Path) -> None:
        path = real_path(path)
        self._changed_meanwhile.add(path)
        if path not in self._changed_files:
            self._changed_files.add(path)
            self.changed.emit()

    @property
    def outdated_by(self) -> list[Path]:
        """The files that bear on the result and have changed since it was played."""
        if self.result is None:
            return []
        used = {path for stage in self.result.stages for path in stage.files}
        used.update(Path(problem.file) for problem in self.result.problems)
        was_faulty = bool(failing(self.result.problems))  # the file that it missed may have come
        return sorted(
            path for path in self._changed_files if path in used or was_faulty or self._is_shared(path)
        )

    def _is_shared(self, path: Path) -> bool:
        kind = self._session.project.kind(path)
        return kind in ("stage", "import") or path.name in MARKERS or is_typescript(path)

    @property
    def summary(self) -> str:
        if self.result is None:
            return ""
        if not self.result.stages and not self.result.problems:
            return "There is no stage to play."
        return f"{'Out of date: ' if self.outdated_by else ''}{self.result.summary}."

    def findings(self) -> list[Finding]:
        """Failures first. Once they are out of date, none is shown as a pass."""
        findings, changed = list(_findings(self.result)) if self.result else [], self.outdated_by
        if not changed:
            return findings
        text = f"Changed since this playtest: {', '.join(path.name for path in changed)}. Run it again."
        dimmed = (each._replace(role="dim") if each.role == "success" else each for each in findings)
        return [Finding("warning", text, changed[0]), *dimmed]

    def reveal(self, finding: Finding) -> None:
        if finding.seed is None:
            self._session.open(finding.file, finding.line)
        else:
            self._run.start(finding.file, finding.seed, finding.tick)
            self._session.show_panel("timeline")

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
        self._session.show_panel("playtests")


def _play(assets: Assets, seeds: int, progress: Progress) -> Playtest:
    found = survey([assets.project])
    result = playtest(dict.fromkeys(sorted({*found.files, *assets.unsaved}), assets), seeds, progress)
    result.other_problems += found.problems
    return result


def _findings(result: Playtest) -> Iterator[Finding]:
    yield from (_of_problem(problem, None) for problem in failing(result.problems))
    for path, seed, outcome in result.failures:
        text = f"{outcome.expectation}: {outcome.found} (seed {seed}, tick {outcome.tick})"
        yield Finding("failure", text, path, outcome.line, seed, outcome.tick)
    stage_of = {problem: stage.path for stage in result.stages for problem in stage.problems}
    for problem in result.problems:
        if problem.severity is Severity.WARNING:
            yield _of_problem(problem, stage_of.get(problem))
    for path, seed, flag in result.stuck:
        text = f"{flag.sentence} (seed {seed}, tick {flag.start})"
        yield Finding("warning", text, path, seed=seed, tick=flag.start)
    for stage in result.stages:
        is_clean = stage.tallies and not stage.failures and not failing(stage.problems)
        yield Finding("success" if is_clean else "dim", f"{stage.name}: {stage.coverage}", stage.path)
        for tally in stage.tallies:
            role: Role = "success" if tally.passed == tally.runs else "failure"
            yield Finding(role, f"{tally.expectation}: {tally.sentence}", stage.path, tally.line)
    for part in result.never_ran:
        yield Finding("dim", f"Never ran: {part.text} ({Path(part.file).name})", Path(part.file), part.line)


def _of_problem(problem: Problem, stage: Path | None) -> Finding:
    """One that happened in a run leads to its tick, and any other to its line."""
    role: Role = "failure" if problem.severity is Severity.ERROR else "warning"
    text = f"{Path(problem.file).name}:{problem.line}: {problem.sentence} {problem.fix}".rstrip()
    if stage and problem.tick is not None:
        return Finding(role, text, stage, seed=problem.seed, tick=problem.tick)
    return Finding(role, text, Path(problem.file), problem.line)
