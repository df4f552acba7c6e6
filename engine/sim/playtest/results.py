"""What playing stages against their expectations found. It is plain data, so it crosses processes."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from engine.ogt.problems import Problem, failing
from engine.sim.history.timeline import Flag


class Outcome(NamedTuple):
    """One expectation at one seed. `tick` is where it was decided, and `found` what was there."""

    expectation: str
    line: int
    passed: bool
    tick: int
    found: str
    seconds: float
    ended_by_default: bool
    """It held to the end of a run whose length no `duration` line chose."""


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


class Failure(NamedTuple):
    stage: Path
    seed: int
    outcome: Outcome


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

    @property
    def sentence(self) -> str:
        why = ", where the run ends by default. Set `duration` to judge more" if self.ended_by_default else ""
        return f"{self.passed:,} of {self.runs:,} passed, judged up to {self.seconds:.4g} s{why}."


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

    @property
    def tallies(self) -> list[Tally]:
        return [
            Tally(
                outcomes[0].expectation,
                outcomes[0].line,
                sum(outcome.passed for outcome in outcomes),
                len(outcomes),
                max(outcome.seconds for outcome in outcomes),
                any(outcome.ended_by_default for outcome in outcomes),
            )
            for outcomes in zip(*(result.outcomes for result in self.seeds), strict=True)
        ]

    @property
    def failures(self) -> list[Failure]:
        judged = ((result.seed, outcome) for result in self.seeds for outcome in result.outcomes)
        return [Failure(self.path, seed, outcome) for seed, outcome in judged if not outcome.passed]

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
        return sum(tally.passed for stage in self.stages for tally in stage.tallies)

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
        return ", ".join([f"{self.passed} passed", f"{len(self.failures)} failed", *rest])
