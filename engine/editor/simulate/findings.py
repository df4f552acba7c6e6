"""A playtest's results as a tree of rows: expectations, the causes of their failures, and seeds."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from engine.ogt.problems import Problem, Severity, failing
from engine.sim.playtest.estimates import Distribution
from engine.sim.playtest.results import Failure, FailureGroup, Playtest, StageResult, Stuck, Tally
from engine.view.colours import Role

_LISTED_SEEDS = 100


class Finding(NamedTuple):
    """A row of the results, and where a click on it leads."""

    role: Role
    text: str
    file: Path
    line: int = 1
    seed: int | None = None
    tick: int = 0
    entity: str = ""
    children: Sequence["Finding"] = ()
    measure: Distribution | None = None


def findings_of(result: Playtest) -> Iterator[Finding]:
    """The worst first."""
    yield from (_of_problem(problem, None) for problem in failing(result.problems))
    yield from (
        _of_tally(stage, each) for stage in result.stages for each in stage.tallies if not each.is_met
    )
    stage_of = {problem: stage.path for stage in result.stages for problem in stage.problems}
    for problem in result.problems:
        if problem.severity is Severity.WARNING:
            yield _of_problem(problem, stage_of.get(problem))
    yield from _of_stuck(result.stuck)
    for stage in result.stages:
        is_clean = (
            stage.tallies and all(each.is_met for each in stage.tallies) and not failing(stage.problems)
        )
        yield Finding("success" if is_clean else "dim", f"{stage.name}: {stage.coverage}", stage.path)
        yield from (_of_tally(stage, tally) for tally in stage.tallies if tally.is_met)
        for each in stage.measures:
            yield Finding("accent", f"{each.measure}: {each.sentence}", stage.path, each.line, measure=each)
    for part in result.never_ran:
        yield Finding("dim", f"Never ran: {part.text} ({Path(part.file).name})", Path(part.file), part.line)


def _of_tally(stage: StageResult, tally: Tally) -> Finding:
    role: Role = "success" if tally.is_met else "failure"
    causes = [_of_cause(group, "dim" if tally.wanted else "failure") for group in stage.causes[tally.line]]
    text = f"{tally.expectation}: {tally.sentence}"
    if tally.is_met or not causes:
        return Finding(role, text, stage.path, tally.line, children=causes)
    if tally.runs == 1 and not tally.wanted:
        return causes[0]._replace(text=f"{tally.expectation}: {causes[0].text}")
    return causes[0]._replace(role=role, text=text, children=causes)


def _of_cause(group: FailureGroup, role: Role) -> Finding:
    runs = [_of_failure(failure, role) for failure in group.failures[:_LISTED_SEEDS]]
    return _grouped(group.cause, runs, len(group.failures), "seeds")


def _of_failure(failure: Failure, role: Role) -> Finding:
    path, seed, outcome = failure
    text = f"{outcome.found} (seed {seed}, tick {outcome.tick})"
    return Finding(role, text, path, outcome.line, seed, outcome.tick, outcome.entity)


def _of_stuck(stuck: Sequence[Stuck]) -> Iterator[Finding]:
    alike: dict[tuple[Path, str], list[Finding]] = {}
    for path, seed, flag in stuck:
        text = f"{flag.sentence} (seed {seed}, ticks {flag.start} to {flag.stop})"
        # It leads to the flag's end, since a run at its start has not raised it yet and cannot say why.
        alike.setdefault((path, flag.sentence), []).append(
            Finding("warning", text, path, 1, seed, flag.stop, flag.lane)
        )
    for (_, sentence), rows in alike.items():
        yield _grouped(sentence, rows[:_LISTED_SEEDS], len(rows), "times")


def _grouped(text: str, rows: Sequence[Finding], count: int, noun: str) -> Finding:
    """A group leads where its first row does."""
    cut = f", of which the first {len(rows)} are listed" * (count > len(rows))
    return rows[0]._replace(text=f"{text} ({count:,} {noun}{cut})", children=rows) if count > 1 else rows[0]


def _of_problem(problem: Problem, stage: Path | None) -> Finding:
    """One that happened in a run leads to its tick, and any other to its line."""
    role: Role = "failure" if problem.severity is Severity.ERROR else "warning"
    text = f"{Path(problem.file).name}:{problem.line}: {problem.sentence} {problem.fix}".rstrip()
    if stage and problem.tick is not None:
        return Finding(role, text, stage, seed=problem.seed, tick=problem.tick, entity=problem.entity)
    return Finding(role, text, Path(problem.file), problem.line)
