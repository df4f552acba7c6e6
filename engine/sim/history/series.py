"""A key or a field as one number a tick, for plotting."""

import math
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.ai.terms import BUILT_IN_KEYS, FAR
from engine.arrays import Table
from engine.ogt.schema import Kind
from engine.ogt.tokens import excerpt
from engine.progress import Progress
from engine.sim.frames.frame import Frame
from engine.sim.history.rows import READING
from engine.sim.script.verbs import Mistake
from engine.sim.stage.binding import held_by
from engine.sim.stage.description import Stage
from engine.sim.stage.references import Reference, resolve

if TYPE_CHECKING:
    from engine.sim.history.player import Tape
    from engine.sim.simulation import Simulation


class Series:
    """A vector reads as its length, an entity as whether there is one, and what is not there as NaN."""

    def __init__(self, path: str, stage: Stage) -> None:
        self._stage, self._reference = stage, resolve(stage, path)
        self._field = held_by(self._reference)
        if self._field.kind is Kind.TEXT:
            raise Mistake(f"{excerpt(path)} is not a number.", "The timeline shows it as spans.")

    def read(self, simulation: "Simulation", shown: Stage | None = None) -> float:
        """`shown` is its stage with the names that the path uses, if those are newer."""
        with suppress(Mistake):  # it has been despawned or edited away, or has not thought yet
            return self._number(simulation.values.read(self._reference_in(shown or simulation.stage)))
        return math.nan

    def in_frame(self, frame: Frame) -> float:
        with suppress(Mistake):
            reference, name = self._reference_in(frame.stage), self._field.name
            index, record = max(reference.entity, 0), reference.record
            if record:
                value = frame.read(index, record)[name] if frame.has(index, record) else None
            else:
                value = slot.value if (slot := frame.blackboard(index).get(name)) else None
            if value is not None:
                return self._number(value if reference.lane is None else np.ravel(value)[reference.lane])
        return math.nan

    def _reference_in(self, stage: Stage) -> Reference:
        if stage is not self._stage:
            self._reference, self._stage = resolve(stage, self._reference.text), stage
        return self._reference

    def _number(self, value: Any) -> float:
        if isinstance(value, tuple):
            return math.hypot(*value)
        if self._field.name in BUILT_IN_KEYS and value == FAR:  # it means never, and would flatten the rest
            return math.nan
        return float(bool(value) if self._field.kind is Kind.ENTITY else value)


def read_series(tape: "Tape", series: Series, ticks: range, progress: Progress) -> Table:
    """The `READING`s of some ticks, replayed on a simulation of its own."""
    from engine.sim.history.player import Player

    player, readings = Player(tape, ticks.start), np.zeros(len(ticks), READING)
    for place, tick in enumerate(ticks):
        progress.report(place / len(ticks), "Reading the past")
        if player.tick < tick:
            player.run_stretch(tick)
        readings[place] = tick, series.read(player.simulation, tape.shown(player.simulation.stage))
    return readings
