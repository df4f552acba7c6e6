"""Answering a question by playing its points."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

from engine.ogt.assets import Assets
from engine.ogt.document import Document
from engine.ogt.problems import Place, Problem, Report
from engine.progress import Progress
from engine.sim.playtest.results import BriefResult
from engine.sim.playtest.workers import Play, Run, Workers
from engine.sim.run_problems import earliest
from engine.sim.stage.binding import unit_of
from engine.sim.stage.conditions import Quantity
from engine.sim.tuning.question import Goal, Question, outcomes_of, wording
from engine.sim.tuning.results import Heading, Point, SweepResult, SweptNumber
from engine.sim.tuning.solving import solve
from engine.sim.tuning.tunables import Values, edited_files
from engine.sim.tuning.variants import Variants

_FIRST_LOOK = 4
"""Every point gets this many seeds before any gets more, so that the whole shape shows early."""


class Sweep:
    """`result` is there from the start, and fills in while `run` works."""

    def __init__(
        self,
        variants: Variants,
        question: Question,
        report: Report,
        load_again: Callable[[], Play[BriefResult]],
        written: Assets,
    ) -> None:
        """`written` is the project as the user has it. The variants' stage may have gained the outcome."""
        self.variants, self._load_again, stage = variants, load_again, variants.loaded.stage
        tunables = [variants.tunable(axis.name) for axis in question.axes]
        self._grid = question.grid(tunables)
        expectations = [Heading(wording(each), each.entry.line) for each in stage.expectations]
        measures = [
            Heading(str(each), each.entry.line, unit_of(stage, each), each.quantity is Quantity.LAST)
            for each in stage.measures
        ]
        self.written, outcome = written, question.outcome
        if written.document(Path(stage.file)) is not stage.document:
            added = measures if question.is_of_measure else expectations
            added[-1], outcome = added[-1]._replace(line=None), added[-1].text
        if question.seeds > 1 and not stage.varies:
            message = "Nothing on this stage varies, so the seeds of a point all play the same run."
            fix = "Give an entity or a step a `vary`, or play one seed."
            report.warning(Place(stage.file), "nothing-varies", message, fix)
        self.result = SweepResult(
            path=Path(stage.file),
            name=stage.name,
            files=variants.loaded.files,
            question=question,
            numbers=[SweptNumber(t.name, t.title, t.field.unit, t.value) for t in tunables],
            expectations=expectations,
            measures=measures,
            outcome=outcomes_of(stage).index(outcome) if outcome else 0,
            seeds=range(stage.seed, stage.seed + question.seeds),
            seconds=stage.duration,
            mix=stage.mix_path.name if stage.mix_path else None,
            problems=list(report),
        )
        self._warnings: dict[Values, list[Problem]] = {}

    def run(self, progress: Progress, workers: int | None = None) -> SweepResult:
        result, began = self.result, time.perf_counter()
        with Workers(self.variants.play, self._load_again, workers) as pool:

            def play(values: Sequence[Values], seeds: range) -> list[Point]:
                return self._play(pool, values, seeds, progress)

            play(self._grid, result.seeds)
            if result.question.goal is Goal.SOLVE:
                solve(result, self.variants.tunable(result.numbers[0].name).field, play)
        if result.question.goal is Goal.RANK:
            result.conclusion = result.ranking_sentence(result.outcome)
        result.problems = [*result.problems, *self._run_warnings()]
        result.wall_seconds, result.is_complete = time.perf_counter() - began, True
        return result

    def edited(self, values: Values) -> dict[Path, Document]:
        return edited_files(self.written, ((self.variants.tunable(name), value) for name, value in values))

    def _play(
        self, pool: Workers[BriefResult], wanted: Sequence[Values], seeds: range, progress: Progress
    ) -> list[Point]:
        """Points at the sweep's own seeds join its result."""
        result, done, total = self.result, 0, len(wanted) * len(seeds)
        points = {values: Point(values, np.zeros(len(result.expectations), np.int64)) for values in wanted}
        if seeds == result.seeds:
            result.points = [*result.points, *points.values()]
        doing = "Sweeping" if wanted is self._grid else "Narrowing" if seeds == result.seeds else "Checking"

        def heartbeat(share: float) -> None:
            progress.report((done + share) / total, f"{doing}: {done:,} of {total:,} runs")

        passes = seeds[:_FIRST_LOOK], seeds[_FIRST_LOOK:]
        runs = (Run(values, seed) for part in passes for values in wanted for seed in part)
        for (values, _), run in pool.play(runs, heartbeat):
            points[values].add(run._replace(warnings=()))
            if run.warnings:
                self._warnings[values] = _earliest([*self._warnings.get(values, ()), *run.warnings])
            done += 1
        for point in points.values():
            point.runs = sorted(point.runs)
        return list(points.values())

    def _run_warnings(self) -> list[Problem]:
        """Each once, at the first point that had it."""
        found: dict[object, Problem] = {}
        for point in self.result.points:
            warnings = self._warnings.get(point.values, ())
            for warning in self._as_written(point.values, warnings) if warnings else ():
                message = f"{warning.message} (With {self.result.describe(point)}.)"
                found.setdefault(
                    (warning.file, warning.line, warning.code), replace(warning, message=message)
                )
        return list(found.values())

    def _as_written(self, values: Values, problems: Iterable[Problem]) -> Iterable[Problem]:
        """A value that the file left to its default has added lines, which the user's file lacks."""
        lines: dict[tuple[str, int], int] = {}
        for path, edited in self.edited(values).items():
            before, after = self.written.document(path).text.splitlines(), edited.text.splitlines()
            if len(before) != len(after):
                for new, old, count in SequenceMatcher(None, after, before).get_matching_blocks():
                    lines |= {(edited.file, new + step): old + step for step in range(1, count + 1)}
        return [replace(each, line=lines.get((each.file, each.line), each.line)) for each in problems]


def _earliest(warnings: Iterable[Problem]) -> list[Problem]:
    """One of each code and line, whatever order the runs finished in."""
    ordered = earliest(sorted(warnings, key=lambda warning: warning.seed or 0))
    ordered.sort(key=lambda warning: (warning.tick or 0, warning.seed or 0))
    return list({(each.file, each.line, each.code): each for each in reversed(ordered)}.values())
