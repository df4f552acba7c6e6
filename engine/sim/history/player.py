"""Keyframes and recorded inputs, and going to any tick of the run that they describe."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from engine.ogt.tokens import excerpt
from engine.sim.loaded_stage import LoadedStage
from engine.sim.script.steps import Step
from engine.sim.script.verbs import Mistake
from engine.sim.simulation import Simulation, Stretch
from engine.sim.stage.description import Stage
from engine.sim.stage.matching import with_names
from engine.world.warning_log import Cause
from engine.world.world import Snapshot

TICK = attrgetter("tick")


class Input(NamedTuple):
    tick: int
    step: Step


class Keyframe(NamedTuple):
    tick: int
    loaded: LoadedStage
    """What ran from here on. An edit starts a keyframe of another loaded stage."""
    state: Snapshot
    inputs_done: int = 0
    """How many of its tick's inputs the state already shows."""


@dataclass
class Tape:
    """Both lists are in order of tick. A copy is safe to hand to another thread."""

    seed: int
    keyframes: list[Keyframe]
    inputs: list[Input] = field(default_factory=list)
    renamed: dict[Stage, Stage] = field(default_factory=dict)
    """The stages of the past whose entities have been renamed since, as they are shown."""

    def copy(self) -> "Tape":
        return Tape(self.seed, list(self.keyframes), list(self.inputs), self.renamed)

    def shown(self, stage: Stage) -> Stage:
        return self.renamed.get(stage, stage)

    def rename_entities(self, names: Mapping[str, str]) -> None:
        stages = {keyframe.loaded.stage for keyframe in self.keyframes}
        self.renamed = {stage: with_names(self.shown(stage), names) for stage in stages}

    def keyframe_for(self, tick: int) -> Keyframe:
        return self.keyframes[max(bisect_right(self.keyframes, tick, key=TICK) - 1, 0)]

    def inputs_at(self, tick: int) -> list[Input]:
        return self.inputs[
            bisect_left(self.inputs, tick, key=TICK) : bisect_right(self.inputs, tick, key=TICK)
        ]

    def next_stop(self, tick: int, end: int) -> int:
        """The next tick with a keyframe or an input, or else `end`."""
        for rows in (self.keyframes, self.inputs):
            place = bisect_right(rows, tick, key=TICK)
            end = min(end, rows[place].tick) if place < len(rows) else end
        return end


class Player:
    """Its simulation is always at a tick of the tape, with that tick's inputs done."""

    def __init__(self, tape: Tape, tick: int, simulation: Simulation | None = None) -> None:
        self.tape = tape
        self.simulation = simulation or Simulation(tape.keyframe_for(tick).loaded, tape.seed)
        self.seek(tick, afresh=True)

    @property
    def tick(self) -> int:
        return self.simulation.tick

    def seek(self, tick: int, *, afresh: bool = False) -> None:
        """`afresh` replays from the keyframe even if the simulation is already on the way."""
        keyframe = self.tape.keyframe_for(tick)
        if keyframe.loaded is not self.simulation.loaded:
            self.simulation, afresh = Simulation(keyframe.loaded, self.tape.seed), True
        if afresh or not keyframe.tick <= self.tick <= tick:
            self.simulation.restore(keyframe.state)
            self.do_inputs(keyframe.inputs_done)
        while self.tick < tick:
            self.run_stretch(tick)

    def run_stretch(self, end: int, arrived: Callable[[], object] = tuple) -> Stretch:
        """`arrived` is called before the inputs of the tick that the stretch comes to."""
        stretch = self.simulation.run_stretch(self.tape.next_stop(self.tick, end))
        arrived()
        if self.tape.keyframe_for(self.tick).loaded is self.simulation.loaded:
            self.do_inputs()
        else:
            self.seek(self.tick)
        return stretch

    def do_inputs(self, done: int = 0) -> None:
        for due in self.tape.inputs_at(self.tick)[done:]:
            try:
                self.simulation.perform(due.step)
            except Mistake as mistake:  # an edit has since taken away what it was about
                message = f"The recorded input {excerpt(str(due.step))} did nothing. {mistake.message}"
                self.simulation.world.warnings.add(Cause("input-failed", message, mistake.fix, topic=message))
