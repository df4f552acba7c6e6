"""What playing stages against their expectations found. It is plain data, so it crosses processes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from engine.ogt.problems import Problem, failing
from engine.sim.history.timeline import Flag
from engine.sim.playtest.estimates import Distribution, Rate, percent

_NUMBER = re.compile(r"(?<![\w.#])(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)(?![\w.])")


class Outcome(NamedTuple):
    """One expectation at one seed. `tick` is where it was decided, and `found` what a failure found."""

    expectation: str
    line: int
    passed: bool
    tick: int
    found: str
    seconds: float
    ended_by_default: bool
    """It held to the end of a run whose length no `duration` line chose."""
    entity: str = ""
    """Whom a failure is about, as scripts name it."""


class PartName(NamedTuple):
    """A node, state or transition of a behaviour."""

    file: str
    line: int
    column: int
    """One line of TypeScript may hold several parts that read alike."""
    text: str


class SeedResult(NamedTuple):
    seed: int
    outcomes: list[Outcome]
    stuck: list[Flag]
    ran: dict[PartName, bool]
    warnings: list[Problem]
    digest: int
    """Of where everyone went and what they did."""
    wall_seconds: float
    readings: Sequence[float | None] = ()
    """One for each of the stage's measures."""


class BriefResult(NamedTuple):
    """What a sweep keeps of a run."""

    seed: int
    passes: bytes
    """A 1 or a 0 for each expectation."""
    readings: tuple[float | None, ...]
    hash: str
    """Of the world when the run ended."""
    warnings: tuple[Problem, ...] = ()


class Failure(NamedTuple):
    stage: Path
    seed: int
    outcome: Outcome


class FailureGroup(NamedTuple):
    """The runs in which an expectation found the same thing, but for its numbers."""

    cause: str
    failures: list[Failure]


class Stuck(NamedTuple):
    stage: Path
    seed: int
    flag: Flag


class Tally(NamedTuple):
    """One expectation over all seeds. `seconds` is how far into a run it was judged, at the most."""

    expectation: str
    line: int
    passed: int
    runs: int
    seconds: float
    ended_by_default: bool
    wanted: tuple[float, float] | None = None
    """The range that its `rate` line asks for."""

    @property
    def rate(self) -> Rate:
        return Rate(self.passed, self.runs)

    @property
    def is_met(self) -> bool:
        low, high = self.wanted or (1, 1)
        return low <= self.rate.share <= high

    @property
    def advice(self) -> str:
        """Whether other seeds could well give the other result."""
        if not self.wanted:
            return ""
        (low, high), (least, most) = self.rate.interval, self.wanted
        is_sure = least <= low and high <= most if self.is_met else high < least or most < low
        return "" if is_sure else " Play more seeds to be sure."

    @property
    def sentence(self) -> str:
        why = ", where the run ends by default. Set `duration` to judge more" if self.ended_by_default else ""
        count, judged = f"{self.passed:,} of {self.runs:,}", f"judged up to {self.seconds:.4g} s{why}."
        if self.wanted:
            wanted = " to ".join(map(percent, self.wanted))
            return f"held in {count}, {self.rate}, where {wanted} is wanted; {judged}{self.advice}"
        return f"{count} passed, {f'{self.rate}, ' * (self.runs > 1)}{judged}"


