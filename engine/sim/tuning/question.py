"""What a sweep is asked, and whether it can be answered."""

import math
from collections.abc import Hashable, Sequence
from enum import StrEnum
from itertools import product
from typing import NamedTuple

import numpy as np

from engine.ogt.schema import BadValue, Field
from engine.ogt.tokens import excerpt
from engine.sim.script.verbs import Mistake
from engine.sim.stage.description import Expectation, Stage
from engine.sim.stage.schemas import MAX_SEEDS, RATE
from engine.sim.tuning.tunables import Tunable, Values

DEFAULT_SEEDS = 40
DEFAULT_COUNT = 7
MAX_POINTS = 10_000
MAX_RUNS = 1_000_000
MAX_REFINEMENTS = 12
"""Rounds in which a solve narrows its answer, each of up to three points."""

MEASURE = "measure "
"""Begins an outcome that is no expectation."""

_DIGITS = 4
"""Of a step between values."""


class Goal(StrEnum):
    SWEEP = "sweep"  # every combination of the numbers' values
    SOLVE = "solve"  # the value of one number that gives a rate
    RANK = "rank"  # each number alone, to find which matters most


class Axis(NamedTuple):
    name: str
    low: float
    high: float
    steps: int = DEFAULT_COUNT
    """How many values, both ends included."""

    def values(self, field: Field) -> list[float]:
        if self.steps == 1 or self.low == self.high:
            return [self.low]
        step = (self.high - self.low) / (self.steps - 1)
        decimals = 0 if field.kind.is_whole else _DIGITS - 1 - math.floor(math.log10(step))
        inner = (
            float(round(value, decimals))
            for value in np.linspace(self.low, self.high, self.steps)[1:-1].tolist()
        )
        return list(dict.fromkeys([self.low, *inner, self.high]))


class Question(NamedTuple):
    axes: tuple[Axis, ...] = ()
    seeds: int = DEFAULT_SEEDS
    outcome: str = ""
    """As `outcomes_of` words it. One that the stage lacks is judged beside the stage's own."""
    goal: Goal = Goal.SWEEP
    target: float = 0.5
    """The rate to solve for."""

    @property
    def is_of_measure(self) -> bool:
        return self.outcome.startswith(MEASURE)

    def grid(self, tunables: Sequence[Tunable]) -> list[Values]:
        """The points that are played first. Only a solve goes on to others."""
        axes = [
            [(axis.name, value) for value in axis.values(tunable.field)]
            for axis, tunable in zip(self.axes, tunables, strict=True)
        ]
        return [(pair,) for axis in axes for pair in axis] if self.goal is Goal.RANK else list(product(*axes))


def wording(expectation: Expectation) -> str:
    """Its line without `expect`, and the part of the run that it judges."""
    window = [
        " ".join([line.key, *line.spellings]) for line in expectation.entry.children if line.key != RATE.name
    ]
    return " ".join(expectation.entry.spellings) + (f" ({', '.join(window)})" if window else "")


def outcomes_of(stage: Stage) -> list[str]:
    return [*map(wording, stage.expectations), *map(str, stage.measures)]


def outcome_line(outcome: str) -> str:
    """As a stage would have it."""
    return outcome if outcome.startswith(MEASURE) else f"expect {outcome}"


def check_question(question: Question, tunables: Sequence[Tunable]) -> None:
    """Raises `Mistake`. It takes no longer for an absurd size."""
    axes, goal = question.axes, question.goal
    if not axes:
        raise Mistake("There is no number to vary.", "Name one, with its range.")
    varied: set[Hashable] = set()
    for axis, tunable in zip(axes, tunables, strict=True):
        if not varied.isdisjoint(tunable.targets):
            raise Mistake(f"{excerpt(axis.name)} is varied twice.", "Give it one range.")
        varied |= tunable.targets
        _check_axis(axis, tunable.field, goal)
    if goal is Goal.SOLVE and len(axes) > 1:
        raise Mistake("A solve finds one number.", "Vary one, or rank them to see which matters most.")
    if goal is Goal.RANK and len(axes) == 1:
        raise Mistake("One number cannot be ranked.", "Vary two or more.")
    if goal is not Goal.SWEEP and not question.outcome:
        raise Mistake(f"There is no outcome to {goal} for.", "Choose an expectation.")
    if goal is not Goal.SWEEP and question.is_of_measure:
        raise Mistake(f"A measure has no rate to {goal} for.", "Choose an expectation, or sweep it.")
    if not 0 <= question.target <= 1:
        raise Mistake(
            f"{question.target:g} is not a rate.", "Give a share from 0 to 1, such as 0.5 for half."
        )
    if not 1 <= question.seeds <= MAX_SEEDS:
        raise Mistake(f"{question.seeds:,} will not do as the number of seeds.", f"Give 1 to {MAX_SEEDS:,}.")
    counts = [axis.steps for axis in axes]
    points = sum(counts) if goal is Goal.RANK else math.prod(counts)
    points += (3 * MAX_REFINEMENTS + 1) * (goal is Goal.SOLVE)
    if points > MAX_POINTS or points * question.seeds > MAX_RUNS:
        size = f"That is {points:,} points and {points * question.seeds:,} runs"
        limits = f"a sweep has at most {MAX_POINTS:,} and {MAX_RUNS:,}"
        raise Mistake(f"{size}, and {limits}.", "Use fewer values or seeds, then sweep a narrower range.")


def _check_axis(axis: Axis, field: Field, goal: Goal) -> None:
    name, low, high, steps = axis
    try:
        field.checked(low), field.checked(high)
    except BadValue as error:
        raise Mistake(f"{excerpt(name)}: {error}", "Change the range.") from None
    is_one_point = low == high and steps == 1 and goal is Goal.SWEEP
    if low >= high and not is_one_point:
        fix = (
            f"Put the smaller end first: {high:g} to {low:g}."
            if low > high
            else "Give it two different ends."
        )
        raise Mistake(f"The range of {excerpt(name)}, {low:g} to {high:g}, is empty.", fix)
    if steps < 2 and not is_one_point:
        raise Mistake(
            f"A range of {excerpt(name)} cannot have {steps} value{'s' * (steps != 1)}.", "Ask for 2 or more."
        )
