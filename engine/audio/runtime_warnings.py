"""Words for what goes wrong with sound while a world runs."""

import numpy as np

from engine.arrays import Table
from engine.audio.clips.bank import SoundBank
from engine.audio.components import AUDIO, AUDIO_BUS_FX, MAX_BUSES
from engine.audio.control.tables import LOOP_CULLED, LOOP_POINTS, NOISE_LOST, OFFSET_PAST_END, TRAPS
from engine.ogt.tokens import excerpt
from engine.world.records import PRESENT
from engine.world.warning_log import Cause, Incident
from engine.world.world import World


def watch_sound(world: World, bank: SoundBank, emitters: int) -> Table:
    """The table in which the audio step notes its traps: a row for each emitter and trap."""
    world.warnings.poll(lambda: _warn_of_bus_effects(world))
    return world.warnings.watch(emitters * TRAPS, lambda incident: _explain(incident, world, bank))


def too_many_one_shots(limit: int) -> Cause:
    message = f"More than {limit} sounds of rules and steps play at once, so the oldest was cut off."
    return Cause(
        "one-shot-dropped", message, "Play fewer at once, or give an entity an AudioSource of its own."
    )


def _explain(incident: Incident, world: World, bank: SoundBank) -> Cause:
    handle, trap = divmod(incident.subject, TRAPS)
    clip = bank.clips[handle]
    name, length = excerpt(clip.name), f"{clip.seconds:.2f} s"
    causes = {
        LOOP_CULLED: (
            "loop-culled",
            f"The loop {name} lost its voice to other sounds, and a culled sound never starts again. "
            f"`maxVoices` is {world.table(AUDIO)[0]['maxVoices']}.",
            f"Raise its `priority` above the others' (it is {incident.value:g}), or raise `maxVoices`.",
        ),
        LOOP_POINTS: (
            "loop-points",
            f"The loop points of {name} enclose nothing, so it loops to its end at {length}.",
            "Put `loopStart` inside the sound, and `loopEnd` after it or at 0.",
        ),
        OFFSET_PAST_END: (
            "offset-past-end",
            f"`startOffset` is {incident.value:g} s and {name} lasts {length}, so nothing sounds.",
            "Lower `startOffset`.",
        ),
        NOISE_LOST: (
            "noise-lost",
            f"Agents cannot hear {name}, because {incident.value:g} noises were already made in this tick.",
            "Start fewer spatial sounds at once.",
        ),
    }
    return Cause(*causes[trap], topic=clip.name)


def _warn_of_bus_effects(world: World) -> None:
    effects, taken = world.table(AUDIO_BUS_FX), set()
    for entity in np.flatnonzero(effects[PRESENT] & world.entities["alive"]).tolist():
        row = effects[entity]
        if (bus := int(row["bus"]) % MAX_BUSES) in taken:
            message = "Its AudioBusFx does nothing, because an earlier entity has one for the same bus."
            world.warnings.add(
                Cause("second-bus-effects", message, "Put all of a bus's effects in one."), entity
            )
        elif row["makeup"] and not row["threshold"]:
            message = "`makeup` does nothing while the compressor is off."
            world.warnings.add(Cause("makeup-alone", message, "Set a `threshold` below 0."), entity)
        taken.add(bus)
