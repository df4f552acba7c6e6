"""What a number of seeds says about all seeds: rates with their 95% intervals, and histograms."""

import math
import statistics
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

_Z = statistics.NormalDist().inv_cdf(0.975)
_FIRST_TS = 12.706, 4.303, 3.182, 2.776
_MOST_BINS = 16
_MOST_STEPS = 5
_FINEST_AXIS = 1e-5
"""As a share of its numbers. Any finer, and they would all read alike."""


class Rate(NamedTuple):
    passed: int
    runs: int

    @property
    def share(self) -> float:
        return self.passed / self.runs if self.runs else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's score interval, which keeps its coverage near 0% and 100% and with few runs."""
        passed, runs = self
        if not runs:
            return 0.0, 1.0
        middle, total = passed + _Z**2 / 2, runs + _Z**2
        reach = _Z * math.sqrt(passed * (runs - passed) / runs + _Z**2 / 4)
        return (middle - reach) / total if passed else 0.0, (middle + reach) / total if passed < runs else 1.0

    def allows(self, share: float) -> bool:
        return self.interval[0] <= share <= self.interval[1]

    def is_clearly_below(self, other: "Rate") -> bool:
        return self.interval[1] < other.interval[0]

    def __str__(self) -> str:
        low, high = self.interval
        return f"{percent(self.share)} ({percent(low)[:-1]} to {percent(high)})"


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < share < 0.01:
        return f"{math.ceil(share * 1000) / 10:g}%"
    return f"{math.floor(share * 1000) / 10:g}%" if 0.99 < share < 1 else f"{share:.0%}"


class Bin(NamedTuple):
    low: float
    high: float
    seeds: list[int]


class Distribution(NamedTuple):
    """One measure over seeds."""

    measure: str
    line: int
    unit: str
    by_seed: dict[int, float | None]
    """None where its condition never held, or its field was gone."""

    @property
    def values(self) -> list[float]:
        return [value for value in self.by_seed.values() if value is not None]

    @property
    def bins(self) -> list[Bin]:
        """A bin for each whole number, where there are few."""
        if not (values := self.values):
            return []
        low, high = min(values), max(values)
        if low == high or (high - low < _MOST_BINS and all(map(float.is_integer, values))):
            edges = low - 0.5 + np.arange(high - low + 2)
        else:
            edges = np.linspace(low, high, min(math.ceil(math.sqrt(len(values))) + 1, _MOST_BINS) + 1)
        bins = [Bin(low, high, []) for low, high in pairwise(edges.tolist())]
        for seed, value in self.by_seed.items():
            if value is not None:
                bins[min(int(np.searchsorted(edges, value, "right")), len(bins)) - 1].seeds.append(seed)
        return bins

    @property
    def ticks(self) -> list[float]:
        """For the axis under its bins, of which there is at least one."""
        bins, are_whole = self.bins, all(map(float.is_integer, self.values))
        low, high = bins[0].low, bins[-1].high
        marks = (mark for mark in round_numbers(low, high) if low <= mark <= high)
        return [mark for mark in marks if mark.is_integer() or not are_whole] if bins[1:] else self.values[:1]

    @property
    def sentence(self) -> str:
        values, runs, unit = self.values, len(self.by_seed), f" {self.unit}".rstrip()
        if not values:
            return f"no value in {runs:,} run{'s' * (runs > 1)}."
        missing = f"; no value in {runs - len(values):,} of {runs:,} runs" * (len(values) < runs)
        if min(values) == max(values):
            return f"{values[0]:.4g}{unit}{missing}."
        spread = f"from {min(values):.4g} to {max(values):.4g}"
        return f"median {statistics.median(values):.4g}{unit}, {spread}{missing}."


def mean_of(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.fmean(known) if known else None


def mean_interval(values: Sequence[float]) -> tuple[float, float]:
    """Student's. One value says nothing of the others, and is its own interval."""
    mean, freedom = statistics.fmean(values), len(values) - 1
    if not freedom:
        return mean, mean
    series = _Z + (_Z**3 + _Z) / (4 * freedom) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * freedom**2)
    t = _FIRST_TS[freedom - 1] if freedom <= len(_FIRST_TS) else series  # within 1% from there on
    reach = t * float(np.std(values, ddof=1)) / math.sqrt(len(values))
    return mean - reach, mean + reach


def round_numbers(low: float, high: float) -> list[float]:
    """For an axis: a few, evenly spaced, from no more than `low` to no less than `high`."""
    if high - low <= max(abs(low), abs(high)) * _FINEST_AXIS:
        low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    least = (high - low) / _MOST_STEPS
    power = math.floor(math.log10(least))
    step = next(step for each in (1, 2, 5, 10) if (step := each * 10.0**power) >= least)
    counts = range(math.floor(round(low / step, 6)), math.ceil(round(high / step, 6)) + 1)
    return [round(count * step, -power) for count in counts]
