"""Asking what a number does to an outcome, from the window."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from psygnal import Signal

from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.outdating import ChangedFiles
from engine.editor.simulate.sweep_question import SweepQuestion
from engine.ogt.assets import Assets
from engine.ogt.outputs import write_output
from engine.ogt.problems import Refused, Severity
from engine.progress import Progress
from engine.project.session import Session
from engine.project.sweeping import plan_sweep, with_values
from engine.sim.playtest.results import BriefResult
from engine.sim.script.verbs import Mistake
from engine.sim.tuning.question import Goal, Question
from engine.sim.tuning.results import Point, SweepResult
from engine.sim.tuning.sweeping import Sweep
from engine.sim.tuning.table import SWEEP_CSV, sweep_csv
from engine.view.colours import Role

if TYPE_CHECKING:
    from engine.editor.simulate.swept_run import SweptRun

JOB = "sweep"
MAX_PLOTTED = 2
"""Numbers in a sweep. More can be ranked."""

_OPENING = "sweep.open"
_REFRESH_SECONDS = 0.3


@dataclass(eq=False)
class _Attempt:
    changes: ChangedFiles
    sweep: Sweep | None = None
    """The job sets it, so that its points show as they come."""
    is_running: bool = True


class Sweeps:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session, self._run = session, session.model(SimulationModel)
        self.asked = session.model(SweepQuestion)
        self.picked: Point | None = None
        self._opened: BriefResult | None = None
        self._attempt: _Attempt | None = None
        self._refusal, self._since_refresh = "", 0.0
        self.asked.changed.connect(self.changed)
        self.asked.outcome_chosen.connect(self._follow_outcome)
        self._run.chosen.switched.connect(self.clear)
        session.frame.connect(self._beat)

    @property
    def result(self) -> SweepResult | None:
        return self._attempt.sweep.result if self._attempt and self._attempt.sweep else None

    @property
    def is_running(self) -> bool:
        return bool(self._attempt and self._attempt.is_running)

    @property
    def outcome(self) -> int | None:
        """The expectation to plot. Until one is chosen, it is the one that the numbers move most."""
        result, chosen = self.result, self.asked.question.outcome
        texts = [heading.text for heading in result.expectations] if result else []
        if not (result and texts):
            return None
        if chosen:
            return texts.index(chosen) if chosen in texts else None
        played = [point for point in result.points if point.runs]
        shares = ([point.rate(index).share for point in played] or [0] for index in range(len(texts)))
        spans = [max(each) - min(each) for each in shares]
        return spans.index(max(spans))

    def sweep_number(self, name: str, *, as_well: bool = False) -> None:
        """What a number's menu does. Raises `Mistake`."""
        self.asked.add(name, alone=not as_well)
        self._session.show_workspace("simulate")
        self._session.show_panel("sweeps")
        self.start(Goal.SWEEP if len(self.asked.question.axes) <= MAX_PLOTTED else Goal.RANK)

    def run_kept(self, question: Question) -> None:
        self.asked.take(question)
        self.start(question.goal)

    def start(self, goal: Goal) -> None:
        """Play the stage as it reads now, saved or not."""
        if not (path := self._run.chosen.path):
            return
        self.clear()
        question = self.asked.complete(goal)
        if goal is Goal.SWEEP and len(question.axes) > MAX_PLOTTED:
            self._refusal = (
                f"A plot shows at most {MAX_PLOTTED} numbers. Rank these, or use `playbench sweep`."
            )
        else:
            self._attempt = attempt = _Attempt(self._watch_files())
            work = partial(_work, attempt, path, self._session.project.assets, question)
            self._session.jobs.start(JOB, "Sweeping", work, self._finish, self._refuse)
        self.changed.emit()

    def stop(self) -> None:
        """What was played stays."""
        self._session.jobs.cancel(JOB)

    def clear(self) -> None:
        self.stop()
        self._session.jobs.cancel(_OPENING)
        self._attempt, self.picked, self._opened, self._refusal = None, None, None, ""
        self.changed.emit()

    def _watch_files(self) -> ChangedFiles:
        changes = ChangedFiles(self._session.project)
        changes.grew.connect(self.changed)
        return changes

    def _follow_outcome(self) -> None:
        if self.result and self.outcome is None:
            self.start(self.result.question.goal)

    def _beat(self, seconds: float) -> None:
        self._since_refresh += seconds
        if self._attempt and self._attempt.is_running and self._since_refresh >= _REFRESH_SECONDS:
            self._attempt.is_running, self._since_refresh = self._session.jobs.is_busy(JOB), 0
            self.changed.emit()

    def _finish(self, result: SweepResult) -> None:
        assert self._attempt
        self._attempt.is_running = False
        if not self.asked.question.outcome and self.outcome is not None:
            self.asked.change(outcome=result.expectations[self.outcome].text)
        if result.solution:
            self.picked, self._opened = result.solution.point, None
        self.changed.emit()

    def _refuse(self, refusal: Refused) -> None:
        problem, self._attempt = refusal.problems[0], None
        place = "" if problem.code == "bad-sweep" else f"{Path(problem.file).name}:{problem.line}: "
        self._refusal = f"{place}{problem.message} {problem.fix}"
        self.changed.emit()

    @property
    def outdated_by(self) -> list[Path]:
        return self._attempt.changes.bearing_on(self.result.files) if self._attempt and self.result else []

    def remarks(self) -> list[tuple[Role, str]]:
        """What to say under the plot, the most pressing first."""
        result, outcome, said = self.result, self.outcome, list[tuple[Role, str]]()
        if result is None:
            return [("error", self._refusal)] if self._refusal else [("dim", "Loading…")] * self.is_running
        if changed := self.outdated_by:
            said.append(
                ("warning", f"Out of date: {', '.join(path.name for path in changed)} changed. Run it again.")
            )
        elif self.asked.question[:2] != result.question[:2]:
            said.append(("warning", "This is of other ranges or seeds than those above. Run it again."))
        if not (result.is_complete or self.is_running):
            said.append(("warning", "Stopped before its end."))
        if outcome is not None and not self.asked.question.outcome:
            said.append(("text", f"Showing `{result.expectations[outcome].text}`, which moves most so far."))
        if result.conclusion and outcome == result.outcome:
            said.append(("text", result.conclusion))
        if self.picked and outcome is not None and (self._opened or not result.solution):
            said.append(("text", self._describe_picked(self.picked, outcome)))
        if result.problems:
            first, more = result.problems[0], len(result.problems) - 1
            text = f"{Path(first.file).name}:{first.line}: {first.sentence} {first.fix}"
            said.append(("warning", text + f" `playbench sweep` lists {more:,} more." * bool(more)))
        return [*said, ("dim", result.coverage)]

    def _describe_picked(self, point: Point, outcome: int) -> str:
        rate, run = point.rate(outcome), self._opened
        text = f"It held in {rate.passed:,} of {rate.runs:,}, {rate}."
        return (
            f"{text} Showing seed {run.seed}, where it did{'' if run.passes[outcome] else ' not'}."
            if run
            else text
        )

    def open_point(self, point: Point) -> None:
        """Show one of its runs where the outcome was decided. The next call shows one that went otherwise."""
        outcome, last = self.outcome, self._opened if point is self.picked else None
        if not (self._attempt and self._attempt.sweep and point.runs) or outcome is None:
            return
        self.picked, self._opened = point, (run := _next_run(sorted(point.runs), outcome, last))
        work = partial(_replay, self._attempt.sweep, point, run.seed, outcome)
        self._session.jobs.start(_OPENING, "Opening the run", work, self._show_run)
        self.changed.emit()

    def _show_run(self, run: "SweptRun") -> None:
        self._run.show_source(run)
        if run.subject:
            self._session.selection.pick_entity(run.subject)

    def apply(self) -> None:
        """Write the picked point's values, as one undo step."""
        result, point, project = self.result, self.picked, self._session.project
        if not (result and point and self._attempt):
            return
        before, was_current = project.assets, not self.outdated_by
        try:
            after = with_values(result.path, before, point.values)
        except Mistake as mistake:
            self._session.notify(str(mistake), Severity.ERROR)
            return
        edited = {path: each for path, each in after.unsaved.items() if each is not before.unsaved.get(path)}
        with project.step(label := f"Set {result.describe(point)}"):
            for path, document in edited.items():
                project.open(path).replace(label, document)
        if was_current and result.question.goal is not Goal.RANK:  # every point sets all of those numbers
            self._attempt.changes = self._watch_files()
            result.numbers = [n._replace(written=dict(point.values)[n.name]) for n in result.numbers]
        if self._run.history is None:
            self._run.show_source(None)
            self._opened = None
        self._session.notify(f"{label}.")
        self.changed.emit()

    def keep(self) -> None:
        """Write the question into the stage. That changes no run, so the result does not go out of date."""
        was_current = not self.outdated_by
        self.asked.keep()
        if self._attempt and was_current:
            self._attempt.changes = self._watch_files()
            self.changed.emit()

    def export(self, path: Path) -> None:
        """Raises `Refused`."""
        if result := self.result:
            write_output(path, sweep_csv(result), SWEEP_CSV, result.files)
            stale = " It is out of date." * bool(self.outdated_by)
            self._session.notify(f"Wrote {path.name}: {result.coverage}{stale}")


def _work(
    attempt: _Attempt, path: Path, assets: Assets, question: Question, progress: Progress
) -> SweepResult:
    try:
        attempt.sweep = plan_sweep(path, assets, question, progress)
    except Mistake as mistake:
        raise Refused.file(path, "bad-sweep", mistake.message, mistake.fix) from None
    return attempt.sweep.run(progress)


def _next_run(runs: Sequence[BriefResult], outcome: int, last: BriefResult | None) -> BriefResult:
    """The next seed with the other result, or else just the next. The first is one where the outcome held."""
    in_turn = sorted(runs, key=lambda run: last is not None and run.seed <= last.seed)
    wanted = not (last and last.passes[outcome])
    return next((run for run in in_turn if run.passes[outcome] == wanted), in_turn[0])


def _replay(sweep: Sweep, point: Point, seed: int, outcome: int, progress: Progress) -> "SweptRun":
    from engine.editor.simulate.swept_run import SweptRun  # the window opens without importing the systems

    return SweptRun(sweep.variants.load(point.values), seed, outcome, sweep.result.describe(point), progress)
