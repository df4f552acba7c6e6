"""A stage's world with the systems that step it. The stage's own rules and steps are built on top."""

import numpy as np

from engine.ai.system import AiSystem
from engine.audio.components import COMPONENTS as AUDIO_COMPONENTS
from engine.audio.control.fixed_tables import Written
from engine.audio.system import AudioSystem
from engine.level.grid import Grid
from engine.level.rays.caster import RayCaster
from engine.nav.components import NAV_FILTER, area_filter
from engine.nav.system import NavSystem
from engine.sim import tick
from engine.sim.loaded_stage import LoadedStage
from engine.sim.spawning import spawn_world
from engine.sim.stage.description import Stage
from engine.sim.traps.watcher import TrapWatcher
from engine.sim.values import Values
from engine.tables import Call
from engine.world.components import TRANSFORM, VELOCITY

ANY_NOTICE = -1

_SOUNDING = {schema.name for schema in AUDIO_COMPONENTS}


class Systems:
    def __init__(self, loaded: LoadedStage, seed: int) -> None:
        stage = loaded.stage
        self.loaded = loaded
        self.world = world = spawn_world(loaded, seed)
        grid = loaded.ground if isinstance(loaded.ground, Grid) else None
        self.rays = RayCaster(loaded.level, world=world, grid=grid)
        self.nav = NavSystem(
            world,
            self.rays,
            loaded.ground,
            [flow.targets for flow in stage.flows] if grid else [],
            other_profiles=list(loaded.profiles.values())[1:],
            obstacles=[obstacle.shape for obstacle in stage.obstacles],
            filters={
                index: area_filter(stage.entities[index].components[NAV_FILTER.name])
                for index in world.having(NAV_FILTER)
            },
        )
        self.ai = AiSystem(world, list(stage.behaviours.values()), self.rays)
        written = {
            index: Written(entity.components, [loaded.sounds.load(path) for path in stage.takes_of(index)])
            for index, entity in enumerate(stage.entities)
            if entity.components.keys() & _SOUNDING
        }
        self.audio = AudioSystem(world, loaded.sounds, stage.mix, self.rays, self.ai.noises, written)
        self.traps = TrapWatcher(world, self.ai, self.nav)
        self.moved: set[int] = set()
        """Whom Python has moved since the last tick. Only where a drag ends is checked."""
        self.values = Values(world, self.ai)
        self._slots = np.zeros(len(tick.SYSTEMS), tick.SYSTEM)
        self._slots["heeded"] = ANY_NOTICE
        self._calls: dict[int, Call] = {}
        """Held so that the addresses in `_slots` stay good."""
        transforms, velocities = world.table(TRANSFORM), world.table(VELOCITY)
        self._tick = tick.Tick(self._slots, world.clock, world.entities, transforms, velocities, world.poses)

    @property
    def stage(self) -> Stage:
        return self.loaded.stage

    def run_ticks(self, count: int) -> None:
        """Run `count` ticks, or up to the end of the first in which a system gives a heeded notice."""
        if self.moved:
            with self.world.warnings.within_tick():
                self.traps.check_footing(sorted(self.moved))
            self.moved.clear()
        tick.run_ticks(self._tick, count)

    def heed(self, slot: int, notices: int) -> None:
        self._slots[slot]["heeded"] = notices

    def draw(self) -> float:
        """The next number of the world's seeded stream, from 0 up to 1."""
        return tick.draw_number(self._tick)

    def place_entities(self) -> None:
        """Make poses and rays agree with Transforms and Colliders that Python has written."""
        tick.place_entities(self._tick)
        self.rays.after_restore()

    def refresh(self) -> None:
        """Derive afresh all that the systems keep outside the world's state."""
        for system in (self.rays, self.nav, self.ai, self.audio):
            system.after_restore()
        self.link_all()

    def link_all(self) -> None:
        """Needed again whenever a system may have replaced its tables."""
        self.link(tick.COLLIDERS, self.rays.call())
        self.link(tick.MINDS, self.ai.call())
        self.link(tick.WALKING, self.nav.call())
        self.link(tick.TRAPS, self.traps.call())
        self.link(tick.SOUND, self.audio.call())

    def link(self, slot: int, call: Call) -> None:
        self._calls[slot] = call
        self._slots[slot]["code"], self._slots[slot]["data"] = call.code, call.data
