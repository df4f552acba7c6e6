"""The sound of any range of a run, mixed on a simulation of its own."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array
from engine.audio.components import RATE
from engine.audio.mix.description import Bus, Mix
from engine.progress import Progress
from engine.sim.history.player import Player, Tape
from engine.sim.offline_audio import OfflineAudio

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
            ear.mixer.set_mix(_desk_over(mix, heard.stage.mix))
        stretch = player.run_stretch(min(ticks.stop, player.tick + stage.rate))
        starts += [sound.tick for sound in stretch.sounds if sound.kind == "started" and sound.tick in ticks]
        if stretch.ticks[-1] in ticks:
            commands += [(stretch.ticks[-1], command.name) for command in heard.ai.raised()]
    steps = [(tick, due.step) for tick, steps in player.simulation.agenda.items() for due in steps]
    inputs = sorted((tick, step.action) for tick, step in (*steps, *tape.inputs) if tick in ticks)
    samples = np.concatenate(blocks)
    return Rendering(samples[len(samples) - (end - begin) :], RATE, ticks, commands, inputs, starts)


def _desk_over(desk: Mix, staged: Mix) -> Mix:
    """One mix's faders and effects with the buses, states and music that the run was made with."""
    buses, states = {bus.name: bus for bus in desk.buses}, {state.name: state for state in desk.states}

    def heard(bus: Bus) -> Bus:
        if (own := buses.get(bus.name)) is None:
            return bus
        key = desk.bus_names[own.settings["duckBus"]]  # the two mixes may number their buses differently
        duck = (
            {"duckBus": staged.bus_names.index(key)}
            if key in staged.bus_names
            else {"duckBus": 0, "duck": False}
        )
        parent = desk.bus_names[own.settings["parent"]]
        feeds = (
            staged.bus_names.index(parent)
            if parent in staged.parents_for(bus.name)
            else bus.settings["parent"]
        )
        return replace(own, settings={**own.settings, **duck, "parent": feeds})

    return replace(
        staged,
        buses=tuple(map(heard, staged.buses)),
        reverb=desk.reverb,
        states=tuple(replace(state, buses=states.get(state.name, state).buses) for state in staged.states),
    )
