"""What will happen next, worked out on a simulation of its own."""

from collections.abc import Mapping

import numpy as np

from engine.progress import Progress
from engine.sim.history.player import Player, Tape
from engine.sim.history.recorder import Recorder
from engine.sim.history.rows import READING, Log
from engine.sim.history.series import Series
from engine.sim.history.timeline import Timeline
from engine.sim.loaded_stage import LoadedStage
from engine.sim.simulation import Simulation


def forecast(
    fork: Tape, loaded: LoadedStage, ticks: int, progress: Progress, plotted: Mapping[str, Series] = {}
) -> Timeline:
    """Run on from a `History.fork` as playing would: with the latest loaded stage and the later inputs."""
    start = fork.keyframes[0]
    player = Player(fork, start.tick)
    if start.loaded is not loaded:
        player.simulation = Simulation(loaded, fork.seed, after=player.simulation)
        fork.keyframes = [start._replace(loaded=loaded, state=player.simulation.snapshot())]
    timeline, end = Timeline(loaded.stage.rate, start.tick), start.tick + ticks
    recorder = Recorder(player.simulation, timeline)
    player.simulation.record_with(recorder.call)
    readings = {path: [(player.tick, series.read(player.simulation))] for path, series in plotted.items()}
    while player.tick < end:
        progress.report((player.tick - start.tick) / ticks)
        recorder.note(player.run_stretch(min(end, player.tick + (1 if plotted else timeline.rate))))
        for path, series in plotted.items():
            readings[path].append((player.tick, series.read(player.simulation)))
    recorder.flush()
    timeline.series = {path: Log(np.array(rows, READING)) for path, rows in readings.items()}
    return timeline
