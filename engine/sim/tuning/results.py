"""What a sweep has found. It is plain data, and may be read while another thread adds to it."""

import statistics
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.ogt.problems import Problem
from engine.sim.playtest.estimates import Rate, mean_interval, mean_of, percent
from engine.sim.playtest.results import BriefResult
from engine.sim.tuning.question import Goal, Question
from engine.sim.tuning.tunables import Values


class Heading(NamedTuple):
    """An outcome: an expectation or a measure."""

    text: str
    """As `outcomes_of` words it."""
    line: int | None
    """None for an outcome that is no line of the stage."""
    unit: str = ""
    is_signed: bool = False
    """A time or a count is not, so its interval ends at 0."""


class Reading(NamedTuple):
    """A rate or a mean at one point, with its 95% interval."""

    value: float
    interval: tuple[float, float]
    text: str


def with_unit(number: str, unit: str) -> str:
    return f"{number}°" if unit == "°" else f"{number} {unit}".rstrip()


class SweptNumber(NamedTuple):
    name: str
    title: str
    unit: str
    written: float

    def spell(self, value: float) -> str:
        return with_unit(f"{value:g}", self.unit)


@dataclass(eq=False)
class Point:
    values: Values
    passed: Array
    """By expectation."""
    runs: list[BriefResult] = field(default_factory=list)

    @property
    def value(self) -> float:
        """Of its first number."""
        return self.values[0][1]

    def add(self, run: BriefResult) -> None:
        self.runs.append(run)
        self.passed = self.passed + np.frombuffer(run.passes, np.uint8)

    def rate(self, expectation: int) -> Rate:
        return Rate(int(self.passed[expectation]), len(self.runs))

    def mean(self, measure: int) -> float | None:
        """Over the runs that gave it a value."""
        return mean_of([run.readings[measure] for run in self.runs])


class Solution(NamedTuple):
    point: Point
    interval: tuple[float, float]
    """The values that could have the wanted rate over all seeds, at 95% confidence."""
    fresh: Rate
    """At seeds that took no part in the search."""
    fresh_seeds: range
    is_confirmed: bool


class Influence(NamedTuple):
    """The points at which one number alone gave its lowest and its highest rate."""

    number: SweptNumber
    lowest: Point
    highest: Point
    effect: float
    is_clear: bool
    """The two rates' intervals lie apart."""


@dataclass(eq=False)
class SweepResult:
    path: Path
    name: str
    files: frozenset[Path]
    """All that went into it."""
    question: Question
    numbers: list[SweptNumber]
    expectations: list[Heading]
    measures: list[Heading]
    outcome: int
    """The index in `headings` of the one that was asked about."""
    seeds: range
    seconds: float
    mix: str | None
    problems: list[Problem]
    points: list[Point] = field(default_factory=list)
    solution: Solution | None = None
    conclusion: str = ""
    """What a solve or a ranking came to."""
    is_monotonic: bool | None = None
    """Only a solve looks."""
    is_complete: bool = False
    wall_seconds: float = 0.0

    @property
    def headings(self) -> list[Heading]:
        return [*self.expectations, *self.measures]

    def is_rate(self, outcome: int) -> bool:
        return outcome < len(self.expectations)

    def readings(self, outcome: int) -> dict[Point, Reading]:
        """For the points that have one so far."""
        found, measure = {}, outcome - len(self.expectations)
        for point in (point for point in self.points if point.runs):
            if self.is_rate(outcome):
                rate = point.rate(outcome)
                found[point] = Reading(rate.share, rate.interval, f"{rate.passed:,} of {rate.runs:,}, {rate}")
            elif values := [value for run in point.runs if (value := run.readings[measure]) is not None]:
                mean, (low, high), runs = statistics.fmean(values), mean_interval(values), len(point.runs)
                low = low if self.measures[measure].is_signed else max(low, 0)
                text = f"mean {with_unit(f'{mean:.4g}', self.measures[measure].unit)}"
                text += f" ({low:.4g} to {high:.4g})" * (f"{low:.4g}" != f"{high:.4g}")
                text += f", with a value in {len(values):,} of {runs:,} runs" * (len(values) < runs)
                found[point] = Reading(mean, (low, high), text)
        return found

    def runs_without(self, outcome: int) -> int:
        """How many gave a measure no value."""
        if (measure := outcome - len(self.expectations)) < 0:
            return 0
        return sum(run.readings[measure] is None for point in self.points for run in point.runs)

    @property
    def played(self) -> int:
        return sum(len(point.runs) for point in self.points)

    @property
    def planned(self) -> int:
        return len(self.points) * len(self.seeds)

    @property
    def coverage(self) -> str:
        first, last = self.seeds[0], self.seeds[-1]
        seeds = f"seed {first}" if first == last else f"seeds {first} to {last}"
        mix = f"the mix {self.mix}" if self.mix else "the default mix"
        runs = f"{self.played:,}" if self.is_complete else f"{self.played:,} of {self.planned:,}"
        return (
            f"{runs} runs of {self.seconds:g} s on {self.path.name}, at {seeds} for every point, with {mix}."
        )

    def describe(self, point: Point) -> str:
        numbers = {number.name: number for number in self.numbers}
        return " and ".join(
            f"{numbers[name].title} {numbers[name].spell(value)}" for name, value in point.values
        )

    def influences(self, expectation: int) -> list[Influence]:
        """Of a ranking, the greatest first."""
        found = []
        for number in self.numbers if self.question.goal is Goal.RANK else ():
            played = [point for point in self.points if point.runs and point.values[0][0] == number.name]
            if played:
                lowest, highest = (
                    pick(played, key=lambda p: p.rate(expectation).share) for pick in (min, max)
                )
                low, high = lowest.rate(expectation), highest.rate(expectation)
                found.append(
                    Influence(number, lowest, highest, high.share - low.share, low.is_clearly_below(high))
                )
        return sorted(found, key=lambda influence: -influence.effect)

    def ranking_sentence(self, expectation: int) -> str:
        first, second, *_ = self.influences(expectation)
        if not first.is_clear:
            return "Over these ranges, no number moves the rate by more than chance could."
        ends = " to ".join(percent(point.rate(expectation).share) for point in (first.lowest, first.highest))
        (low, _), (_, high) = (
            first.highest.rate(expectation).interval,
            first.lowest.rate(expectation).interval,
        )
        close = f" {second.number.title} may matter as much." * (
            second.is_clear and second.effect >= low - high
        )
        return f"Over these ranges, {first.number.title} matters most: it takes the rate from {ends}.{close}"
