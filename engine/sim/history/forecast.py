"""What will happen next, worked out on a simulation of its own."""

from engine.progress import Progress
from engine.sim.blueprint import Blueprint
from engine.sim.history.player import Player, Tape
from engine.sim.history.recorder import Recorder
from engine.sim.history.timeline import Timeline
from engine.sim.simulation import Simulation


def forecast(fork: Tape, blueprint: Blueprint, ticks: int, progress: Progress) -> Timeline:
    """Run on from a `History.fork` as playing would: with the latest blueprint and the later inputs."""
    start = fork.keyframes[0]
    player = Player(fork, start.tick)
    if start.blueprint is not blueprint:
        player.simulation = Simulation(blueprint, fork.seed, after=player.simulation)
        fork.keyframes = [start._replace(blueprint=blueprint, state=player.simulation.snapshot())]
    timeline, end = Timeline(blueprint.stage.rate, start.tick), start.tick + ticks
    recorder = Recorder(player.simulation, timeline)
    player.simulation.record_with(recorder.call)
    while player.tick < end:
        progress.report((player.tick - start.tick) / ticks)
        recorder.note(player.run_stretch(min(end, player.tick + timeline.rate)))
    recorder.flush()
    return timeline