@dataclass
class StageResult:
    path: Path
    name: str
    problems: list[Problem]
    files: frozenset[Path]
    """All that went into it."""
    seeds: list[SeedResult] = field(default_factory=list)
    seconds: float = 0.0
    mix: str | None = None
    wanted_rates: dict[int, tuple[float, float]] = field(default_factory=dict)
    """By the expectation's line."""
    measures: list[Distribution] = field(default_factory=list)

    @cached_property
    def tallies(self) -> list[Tally]:
        return [
            Tally(
                outcomes[0].expectation,
                outcomes[0].line,
                sum(outcome.passed for outcome in outcomes),
                len(outcomes),
                max(outcome.seconds for outcome in outcomes),
                any(outcome.ended_by_default for outcome in outcomes),
                self.wanted_rates.get(outcomes[0].line),
            )
            for outcomes in zip(*(result.outcomes for result in self.seeds), strict=True)
        ]

    @cached_property
    def failures(self) -> list[Failure]:
        """An expectation with a `rate` fails as a whole, and so has none."""
        judged = ((result.seed, outcome) for result in self.seeds for outcome in result.outcomes)
        failed = (
            (seed, each) for seed, each in judged if not (each.passed or each.line in self.wanted_rates)
        )
        return [Failure(self.path, seed, outcome) for seed, outcome in failed]

    @property
    def missed_rates(self) -> list[Tally]:
        return [tally for tally in self.tallies if tally.wanted and not tally.is_met]

    @cached_property
    def causes(self) -> dict[int, list[FailureGroup]]:
        """By line, the runs in which an expectation did not hold. The commonest cause is first."""
        groups: dict[int, dict[str, list[Failure]]] = {tally.line: {} for tally in self.tallies}
        for result in self.seeds:
            for outcome in (outcome for outcome in result.outcomes if not outcome.passed):
                alike = groups[outcome.line].setdefault(_NUMBER.sub("", outcome.found), [])
                alike.append(Failure(self.path, result.seed, outcome))
        return {
            line: [FailureGroup(_cause(each), each) for each in sorted(alike.values(), key=len, reverse=True)]
            for line, alike in groups.items()
        }

    @property
    def coverage(self) -> str:
        if not self.seeds:
            return "Not played."
        first, last = self.seeds[0].seed, self.seeds[-1].seed
        seeds = f"seed {first}" if first == last else f"seeds {first} to {last}"
        mix = f"the mix {self.mix}" if self.mix else "the default mix"
        played = f"Played {self.seconds:g} s at {seeds}, with {mix}."
        return played if self.seeds[0].outcomes else f"{played} It expects nothing."


@dataclass
class Playtest:
    stages: list[StageResult]
    other_problems: list[Problem]
    """Of files and folders that are no stage, or could not be read as one."""

    @property
    def passed(self) -> int:
        """An expectation counts once at each seed, or once in all if it has a `rate`."""
        return sum(t.is_met if t.wanted else t.passed for stage in self.stages for t in stage.tallies)

    @property
    def failed(self) -> int:
        return sum(len(stage.failures) + len(stage.missed_rates) for stage in self.stages)

    @property
    def failures(self) -> list[Failure]:
        return [failure for stage in self.stages for failure in stage.failures]

    @property
    def stuck(self) -> list[Stuck]:
        runs = ((stage, run) for stage in self.stages for run in stage.seeds)
        return [Stuck(stage.path, run.seed, flag) for stage, run in runs for flag in run.stuck]

    @property
    def problems(self) -> list[Problem]:
        of_stages = (problem for stage in self.stages for problem in stage.problems)
        return list(dict.fromkeys([*self.other_problems, *of_stages]))

    @property
    def never_ran(self) -> list[PartName]:
        """The parts of the stages' behaviours that no agent reached, on any stage or seed."""
        parts = [pair for stage in self.stages for result in stage.seeds for pair in result.ran.items()]
        return sorted({part for part, _ in parts} - {part for part, ran in parts if ran})

    @property
    def summary(self) -> str:
        errors = len(failing(self.problems))
        counts = {"error": errors, "warning": len(self.problems) - errors}
        rest = [f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count]
        rest += [f"{len(self.stuck):,} stuck"] if self.stuck else []
        return ", ".join([f"{self.passed} passed", f"{self.failed} failed", *rest])


def _cause(failures: Sequence[Failure]) -> str:
    """What they all found, with each number as the range that it took."""
    pieces = zip(*(_NUMBER.split(failure.outcome.found) for failure in failures), strict=False)
    return "".join(
        " to ".join(dict.fromkeys([min(texts, key=float), max(texts, key=float)])) if at % 2 else texts[0]
        for at, texts in enumerate(pieces)
    )
