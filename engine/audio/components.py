"""The components and resources of sound, with Origin's names, defaults and ranges."""

import math
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from typing import Any

from engine.audio.releases import for_release, later
from engine.ogt.list_field import NumberList, PathList
from engine.ogt.schema import Field, Kind, Schema

RATE = 48_000
"""Frames a second of the world's audio clock, and of everything rendered without a device."""

MAX_VOICES = 256
MAX_BUSES = 16
MAX_STATES = 16
MAX_FADE = 30.0
MAX_TAKES = 8
MAX_DELAY = 2.0
MAX_FEEDBACK = 0.95
MAX_WEIGHT = 1e6

ORIGIN_BUSES = ("master", "music", "sfx", "ui")
BUSES = (*ORIGIN_BUSES, "voice", "dialogue", "ambience")
MASTER_BUS, MUSIC_BUS, SFX_BUS, UI_BUS, VOICE_BUS = range(5)
FIRST_USER_BUS = len(ORIGIN_BUSES)

ORDERS = ("random", "roundRobin", "shuffle")
RANDOM, ROUND_ROBIN, SHUFFLE = range(3)
RESAMPLERS = ("linear", "sinc")
LINEAR, SINC = range(2)
PANNING_MODELS = ("equalpower", "hrtf")
EQUAL_POWER, HRTF = range(2)

EFFECTS = ("none", "radio", "underwater", "cave", "helmet", "robot")
UI_EVENTS = ("hover", "press", "open", "close", "success", "error")


class EndReason(IntEnum):
    """Why a voice ended, numbered as in Origin's SoundEnded event."""

    FINISHED = 0
    STOPPED = 1
    REMOVED = 2
    REPLACED = 3
    CULLED = 4
    RETRIGGERED = 5


def number(
    name: str, default: float, low: float, high: float | None, unit: str, help: str, **more: Any
) -> Field:
    return Field(name, Kind.F32, float(default), help, low=low, high=high, unit=unit, **more)


def _cutoff(name: str, help: str, **more: Any) -> Field:
    return number(name, 0, 0, 20_000, "Hz", f"{help} 0 is off.", **more)


def _time(name: str, help: str, **more: Any) -> Field:
    return Field(name, Kind.F64, 0.0, help, low=0, unit="s", **more)


def _bus(name: str, default: int, help: str, **more: Any) -> Field:
    return Field(name, Kind.ENUM, default, help, choices=BUSES, **more)


def _user_bus(help: str) -> Field:
    return Field("userBus", Kind.U32, 0, help, low=0, high=MAX_BUSES - 1)


def _doppler(default: float, help: str) -> Field:
    return later(number("doppler", default, 0, 10, "×", help, new_name="dopplerFactor"), 1.0)


def _cone(name: str, help: str) -> Field:
    return number(name, math.pi, 0, 3.1416, "rad", help)  # π as people round it is in range


def _by_bus(name: str, largest: float, help: str) -> Field:
    return NumberList(name, Kind.TEXT, "", help, most=MAX_BUSES, largest=largest)


def borrow(schema: Schema, *names: str) -> tuple[Field, ...]:
    return tuple(schema.by_name[name] for name in names)


def _later(*fields: Field) -> tuple[Field, ...]:
    return tuple(map(later, fields))


def _extensions(*fields: Field) -> tuple[Field, ...]:
    return tuple(replace(field, extension=True) for field in fields)


def _outputs(*fields: Field) -> tuple[Field, ...]:
    return tuple(replace(field, output=True) for field in fields)


