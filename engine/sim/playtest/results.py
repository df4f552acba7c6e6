"""What playing stages against their expectations found. It is plain data, so it crosses processes."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from engine.ogt.problems import Problem
from engine.sim.history.timeline import Flag


class Outcome(NamedTuple):
    """One expectation at one seed. `tick` is where it was decided, and `found` what was there."""

    expectation: str
    line: int
    passed: bool
    tick: int
    found: str


class PartName(NamedTuple):
    """A node, state or transition of a behaviour."""

    file: str
    line: int
    text: str


class SeedResult(NamedTuple):
    seed: int
    outcomes: list[Outcome]
    stuck: list[Flag]
    ran: dict[PartName, bool]
    warnings: list[Problem]
    seconds: float


class Failure(NamedTuple):
    stage: Path
    seed: int
    outcome: Outcome


@dataclass
class StageResult:
    path: Path
    name: str
    problems: list[Problem]
    seeds: list[SeedResult] = field(default_factory=list)

    @property
    def passed(self) -> int:
        return sum(outcome.passed for result in self.seeds for outcome in result.outcomes)

    @property
    def failures(self) -> list[Failure]:
        judged = ((result.seed, outcome) for result in self.seeds for outcome in result.outcomes)
        return [Failure(self.path, seed, outcome) for seed, outcome in judged if not outcome.passed]


def never_ran(stages: list[StageResult]) -> list[PartName]:
    """The parts of the stages' behaviours that no agent reached, on any stage or seed."""
    parts = [pair for stage in stages for result in stage.seeds for pair in result.ran.items()]
    return sorted({part for part, _ in parts} - {part for part, ran in parts if ran})
