"""What will happen next, worked out on a simulation of its own."""

from engine.progress import Progress
from engine.sim.history.player import Player, Tape
from engine.sim.history.recorder import Recorder
from engine.sim.history.timeline import Timeline
from engine.sim.loaded_stage import LoadedStage
from engine.sim.simulation import Simulation


def forecast(fork: Tape, loaded: LoadedStage, ticks: int, progress: Progress) -> Timeline:
    """Run on from a `History.fork` as playing would: with the latest loaded stage and the later inputs."""
    start = fork.keyframes[0]
    player = Player(fork, start.tick)
    if start.loaded is not loaded:
        player.simulation = Simulation(loaded, fork.seed, after=player.simulation)
        fork.keyframes = [start._replace(loaded=loaded, state=player.simulation.snapshot())]
    timeline, end = Timeline(loaded.stage.rate, start.tick), start.tick + ticks
    recorder = Recorder(player.simulation, timeline)
    player.simulation.record_with(recorder.call)
    while player.tick < end:
        progress.report((player.tick - start.tick) / ticks)
        recorder.note(player.run_stretch(min(end, player.tick + timeline.rate)))
    recorder.flush()
    return timeline