AUDIO_SOURCE = Schema(
    "AudioSource",
    "Plays a sound for as long as `playing` is true.",
    (
        Field("sound", Kind.U32, 0, "The handle of its sound. 0 is silent."),
        _bus("bus", SFX_BUS, "The bus it plays on."),
        number("volume", 1, 0, 4, "", "A linear gain."),
        number(
            "pitch", 1, 1 / 16, 16, "×", "Its speed, which changes its length too.", new_name="playbackRate"
        ),
        number("pan", 0, -1, 1, "", "From left to right. A spatial source ignores it."),
        Field("loop", Kind.BOOL, False, "Repeat from `loopStart` on reaching `loopEnd`."),
        number("loopStart", 0, 0, None, "s", "Where the loop begins. What comes before plays once."),
        number("loopEnd", 0, 0, None, "s", "Where the loop ends. 0 is the end of the sound."),
        Field("spatial", Kind.BOOL, False, "Its place against the listener sets its gain and pan."),
        number("refDistance", 1, 0, None, "m", "It is at full volume within this distance."),
        number("maxDistance", 100, 0, None, "m", "It gets no quieter past this distance."),
        number("rolloffFactor", 1, 0, None, "", "How fast it falls with distance."),
        Field("playing", Kind.BOOL, True, "Cleared by the engine when the sound ends or is culled."),
        Field("priority", Kind.U32, 128, "The higher survives the voice cap.", low=0, high=255),
        _cutoff("lowpass", "A gentle low-pass of its own."),
        Field("occlude", Kind.BOOL, False, "A wall between it and the listener muffles it."),
        _cutoff("distanceCutoff", "How dull it is at `maxDistance`."),
        _time("startAt", "The world time at which it begins."),
        _time("startOffset", "How far into the sound it begins."),
        number("fade", 0, 0, MAX_FADE, "s", "How long it takes to start, stop or change."),
        _doppler(0, "How much motion shifts its pitch. 1 is true to life, and 0 is off."),
        *_later(
            _cone("innerAngle", "Within this angle of its +Z, it is at full volume."),
            _cone("outerAngle", "From this angle of its +Z on, it is at `outerGain`."),
            number("outerGain", 0, 0, 1, "", "Its gain outside the cone."),
            Field(
                "virtualize", Kind.BOOL, False, "Past the voice cap it plays on unheard, and can come back."
            ),
            Field(
                "retrigger", Kind.BOOL, False, "Set it to start again, even if stopped. The engine clears it."
            ),
            _user_bus("The `index` of an AudioBusNode to play on, in place of `bus`."),
        ),
        *_extensions(
            number("pitchVariation", 0, 0, 0.5, "", "Each start is this much higher or lower at most."),
            number("rangeFade", 0, 0, None, "m", "It fades to silence over this much before `maxDistance`."),
            number("occlusion", 0, 0, 1, "", "How muffled it is even with no wall in the way."),
            number(
                "occlusionSpread", 0, 0, 20, "m", "Its radius. A wall that hides part muffles it in part."
            ),
        ),
    ),
)

AUDIO_PLAYBACK = Schema(
    "AudioPlayback",
    "What a source is playing. It exists only while the source plays.",
    _outputs(
        Field("voice", Kind.U32, 0, "Voices are numbered from 1 as they start."),
        Field("sound", Kind.U32, 0, "The handle of the sound."),
        Field("cursor", Kind.F64, 0.0, "The playhead at the start of the next tick.", unit="frames"),
        Field("gain", Kind.F32, 0.0, "The gain it is heading for, without its bus's."),
        Field("pan", Kind.F32, 0.0, "From left to right."),
        Field("pitch", Kind.F32, 1.0, "The speed in effect.", unit="×", new_name="playbackRate"),
        _bus("bus", SFX_BUS, "The bus it plays on."),
        Field("flags", Kind.U32, 0, "1 for a loop, plus 2 if spatial."),
        Field("loopStart", Kind.U32, 0, "The loop's first frame.", unit="frames"),
        Field("loopEnd", Kind.U32, 0, "The frame after the loop's last.", unit="frames"),
        Field("lowpass", Kind.F32, 0.0, "The cutoff in effect. 0 is open.", unit="Hz"),
    ),
)

