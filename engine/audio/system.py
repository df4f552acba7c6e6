"""Sound in a world: builds the audio step's tables, and is what Python asks for sounds and reads them by."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from engine.arrays import Row, Table, Vec3
from engine.audio import components
from engine.audio.bus_warnings import watch_buses
from engine.audio.clips.bank import SILENT, SoundBank
from engine.audio.clips.clip import Clip
from engine.audio.components import (
    AUDIO_EVENT,
    AUDIO_SNAPSHOT,
    AUDIO_SOURCE,
    MAX_BUSES,
    MAX_VOICES,
    VOLUME,
    EndReason,
)
from engine.audio.control import fixed_tables
from engine.audio.control import tables as rows
from engine.audio.control.fixed_tables import Written, rows_of
from engine.audio.control.mix_controller import MixController, emitters_of
from engine.audio.control.step import step
from engine.audio.control.tables import ONE_SHOTS, ControlTables
from engine.audio.control.takes import play_event, stream_start
from engine.audio.mix.actions import parse_action
from engine.audio.mix.description import Mix
from engine.audio.releases import for_release
from engine.audio.runtime_warnings import watch_sound
from engine.ogt.schema import BadValue
from engine.ogt.tokens import excerpt
from engine.tables import Call, Tables, bind
from engine.world.records import NOBODY, PRESENT, layout
from engine.world.world import World

if TYPE_CHECKING:
    from engine.level.rays.caster import RayCaster

_KINDS = ("started", "ended", "beat")
_NO_CALL = Call(0, 0)


class SoundEvent(NamedTuple):
    """Origin's SoundStarted, SoundEnded or MusicBeat."""

    tick: int
    kind: str
    entity: int
    """An index, or `NOBODY` for the mix's music, a UI sound or a sound played at a point."""
    sound: int
    voice: int
    reason: EndReason | None
    bus: int
    bar: int
    beat: int
    time: float


