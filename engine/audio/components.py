"""The components and resources of sound, with Origin's names, defaults and ranges."""

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from typing import Any

from engine.ogt.schema import Field, Kind, Schema

RATE = 48_000
"""Frames a second of the world's audio clock, and of everything rendered without a device."""

MAX_VOICES = 256
MAX_BUSES = 16
MAX_STATES = 16
MAX_FADE = 30.0

ORIGIN_BUSES = ("master", "music", "sfx", "ui")
BUSES = (*ORIGIN_BUSES, "voice", "dialogue", "ambience")
MASTER_BUS, MUSIC_BUS, SFX_BUS, UI_BUS, VOICE_BUS = range(5)

EFFECTS = ("none", "radio", "underwater", "cave", "helmet", "robot")
UI_EVENTS = ("hover", "press", "open", "close", "success", "error")


class EndReason(IntEnum):
    """Why a voice ended, numbered as in Origin's SoundEnded event."""

    FINISHED = 0
    STOPPED = 1
    REMOVED = 2
    REPLACED = 3
    CULLED = 4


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
        *_extensions(
            number("pitchVariation", 0, 0, 0.5, "", "Each start is this much higher or lower at most."),
            number("doppler", 0, 0, 10, "×", "How much motion shifts its pitch. 1 is true to life."),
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
    ),
)

AUDIO_LISTENER = Schema(
    "AudioListener",
    "The ears: it faces −Z, with +X on its right. The first one counts.",
    (number("volume", 1, 0, 4, "", "A gain on every spatial source."),),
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
    "Plays the entity's AudioSource once for each stride that it really walks.",
    (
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
    AUDIO_LISTENER,
    REVERB_ZONE,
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


def components_for(bus_names: Sequence[str]) -> tuple[Schema, ...]:
    return tuple(with_buses(schema, bus_names) for schema in COMPONENTS)