AUDIO_BUS_FX = Schema(
    "AudioBusFx",
    "The effects of one bus, in place of those that the mix gives it.",
    (
        _bus("bus", MUSIC_BUS, "Of several entities for one bus, the first counts."),
        _cutoff("lowpass", "Cuts the highs, by 12 dB an octave."),
        _cutoff("highpass", "Cuts the lows, by 12 dB an octave."),
        number("reverb", 0, 0, 1, "", "How much is sent to the shared reverb."),
        number("threshold", 0, -60, 0, "dB", "The level above which it is compressed. 0 is off."),
        number("ratio", 4, 1, 30, ":1", "How hard it is compressed."),
        number("makeup", 0, -24, 24, "dB", "Gain after the compressor. It needs a threshold below 0."),
        number("attack", 0.005, 0, 1, "s", "How fast the compressor acts."),
        number("release", 0.15, 0, 3, "s", "How fast the compressor lets go."),
        Field("duck", Kind.BOOL, False, "Turn this bus down while `duckBus` sounds."),
        _bus("duckBus", SFX_BUS, "The bus that this one makes room for."),
        number("duckDepth", 9, 0, 60, "dB", "How far it is turned down."),
        number("duckThreshold", -36, -80, 0, "dB", "The level of `duckBus` that triggers the duck."),
        number("duckAttack", 0.02, 0, 2, "s", "How fast it goes down."),
        number("duckRelease", 0.4, 0, 5, "s", "How fast it comes back."),
        number("duckHold", 0, 0, 10, "s", "How long it stays down after each trigger.", extension=True),
        *_later(
            _user_bus("From 4 up, the `index` of the AudioBusNode that it is for, in place of `bus`."),
            number("eqLow", 0, -24, 24, "dB", "Raises or lowers all below `eqLowFreq`."),
            number("eqLowFreq", 200, 20, 2000, "Hz", "The edge of the low shelf."),
            number("eqMid", 0, -24, 24, "dB", "Raises or lowers a band around `eqMidFreq`."),
            number("eqMidFreq", 1000, 40, 16_000, "Hz", "The middle of that band."),
            number("eqMidQ", 0.7, 0.1, 10, "", "How narrow that band is."),
            number("eqHigh", 0, -24, 24, "dB", "Raises or lowers all above `eqHighFreq`."),
            number("eqHighFreq", 5000, 1000, 20_000, "Hz", "The edge of the high shelf."),
            number("distortion", 0, 0, 1, "", "Overdrive. It raises quiet sound by up to 26 dB. 0 is off."),
            number("distortionMix", 1, 0, 1, "", "The share of the sound that is distorted."),
            number("delay", 0, 0, MAX_DELAY, "s", "The time between echoes. 0 is off."),
            number("delayFeedback", 0.35, 0, MAX_FEEDBACK, "", "Each echo's share of the one before."),
            number("delayMix", 0.35, 0, 1, "", "The gain of the first echo."),
        ),
    ),
)

AUDIO_BUS_NODE = Schema(
    "AudioBusNode",
    "Declares a user bus, which sources and effects name by `userBus`.",
    (
        Field("index", Kind.U32, 4, "Its number. The first node for one counts.", low=4, high=MAX_BUSES - 1),
        Field(
            "parent", Kind.U32, 0, "The bus it feeds, which must be below `index`.", low=0, high=MAX_BUSES - 1
        ),
        number("volume", 1, 0, 2, "", "A linear gain. It acts before the effects."),
    ),
    extension=True,
)

AUDIO_SNAPSHOT = Schema(
    "AudioSnapshot",
    "Changes bus volumes and filters while it is active. Several multiply.",
    (
        Field("active", Kind.BOOL, False, "Blend it in."),
        number("fade", 0.5, 0, MAX_FADE, "s", "How long it takes to come or go."),
        _by_bus("volume", 1000, "A gain for bus 0, 1, 2 and on; 1 for the rest."),
        _by_bus("lowpass", 20_000, "A cutoff for bus 0, 1, 2 and on. 0 is none."),
        _by_bus("highpass", 20_000, "A cutoff for bus 0, 1, 2 and on. 0 is none."),
        number("weight", 0, 0, 1, "", "How far it is blended in.", output=True),
    ),
    extension=True,
)

