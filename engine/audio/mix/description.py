"""A mix as plain values, and the fields of each block of its file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

from engine.audio.components import (
    AUDIO,
    AUDIO_BUS_FX,
    AUDIO_EVENT,
    AUDIO_LISTENER,
    AUDIO_SOURCE,
    BUSES,
    EFFECTS,
    FIRST_USER_BUS,
    MASTER_BUS,
    MAX_FADE,
    MAX_VOICES,
    MAX_WEIGHT,
    MUSIC,
    borrow,
    number,
    with_buses,
)
from engine.audio.releases import for_release, later
from engine.ogt.schema import Field, Kind, Schema

Values: TypeAlias = Mapping[str, Any]

STATES = ("exploration", "combat", "victory", "menu")
MAIN_SECTION = "main"
MUSIC_PRIORITY = 255
EXPORTED_PREFIX = "mix-"
SNAPSHOT_KEYS = ("volume", "lowpass", "highpass")

BYPASSES = {
    "bypassHighpass": "highpass",
    "bypassLowpass": "lowpass",
    "bypassEqLow": "eqLow",
    "bypassEqMid": "eqMid",
    "bypassEqHigh": "eqHigh",
    "bypassDistortion": "distortion",
    "bypassCompressor": "threshold",
    "bypassEcho": "delay",
    "bypassReverb": "reverb",
}
"""Each bypass, and the field that it makes count as 0."""

INSERTS = tuple(field for field in AUDIO_BUS_FX.fields if field.name not in ("bus", "userBus"))
"""The fields that a bus of the mix shares with an AudioBusFx."""


BUS = Schema(
    "bus",
    "A bus's fader and effects.",
    (
        number("volume", 1, 0, 2, "", "The fader, a linear gain. It acts before the effects."),
        Field("effect", Kind.ENUM, 0, "A voice effect, first in the chain.", choices=EFFECTS, extension=True),
        later(Field("parent", Kind.ENUM, MASTER_BUS, "The earlier bus that it feeds.", choices=BUSES)),
        *INSERTS,
        *(
            Field(bypass, Kind.BOOL, False, f"Switch `{name}` off but keep its value.")
            for bypass, name in BYPASSES.items()
        ),
    ),
)

VOICES = Schema(
    "voices",
    "What all voices share. These become the stage's Audio resource.",
    borrow(
        AUDIO, "maxVoices", "occlusionGain", "occlusionCutoff", "cullDistance", "resampler", "speedOfSound"
    ),
)

LISTENER = Schema(
    "listener",
    "How the stage's listener hears, where its AudioListener does not say.",
    borrow(AUDIO_LISTENER, "panningModel", "doppler"),
)

EVENT = Schema(
    "event",
    "A sound with several takes, which varies each time that it is played.",
    tuple(
        field
        for field in AUDIO_EVENT.fields
        if not field.output and field.name not in ("sounds", "weights", "trigger", "userBus")
    ),
)

TAKE = Schema(
    "take",
    "One recording of an event.",
    (number("weight", 1, 0, MAX_WEIGHT, "", "Its chance against the others, with `order random`."),),
)

REVERB = Schema(
    "reverb",
    "The shared reverb in the open, outside any zone.",
    (
        replace(AUDIO.by_name["reverbRoom"], name="room"),
        replace(AUDIO.by_name["reverbDamping"], name="damping"),
    ),
)

SOUND = Schema(
    "sound",
    "Rules for one sound, whoever plays it.",
    (Field("limit", Kind.U32, 0, "One voice more stops the oldest. 0 is off.", low=0, high=MAX_VOICES),),
    extension=True,
)

SCORE = Schema(
    "music",
    "The clock that stems, sections and stingers keep to.",
    (
        *borrow(MUSIC, "bpm", "beatsPerBar", "start"),
        Field("autoplay", Kind.BOOL, True, "The first section begins with the stage."),
        number("fade", 1, 0, MAX_FADE, "s", "How long a layer takes to come or go."),
    ),
)

SECTION = Schema(
    "section",
    "Stems that play together. One section follows another on a bar line.",
    (number("crossfade", 0, 0, MAX_FADE, "s", "How long it takes over from the section before."),),
)

STEM = Schema("stem", "One loop of a layer.", borrow(AUDIO_SOURCE, "volume", "loopStart", "loopEnd"))

STINGER = Schema(
    "stinger",
    "A phrase that plays once, in time with the music.",
    (
        *borrow(AUDIO_SOURCE, "volume"),
        Field("on", Kind.ENUM, 0, "What it waits for.", choices=("bar", "beat")),
    ),
)

STATE = Schema(
    "state",
    "A snapshot of the mix for one state of the game.",
    (number("blend", 1, 0, MAX_FADE, "s", "How long the mix takes to become this snapshot."),),
    extension=True,
)

STATE_BUS = Schema(
    "bus",
    "What a state changes on a bus.",
    borrow(BUS, "volume", "lowpass", "highpass", "reverb", "effect"),
    extension=True,
)


@dataclass(frozen=True)
class Bus:
    name: str
    settings: Values = field(default_factory=BUS.defaults)
    declared: bool = False
    """The file has a block for it."""

    @property
    def in_effect(self) -> Values:
        """Its settings with whatever is bypassed switched off."""
        return {**self.settings, **{name: 0.0 for bypass, name in BYPASSES.items() if self.settings[bypass]}}


@dataclass(frozen=True)
class Take:
    path: Path | None
    weight: float = 1.0


@dataclass(frozen=True)
class Event:
    name: str
    takes: tuple[Take, ...] = ()
    settings: Values = field(default_factory=EVENT.defaults)


@dataclass(frozen=True)
class Stem:
    layer: str
    path: Path | None
    settings: Values = field(default_factory=STEM.defaults)


@dataclass(frozen=True)
class Section:
    name: str
    crossfade: float = 0.0
    stems: tuple[Stem, ...] = ()


@dataclass(frozen=True)
class Stinger:
    name: str
    path: Path | None
    settings: Values = field(default_factory=STINGER.defaults)


@dataclass(frozen=True)
class Score:
    settings: Values = field(default_factory=SCORE.defaults)
    sections: tuple[Section, ...] = ()
    stingers: tuple[Stinger, ...] = ()

    @property
    def stems(self) -> tuple[Stem, ...]:
        return tuple(stem for section in self.sections for stem in section.stems)

    @property
    def layers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(stem.layer for stem in self.stems))


@dataclass(frozen=True)
class State:
    name: str
    blend: float = STATE.by_name["blend"].default
    layers: tuple[str, ...] | None = None
    """The layers that sound in this state. None leaves them as they are."""
    section: str | None = None
    stinger: str | None = None
    buses: Mapping[str, Values] = field(default_factory=dict)
    """Only the fields that it changes."""
    declared: bool = False


@dataclass(frozen=True)
class Mix:
    """With no arguments, the defaults of Origin 0.1.0. A bus's or state's number is its position here."""

    buses: tuple[Bus, ...] = tuple(map(Bus, BUSES))
    voices: Values = field(default_factory=VOICES.defaults)
    reverb: Values = field(default_factory=REVERB.defaults)
    music: Score | None = None
    states: tuple[State, ...] = tuple(map(State, STATES))
    initial: str = STATES[0]
    limits: Mapping[Path, int] = field(default_factory=dict)
    ui: Mapping[str, Path] = field(default_factory=dict)
    events: tuple[Event, ...] = ()
    listener: Values = field(default_factory=LISTENER.defaults)
    is_late: bool = False
    """The project's release is later than 0.1.0, and its engine plays the mix."""
    is_fitted: bool = False
    """It holds only what an export gives the game, and its actions are those of the exported controls."""
    snapshots: Mapping[str, Values] = field(default_factory=dict)
    """In a fitted mix of a later release, the lists of an AudioSnapshot stand in for each state's `buses`."""

    @classmethod
    def default(cls, is_late: bool) -> "Mix":
        return cls(voices=for_release(VOICES, is_late).defaults(), is_late=is_late)

    def schema(self, block: Schema) -> Schema:
        """A block's fields with this mix's buses, and its release's defaults."""
        return with_buses(for_release(block, self.is_late), self.bus_names)

    def bus_name(self, number: int) -> str:
        """An AudioBusNode may declare a bus that the mix has no name for."""
        return self.buses[number].name if number < len(self.buses) else f"bus{number}"

    def event_numbers(self, entities: Sequence[str]) -> dict[str, int]:
        """The names by which events are played, given those of the entities that have one, which come first.

        A scene calls the event `steps` of an exported mix `mix-steps`, and it answers to both.
        """
        numbered = list(enumerate(entities))[::-1]
        exported = {name.removeprefix(EXPORTED_PREFIX): number for number, name in numbered}
        own = {event.name: number for number, event in enumerate(self.events, len(entities))}
        return exported | {name: number for number, name in numbered} | own

    def parents_for(self, name: str) -> tuple[str, ...]:
        """The buses that one may feed: as in Origin, those before it. None for Origin's own four."""
        number = self.bus_names.index(name)
        return self.bus_names[:number] if number >= FIRST_USER_BUS else ()

    @property
    def bus_names(self) -> tuple[str, ...]:
        return tuple(bus.name for bus in self.buses)

    @property
    def state_names(self) -> tuple[str, ...]:
        return tuple(state.name for state in self.states)

    @property
    def first_state(self) -> State:
        return self.states[self.state_names.index(self.initial)]

    @property
    def files(self) -> set[Path]:
        """Every sound that it names."""
        score, takes = self.music or Score(), (take for event in self.events for take in event.takes)
        parts: tuple[Stem | Stinger | Take, ...] = (*score.stems, *score.stingers, *takes)
        return {part.path for part in parts if part.path} | {*self.limits, *self.ui.values()}

    def with_desk(self, desk: "Mix") -> "Mix":
        """Its own buses, states and music, with the faders and effects that another mix has for them."""
        buses, states = {bus.name: bus for bus in desk.buses}, {state.name: state for state in desk.states}

        def heard(bus: Bus) -> Bus:
            if (own := buses.get(bus.name)) is None:
                return bus
            # The two mixes may number their buses differently.
            key, parent = (desk.bus_names[own.settings[name]] for name in ("duckBus", "parent"))
            numbers = {"duckBus": 0, "duck": False, "parent": bus.settings["parent"]}
            if key in self.bus_names:
                numbers |= {"duckBus": self.bus_names.index(key), "duck": own.settings["duck"]}
            if parent in self.parents_for(bus.name):
                numbers["parent"] = self.bus_names.index(parent)
            return replace(own, settings={**own.settings, **numbers})

        def in_state(state: State) -> State:
            changes = states.get(state.name, state).buses
            return replace(
                state, buses={name: own for name, own in changes.items() if name in self.bus_names}
            )

        return replace(
            self,
            buses=tuple(map(heard, self.buses)),
            reverb=desk.reverb,
            states=tuple(map(in_state, self.states)),
        )

    def with_bus(self, name: str, **settings: Any) -> "Mix":
        """A copy with some of a bus's fields changed. Raises `BadValue`, and `ValueError` for no such bus."""
        index = self.bus_names.index(name)
        checked = {key: BUS.by_name[key].checked(value) for key, value in settings.items()}
        changed = Bus(name, {**self.buses[index].settings, **checked}, declared=True)
        return replace(self, buses=(*self.buses[:index], changed, *self.buses[index + 1 :]))

    def plays_like(self, other: "Mix") -> bool:
        """Whether a world runs the same under both, so that only the mixer need hear of the change."""
        return self._world_part() == other._world_part()

    def _world_part(self) -> "Mix":
        states = tuple(replace(state, buses={}, declared=False) for state in self.states)
        buses = tuple(Bus(bus.name, {"parent": bus.settings["parent"]}) for bus in self.buses)
        return replace(self, buses=buses, reverb={}, states=states)
