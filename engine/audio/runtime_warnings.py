"""Words for what goes wrong with sound while a world runs."""

import math
from collections.abc import Mapping

from engine.arrays import Table
from engine.audio.clips.bank import SoundBank
from engine.audio.components import AUDIO, AUDIO_SOURCE
from engine.audio.control import tables as traps
from engine.audio.control.fixed_tables import Written
from engine.audio.control.tables import TRAPS
from engine.ogt.tokens import excerpt
from engine.world.warning_log import Cause, Incident
from engine.world.world import World


def watch_sound(world: World, bank: SoundBank, emitters: int, written: Mapping[int, Written]) -> Table:
    """The table in which the audio step notes its traps: a row for each emitter and trap."""
    return world.warnings.watch(emitters * TRAPS, lambda incident: _explain(incident, world, bank, written))


def _explain(
    incident: Incident, world: World, bank: SoundBank, written: Mapping[int, Written]
) -> Cause | None:
    handle, trap = divmod(incident.subject, TRAPS)
    if trap == traps.ONE_SHOT_DROPPED:
        message = f"More than {incident.value:g} sounds of rules and events play at once, so one was cut off."
        return Cause(
            "one-shot-dropped", message, "Play fewer at once, or give an entity an AudioSource of its own."
        )
    if trap == traps.DOPPLER_BY_DEFAULT:
        source = written.get(incident.entity, Written()).components.get(AUDIO_SOURCE.name, {})
        return None if "doppler" in source else _doppler_by_default(bank.clips[handle].name, incident.value)
    clip = bank.clips[handle]
    name, length = excerpt(clip.name), f"{clip.seconds:.2f} s"
    causes = {
        traps.LOOP_CULLED: (
            "loop-culled",
            f"The loop {name} lost its voice to other sounds, and a culled sound never starts again. "
            f"`maxVoices` is {world.table(AUDIO)[0]['maxVoices']}.",
            f"Raise its `priority` above the others' (it is {incident.value:g}), or raise `maxVoices`.",
        ),
        traps.LOOP_POINTS: (
            "loop-points",
            f"The loop points of {name} enclose nothing, so it loops to its end at {length}.",
            "Put `loopStart` inside the sound, and `loopEnd` after it or at 0.",
        ),
        traps.OFFSET_PAST_END: (
            "offset-past-end",
            f"`startOffset` is {incident.value:g} s and {name} lasts {length}, so nothing sounds.",
            "Lower `startOffset`.",
        ),
        traps.NOISE_LOST: (
            "noise-lost",
            f"Agents cannot hear {name}, because {incident.value:g} noises were already made in this tick.",
            "Start fewer spatial sounds at once.",
        ),
        traps.UNDECLARED_BUS: (
            "undeclared-bus",
            f"No AudioBusNode declares `userBus` {incident.value:g}, so {name} plays on its `bus`.",
            "Add a node with that `index`, which must be 4 or more.",
        ),
        traps.ALIASING: (
            "aliasing",
            f"{name} is read at exactly {incident.value:g} frames a frame. The `sinc` resampler passes whole "
            "frames unfiltered, so its highs alias.",
            "Store it at 48 kHz, or move its `playbackRate` off the whole number.",
        ),
    }
    return Cause(*causes[trap], topic=clip.name)


def _doppler_by_default(name: str, shift: float) -> Cause:
    message = (
        f"Motion bends the pitch of {excerpt(name)} by {12 * math.log2(shift):+.1f} semitones. "
        "After 0.1.0 Doppler is on unless it is turned off, and an event cannot turn it off."
    )
    fix = "Give the source or the listener `dopplerFactor 0`, or the source `dopplerFactor 1` to keep it."
    return Cause("doppler-by-default", message, fix, topic=name)