AUDIO_EVENT = Schema(
    "AudioEvent",
    "Plays one of several takes each time that it is triggered.",
    (
        PathList("sounds", Kind.TEXT, "", "Its takes.", most=MAX_TAKES),
        NumberList(
            "weights",
            Kind.TEXT,
            "",
            "Each take's chance; 1 for the rest.",
            most=MAX_TAKES,
            largest=MAX_WEIGHT,
        ),
        Field("order", Kind.ENUM, RANDOM, "By weight, in turn, or each once a round.", choices=ORDERS),
        number("volumeJitter", 0, 0, 24, "dB", "Each play is this much louder or quieter at most."),
        number("pitchJitter", 0, 0, 24, "semitones", "Each play is this much higher or lower at most."),
        number("cooldown", 0, 0, 60, "s", "A trigger this soon after a play is ignored."),
        Field("maxVoices", Kind.U32, 0, "The most plays at once. 0 is any number.", low=0, high=64),
        Field(
            "steal",
            Kind.BOOL,
            True,
            "At `maxVoices` the oldest play stops. Otherwise the new one is ignored.",
        ),
        Field("trigger", Kind.BOOL, False, "Set it to ask for one play. The engine clears it."),
        *borrow(AUDIO_SOURCE, "volume", "pitch", "bus", "userBus", "spatial"),
        *borrow(AUDIO_SOURCE, "refDistance", "maxDistance", "priority"),
        *_outputs(
            Field("played", Kind.U32, 0, "How many times it has played."),
            _time("last", "The world time of its last play."),
            Field("index", Kind.U32, 0, "The take of its last play, from 0."),
            Field("bag", Kind.U32, 0, "A bit for each take that a shuffle has yet to play in this round."),
            Field("voices", Kind.U32, 0, "How many of its plays are sounding."),
        ),
    ),
    extension=True,
)

AUDIO_LISTENER = Schema(
    "AudioListener",
    "The ears: it faces −Z, with +X on its right. The first one counts.",
    (
        number("volume", 1, 0, 4, "", "A gain on every spatial source."),
        _doppler(1, "Multiplies every source's Doppler shift."),
        later(
            Field("panningModel", Kind.ENUM, EQUAL_POWER, "`hrtf` is for headphones.", choices=PANNING_MODELS)
        ),
    ),
)

REVERB_ZONE = Schema(
    "ReverbZone",
    "A room that changes the shared reverb while the listener is in it.",
    (
        Field("size", Kind.VEC3, (10.0, 4.0, 10.0), "The box's full extents.", low=0, unit="m"),
        number("radius", 0, 0, None, "m", "Above 0, a sphere replaces the box."),
        number("fade", 2, 0, None, "m", "How far past its walls it is still heard."),
        _bus("bus", SFX_BUS, "The bus whose reverb send it changes."),
        number("send", 0.5, 0, 1, "", "That bus's send inside."),
        number("room", 0.85, 0, 1, "", "How long the reverb rings inside."),
        number("damping", 0.3, 0, 1, "", "How fast its highs die inside."),
        number("weight", 0, 0, 1, "", "1 with the listener inside, 0 past the fade.", output=True),
    ),
)

VOLUME = Schema(
    "Volume",
    "The shape of the entity's ReverbZone, in place of the zone's own.",
    (
        replace(REVERB_ZONE.by_name["size"], default=(1.0, 1.0, 1.0)),
        REVERB_ZONE.by_name["radius"],
        replace(REVERB_ZONE.by_name["fade"], default=0.0),
    ),
    extension=True,
)

MUSIC = Schema(
    "Music",
    "A clock of bars and beats.",
    (
        number("bpm", 120, 20, 400, "bpm", "The tempo."),
        Field("beatsPerBar", Kind.U32, 4, "The metre.", low=1, high=16),
        _time("start", "The world time of the first beat."),
        *_outputs(
            Field("bar", Kind.U32, 0, "The present bar, from 1."),
            Field("beat", Kind.U32, 0, "The present beat of the bar, from 1."),
            _time("nextBeat", "The world time of the next beat."),
            _time("nextBar", "The world time of the next bar line."),
        ),
    ),
)

