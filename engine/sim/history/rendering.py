"""The sound of any range of a run, mixed on a simulation of its own."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.audio.components import RATE
from engine.audio.mix.description import Mix
from engine.progress import Progress
from engine.sim.history.player import Keyframe, Player, Tape
from engine.sim.loaded_stage import LoadedStage
from engine.sim.offline_audio import OfflineAudio
from engine.sim.simulation import Simulation

RUN_UP_SECONDS = 4
"""Mixing starts this early, so that reverb tails, ducks and compressors reach into the range."""


@dataclass(frozen=True)
class Rendering:
    samples: Array
    rate: int
    ticks: range
    commands: list[tuple[int, str]]
    inputs: list[tuple[int, str]]
    """The recorded inputs and the stage's steps."""
    starts: list[int]
    """The ticks in which voices began."""


def render(tape: Tape, ticks: range, mix: Mix, progress: Progress) -> Rendering:
    """`mix` gives the faders and effects. The range may reach past the end of what has been run."""
    stage = tape.keyframe_for(ticks.start).loaded.stage
    first = max(ticks.start - RUN_UP_SECONDS * stage.rate, tape.keyframes[0].tick)
    begin, end = (tick * RATE // stage.rate for tick in (ticks.start, ticks.stop))
    blocks, commands, starts = [np.zeros((0, 2), np.float32)], [], []
    player, ear, heard = Player(tape, first), OfflineAudio(blocks.append), None
    while player.tick < ticks.stop:
        progress.report((player.tick - first) / (ticks.stop - first), "Mixing")
        if player.simulation is not heard:
            heard = player.simulation
            heard.heed_commands(True)
            ear.listen_to(heard)
            ear.mixer.set_mix(heard.stage.mix.with_desk(mix))
        stretch = player.run_stretch(min(ticks.stop, player.tick + stage.rate))
        starts += [sound.tick for sound in stretch.sounds if sound.kind == "started" and sound.tick in ticks]
        if stretch.ticks[-1] in ticks:
            commands += [(stretch.ticks[-1], command.name) for command in heard.ai.raised()]
    steps = [(tick, due.step) for tick, steps in player.simulation.agenda.items() for due in steps]
    inputs = sorted((tick, step.action) for tick, step in (*steps, *tape.inputs) if tick in ticks)
    samples = np.concatenate(blocks)
    return Rendering(samples[len(samples) - (end - begin) :], RATE, ticks, commands, inputs, starts)


def retaken(tape: Tape, loaded: LoadedStage) -> Tape:
    """The same seed and inputs, as if the files had been these all along."""
    if all(keyframe.loaded is loaded for keyframe in tape.keyframes):
        return tape
    return Tape(tape.seed, [Keyframe(0, loaded, Simulation(loaded, tape.seed).snapshot())], tape.inputs)
