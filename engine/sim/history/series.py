"""A key or a field as one number a tick, for plotting."""

import math
from contextlib import suppress

import numpy as np

from engine.arrays import Table
from engine.ogt.schema import Kind
from engine.ogt.tokens import excerpt
from engine.progress import Progress
from engine.sim.history.player import Player, Tape
from engine.sim.history.rows import READING
from engine.sim.script.verbs import Mistake
from engine.sim.simulation import Simulation
from engine.sim.stage.binding import held_by
from engine.sim.stage.references import resolve


class SeriesSource:
    """A vector reads as its length, an entity as whether there is one, and what is not there as NaN."""

    def __init__(self, path: str, simulation: Simulation) -> None:
        self._stage, self._reference = simulation.stage, resolve(simulation.stage, path)
        self._kind = held_by(self._reference).kind
        if self._kind is Kind.TEXT:
            raise Mistake(f"{excerpt(path)} is not a number.", "The timeline shows it as spans.")

    def read(self, simulation: Simulation) -> float:
        with suppress(Mistake):
            if simulation.stage is not self._stage:
                self._reference, self._stage = (
                    resolve(simulation.stage, self._reference.text),
                    simulation.stage,
                )
            value = simulation.values.read(self._reference)
            if isinstance(value, tuple):
                return math.hypot(*value)
            return float(bool(value) if self._kind is Kind.ENTITY else value)
        return math.nan


def read_series(tape: Tape, probe: SeriesSource, ticks: range, progress: Progress) -> Table:
    """The `READING`s of some ticks, replayed on a simulation of its own."""
    player, readings = Player(tape, ticks.start), np.zeros(len(ticks), READING)
    for place, tick in enumerate(ticks):
        progress.report(place / len(ticks), "Reading the past")
        if player.tick < tick:
            player.run_stretch(tick)
        readings[place] = tick, probe.read(player.simulation)
    return readings
