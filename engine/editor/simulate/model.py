"""The run that every live panel reads, and its clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, cast

from psygnal import Signal

from engine.editor.simulate.pacing import FASTEST_AUDIBLE, SLOWEST, Pace
from engine.editor.simulate.stage_loader import StageLoader, Start
from engine.editor.stage.chosen import ChosenStage
from engine.editor.viewport.obstacles import ObstacleStates
from engine.project.session import Session
from engine.sim.frames.frame import Frame
from engine.sim.frames.source import Ability, RunSource
from engine.sim.history.breakpoints import Breakpoints, Stop
from engine.sim.history.timeline import Timeline
from engine.sim.script.verbs import Mistake
from engine.sim.stage.description import Stage

if TYPE_CHECKING:
    from engine.sim.history.history import History
    from engine.sim.loaded_stage import LoadedStage
    from engine.sim.simulation import Simulation


class SimulationModel:
    source_changed = Signal()
    rebuilt = Signal()
    """Frames come from another source, or describe another version of the stage."""
    ticked = Signal()
    """`frame` is another."""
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
        self.playing = False
        self.breakpoints = Breakpoints()
        self._pace = Pace()
        self._history: History | None = None
        self._other_source: RunSource | None = None
        self._frame: Frame | None = None
        self._shown: object = None
        self.loader = StageLoader(session)
        self.loader.busy_changed.connect(self.transport_changed)
        self.loader.started.connect(self._take_history)
        self.loader.revised.connect(self._take_loaded)
        self.chosen.switched.connect(self._show_own_run)
        session.frame.connect(self._advance)
        self.transport_changed.connect(session.wake)
        self.ticked.connect(session.wake)
        self.chosen.is_in_use = lambda: bool(self._history and (self.last_tick or self._history.tape.inputs))

    @property
    def source(self) -> RunSource | None:
        return self._other_source or self._history

    @property
    def frame(self) -> Frame | None:
        """At the cursor. It is made only if someone asks."""
        if self._frame is None and self.source:
            self._frame = self.source.frame()
        return self._frame

    @property
    def history(self) -> "History | None":
        """The source, if it is the chosen stage's simulation. Panels read `frame` instead."""
        return None if self._other_source else self._history

    @property
    def simulated(self) -> "History | None":
        """The source, if it is any simulation: the chosen stage's or a sweep's."""
        return cast("History", self.source) if hasattr(self.source, "tape") else None

    @property
    def simulation(self) -> "Simulation | None":
        return self.history.simulation if self.history else None

    @property
    def stage(self) -> Stage | None:
        """The one to list and draw. It is known before there are frames, and may be newer than theirs."""
        return self._other_source.stage if self._other_source else self.chosen.stage

    @property
    def tick(self) -> int:
        return self.source.tick if self.source else 0

    @property
    def seconds(self) -> float:
        return self.tick / self.timeline.rate if self.timeline else 0.0

    @property
    def timeline(self) -> Timeline | None:
        return self.source.timeline if self.source else None

    @property
    def first_tick(self) -> int:
        return self.timeline.first_tick if self.timeline else 0

    @property
    def last_tick(self) -> int:
        return self.timeline.last_tick if self.timeline else 0

    @property
    def agent(self) -> int | None:
        """The selected entity's index in the frame."""
        name = self._session.selection.entity
        return self.source.stage.indices.get(name) if self.source and name is not None else None

    @property
    def is_varied(self) -> bool:
        """Whether the seed is not the stage's own, so that places and times differ from those written."""
        return self.source is not None and self.source.seed not in (None, self.source.stage.seed)

    @property
    def speed(self) -> float:
        return self._pace.speed

    def start(
        self, stage: Path, seed: int | None = None, tick: int = 0, *, with_inputs: bool = False
    ) -> None:
        """A new run, shown at a tick with all that led up to it. It asks before it leaves inputs out."""
        if not (with_inputs or self._session.may_start_afresh(stage)):
            return
        self._other_source = None
        self.chosen.choose(stage)
        self.loader.begin(Start(seed, tick))

    def show_source(self, source: RunSource | None) -> None:
        """Show another run, such as a recording. The stage's own waits as it is, and None goes back to it."""
        self.playing, self._other_source = False, source
        self._announce_source()

    def why_not(self, ability: Ability) -> str:
        return self.source.why_not(ability) if self.source else "No stage is running."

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

    def set_speed(self, speed: float) -> None:
        self._pace.speed = max(speed, SLOWEST)
        self._pace.forgive()
        self._announce_transport()

    def refresh(self, *, rewritten: bool = False) -> None:
        """After a source has changed by itself."""
        self._show(rewritten=rewritten)

    def step(self, ticks: int = 1) -> None:
        """Through the past as it was, and beyond its end by running on."""
        wanted = self.tick + ticks
        self.pause()
        if source := self.source:
            source.seek(wanted)
            if wanted > source.tick:
                source.advance(wanted - source.tick)
            self._show()

    def seek(self, tick: int) -> None:
        self.step(min(tick, self.last_tick) - self.tick)

    @contextmanager
    def rewriting(self) -> "Iterator[History]":
        """The history, to be changed at the cursor. Raises `Mistake` if there is none."""
        if not self.history:
            fix = "" if self._other_source else "Choose one, or try a behaviour."
            raise Mistake(self.why_not(Ability.BRANCH), fix)
        self._catch_up()
        yield self.history
        self._show(rewritten=True)

    def stop_at(self, stop: Stop) -> None:
        self.pause()
        if stop.entity is not None and self.frame:
            self._session.selection.pick_entity(self.frame.name(stop.entity))
        self.stopped.emit(stop)

    def _advance(self, seconds: float) -> None:
        """One beat of the window's timer."""
        if self.playing and (source := self.source):
            self._session.wake()  # a slow run has beats without a tick
            before = source.tick
            stop = source.play(self._pace.portions(seconds, source.timeline.rate), self.breakpoints)
            if source.tick != before:
                self._show()
            if stop:
                self.stop_at(stop)
            elif source.has_ended:
                self.pause()

    def _take_history(self, history: "History | None") -> None:
        self.playing, self._history = self.playing and history is not None, history
        self._announce_source()

    def _show_own_run(self) -> None:
        if self._other_source:
            self.show_source(None)

    def _announce_source(self) -> None:
        self._frame = None
        self.source_changed.emit()
        if self.source and self.agent is None:
            self._select_an_agent(self.source.stage)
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
        if history := self._history:
            was, now = history.loaded.stage, loaded.stage
            if (was.rate, was.flat, was.seed) != (now.rate, now.flat, now.seed):
                self.loader.begin_again(loaded, None)
                return
            history.revise(loaded)
            self._show(rewritten=True)

    def _catch_up(self) -> None:
        if self.history and self.history.simulation.loaded is not self.history.loaded:
            self.history.catch_up()
            self._show(rewritten=True)

    def _announce_transport(self) -> None:
        self._tell_the_mixer()
        self.transport_changed.emit()

    def _tell_the_mixer(self) -> None:
        if self.playing and self.simulation and self.speed <= FASTEST_AUDIBLE:
            self.resumed.emit(self.simulation)
        else:
            self.silenced.emit()

    def _show(self, *, rewritten: bool = False) -> None:
        """Tell the panels what the cursor now stands on."""
        self._frame, source, simulation = None, self.source, self.simulation
        if (shown := (source, simulation or (source and source.stage))) != self._shown:
            self._shown = shown
            self.rebuilt.emit()
            if simulation and simulation.loaded.level:
                self._session.ground_baked.emit(simulation.stage.file, simulation.loaded.ground)
            self._tell_the_mixer()
        self._session.problems.publish(SimulationModel, source.warnings if source else ())
        if rewritten:
            self.history_changed.emit()
        obstacles = self.frame.obstacles if self.frame else ()
        closed = {each.name: is_closed for each, is_closed in obstacles}
        self._session.model(ObstacleStates).show(closed, self.frame.open_links if self.frame else {})
        self.ticked.emit()
