"""Playing a stage against its expectations, one seed after another."""

import time
from dataclasses import replace

import xxhash

from engine.ai.grammar import BODY
from engine.ai.node import Node
from engine.progress import Progress
from engine.sim.history.recorder import Recorder
from engine.sim.history.rows import Kind
from engine.sim.history.timeline import Timeline
from engine.sim.loaded_stage import LoadedStage
from engine.sim.offline_audio import OfflineAudio
from engine.sim.playtest.referee import Referee
from engine.sim.playtest.results import BriefResult, PartName, SeedResult
from engine.sim.simulation import Simulation
from engine.sim.stage.conditions import LISTENING_FORMS

_ENTITY_TICKS_BETWEEN_REPORTS = 50_000


class Runner:
    """It builds the world once, and restores it for each seed."""

    def __init__(self, loaded: LoadedStage, *, explains: bool = True) -> None:
        self._loaded, self._explains, stage = loaded, explains, loaded.stage
        self._listens = any(condition.form in LISTENING_FORMS for condition in stage.judged)
        stride = 0 if self._listens else _ENTITY_TICKS_BETWEEN_REPORTS // (len(stage.entities) + 1)
        self._stride = max(stride, stage.rate)
        self._built: tuple[Simulation, Referee] | None = None

    def play(self, seed: int, progress: Progress | None = None) -> SeedResult:
        return self.record(seed, progress)[0]

    def record(self, seed: int, progress: Progress | None = None) -> tuple[SeedResult, Timeline]:
        simulation, referee = self._begin(seed)
        began, timeline = time.perf_counter(), Timeline(simulation.stage.rate)
        recorder = Recorder(simulation, timeline)
        simulation.record_with(recorder.call)
        self._run(simulation, referee, recorder, progress)
        simulation.record_with(None)
        recorder.flush()
        stuck = [flag for flag in timeline.flags() if flag.kind in (Kind.STUCK, Kind.DEADLOCK)]
        outcomes, ran = referee.outcomes(), _coverage(simulation)
        warnings = [replace(warning, seed=seed) for warning in simulation.warnings]
        digest, wall_seconds = _digest(timeline), time.perf_counter() - began
        return SeedResult(
            seed, outcomes, stuck, ran, warnings, digest, wall_seconds, referee.readings()
        ), timeline

    def play_briefly(self, seed: int, progress: Progress | None = None) -> BriefResult:
        simulation, referee = self._begin(seed)
        self._run(simulation, referee, None, progress)
        warnings = tuple(replace(warning, seed=seed) for warning in simulation.warnings)
        return BriefResult(seed, referee.passes, tuple(referee.readings()), simulation.hash(), warnings)

    def _begin(self, seed: int) -> tuple[Simulation, Referee]:
        if self._built and not self._listens:  # no snapshot covers the mixer
            self._built[0].restart(seed)
            self._built[1].reset()
            return self._built
        simulation = Simulation(self._loaded, seed, restartable=True)
        if self._listens:
            OfflineAudio().listen_to(simulation)
        self._built = simulation, Referee(simulation, explains=self._explains)
        return self._built

    def _run(
        self, simulation: Simulation, referee: Referee, recorder: Recorder | None, progress: Progress | None
    ) -> None:
        referee.judge()
        while simulation.tick < referee.end:
            if progress:
                progress.report(simulation.tick / referee.end, simulation.stage.name)
            stretch = simulation.run_stretch(min(referee.end, simulation.tick + self._stride))
            if recorder:
                recorder.note(stretch)
            referee.judge()
        referee.finish()


def play(loaded: LoadedStage, seed: int, progress: Progress | None = None) -> SeedResult:
    return Runner(loaded).play(seed, progress)


def _digest(timeline: Timeline) -> int:
    return xxhash.xxh3_64_intdigest(timeline.digests.rows.tobytes() + timeline.events.rows.tobytes())


def _coverage(simulation: Simulation) -> dict[PartName, bool]:
    return {
        PartName(*part.entry.place[:3], " ".join([part.entry.key, *part.entry.spellings])): runs > 0
        for behaviour in simulation.ai.behaviours
        for part, runs in simulation.ai.heat(behaviour).items()
        if not (isinstance(part, Node) and part.kind is BODY)
    }