FOOTSTEPS = Schema(
    "Footsteps",
    "Plays an event, or else the entity's AudioSource, once for each stride that it really walks.",
    (
        Field(
            "event", Kind.TEXT, "", "An event of the mix, or an entity with an AudioEvent. Empty for its own."
        ),
        number("stride", 0.8, 0.05, 20, "m", "The distance from one step to the next."),
        number("minSpeed", 0.2, 0, None, "m/s", "Any slower, it is idle or stalled and makes no sound."),
        number("range", 20, 0, None, "m", "Any farther from the listener, it makes no sound."),
        number("clearance", 0.6, 0, None, "m", "Any higher above the floor, it is airborne."),
        Field("grounded", Kind.BOOL, True, "Clear it to be airborne whatever lies below."),
        Field("steps", Kind.U32, 0, "How many steps have sounded.", output=True),
    ),
    extension=True,
)

CHAT_PARTICIPANT = Schema(
    "ChatParticipant",
    "The entity's AudioSource is a player speaking: it follows VoiceChat's distances, on the voice bus.",
    (Field("muted", Kind.BOOL, False, "This player is not heard."),),
    extension=True,
)

AUDIO = Schema(
    "Audio",
    "The game's own bus volumes, and what all voices share.",
    (
        *(number(bus, 1, 0, 2, "", f"The game's volume for the {bus} bus.") for bus in ORIGIN_BUSES),
        Field("maxVoices", Kind.U32, 32, "More voices than this are culled.", low=1, high=MAX_VOICES),
        number("occlusionGain", 0.35, 0, 1, "", "The gain of a source behind a wall."),
        number("occlusionCutoff", 900, 20, 20_000, "Hz", "The cutoff of a source behind a wall."),
        number("reverbRoom", 0.6, 0, 1, "", "How long the shared reverb rings."),
        number("reverbDamping", 0.4, 0, 1, "", "How fast the reverb's highs die."),
        number("outputLatency", 0, 0, None, "s", "How far the speakers lag the mix. No device sets it here."),
        later(
            number("speedOfSound", 343, 1, 10_000, "m/s", "The lower, the stronger Doppler shifts are."),
            343.3,
        ),
        later(
            Field("resampler", Kind.ENUM, LINEAR, "`sinc` keeps pitched sounds clean.", choices=RESAMPLERS),
            SINC,
        ),
        *_extensions(
            number("cullDistance", 0, 0, None, "m", "Spatial sources past this get no voice. 0 is off."),
            Field("activeSources", Kind.U32, 0, "How many sources have a voice.", output=True),
        ),
    ),
)

VOICE_CHAT = Schema(
    "VoiceChat",
    "Proximity voice chat between the entities that have a ChatParticipant.",
    (
        Field("enabled", Kind.BOOL, True, "Whether participants are heard."),
        number("minDistance", 1, 0, None, "m", "Speech is at full volume within this distance."),
        number("maxDistance", 50, 0, None, "m", "Speech gets no quieter past this distance."),
        number("rolloffFactor", 1, 0, None, "", "How fast speech falls with distance."),
        *_outputs(
            Field("participants", Kind.U32, 0, "How many are in the chat."),
            Field("tier", Kind.U32, 0, "How hard bandwidth is saved: 0 unused, 1, or 3 with over eight."),
        ),
    ),
    extension=True,
)

COMPONENTS = (
    AUDIO_SOURCE,
    AUDIO_PLAYBACK,
    AUDIO_BUS_FX,
    AUDIO_BUS_NODE,
    AUDIO_SNAPSHOT,
    AUDIO_EVENT,
    AUDIO_LISTENER,
    REVERB_ZONE,
    VOLUME,
    MUSIC,
    FOOTSTEPS,
    CHAT_PARTICIPANT,
)
RESOURCES = (AUDIO, VOICE_CHAT)


def with_buses(schema: Schema, bus_names: Sequence[str]) -> Schema:
    """A schema whose bus fields offer a mix's buses, which begin with `BUSES`."""
    choices = tuple(bus_names)
    fields = tuple(replace(f, choices=choices) if f.choices == BUSES else f for f in schema.fields)
    return schema if fields == schema.fields else replace(schema, fields=fields)


def components_for(bus_names: Sequence[str], is_late: bool = False) -> tuple[Schema, ...]:
    return tuple(with_buses(for_release(schema, is_late), bus_names) for schema in COMPONENTS)


def resources_for(is_late: bool) -> tuple[Schema, ...]:
    return tuple(for_release(schema, is_late) for schema in RESOURCES)
