"""A world with nothing in it but sound, and a mixer listening: for the sound check, warming up and tests."""

from typing import TYPE_CHECKING, Any

import numpy as np

from engine.arrays import Array, Row, Table, Vec3
from engine.audio.clips.bank import SoundBank
from engine.audio.clips.clip import Clip
from engine.audio.components import AUDIO, AUDIO_EVENT, AUDIO_SOURCE, RATE, components_for, resources_for
from engine.audio.control.fixed_tables import Written
from engine.audio.mix.description import Mix
from engine.audio.mixer.mixer import Mixer
from engine.audio.system import AudioSystem, SoundEvent
from engine.ogt.schema import Schema
from engine.world.components import TRANSFORM, VELOCITY
from engine.world.kernels import compose_poses, move_bodies
from engine.world.records import NOBODY
from engine.world.world import World

if TYPE_CHECKING:
    from engine.level.rays.caster import RayCaster


def sound_world(capacity: int, mix: Mix, tick_rate: int = 60, seed: int = 0) -> World:
    records = components_for(mix.bus_names, mix.is_late), resources_for(mix.is_late)
    world = World(capacity, *records, rate=tick_rate, seed=seed)
    world.insert(0, AUDIO, **mix.voices)
    return world


class OfflineScene:
    """Add sounds, nodes, snapshots and events before the first tick, and other components at any time."""

    def __init__(
        self,
        mix: Mix | None = None,
        *,
        capacity: int = 16,
        rate: int = RATE,
        tick_rate: int = 60,
        seed: int = 0,
    ) -> None:
        self.mix = mix or Mix()
        self.world = sound_world(capacity, self.mix, tick_rate, seed)
        self.bank = SoundBank()
        self.mixer = Mixer(rate)
        self.rays: RayCaster | None = None
        self.noises: Table | None = None
        self.events: list[SoundEvent] = []
        self._written: dict[int, Written] = {}
        self._system: AudioSystem | None = None

    @property
    def system(self) -> AudioSystem:
        if self._system is None:
            self._system = AudioSystem(self.world, self.bank, self.mix, self.rays, self.noises, self._written)
            self.mixer.connect(self._system)
        return self._system

    def add(self, schema: Schema, at: Vec3 = (0, 0, 0), parent: int = NOBODY, **fields: Any) -> int:
        """An entity with one component."""
        entity = self.world.spawn(f"{schema.name} {len(self.world.names)}", parent, position=at)
        self.world.insert(entity, self.world.components[schema.name], **fields)
        self._written[entity] = Written({schema.name: fields})
        return entity

    def event(self, *takes: Array, at: Vec3 = (0, 0, 0), **fields: Any) -> int:
        """An entity with an AudioEvent, whose takes are samples at 48 kHz."""
        entity = self.add(AUDIO_EVENT, at, **fields)
        handles = [self.bank.add(Clip.of(take, RATE)) for take in takes]
        self._written[entity] = self._written[entity]._replace(takes=handles)
        return entity

    def source(self, sound: Clip | Array, at: Vec3 | None = None, **fields: Any) -> int:
        """An entity that plays a clip, or samples at 48 kHz. It is spatial if it is given a place."""
        clip = sound if isinstance(sound, Clip) else Clip.of(sound, RATE)
        fields = {"sound": self.bank.add(clip), "spatial": at is not None} | fields
        return self.add(AUDIO_SOURCE, at or (0, 0, 0), **fields)

    def row(self, entity: int, schema: Schema = AUDIO_SOURCE) -> Row:
        return self.world.table(schema)[entity]

    def tick(self) -> int:
        """Run one tick and render nothing. Answers as the step does."""
        world, system = self.world, self.system
        move_bodies(world.table(TRANSFORM), world.table(VELOCITY), world.clock[0]["dt"])
        compose_poses(world.entities, world.table(TRANSFORM), world.poses)
        if self.rays:
            self.rays.after_restore()
        answer = system.step()
        world.clock["tick"] += 1
        self.events += system.take_events()
        return answer

    def run(self, ticks: int) -> Array:
        """Run ticks, and answer their sound."""
        pieces = [self.mixer.render_pending() for _ in range(ticks) if self.tick()]
        return np.concatenate([*pieces, self.mixer.render_pending()])
