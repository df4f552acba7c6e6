"""Running the project's playtests from the window, and making new expectations."""

from functools import partial
from pathlib import Path

from psygnal import Signal

from engine.editor.simulate.describe import facts
from engine.editor.simulate.findings import Finding, findings_of
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.outdating import ChangedFiles
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.phrases import Phrase
from engine.ogt.assets import Assets
from engine.ogt.problems import Severity, failing
from engine.progress import Progress
from engine.project.playtesting import play_stage, playtest
from engine.project.session import Session
from engine.project.survey import survey
from engine.sim.frames.source import Ability
from engine.sim.playtest.results import Playtest
from engine.sim.stage.conditions import Timing

JOB = "playtests"


class Playtests:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session, self._stage_editor = session, session.model(StageEditor)
        self._run = session.model(SimulationModel)
        self.seeds = 1
        self.only_this_stage = False
        self.result: Playtest | None = None
        self._changes = ChangedFiles(session.project)
        self._is_of_every_stage = True

    def start(self) -> None:
        """Play the stages as they read now, saved or not."""
        stage = self._run.chosen.path if self.only_this_stage else None
        work = partial(_play, self._session.project.assets, stage, self.seeds)
        done = partial(self._take, ChangedFiles(self._session.project), stage is None)
        self._session.jobs.start(JOB, "Running playtests", work, done)

    def _take(self, changes: ChangedFiles, is_of_every_stage: bool, result: Playtest) -> None:
        self.result, self._changes, self._is_of_every_stage = result, changes, is_of_every_stage
        changes.grew.connect(self.changed)
        self._session.notify(self.summary)
        self.changed.emit()

    @property
    def outdated_by(self) -> list[Path]:
        """The files that bear on the result and have changed since it was played."""
        if self.result is None:
            return []
        used = {path for stage in self.result.stages for path in stage.files}
        used.update(Path(problem.file) for problem in self.result.problems)
        was_faulty = bool(failing(self.result.problems))  # the file that it missed may have come
        return self._changes.bearing_on(None if was_faulty else used, *["stage"] * self._is_of_every_stage)

    @property
    def summary(self) -> str:
        if self.result is None:
            return ""
        if not self.result.stages and not self.result.problems:
            return "There is no stage to play."
        only = "" if self._is_of_every_stage else f" on {self.result.stages[0].path.name} alone"
        return f"{'Out of date: ' if self.outdated_by else ''}{self.result.summary}{only}."

    def findings(self) -> list[Finding]:
        """Failures first. Once they are out of date, none is shown as a pass."""
        findings, changed = list(findings_of(self.result)) if self.result else [], self.outdated_by
        if not changed:
            return findings
        text = f"Changed since this playtest: {', '.join(path.name for path in changed)}. Run it again."
        dimmed = (each._replace(role="dim") if each.role == "success" else each for each in findings)
        return [Finding("warning", text, changed[0]), *dimmed]

    def reveal(self, finding: Finding) -> None:
        if finding.seed is None:
            self._session.open(finding.file, finding.line)
            return
        self._run.start(finding.file, finding.seed, finding.tick)
        if finding.entity and self._run.chosen.path == finding.file:
            self._session.selection.pick_entity(finding.entity)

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


def _play(assets: Assets, stage: Path | None, seeds: int, progress: Progress) -> Playtest:
    if stage:
        return Playtest([play_stage(stage, assets, seeds, progress)], [])
    found = survey([assets.project])
    result = playtest(dict.fromkeys(sorted({*found.files, *assets.unsaved}), assets), seeds, progress)
    result.other_problems += found.problems
    return result
