"""Radio, underwater, cave, helmet and robot: five settings of one chain, which a bus blends between."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Row, Table
from engine.audio.components import EFFECTS
from engine.audio.mixer.dsp import add_into, aim, apply_ramp, clear
from engine.audio.mixer.filters import apply_biquad, forget, tune_biquad
from engine.audio.mixer.tables import ECHO_FRAMES, MixerTables
from engine.audio.playhead import DEFAULT_RAMP
from engine.kernel import inlined, subkernel
from engine.scalars import boolean, i64

_FAINTEST_ECHO = 1e-12


class Recipe(NamedTuple):
    """Filters, then overdrive, a ring modulator and an echo. Times are in seconds, and 0 is off."""

    highpass: float = 0
    lowpass: float = 0
    drive: float = 0
    ring_hertz: float = 0
    delay: float = 0
    right_delay: float = 0
    wobble: float = 0
    wobble_hertz: float = 0
    feedback: float = 0
    dry: float = 1
    wet: float = 0


_RECIPES = {
    "none": Recipe(),
    "radio": Recipe(highpass=500, lowpass=2800, drive=5, dry=0.45),
    "underwater": Recipe(
        lowpass=450,
        delay=0.012,
        right_delay=0.015,
        wobble=0.004,
        wobble_hertz=1.7,
        feedback=0.25,
        dry=0,
        wet=1,
    ),
    "cave": Recipe(lowpass=5000, delay=0.131, right_delay=0.167, feedback=0.55, dry=0.85, wet=0.5),
    "helmet": Recipe(
        highpass=260, lowpass=4200, delay=0.0021, right_delay=0.0024, feedback=0.6, dry=0.6, wet=0.5
    ),
    "robot": Recipe(ring_hertz=58, delay=0.0086, right_delay=0.0086, feedback=0.55, dry=0.9, wet=0.6),
}


def recipe_table() -> Table:
    return np.array([_RECIPES[name] for name in EFFECTS], [(field, "f8") for field in Recipe._fields])


@subkernel
def choose_effect(tables: MixerTables, bus: int, effect: int, frames: int) -> None:
    """Blend a bus to one effect, from whatever share each has now."""
    for number in range(len(EFFECTS)):
        unit = tables.effect_units[bus, number]
        if not _is_heard(unit):
            unit.age = 0
            forget(unit.highpass)
            forget(unit.lowpass)
            unit.entry.value = unit.entry.goal = 0  # a sudden start would come back as a click in the echo
            aim(unit.entry, 1.0, min(frames, DEFAULT_RAMP))
        aim(unit.weight, 1.0 if number == effect else 0.0, frames)


@inlined
def _is_heard(unit: Row) -> bool:
    return unit.weight.value != 0 or unit.weight.left > 0


@subkernel
def apply_effects(tables: MixerTables, bus: int, frames: int) -> None:
    block, plain, rate = tables.buses[bus], tables.effect_units[bus, 0].weight, tables.state[0].rate
    if plain.value == 1 and plain.left == 0:
        return
    clear(tables.dry, frames)
    add_into(tables.dry, block, frames)
    apply_ramp(plain, block, frames)
    for number in range(1, len(EFFECTS)):
        unit, recipe = tables.effect_units[bus, number], tables.effect_recipes[number]
        if _is_heard(unit):
            clear(tables.wet, frames)
            add_into(tables.wet, tables.dry, frames)
            apply_ramp(unit.entry, tables.wet, frames)
            tune_biquad(unit.highpass, recipe.highpass, boolean(True), rate)
            tune_biquad(unit.lowpass, recipe.lowpass, boolean(False), rate)
            apply_biquad(unit.highpass, tables.wet, i64(0), frames)
            apply_biquad(unit.lowpass, tables.wet, i64(0), frames)
            _colour(unit, recipe, tables.echoes[bus, number], tables.wet, frames, rate)
            apply_ramp(unit.weight, tables.wet, frames)
            add_into(block, tables.wet, frames)


@subkernel
def _colour(unit: Row, recipe: Row, echoes: Array, block: Array, frames: int, rate: int) -> None:
    for frame in range(frames):
        turns = 2 * math.pi * unit.age / rate
        ring = math.cos(turns * recipe.ring_hertz) if recipe.ring_hertz else 1.0
        wobble = recipe.wobble * math.sin(turns * recipe.wobble_hertz) if recipe.wobble else 0.0
        for channel in range(2):
            sample = block[2 * frame + channel]
            sample = ring * (math.tanh(recipe.drive * sample) if recipe.drive else sample)
            then = unit.age - ((recipe.right_delay if channel else recipe.delay) + wobble) * rate
            echo = _echo(echoes, then, channel) if recipe.wet and then >= 0 else 0.0
            kept = sample + recipe.feedback * echo
            echoes[unit.age % ECHO_FRAMES, channel] = kept if abs(kept) > _FAINTEST_ECHO else 0.0
            block[2 * frame + channel] = recipe.dry * sample + recipe.wet * echo
        unit.age += 1


@inlined
def _echo(echoes: Array, then: float, channel: int) -> float:
    index = int(then)
    earlier, later = echoes[index % ECHO_FRAMES, channel], echoes[(index + 1) % ECHO_FRAMES, channel]
    return earlier + (later - earlier) * (then - index)
