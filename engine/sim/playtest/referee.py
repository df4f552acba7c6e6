"""Following one expectation through a run."""

from engine.sim.playtest.results import Outcome
from engine.sim.script.steps import tick_at
from engine.sim.simulation import Simulation
from engine.sim.stage.binding import bind
from engine.sim.stage.conditions import Timing
from engine.sim.stage.description import Expectation, Stage
from engine.world.warning_log import Cause


class Referee:
    """It judges the ticks from `first` to `last`."""

    def __init__(self, expectation: Expectation, stage: Stage) -> None:
        self.expectation = expectation
        self.condition = bind(stage, expectation.condition)
        is_constant = expectation.timing in (Timing.ALWAYS, Timing.NEVER)
        self.first = max(tick_at(expectation.start, stage.rate), int(is_constant))
        until = stage.duration if expectation.until is None else expectation.until
        self.last = max(tick_at(until, stage.rate), self.first)
        self._ends_by_default = expectation.until is None and not stage.states_duration
        self._blind_since: int | None = None
        """The tick from which the condition has been about something that is not there."""

    def judge(self, simulation: Simulation) -> Outcome | None:
        """None while it is undecided."""
        tick, expectation = simulation.tick, self.expectation
        if tick < self.first:
            return None
        verdict = simulation.judge.verdict(self.condition)
        self._blind_since = None if verdict.is_known else self._blind_since or tick
        is_well = verdict.holds != (expectation.timing is Timing.NEVER)
        if tick < self.last and is_well != (expectation.timing is Timing.BY):
            return None
        if is_well:
            self._warn_of_empty_pass(simulation, verdict.found)
        seconds, by_default = tick / simulation.stage.rate, is_well and self._ends_by_default
        line = expectation.entry.line
        return Outcome(str(expectation), line, is_well, tick, verdict.found, seconds, by_default)

    def _warn_of_empty_pass(self, simulation: Simulation, found: str) -> None:
        rate, warnings, entry = simulation.stage.rate, simulation.world.warnings, self.expectation.entry
        if self._blind_since is not None:
            message = f"This passed with nothing to judge from tick {self._blind_since} on: {found}."
            fix = "Expect it of an entity that is there."
            if self._blind_since > self.first:
                fix = f"If that is meant, give it a block with `until {(self._blind_since - 1) / rate:.3f}`."
            warnings.add(Cause("empty-pass", message, fix, entry))
        elif self.expectation.until is None and self.first == self.last:
            message = "This begins where the run ends, so only one tick was judged."
            warnings.add(Cause("empty-pass", message, "Give the stage a longer `duration`.", entry))
