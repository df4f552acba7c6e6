"""Playing a stage once, at one seed, against its expectations."""

import time

from engine.ai.behaviour import Node
from engine.ai.grammar import BODY
from engine.progress import Progress
from engine.sim.history.recorder import Recorder
from engine.sim.history.rows import Kind
from engine.sim.history.timeline import Timeline
from engine.sim.loaded_stage import LoadedStage
from engine.sim.offline_audio import OfflineAudio
from engine.sim.playtest.results import Outcome, PartName, SeedResult
from engine.sim.script.steps import tick_at
from engine.sim.simulation import Simulation
from engine.sim.stage.binding import bind
from engine.sim.stage.conditions import LISTENING_FORMS, Timing
from engine.sim.stage.description import Expectation, Stage


class _Referee:
    """Follows one expectation over the ticks from `first` to `last`."""

    def __init__(self, expectation: Expectation, stage: Stage) -> None:
        self.expectation = expectation
        self.condition = bind(stage, expectation.condition)
        is_constant = expectation.timing in (Timing.ALWAYS, Timing.NEVER)
        self.first = max(tick_at(expectation.start, stage.rate), int(is_constant))
        until = stage.duration if expectation.until is None else expectation.until
        self.last = max(tick_at(until, stage.rate), self.first)

    def judge(self, simulation: Simulation) -> Outcome | None:
        """None while it is undecided."""
        if simulation.tick < self.first:
            return None
        timing, (holds, found) = self.expectation.timing, simulation.judge.verdict(self.condition)
        is_well = holds != (timing is Timing.NEVER)
        if simulation.tick < self.last and is_well != (timing is Timing.BY):
            return None
        return Outcome(str(self.expectation), self.expectation.entry.line, is_well, simulation.tick, found)


def play(loaded: LoadedStage, seed: int, progress: Progress | None = None) -> SeedResult:
    stage, simulation = loaded.stage, Simulation(loaded, seed)
    recorder = Recorder(simulation, Timeline(stage.rate))
    simulation.record_with(recorder.call)
    if any(each.condition.form in LISTENING_FORMS for each in stage.expectations):
        OfflineAudio().listen_to(simulation)
    began, outcomes, end = time.perf_counter(), [], tick_at(stage.duration, stage.rate)
    referees = [_Referee(expectation, stage) for expectation in stage.expectations]
    while True:
        rulings = [(referee, referee.judge(simulation)) for referee in referees]
        outcomes += [outcome for _, outcome in rulings if outcome]
        referees = [referee for referee, outcome in rulings if not outcome]
        if simulation.tick >= end and not referees:
            break
        if progress:
            progress.report(min(simulation.tick / max(end, 1), 1), stage.name)
        wanted = min([end, simulation.tick + stage.rate, *(referee.first for referee in referees)])
        recorder.note(simulation.run_stretch(max(wanted, simulation.tick + 1)))
    recorder.flush()
    stuck = [flag for flag in recorder.timeline.flags() if flag.kind in (Kind.STUCK, Kind.DEADLOCK)]
    outcomes.sort(key=lambda outcome: outcome.line)
    seconds = time.perf_counter() - began
    return SeedResult(seed, outcomes, stuck, _coverage(simulation), simulation.warnings, seconds)


def _coverage(simulation: Simulation) -> dict[PartName, bool]:
    return {
        PartName(behaviour.file, part.entry.line, " ".join([part.entry.key, *part.entry.spellings])): runs > 0
        for behaviour in simulation.ai.behaviours
        for part, runs in simulation.ai.heat(behaviour).items()
        if not (isinstance(part, Node) and part.kind is BODY)
    }
