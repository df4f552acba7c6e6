"""Asking what a number does to an outcome, from the window."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from psygnal import Signal

from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.outdating import ChangedFiles
from engine.editor.simulate.sweep_question import SweepQuestion
from engine.ogt.assets import Assets
from engine.ogt.problems import Refused, Severity
from engine.progress import Progress
from engine.project.session import Session
from engine.project.sweeping import plan_sweep, with_values
from engine.sim.playtest.results import BriefResult
from engine.sim.script.verbs import Mistake
from engine.sim.tuning.kept import text_without_sweeps
from engine.sim.tuning.question import Goal, Question
from engine.sim.tuning.results import Point, SweepResult, with_unit
from engine.sim.tuning.sweeping import Sweep
from engine.sim.tuning.tunables import Values
from engine.view.colours import Role

if TYPE_CHECKING:
    from engine.editor.simulate.swept_run import SweptRun

JOB = "sweep"
MAX_PLOTTED = 2
"""Numbers in a sweep. More can be ranked."""

_OPENING = "sweep.open"
_REFRESH_SECONDS = 0.3
_KEPT_TEXTS = 3


@dataclass(eq=False)
class _Attempt:
    changes: ChangedFiles
    sweep: Sweep | None = None
    """The job sets it, so that its points show as they come."""
    is_running: bool = True
    texts: dict[Values, dict[Path, str]] = field(default_factory=dict)

    def texts_with(self, values: Values) -> dict[Path, str]:
        """The stage and its behaviours as they were swept, but with these values."""
        assert self.sweep
        if values not in self.texts:
            self.texts = dict(list(self.texts.items())[-_KEPT_TEXTS:])
            documents = {**self.sweep.written.unsaved, **self.sweep.edited(values)}
            self.texts[values] = {path: text_without_sweeps(each) for path, each in documents.items()}
        return self.texts[values]


class Sweeps:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session, self._run = session, session.model(SimulationModel)
        self.asked = session.model(SweepQuestion)
        self.picked: Point | None = None
        self._opened: BriefResult | None = None
        self._shown: SweptRun | None = None
        self._attempt: _Attempt | None = None
        self._refusal, self._since_refresh = "", 0.0
        self.asked.changed.connect(self.changed)
        self.asked.outcome_chosen.connect(self._follow_outcome)
        self._run.chosen.switched.connect(self.clear)
        self._run.chosen.changed.connect(self._follow_files)
        self._run.history_changed.connect(self._follow_source)
        session.frame.connect(self._beat)

    @property
    def result(self) -> SweepResult | None:
        return self._attempt.sweep.result if self._attempt and self._attempt.sweep else None

    @property
    def is_running(self) -> bool:
        return bool(self._attempt and self._attempt.is_running)

    @property
    def outcome(self) -> int | None:
        """The heading to plot. Until one is chosen, it is the expectation that the numbers move most."""
        result, chosen = self.result, self.asked.question.outcome
        if result is None:
            return None
        if not chosen:
            played, rates = [point for point in result.points if point.runs], range(len(result.expectations))
            spans = [np.ptp([point.rate(index).share for point in played] or [0]) for index in rates]
            return spans.index(max(spans)) if spans else 0
        found = {heading.text: at for at, heading in enumerate(result.headings)}
        outcome = result.outcome if chosen == result.question.outcome else found.get(chosen)
        return None if result.question.goal is Goal.RANK and self.asked.question.is_of_measure else outcome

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
        if goal is not Goal.SWEEP:
            self._choose_what_is_plotted()
        self.clear()
        question = self.asked.complete(goal)
        if goal is Goal.SWEEP and len(question.axes) > MAX_PLOTTED:
            self._refusal = (
                f"A plot shows at most {MAX_PLOTTED} numbers. Rank these, or use `playbench sweep`."
            )
        else:
            self._attempt = attempt = _Attempt(ChangedFiles(self._session.project))
            attempt.changes.grew.connect(self.changed)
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

    def _follow_outcome(self) -> None:
        if self.result and self.outcome is None:
            self.start(Goal.SWEEP if self.asked.question.is_of_measure else self.result.question.goal)

    def _follow_files(self) -> None:
        if result := self.result:
            result.numbers = [n._replace(written=self.asked.present_value(n.name)) for n in result.numbers]
            self.changed.emit()

    def _follow_source(self) -> None:
        if self._shown and self._run.source is not self._shown:
            self._shown = self._opened = None
            self.changed.emit()

    def _beat(self, seconds: float) -> None:
        self._since_refresh += seconds
        if self._attempt and self._attempt.is_running and self._since_refresh >= _REFRESH_SECONDS:
            self._attempt.is_running, self._since_refresh = self._session.jobs.is_busy(JOB), 0
            self.changed.emit()

    def _finish(self, result: SweepResult) -> None:
        assert self._attempt
        self._attempt.is_running = False
        self._choose_what_is_plotted()
        if result.solution:
            self.picked, self._opened = result.solution.point, None
        self.changed.emit()

    def _choose_what_is_plotted(self) -> None:
        if self.result and self.outcome is not None and not self.asked.question.outcome:
            self.asked.change(outcome=self.result.headings[self.outcome].text)

    def _refuse(self, refusal: Refused) -> None:
        problem, self._attempt = refusal.problems[0], None
        place = "" if problem.code == "bad-sweep" else f"{Path(problem.file).name}:{problem.line}: "
        self._refusal = f"{place}{problem.message} {problem.fix}"
        self.changed.emit()

    @property
    def outdated_by(self) -> list[Path]:
        attempt, result = self._attempt, self.result
        if not (attempt and result):
            return []
        changed = attempt.changes.bearing_on(result.files)
        return [path for path in changed if not self._is_as_swept(attempt, result, path)]

    def _is_as_swept(self, attempt: _Attempt, result: SweepResult, path: Path) -> bool:
        """Kept sweeps change no run, and nor do the numbers that every point sets."""
        settings: list[Values] = []
        if result.question.goal is not Goal.RANK:
            settings += [self.picked.values] if self.picked else []
            settings += [tuple((n.name, n.written) for n in result.numbers if not math.isnan(n.written))]
        with suppress(Refused, KeyError):  # it has gone, or is no stage or behaviour
            swept = attempt.texts_with(())[path]
            text = text_without_sweeps(self._session.project.assets.document(path))
            return text == swept or any(text == attempt.texts_with(values)[path] for values in settings)
        return False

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
            why = ", which moves most so far" * result.is_rate(outcome)
            said.append(("text", f"Showing `{result.headings[outcome].text}`{why}."))
        if result.conclusion and outcome == result.outcome:
            said.append(("text", result.conclusion))
        is_solution = result.solution and outcome == result.outcome and not self._opened
        if self.picked and outcome is not None and not is_solution:
            said.append(("text", self._describe_picked(result, self.picked, outcome)))
        if outcome is not None and (missing := result.runs_without(outcome)):
            said.append(("text", f"It has no value in {missing:,} of the runs, which the means leave out."))
        # What is wrong with the files is under Problems already.
        if own := [
            each for each in result.problems if each.tick is not None or each.code == "nothing-varies"
        ]:
            first, more = own[0], len(own) - 1
            text = f"{Path(first.file).name}:{first.line}: {first.sentence} {first.fix}"
            said.append(("warning", text + f" `playbench sweep` lists {more:,} more." * bool(more)))
        return [*said, ("dim", result.coverage)]

    def _describe_picked(self, result: SweepResult, point: Point, outcome: int) -> str:
        reading, run = result.readings(outcome).get(point), self._opened
        if not reading:
            return "No run gave it a value."
        if result.is_rate(outcome):
            shown = run and f"it did{'' if run.passes[outcome] else ' not'}"
        elif (value := run and run.readings[outcome - len(result.expectations)]) is None:
            shown = "it has no value"
        else:
            shown = f"it is {with_unit(f'{value:.4g}', result.headings[outcome].unit)}"
        text = f"{'It held in' if result.is_rate(outcome) else 'It has the'} {reading.text}."
        return f"{text} Showing seed {run.seed}, where {shown}." if run else text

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
        self._shown = run
        self._run.show_source(run)
        if run.subject:
            self._session.selection.pick_entity(run.subject)

    def apply(self) -> None:
        """Write the picked point's values, as one undo step."""
        result, point, project = self.result, self.picked, self._session.project
        if not (result and point):
            return
        before = project.assets
        try:
            after = with_values(result.path, before, point.values)
        except Mistake as mistake:
            self._session.notify(str(mistake), Severity.ERROR)
            return
        edited = {path: each for path, each in after.unsaved.items() if each is not before.unsaved.get(path)}
        with project.step(label := f"Set {result.describe(point)}"):
            for path, document in edited.items():
                project.open(path).replace(label, document)
        if self._shown:
            self._run.show_source(None)
        self._session.notify(f"{label}.")
        self.changed.emit()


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
    if outcome >= len(runs[0].passes):  # a measure
        return in_turn[0]
    wanted = not (last and last.passes[outcome])
    return next((run for run in in_turn if run.passes[outcome] == wanted), in_turn[0])


def _replay(sweep: Sweep, point: Point, seed: int, outcome: int, progress: Progress) -> "SweptRun":
    from engine.editor.simulate.swept_run import SweptRun  # the window opens without importing the systems

    return SweptRun(sweep.variants.load(point.values), seed, outcome, sweep.result.describe(point), progress)
