"""A tape's timeline, worked out again on a simulation of its own."""

from engine.progress import Progress
from engine.sim.history.player import Player, Tape
from engine.sim.history.recorder import Recorder
from engine.sim.history.rows import Names
from engine.sim.history.timeline import Timeline


def replay(tape: Tape, names: Names, last: int, progress: Progress) -> Timeline:
    """Past the tape's end it runs on. Two timelines compare only if their `names` number labels alike."""
    first = tape.keyframes[0].tick
    player = Player(tape, first)
    timeline = Timeline(player.simulation.stage.rate, first, names)
    while player.tick < last:
        simulation = player.simulation
        recorder = Recorder(simulation, timeline)
        simulation.record_with(recorder.call)
        while player.tick < last and player.simulation is simulation:  # an edit brings another
            progress.report((player.tick - first) / (last - first))
            recorder.note(player.run_stretch(min(last, player.tick + timeline.rate)))
        recorder.flush()
    return timeline
