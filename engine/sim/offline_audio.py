"""A run's sound, mixed offline as its ticks go by."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Array
from engine.audio.components import RATE
from engine.audio.mixer.mixer import Mixer
from engine.sim.simulation import Simulation, Stretch


class OfflineAudio:
    """It hands each stretch's samples to `sinks`, and tells the judge how loud the last tick was."""

    def __init__(self, *sinks: Callable[[Array], object]) -> None:
        self.mixer = Mixer(RATE)
        self.sinks = sinks
        self._simulation: Simulation | None = None

    def listen_to(self, simulation: Simulation) -> None:
        if simulation is not self._simulation:
            self._simulation = simulation
            self.mixer.connect(simulation.audio)
            simulation.listeners.append(lambda stretch: self._hear(simulation, stretch))

    def recent(self, seconds: float) -> Array:
        return self.mixer.taps.recent(min(round(seconds * RATE), self.mixer.taps.frame))

    def _hear(self, simulation: Simulation, stretch: Stretch) -> None:
        samples = self.mixer.render_pending()
        last_tick = samples[-(RATE // simulation.stage.rate) :]
        simulation.judge.level = float(np.sqrt(np.mean(np.square(last_tick, dtype=float))))
        for sink in self.sinks:
            sink(samples)
