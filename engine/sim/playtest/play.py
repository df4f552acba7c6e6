"""Playing a stage once, at one seed, against its expectations."""

import time
from dataclasses import replace

import xxhash

from engine.ai.behaviour import Node
from engine.ai.grammar import BODY
from engine.progress import Progress
from engine.sim.history.recorder import Recorder
from engine.sim.history.rows import Kind
from engine.sim.history.timeline import Timeline
from engine.sim.loaded_stage import LoadedStage
from engine.sim.offline_audio import OfflineAudio
from engine.sim.playtest.referee import Referee
from engine.sim.playtest.results import PartName, SeedResult
from engine.sim.script.steps import tick_at
from engine.sim.simulation import Simulation
from engine.sim.stage.conditions import LISTENING_FORMS


def play(loaded: LoadedStage, seed: int, progress: Progress | None = None) -> SeedResult:
    stage, simulation = loaded.stage, Simulation(loaded, seed)
    recorder = Recorder(simulation, Timeline(stage.rate))
    simulation.record_with(recorder.call)
    if any(each.condition.form in LISTENING_FORMS for each in stage.expectations):
        OfflineAudio().listen_to(simulation)
    began, outcomes, end = time.perf_counter(), [], tick_at(stage.duration, stage.rate)
    referees = [Referee(expectation, stage) for expectation in stage.expectations]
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
    warnings = [replace(warning, seed=seed) for warning in simulation.warnings]
    digest, wall_seconds = _digest(recorder.timeline), time.perf_counter() - began
    return SeedResult(seed, outcomes, stuck, _coverage(simulation), warnings, digest, wall_seconds)


def _digest(timeline: Timeline) -> int:
    return xxhash.xxh3_64_intdigest(timeline.digests.rows.tobytes() + timeline.events.rows.tobytes())


def _coverage(simulation: Simulation) -> dict[PartName, bool]:
    return {
        PartName(*part.entry.place[:3], " ".join([part.entry.key, *part.entry.spellings])): runs > 0
        for behaviour in simulation.ai.behaviours
        for part, runs in simulation.ai.heat(behaviour).items()
        if not (isinstance(part, Node) and part.kind is BODY)
    }
