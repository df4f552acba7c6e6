"""One run of a stage: the world, the systems that step it, and the stage's own part of the game."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any, NamedTuple

from engine.ai.game_actions import ActionEvent
from engine.ai.records import Notice
from engine.ai.resume import resume
from engine.audio.system import SoundEvent
from engine.nav.components import LINK_REACHED
from engine.ogt.problems import Problem
from engine.sim.actions import Actions
from engine.sim.animation import Animation
from engine.sim.conditions import Judge
from engine.sim.hot_reload import carry_over
from engine.sim.loaded_stage import LoadedStage
from engine.sim.rules import Rules
from engine.sim.run_problems import as_problems
from engine.sim.script.steps import Step, tick_at
from engine.sim.script.verbs import Mistake
from engine.sim.spawning import step_times, vary_fields, vary_spawns, wander_salts
from engine.sim.stage.binding import bind
from engine.sim.stage.description import Obstacle, Stage, StageStep
from engine.sim.stage.references import resolve
from engine.sim.systems import ANY_NOTICE, Systems
from engine.sim.tick import MINDS, RECORDER
from engine.tables import Call
from engine.world.warning_log import Cause
from engine.world.world import Snapshot


class Stretch(NamedTuple):
    """Ticks that ran in one call. Only the last can have raised a heeded command or hit a breakpoint."""

    ticks: range
    sounds: list[SoundEvent]


class Simulation:
    """At tick t, the earlier ticks and the stage's steps for t have run, but no rule for t − 1's commands."""

    def __init__(
        self,
        loaded: LoadedStage,
        seed: int | None = None,
        *,
        after: "Simulation | None" = None,
        restartable: bool = False,
    ) -> None:
        """It begins at tick 0, or carries on from `after`, a run of an earlier version of the stage."""
        stage = loaded.stage
        self.seed = stage.seed if seed is None else seed
        self.systems = systems = Systems(loaded, self.seed)
        self.world, self.values = systems.world, systems.values
        self.rays, self.nav, self.ai, self.audio = systems.rays, systems.nav, systems.ai, systems.audio
        self.actions, self.judge = Actions(systems), Judge(systems)
        self._rules = Rules(systems, self.actions, self.judge)
        self.listeners: list[Callable[[Stretch], None]] = []
        self.handlers: list[Callable[[int, str, tuple[str, ...]], None]] = []
        """Called for each heeded command after the stage's rules, with its agent, name and arguments."""
        self.action_handlers: list[Callable[[ActionEvent], None]] = []
        """The same for each start and end of an action."""
        self.heed_commands(False)
        self.actions.set_obstacles({slot: each.closed for slot, each in enumerate(stage.obstacles)})
        self._unvaried = (self.snapshot(), self.world.warnings.all()) if restartable else None
        self._begin(after)
        self.ai.warn()

    def restart(self, seed: int) -> None:
        """Become what a new simulation of that seed would be, for far less. It must be `restartable`."""
        assert self._unvaried
        snapshot, warnings = self._unvaried
        self.restore(snapshot)
        self.world.warnings.replace(warnings)
        self.systems.moved.clear()
        self.seed = seed
        self.actions.seed(seed % 2**64)
        self._begin(None)

    def _begin(self, earlier: "Simulation | None") -> None:
        stage, seed = self.stage, self.seed
        self.agenda: dict[int, list[StageStep]] = {}
        for seconds, step in step_times(stage, seed):
            self.agenda.setdefault(tick_at(seconds, stage.rate), []).append(step)
        self._agenda_ticks = sorted(self.agenda)
        vary_fields(stage, seed, self.values)
        vary_spawns(stage, seed, self.world, self.nav.nearest)
        self.ai.tables.wander_salts[:] = wander_salts(stage, seed, self.ai.agents)
        for index, entity in enumerate(stage.entities):
            if entity.resume is not None and not earlier:
                resume(self.ai, index, entity.resume)
        if earlier:
            carry_over(earlier.actions, self.actions)
        self.systems.place_entities()
        self.systems.link_all()
        self.systems.traps.check_footing(range(len(self.stage.entities)))
        if not earlier:
            self._run_agenda()

    @property
    def loaded(self) -> LoadedStage:
        return self.systems.loaded

    @loaded.setter
    def loaded(self, loaded: LoadedStage) -> None:
        """Only for one that `runs_like` the present one."""
        self.systems.loaded = loaded

    @property
    def stage(self) -> Stage:
        return self.loaded.stage

    @property
    def tick(self) -> int:
        return self.world.tick

    @property
    def seconds(self) -> float:
        return self.tick / self.stage.rate

    @property
    def obstacles(self) -> list[tuple[Obstacle, bool]]:
        """Each of the stage's obstacles, and whether it is closed now."""
        return self.actions.obstacles

    def animation(self, index: int) -> Animation | None:
        return self.actions.animation(index)

    def advance(self, ticks: int) -> None:
        end = self.tick + ticks
        while self.tick < end:
            self.run_stretch(end)

    def run_stretch(self, end: int) -> Stretch:
        """Run at least one tick, and on towards `end` until Python is needed."""
        first, later = self.tick, bisect_right(self._agenda_ticks, self.tick)
        end = min([end, *self._agenda_ticks[later : later + 1]])
        if self.stage.rules or self.handlers or self.action_handlers:
            with self.world.warnings.within_tick():
                self._answer_last_tick()
        self.systems.run_ticks(end - first)
        while self._rules.are_under_way:  # no snapshot could hold a tick whose rules are half run
            with self.world.warnings.within_tick():
                self._rules.run()
            self.systems.run_ticks(end - self.tick)
        stretch = Stretch(range(first, self.tick), self.audio.take_events())
        for listener in self.listeners:
            listener(stretch)
        self._run_agenda()
        return stretch

    def perform(self, step: Step) -> None:
        """Do an action that changes the world. Raises `Mistake`, having changed nothing."""
        if not step.verb.changes:
            raise Mistake(f"`{step.action}` does not change the world.", "Use it in a script or the console.")
        effect = bind(self.stage, step)
        self.actions.check(effect)
        self.actions.apply(effect, {})

    def get(self, path: str) -> Any:
        """A field, key, record or entity, with enums by name. Raises `Mistake`."""
        return self.values.describe(resolve(self.stage, path))

    def snapshot(self) -> Snapshot:
        return self.world.snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        self.world.restore(snapshot)
        self.systems.refresh()

    def hash(self) -> str:
        return self.world.hash()

    @property
    def warnings(self) -> list[Problem]:
        """What has gone wrong up to this tick, earliest first."""
        return as_problems(self.stage, self.world.warnings.all())

    def heed_commands(self, always: bool) -> None:
        """End a stretch at every tick that raises a command, or that starts or ends an action."""
        self.systems.heed(MINDS, ANY_NOTICE if always else ~int(Notice.RAISED))

    def record_with(self, recorder: Call | None) -> None:
        """Run a kernel at the end of every tick. It must not write to the world."""
        self.systems.link(RECORDER, recorder or Call(0, 0))

    def _answer_last_tick(self) -> None:
        """A handler is called after the rules for its command or event, and before those for the next."""
        rules, commands = self._rules, int(self.ai.tables.raised_count[0])
        links = self.nav.links_reached()
        rules.begin()
        for count, command in enumerate(self.ai.raised() if self.handlers else (), 1):
            rules.run(count)
            self._tell_handlers(command.entity, command.name, command.arguments)
        for entity, link in links:
            rules.run(commands)
            reached = entity, LINK_REACHED, (link.kind.name.lower(), str(link.id))
            rules.apply(*reached)
            self._tell_handlers(*reached)
        for count, event in enumerate(self.ai.actions.events() if self.action_handlers else (), commands + 1):
            rules.run(count)
            for handler in self.action_handlers:
                handler(event)
        rules.run()

    def _tell_handlers(self, agent: int, command: str, arguments: tuple[str, ...]) -> None:
        for handler in self.handlers:
            handler(agent, command, arguments)

    def _run_agenda(self) -> None:
        for due in self.agenda.get(self.tick, ()):
            try:
                self.perform(due.step)
            except Mistake as mistake:
                message = f"The step did nothing. {mistake.message}"
                self.world.warnings.add(Cause("step-failed", message, mistake.fix, due.entry))
