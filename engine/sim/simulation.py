"""One run of a stage: the world, the systems that step it, and the stage's own part of the game."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from engine.ai.records import Notice
from engine.ai.system import AiSystem
from engine.audio.system import AudioSystem, SoundEvent
from engine.level.grid import Grid
from engine.level.rays.caster import RayCaster
from engine.nav.system import NavSystem
from engine.ogt.problems import Problem
from engine.sim.actions import Actions, Animation
from engine.sim.conditions import Judge
from engine.sim.hot_reload import carry_over
from engine.sim.loaded_stage import LoadedStage
from engine.sim.rules import Rules
from engine.sim.run_problems import as_problems
from engine.sim.script.steps import Step, tick_at
from engine.sim.script.verbs import Mistake
from engine.sim.spawning import cast, step_times, vary_spawns
from engine.sim.stage.binding import bind
from engine.sim.stage.description import Obstacle, Stage, StageStep
from engine.sim.stage.references import resolve
from engine.sim.tick import (
    COLLIDERS,
    MINDS,
    RECORDER,
    SOUND,
    SYSTEM,
    SYSTEMS,
    WALKING,
    Tick,
    draw_number,
    place_entities,
    run_ticks,
)
from engine.sim.values import Values
from engine.tables import Call
from engine.world.components import TRANSFORM, VELOCITY
from engine.world.warning_log import Cause
from engine.world.world import Snapshot

_ANY_ANSWER = -1


class Stretch(NamedTuple):
    """Ticks that ran in one call. Only the last can have raised a heeded command or hit a breakpoint."""

    ticks: range
    sounds: list[SoundEvent]


class Simulation:
    """At tick t, the earlier ticks and the stage's steps for t have run, but no rule for t − 1's commands."""

    def __init__(
        self, loaded: LoadedStage, seed: int | None = None, *, after: "Simulation | None" = None
    ) -> None:
        """It begins at tick 0, or carries on from `after`, a run of an earlier version of the stage."""
        stage = loaded.stage
        self.loaded = loaded
        self.seed = stage.seed if seed is None else seed
        self.world = world = cast(loaded, self.seed)
        grid = loaded.ground if isinstance(loaded.ground, Grid) else None
        self.rays = RayCaster(loaded.level, world=world, grid=grid)
        self.nav = NavSystem(
            world, self.rays, loaded.ground, [flow.targets for flow in stage.flows] if grid else []
        )
        self.ai = AiSystem(world, list(stage.behaviours.values()), self.rays)
        self.audio = AudioSystem(world, loaded.sounds, stage.mix, self.rays, self.ai.noises)
        self.values = Values(world, self.ai)
        self.actions = Actions(self)
        self.judge = Judge(self)
        self.listeners: list[Callable[[Stretch], None]] = []
        self.handlers: list[Callable[[int, str, tuple[str, ...]], None]] = []
        """Called for each command after the stage's rules, with its agent, name and arguments."""
        self.agenda: dict[int, list[StageStep]] = {}
        for seconds, step in step_times(stage, self.seed):
            self.agenda.setdefault(tick_at(seconds, stage.rate), []).append(step)
        self._agenda_ticks = sorted(self.agenda)
        self._systems = np.zeros(len(SYSTEMS), SYSTEM)
        transforms, velocities = world.table(TRANSFORM), world.table(VELOCITY)
        self._tick = Tick(self._systems, world.clock, world.entities, transforms, velocities, world.poses)
        self._rules = Rules(self)
        self._begin(after)

    def _begin(self, earlier: "Simulation | None") -> None:
        self._systems["heeded"] = _ANY_ANSWER
        self.heed_commands(False)
        for slot, obstacle in enumerate(self.stage.obstacles):
            self.actions.obstacle(slot, "close" if obstacle.closed else "open")
        vary_spawns(self.stage, self.seed, self.world, self.nav.nearest)
        if earlier:
            carry_over(earlier, self)
        self.place_entities()
        self.link_systems()
        if not earlier:
            self._run_agenda()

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
        return list(zip(self.stage.obstacles, self.actions.closed.tolist(), strict=True))

    def animation(self, index: int) -> Animation | None:
        return self.actions.animation(index)

    def advance(self, ticks: int) -> None:
        end = self.tick + ticks
        while self.tick < end:
            self.run_stretch(end)

    def run_stretch(self, end: int) -> Stretch:
        """Run at least one tick, and on towards `end` until Python is needed."""
        first = self.tick
        if self.stage.rules or self.handlers:
            with self.world.warnings.within_tick():
                self._deliver_commands()
        later = bisect_right(self._agenda_ticks, first)
        run_ticks(self._tick, min([end, *self._agenda_ticks[later : later + 1]]) - first)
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
        self.refresh_systems()

    def hash(self) -> str:
        return self.world.hash()

    def draw(self) -> float:
        """The next number of the world's seeded stream, from 0 up to 1."""
        return draw_number(self._tick)

    @property
    def warnings(self) -> list[Problem]:
        """What has gone wrong up to this tick, earliest first."""
        return as_problems(self.stage, self.world.warnings.all())

    def heed_commands(self, always: bool) -> None:
        """End a stretch at every tick that raises a command, and not only when a rule may answer it."""
        self._systems[MINDS]["heeded"] = _ANY_ANSWER if always or self.stage.rules else ~int(Notice.RAISED)

    def record_with(self, recorder: Call | None) -> None:
        """Run a kernel at the end of every tick. It must not write to the world."""
        self._link(RECORDER, recorder or Call(0, 0))

    def place_entities(self) -> None:
        """Make poses and rays agree with Transforms and Colliders that Python has written."""
        place_entities(self._tick)
        self.rays.after_restore()

    def refresh_systems(self) -> None:
        """Derive afresh all that the systems keep outside the world's state."""
        for system in (self.rays, self.nav, self.ai, self.audio):
            system.after_restore()
        self.link_systems()

    def link_systems(self) -> None:
        for slot, system in (
            (COLLIDERS, self.rays),
            (MINDS, self.ai),
            (WALKING, self.nav),
            (SOUND, self.audio),
        ):
            self._link(slot, system.call())

    def _link(self, slot: int, call: Call) -> None:
        self._systems[slot]["code"], self._systems[slot]["data"] = call

    def _deliver_commands(self) -> None:
        for command in self.ai.raised():
            self._rules.answer(command.entity, command.name, command.arguments)
            for handler in self.handlers:
                handler(command.entity, command.name, command.arguments)

    def _run_agenda(self) -> None:
        for due in self.agenda.get(self.tick, ()):
            try:
                self.perform(due.step)
            except Mistake as mistake:
                message = f"The step did nothing. {mistake.message}"
                self.world.warnings.add(Cause("step-failed", message, mistake.fix, due.entry))