class AudioSystem:
    """Build it once the entities are spawned and their sounds are in the bank."""

    def __init__(
        self,
        world: World,
        bank: SoundBank,
        mix: Mix | None = None,
        rays: "RayCaster | None" = None,
        noises: Table | None = None,
        written: Mapping[int, Written] | None = None,
    ) -> None:
        self.world, self.bank, self._mix = world, bank, mix or Mix()
        self.on_restore: Callable[[], None] | None = None
        self._source_schema = self.mix.schema(AUDIO_SOURCE)
        self.event_numbers = self.mix.event_numbers([world.names[each] for each in world.having(AUDIO_EVENT)])
        self._writer: Tables | None = None
        self._probe: Tables | None = None
        self.tables = self._lay_out(
            rays, np.zeros(0, rows.NOISE) if noises is None else noises, written or {}
        )
        self.reseed(int(world.clock[0]["random"]))
        self.tables.sources["playing"] &= ~self.tables.footsteps[PRESENT]
        for name in VOLUME.by_name:  # as each tick will, so that zones are drawn right before the first
            shaped = np.flatnonzero(self.tables.volumes[PRESENT])
            self.tables.zones[name][shaped] = self.tables.volumes[name][shaped]
        self.tables.own_events[:] = rows_of(AUDIO_EVENT, [event.settings for event in self.mix.events])
        routes = self.tables.routes  # before the first tick has set them
        routes["parent"], routes["volume"], routes["snapshot"] = self.tables.mix_parents, 1, 1
        self.controller = MixController(self.tables, bank, self.mix)

    @property
    def mix(self) -> Mix:
        return self._mix

    @mix.setter
    def mix(self, mix: Mix) -> None:
        """Only for one that `plays_like` the present one."""
        self._mix, self.tables.mix_inserts[:] = mix, fixed_tables.insert_table(mix)

    def _count_one_shots(self) -> int:
        """In Origin only the voice cap limits events. So there is room for it, and for one tick's plays."""
        if not self.event_numbers:
            return ONE_SHOTS
        players = len(self.world.having(components.FOOTSTEPS)) + len(self.world.having(AUDIO_EVENT))
        return ONE_SHOTS + int(self.world.table(components.AUDIO)[0]["maxVoices"]) + players

    def _lay_out(
        self, rays: "RayCaster | None", noises: Table, written: Mapping[int, Written]
    ) -> ControlTables:
        world, one_shots, ray = self.world, self._count_one_shots(), np.zeros(1, rows.RAY)
        own, effects = one_shots + emitters_of(self.mix), world.table(components.AUDIO_BUS_FX)
        effect_entities = np.array(world.having(components.AUDIO_BUS_FX), np.int64)
        effect_bytes = effects.view(np.uint8).reshape(len(effects), effects.itemsize)
        emitters = world.capacity + own
        voices = min(2 * emitters, rows.MAX_LIVE_VOICES + own + len(world.having(AUDIO_SOURCE)))
        has_volumes = VOLUME.name in world.components and layout(world.components[VOLUME.name]) == layout(
            VOLUME
        )
        cast = self._bind_probe(rays, ray) if rays else _NO_CALL
        return ControlTables(
            clock=world.clock,
            entities=world.entities,
            poses=world.poses,
            sources=world.table(AUDIO_SOURCE),
            playbacks=world.table(components.AUDIO_PLAYBACK),
            bus_effects=effects,
            nodes=world.table(components.AUDIO_BUS_NODE),
            snapshots=world.table(AUDIO_SNAPSHOT),
            audio_events=world.table(AUDIO_EVENT),
            listeners=world.table(components.AUDIO_LISTENER),
            zones=world.table(components.REVERB_ZONE),
            volumes=world.table(VOLUME) if has_volumes else np.zeros(0, layout(VOLUME)),
            music=world.table(components.MUSIC),
            footsteps=world.table(components.FOOTSTEPS),
            participants=world.table(components.CHAT_PARTICIPANT),
            audio=world.table(components.AUDIO),
            chat=world.table(components.VOICE_CHAT),
            noises=noises,
            state=world.allocate("audio.state", rows.STATE, 1),
            ear=world.allocate("audio.ear", rows.EAR, 1),
            voices=world.allocate("audio.voices", rows.VOICE, voices),
            emitters=world.allocate("audio.emitters", rows.EMITTER, emitters),
            own_sources=world.allocate("audio.own_sources", layout(AUDIO_SOURCE), own),
            anchors=world.allocate("audio.anchors", rows.ANCHOR, own),
            walks=world.allocate("audio.walks", rows.WALK, world.capacity),
            score_clock=world.allocate("audio.score_clock", layout(components.MUSIC), 1),
            direction=world.allocate("audio.direction", rows.DIRECTION, 1),
            routes=world.allocate("audio.routes", rows.ROUTE, MAX_BUSES),
            own_events=world.allocate("audio.own_events", layout(AUDIO_EVENT), len(self.mix.events)),
            own_snapshots=world.allocate(
                "audio.own_snapshots", layout(AUDIO_SNAPSHOT), len(self.mix.snapshots)
            ),
            mix_parents=fixed_tables.parent_table(self.mix),
            mix_inserts=fixed_tables.insert_table(self.mix),
            node_entities=np.array(world.having(components.AUDIO_BUS_NODE), np.int64),
            effect_entities=effect_entities,
            effect_bytes=effect_bytes,
            first_effect_bytes=effect_bytes[effect_entities],
            snapshot_lists=fixed_tables.snapshot_table(world, written, self.mix),
            takes=fixed_tables.take_table(world, written, self.mix, self.bank),
            footstep_events=fixed_tables.footstep_table(world, written, self.event_numbers),
            event_source=rows_of(for_release(AUDIO_SOURCE, is_late=True), [{"retrigger": True}]),
            default_listener=rows_of(components.AUDIO_LISTENER, [self.mix.listener]),
            sounds=self._describe_sounds(),
            scratch=np.zeros(1, rows.SCRATCH),
            heard=np.zeros(1, rows.HEARD),
            contenders=np.zeros(MAX_VOICES + 1, rows.CONTENDER),
            events=np.zeros(2 * rows.EVENTS_BEFORE_NOTICE + 3 * emitters, rows.EVENT),
            incidents=watch_sound(world, self.bank, emitters, written),
            bus_incidents=watch_buses(world, self.mix),
            ray=ray,
            ray_code=cast.code,
            ray_data=cast.data,
            has_floors=bool(rays and len(rays.tables.scenery.triangles)),
            is_late=self.mix.is_late,
            one_shots=one_shots,
        )

    def _bind_probe(self, rays: "RayCaster", ray: Table) -> Call:
        from engine.audio.control.occlusion_ray import (  # only a world with walls loads the ray kernels
            OcclusionRay,
            cast,
        )

        self._probe = OcclusionRay(rays.tables, ray)
        return bind(cast, self._probe)

    def _describe_sounds(self) -> Table:
        handles = {path: self.bank.load(path) for path in sorted(self.mix.files)}
        sounds = np.zeros(len(self.bank.clips) + 1, rows.SOUND)
        for handle, clip in self.bank.clips.items():
            sounds[handle] = clip.frames, clip.rate, 0
        for path, limit in self.mix.limits.items():
            sounds[handles[path]]["limit"] = limit
        return sounds

    def call(self) -> Call:
        return bind(step, self.tables)

    def step(self) -> int:
        """Run sound's part of the present tick."""
        return step(self.tables)

    def after_restore(self) -> None:
        self.tables.scratch["events"] = 0
        if self.on_restore:
            self.on_restore()

    def send_to(self, send: Callable[[Any], int] | None, writer: Tables | None = None) -> None:
        """Have each step run a kernel once its voices are settled. A mixer connects itself by this."""
        call = bind(send, writer) if send and writer else _NO_CALL
        self.tables.scratch["writer_code"], self.tables.scratch["writer_data"] = call
        self._writer = writer

    def take_events(self) -> list[SoundEvent]:
        """The events since this was last called, in order."""
        scratch = self.tables.scratch[0]
        taken, scratch["events"] = self.tables.events[: scratch["events"]].tolist(), 0
        events = (SoundEvent(*values) for values in taken)
        return [
            event._replace(
                kind=_KINDS[int(event.kind)],
                reason=EndReason(event.reason or 0) if event.kind == rows.ENDED else None,
            )
            for event in events
        ]

    @property
    def voices(self) -> Table:
        """The voices that play or are fading out, oldest first."""
        return self.tables.voices[: self.tables.state[0]["voices"]]

    def play(self, sound: int, entity: int = NOBODY, position: Vec3 | None = None, **fields: Any) -> int:
        """Play a sound from the next tick, following an entity, at a point, or nowhere in particular.

        `fields` are AudioSource's. Answers the emitter that plays it, which `change` accepts.
        """
        placed = entity != NOBODY or position is not None
        values = self._checked({"spatial": placed, **fields, "sound": sound})
        if entity != NOBODY:
            self._check_entity(entity)
            position = self.world.poses[entity]["position"]
        return self.controller.play_once(entity, (0, 0, 0) if position is None else position, **values)

    def play_event(self, name: str, entity: int = NOBODY, position: Vec3 | None = None) -> bool:
        """Ask an event for a play from the next tick: at an entity, at a point, or at the event's own place.

        Returns False if its cooldown or its limit refuses. An unknown name raises `BadValue`.
        """
        if name not in self.event_numbers:
            raise BadValue(f"There is no event {excerpt(name)}.")
        number = self.event_numbers[name]
        if entity == NOBODY and position is None:
            entity = int(self.tables.takes[number]["entity"])
        if entity != NOBODY:
            self._check_entity(entity)
            position = self.world.poses[entity]["position"]
        point = tuple(np.array((0, 0, 0) if position is None else position, np.float32))
        return play_event(self.tables, number, entity, point)

    def plays_of(self, event: str) -> int:
        """How many of an event's plays are sounding."""
        is_its = self.tables.anchors["event"] == 1 + self.event_numbers[event]
        return int((is_its & self.tables.own_sources["playing"]).sum())

    def reseed(self, seed: int) -> None:
        """Start the events' random numbers as a world with this seed does."""
        self.tables.state["random"] = stream_start(seed)

    def replace_sound(self, handle: int, clip: Clip) -> None:
        """Let a handle stand for another clip. Only for a bank that no other world shares."""
        self.bank.clips[handle] = clip
        self.tables.sounds[handle] = clip.frames, clip.rate, 0

    def perform(self, verb: str, *words: object) -> None:
        """One of the mix's actions, from the next tick. A bad one raises `BadValue` and does nothing."""
        self.controller.perform(parse_action(self.mix, verb, words))

    def change(self, changes: Mapping[int, Mapping[str, Any]]) -> None:
        """Set AudioSource fields of several emitters: all of them or, raising `BadValue`, none."""
        for emitter in changes:
            if not (0 <= emitter < len(self.tables.emitters) and self.source(emitter)[PRESENT]):
                raise BadValue(f"Entity {emitter} has no AudioSource.")
        checked = [(self.source(emitter), self._checked(fields)) for emitter, fields in changes.items()]
        for source, values in checked:
            for name, value in values.items():
                source[name] = value

    def source(self, emitter: int) -> Row:
        """An emitter's AudioSource row."""
        own = emitter - self.world.capacity
        return self.tables.sources[emitter] if own < 0 else self.tables.own_sources[own]

    def sound_of(self, entity: int, stem: str) -> int | None:
        """The entity, or else the descendant, whose source plays the file with this stem."""
        family = {entity}
        for index in range(entity, len(self.world.names)):
            if index == entity or self.world.entities[index]["parent"] in family:
                family.add(index)
                clip = self.bank.clip(int(self.tables.sources[index]["sound"]))
                if self.world.has(index, AUDIO_SOURCE) and clip and clip.name == stem:
                    return index
        return None

    def _check_entity(self, entity: int) -> None:
        if not 0 <= entity < len(self.world.names):
            raise BadValue(f"There is no entity {entity}.")

    def _checked(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        known = self._source_schema.by_name
        if unknown := fields.keys() - known.keys():
            raise BadValue(f"AudioSource has no field `{min(unknown)}`.")
        values = {name: known[name].checked(value) for name, value in fields.items()}
        if values.get("sound", SILENT) >= len(self.tables.sounds):
            raise BadValue(f"There is no sound with the handle {values['sound']}.")
        return values

    def adopt(self, old: "AudioSystem", origins: Mapping[int, int]) -> None:
        """Carry on from the system of a world that this one replaces, once clock and components are copied.

        `origins` gives each new entity's index in the old world. Voices keep their playheads if their
        sounds are still there, and the music goes on if the score is the same.
        """
        new, was = self.tables, old.tables
        same_direction = (self.mix.music, self.mix.state_names) == (old.mix.music, old.mix.state_names)
        kept = _lasting_emitters(was, new, with_music=same_direction)
        emitters = {before: now for now, before in origins.items()}
        emitters |= {old.world.capacity + own: self.world.capacity + now for own, now in kept.items()}
        sounds = {handle: self.bank.handles.get(path, SILENT) for path, handle in old.bank.handles.items()}
        events = self._adopt_events(old, origins)
        new.state[:], new.ear[:], new.routes[:] = was.state, was.ear, was.routes
        new.walks[list(origins)] = was.walks[list(origins.values())]
        new.own_sources[list(kept.values())] = was.own_sources[list(kept)]
        new.anchors[list(kept.values())] = was.anchors[list(kept)]
        for source, anchor in ((new.own_sources[own], new.anchors[own]) for own in kept.values()):
            source["sound"] = sounds.get(source["sound"], SILENT)
            anchor["follows"] = emitters.get(anchor["follows"], NOBODY)
            anchor["event"] = 1 + events.get(anchor["event"] - 1, rows.NO_EVENT)
        if same_direction:
            new.direction[:], new.score_clock[:] = was.direction, was.score_clock
            new.direction["next_one_shot"] %= new.one_shots
            self.controller.restore_snapshots()
        else:
            new.score_clock[PRESENT] = False
            self.controller.begin()
        new.emitters[list(emitters.values())] = was.emitters[list(emitters)]
        self._adopt_voices(old.voices.copy(), emitters, sounds)

    def _adopt_events(self, old: "AudioSystem", origins: Mapping[int, int]) -> dict[int, int]:
        """Carry over what the mix's events remember. Returns each lasting event's new number by its old."""
        before = {entity: number for number, entity in enumerate(old.tables.takes["entity"].tolist())}
        entities = enumerate(self.tables.takes["entity"].tolist())
        numbers = {before[origins[entity]]: now for now, entity in entities if origins.get(entity) in before}
        earlier = {event.name: row for event, row in zip(old.mix.events, old.tables.own_events, strict=True)}
        for event, row in zip(self.mix.events, self.tables.own_events, strict=True):
            if event.name in earlier:
                numbers[old.event_numbers[event.name]] = self.event_numbers[event.name]
                for name in (field.name for field in AUDIO_EVENT.fields if field.output):
                    row[name] = earlier[event.name][name]
        return numbers

    def carries_on_from(self, old: "AudioSystem") -> bool:
        """Whether it stands at the same moment, with each voice that the two share at the same place."""
        if (self.world.tick, self.world.rate) != (old.world.tick, old.world.rate):
            return False
        cursors = dict(old.voices[["id", "cursor"]].tolist())
        return all(cursors.get(voice, at) == at for voice, at in self.voices[["id", "cursor"]].tolist())

    def _adopt_voices(self, voices: Table, emitters: Mapping[int, int], sounds: Mapping[int, int]) -> None:
        voices["emitter"] = [emitters.get(emitter, NOBODY) for emitter in voices["emitter"]]
        voices["sound"] = [sounds.get(sound, SILENT) for sound in voices["sound"]]
        frames = self.tables.sounds["frames"][voices["sound"]]
        kept = voices[(voices["emitter"] != NOBODY) & (frames > 0) & (voices["loop_end"] <= frames)]
        kept = kept[: len(self.tables.voices)]
        self.tables.voices[: len(kept)], self.tables.state["voices"] = kept, len(kept)
        voiced = self.tables.emitters["voiced"]
        voiced[:] = np.isin(np.arange(len(voiced)), kept["emitter"][~kept["fading"]])
        self.tables.playbacks[PRESENT] &= voiced[: self.world.capacity]


def _lasting_emitters(old: ControlTables, new: ControlTables, *, with_music: bool) -> dict[int, int]:
    """The new place of each of the system's own emitters. In a smaller pool, those that play move down."""
    playing = old.own_sources["playing"][: old.one_shots]
    places = {own: own for own in range(min(old.one_shots, new.one_shots))}
    idle = [own for own in places if not playing[own]]
    for own, free in zip(np.flatnonzero(playing[new.one_shots :]).tolist(), idle, strict=False):
        places[new.one_shots + own] = places.pop(free)
    after_pool = range(old.one_shots, len(old.own_sources)) if with_music else ()
    return places | {own: own - old.one_shots + new.one_shots for own in after_pool}
