"""The simulation that every live panel reads, and its clock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from psygnal import Signal

from engine.editor.simulate.forecast import Forecaster
from engine.editor.simulate.pacing import FASTEST_AUDIBLE, SLOWEST, Pace
from engine.editor.simulate.stage_loader import StageLoader, Start
from engine.editor.stage.chosen import ChosenStage
from engine.editor.viewport.obstacles import ObstacleStates
from engine.project.session import Session
from engine.sim.history.breakpoints import Breakpoints, Lookout, Stop
from engine.sim.history.timeline import Timeline
from engine.sim.script.verbs import Mistake
from engine.sim.stage.description import Stage

if TYPE_CHECKING:
    from engine.sim.history.history import History
    from engine.sim.loaded_stage import LoadedStage
    from engine.sim.simulation import Simulation


class SimulationModel:
    rebuilt = Signal()
    """`simulation` is another object, or none."""
    ticked = Signal()
    """The world shows another tick, or an input has changed it."""
    transport_changed = Signal()
    history_changed = Signal()
    """The timeline, its ghost or the inputs changed other than by growing."""
    stopped = Signal(Stop)
    silenced = Signal()
    """The ticks that follow are not to be heard."""
    resumed = Signal(object)
    """The ticks that this simulation runs from now on are to be heard, at `speed`."""

    def __init__(self, session: Session) -> None:
        self._session, self.chosen = session, session.model(ChosenStage)
        self.history: History | None = None
        self.playing = False
        self.breakpoints = Breakpoints()
        self.forecaster = Forecaster(session)
        self._pace = Pace()
        self._shown: Simulation | None = None
        self._loader = StageLoader(session)
        self._loader.busy_changed.connect(self.transport_changed)
        self._loader.started.connect(self._take_history)
        self._loader.revised.connect(self._take_loaded)
        session.frame.connect(self.advance)
        self.chosen.is_in_use = lambda: bool(self.history and (self.last_tick or self.history.tape.inputs))

    @property
    def building(self) -> bool:
        return self._loader.is_busy

    @property
    def simulation(self) -> "Simulation | None":
        """Always at the tick under the cursor. Read it; change it only through `RecordedInputs`."""
        return self.history.simulation if self.history else None

    @property
    def tick(self) -> int:
        return self.history.tick if self.history else 0

    @property
    def seconds(self) -> float:
        return self.history.simulation.seconds if self.history else 0.0

    @property
    def timeline(self) -> Timeline | None:
        return self.history.timeline if self.history else None

    @property
    def first_tick(self) -> int:
        return self.history.timeline.first_tick if self.history else 0

    @property
    def last_tick(self) -> int:
        return self.history.timeline.last_tick if self.history else 0

    @property
    def agent(self) -> int | None:
        """The selected entity's index in the world."""
        name = self._session.selection.entity
        return self.simulation.stage.indices.get(name) if self.simulation and name is not None else None

    @property
    def speed(self) -> float:
        return self._pace.speed

    def start(self, stage: Path, seed: int | None = None, tick: int = 0) -> None:
        """A new run, shown at a tick with all that led up to it."""
        self.chosen.choose(stage)
        self._loader.begin(Start(seed, tick))

    def play(self) -> None:
        """While the stage is still loading, it plays once it is ready."""
        self.playing = True
        self._pace.forgive()
        self._catch_up()
        self._announce_transport()

    def pause(self) -> None:
        if self.playing:
            self.playing = False
            self._announce_transport()

    def toggle(self) -> None:
        (self.pause if self.playing else self.play)()

    def set_speed(self, speed: float) -> None:
        self._pace.speed = max(speed, SLOWEST)
        self._pace.forgive()
        self._announce_transport()

    def advance(self, seconds: float) -> None:
        """One beat of the window's timer."""
        if self.playing and (history := self.history):
            lookout, before = Lookout(self.breakpoints.all, history.simulation), history.tick
            for ticks in self._pace.portions(seconds, history.timeline.rate):
                history.advance(ticks, lookout.stops, stride=lookout.stride)
                if lookout.stop:
                    break
            if history.tick != before:
                self._show()
            if lookout.stop:
                self._stop(lookout.stop)

    def step(self, ticks: int = 1) -> None:
        """Through the past as it was, and beyond its end by running on."""
        wanted = self.tick + ticks
        self.pause()
        if self.history:
            self.history.seek(wanted)
            if wanted > self.history.tick:
                self.history.advance(wanted - self.history.tick)
            self._show()

    def seek(self, tick: int) -> None:
        self.step(min(tick, self.last_tick) - self.tick)

    def next_change(self) -> None:
        """Of the selected agent's state or node; with none selected, of anyone's."""
        self._seek_change(Timeline.next_change)

    def previous_change(self) -> None:
        self._seek_change(Timeline.previous_change)

    def reset(self) -> None:
        """A new run of the same seed, without the recorded inputs."""
        self.pause()
        if self.history:
            self._take_history(self.history.anew())

    @contextmanager
    def rewriting(self) -> "Iterator[History]":
        """The history, to be changed at the cursor. Raises `Mistake` if there is none."""
        if not self.history:
            raise Mistake("No stage is running.", "Choose one, or try a behaviour.")
        self._catch_up()
        yield self.history
        self._show(rewritten=True)

    def _seek_change(self, find: Callable[[Timeline, str | None, int], int | None]) -> None:
        lane = None if self.agent is None else self._session.selection.entity
        if self.timeline and (tick := find(self.timeline, lane, self.tick)) is not None:
            self.seek(tick)

    def _take_history(self, history: "History | None") -> None:
        self.playing = self.playing and history is not None
        self.history = history
        self.forecaster.follow(history)
        if history and self.agent is None:
            self._select_an_agent(history.simulation.stage)
        self._show(rewritten=True)
        self._announce_transport()

    def _select_an_agent(self, stage: Stage) -> None:
        opened = self._session.last_opened("behaviour")
        agents = [entity for entity in stage.entities if entity.behaviour == (opened or entity.behaviour)]
        thinkers = sorted(
            (entity for entity in agents if entity.behaviour), key=lambda e: "Perception" not in e.components
        )
        self._session.selection.pick_entity(thinkers[0].name if thinkers else None)

    def _take_loaded(self, loaded: "LoadedStage") -> None:
        if history := self.history:
            was, now = history.loaded.stage, loaded.stage
            if (was.rate, was.flat, was.seed) != (now.rate, now.flat, now.seed):
                self._take_history(type(history)(loaded))
                return
            history.revise(loaded)
            self._show(rewritten=True)

    def _catch_up(self) -> None:
        if self.history and self.history.simulation.loaded is not self.history.loaded:
            self.history.catch_up()
            self._show(rewritten=True)

    def _stop(self, stop: Stop) -> None:
        self.pause()
        if stop.entity is not None and self.simulation:
            self._session.selection.pick_entity(self.simulation.world.names[stop.entity])
        self.stopped.emit(stop)

    def _announce_transport(self) -> None:
        self._tell_the_mixer()
        self.forecaster.look_ahead(not self.playing)
        self.transport_changed.emit()

    def _tell_the_mixer(self) -> None:
        if self.playing and self.simulation and self.speed <= FASTEST_AUDIBLE:
            self.resumed.emit(self.simulation)
        else:
            self.silenced.emit()

    def _show(self, *, rewritten: bool = False) -> None:
        """Tell the panels what the cursor now stands on."""
        simulation = self.simulation
        if simulation is not self._shown:
            self._shown = simulation
            self.rebuilt.emit()
            if simulation and simulation.loaded.level:
                self._session.ground_baked.emit(simulation.stage.file, simulation.loaded.ground)
            self._tell_the_mixer()
        self._session.problems.publish(SimulationModel, self.history.warnings if self.history else ())
        if rewritten:
            self.forecaster.fill_series()
            self.history_changed.emit()
        self.forecaster.look_ahead(not self.playing)
        obstacles = simulation.obstacles if simulation else ()
        self._session.model(ObstacleStates).show({each.name: closed for each, closed in obstacles})
        self.ticked.emit()
