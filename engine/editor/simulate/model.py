"""The simulation that every live panel reads, with its transport and its inputs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from psygnal import Signal

from engine.arrays import Vec3
from engine.editor.simulate.forecast import Forecaster
from engine.editor.simulate.pacing import FASTEST_AUDIBLE, SLOWEST, Pace
from engine.editor.simulate.stage_loader import StageLoader, Start
from engine.editor.stage.collecting import collect
from engine.editor.stage.quick_stage import QuickStage, make_trial
from engine.ogt import edits
from engine.ogt.problems import Problem, Severity
from engine.ogt.spelling import quote, spell_number
from engine.project.session import Session
from engine.sim.history.breakpoints import Breakpoints, Lookout, Stop
from engine.sim.history.timeline import Timeline
from engine.sim.script.steps import Step, step
from engine.sim.script.verbs import Mistake
from engine.sim.stage.description import Stage
from engine.sim.stage.reader import FILE_TYPE
from engine.sim.stage.references import entity_id

if TYPE_CHECKING:
    from engine.sim.history.history import History
    from engine.sim.history.player import Input
    from engine.sim.history.rendering import Rendering
    from engine.sim.loaded_stage import LoadedStage
    from engine.sim.simulation import Simulation

_DECIMALS = 3
_TIME_DECIMALS = 4


class SimulationModel:
    stage_changed = Signal()
    """`stage` was read again, which needs no kernels and so comes before `rebuilt`."""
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
        self._session = session
        self.history: History | None = None
        self.playing = False
        self.breakpoints = Breakpoints()
        self.outlook = Forecaster(session)
        self._pace = Pace()
        self._shown: Simulation | None = None
        self._warnings: list[Problem] = []
        self._source = StageLoader(session)
        self._source.stage_changed.connect(self.stage_changed)
        self._source.busy_changed.connect(self.transport_changed)
        self._source.started.connect(self._take_history)
        self._source.revised.connect(self._take_loaded)
        session.frame.connect(self.advance)
        session.opened.connect(self._follow_opened)
        session.project.listing_changed.connect(self._find_a_stage)
        self._find_a_stage()

    @property
    def stages(self) -> list[Path]:
        return self._session.project.files(FILE_TYPE)

    @property
    def stage_path(self) -> Path | None:
        return self._source.path

    @property
    def stage(self) -> Stage | None:
        """The stage as it reads now. The world's indices follow `simulation.stage`, which may be older."""
        return self._source.stage

    @property
    def building(self) -> bool:
        return self._source.is_busy

    @property
    def simulation(self) -> "Simulation | None":
        """Always at the tick under the cursor. Read it; change it only through `perform`."""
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
    def inputs(self) -> "list[Input]":
        return self.history.tape.inputs if self.history else []

    @property
    def agent(self) -> int | None:
        """The selected entity's index in the world."""
        name = self._session.selection.entity
        return self.simulation.stage.indices.get(name) if self.simulation and name is not None else None

    @property
    def speed(self) -> float:
        return self._pace.speed

    def choose_stage(self, path: Path) -> None:
        if path != self.stage_path:
            self._begin(path, Start())

    def open_failure(self, stage: Path, seed: int | None, tick: int) -> None:
        """Show a playtest at a tick, with all that led up to it."""
        self._begin(stage, Start(seed, tick))

    def try_behaviour(self, path: Path) -> None:
        """Make a stage for a behaviour, as a new unsaved file, and play it."""
        project = self._session.project
        assets, navmeshes = project.assets, project.files("navmesh")
        self._session.jobs.start(
            QuickStage,
            "Making a stage",
            lambda _: make_trial(path, assets, navmeshes),
            self._try,
            needs_kernels=False,
        )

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

    def perform(self, action: Step) -> bool:
        """An input at the cursor, which is recorded. One that cannot be done becomes a notice."""
        try:
            self.record(action)
        except Mistake as mistake:
            self._session.notify(str(mistake), Severity.WARNING)
            return False
        return True

    def record(self, action: Step) -> None:
        """As `perform`, but raises `Mistake`."""
        if not self.history:
            raise Mistake("No stage is running.", "Choose one, or try a behaviour.")
        self._catch_up()
        self.history.perform(action)
        self._show(rewritten=True)

    def teleport(self, index: int, point: Vec3) -> bool:
        return self.perform(step("teleport", self._id(index), _rounded(point)))

    def go_to(self, index: int, point: Vec3) -> bool:
        return self.perform(step("go_to", self._id(index), _rounded(point)))

    def steer(self, index: int, direction: Vec3) -> bool:
        return self.perform(step("steer", self._id(index), _rounded(direction)))

    def noise(self, point: Vec3, loudness: float = 1.0) -> bool:
        return self.perform(step("noise", _rounded(point), loudness))

    def set_field(self, path: str, value: Any) -> bool:
        return self.perform(step("set", path, value))

    def remove_input(self, place: int) -> None:
        self.pause()
        if self.history:
            tick = self.tick
            self.history.remove_input(place)
            self.history.advance(max(tick - self.history.tick, 0))
            self._show(rewritten=True)

    def save_inputs(self) -> None:
        """Write the recorded inputs into the stage as `at` lines, and run it again to the cursor."""
        if self.history and self.stage_path and self.inputs:
            rate, start = self.history.timeline.rate, Start(self.history.tape.seed, self.tick)
            times = (spell_number(round(each.tick / rate, _TIME_DECIMALS)) for each in self.inputs)
            lines = [
                f"at {time} {quote(str(each.step))}" for time, each in zip(times, self.inputs, strict=True)
            ]
            with self._session.complaining():
                file = self._session.project.open(self.stage_path)
                file.edit("Save inputs", edits.insert(file.document.root, "\n".join(lines)))
                self._begin(file.path, start)

    def render_audio(self, first: int, last: int, done: "Callable[[Rendering], object]") -> None:
        """Mix the ticks from `first` up to `last` in the background."""
        if self.history:
            from engine.sim.history.rendering import render

            tape, mix = self.history.tape.copy(), self.history.loaded.stage.mix
            ticks = range(max(first, self.first_tick), max(last, first, self.first_tick))
            self._session.jobs.start(render, "Rendering", lambda job: render(tape, ticks, mix, job), done)

    def collect(self, folder: Path) -> None:
        """Copy the stage and all that it uses into a new or empty folder."""
        if self.history:
            work = partial(collect, self.history.loaded, self._session.project.assets, folder)
            self._session.jobs.start(
                collect,
                "Collecting",
                work,
                lambda files: self._session.notify(f"Copied {len(files)} files to {folder}."),
            )

    def _id(self, index: int) -> str:
        return entity_id(self.simulation.stage, index) if self.simulation else ""

    def _seek_change(self, find: Callable[[Timeline, str | None, int], int | None]) -> None:
        lane = None if self.agent is None else self._id(self.agent)
        if self.timeline and (tick := find(self.timeline, lane, self.tick)) is not None:
            self.seek(tick)

    def _find_a_stage(self) -> None:
        if self.stage_path not in (stages := self.stages) and stages:
            wanted = self._source.stage_for(
                self._session.last_opened(FILE_TYPE) or self._session.selection.file
            )
            self.choose_stage(wanted or stages[0])

    def _follow_opened(self, path: Path) -> None:
        """Only opening a stage itself gives up a run that has begun."""
        stage = self._source.stage_for(path)
        if stage and (stage == path or not (self.last_tick or self.inputs)):
            self.choose_stage(stage)

    def _try(self, trial: QuickStage) -> None:
        self.choose_stage(self._session.project.create(trial.path, trial.text).path)
        self._session.selection.pick_entity(trial.agent)
        self._session.notify(trial.notice)
        self.play()

    def _begin(self, path: Path, start: Start) -> None:
        self.pause()
        self._take_history(None)
        self._source.begin(path, start)

    def _take_history(self, history: "History | None") -> None:
        self.history = history
        self._publish([])
        self.outlook.follow(history)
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
            self._publish(self._warnings if history.simulation is self._shown else [])
            self._show(rewritten=True)

    def _publish(self, warnings: list[Problem]) -> None:
        self._warnings = list(dict.fromkeys(warnings))
        self._session.problems.publish(SimulationModel, self._warnings)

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
        self.outlook.look_ahead(not self.playing)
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
        if simulation and (fresh := simulation.take_warnings()):
            self._publish([*self._warnings, *fresh])
        if rewritten:
            self.outlook.fill_series()
            self.history_changed.emit()
        self.outlook.look_ahead(not self.playing)
        self.ticked.emit()


def _rounded(point: Vec3) -> tuple[float, ...]:
    """What is recorded is what is done, so a saved input replays exactly."""
    return tuple(round(float(lane), _DECIMALS) for lane in point)
