"""Our own designs for Origin's 18 presets, with their character and length, and three loops."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array
from engine.audio.synth import ambience
from engine.audio.synth.layers import Layer

FOURTH, FIFTH, THIRD = 4 / 3, 3 / 2, 5 / 4


@dataclass(frozen=True)
class Preset:
    character: str
    layers: tuple[Layer, ...] = ()
    loop: Callable[[int, float, np.random.Generator], Array] | None = None
    """Makes a seamless loop of so many frames, at a pitch. Origin 0.1.0 has no such presets."""
    loop_seconds: float = 0.0

    @property
    def is_noisy(self) -> bool:
        return any(layer.wave == "noise" for layer in self.layers)


def _preset(character: str, *layers: Layer) -> Preset:
    return Preset(character, layers)


def _two_notes(first: float, second: float) -> tuple[Layer, Layer]:
    return (
        Layer("triangle", 0.42, frequency=first, attack=0.003, hold=0.03, decay=0.027),
        Layer("triangle", 0.42, frequency=second, delay=0.055, attack=0.003, hold=0.012, decay=0.06),
    )


def _buzz(delay: float) -> Layer:
    return Layer("pulse", 0.4, frequency=150, delay=delay, attack=0.003, hold=0.08, decay=0.032, lowpass=950)


def _step(frequency: float, delay: float) -> Layer:
    return Layer(
        "pulse", 0.36, frequency=frequency, delay=delay, hold=0.06, decay=0.059, width=0.35, lowpass=6000
    )


PRESETS = {
    "coin": _preset(
        "A thin, bright pulse that hops up a fourth and rings out",
        Layer("pulse", 0.46, frequency=990, hop=FOURTH, hop_at=0.06, width=0.25, hold=0.071, decay=0.2),
    ),
    "pickup": _preset(
        "One blip, bending up a third",
        Layer("pulse", 0.42, frequency=650, slide=2.7, width=0.4, hold=0.044, decay=0.075),
    ),
    "powerup": _preset(
        "A warbling pulse that climbs an octave, leaping a fifth on the way",
        Layer(
            "pulse", 0.38, frequency=330, slide=2, hop=FIFTH, hop_at=0.22,
            vibrato=0.7, vibrato_rate=22, width=0.4, hold=0.279, decay=0.22,
        ),
    ),
    "jump": _preset(
        "A mellow pulse sliding up a fifth",
        Layer("pulse", 0.42, frequency=280, slide=3.45, width=0.42, hold=0.059, decay=0.11, lowpass=3800),
    ),
    "land": _preset(
        "A sinking thump under a puff of dull noise",
        Layer("sine", 0.6, frequency=125, slide=-5, hold=0.014, decay=0.115),
        Layer("noise", 0.55, decay=0.055, lowpass=900),
    ),
    "footstep": _preset(
        "A dry scuff of noise, with no tone",
        Layer("noise", 0.48, attack=0.002, hold=0.004, decay=0.044, highpass=380, lowpass=2100),
    ),
    "hit": _preset(
        "A sharp burst that darkens, over a sinking knock",
        Layer("noise", 0.42, hold=0.008, decay=0.1, lowpass=8000, lowpass_slide=-28),
        Layer("sine", 0.54, frequency=185, slide=-6, hold=0.014, decay=0.125),
    ),
    "hurt": _preset(
        "A rough sawtooth dropping most of an octave",
        Layer("saw", 0.5, frequency=440, slide=-3.2, vibrato=0.35, vibrato_rate=55, hold=0.079, decay=0.18),
    ),
    "explosion": _preset(
        "A blast that dulls as it dies, with a sub-bass thump",
        Layer("noise", 0.6, attack=0.002, hold=0.098, decay=0.9, lowpass=3800, lowpass_slide=-3.6),
        Layer("sine", 0.4, frequency=72, slide=-1.4, attack=0.003, hold=0.05, decay=0.5),
    ),
    "laser": _preset(
        "A thin pulse diving an octave",
        Layer("pulse", 0.44, frequency=1500, slide=-5, width=0.18, hold=0.059, decay=0.14),
    ),
    "whoosh": _preset(
        "Airy noise that swells, then fades, brightening throughout",
        Layer("noise", 0.5, attack=0.15, decay=0.3, highpass=350, lowpass=900, lowpass_slide=6),
    ),
    "door": _preset(
        "A muffled, wobbling groan, then a deep thud",
        Layer(
            "saw", 0.36, frequency=96, slide=0.3, vibrato=1.1, vibrato_rate=9,
            attack=0.04, hold=0.24, decay=0.14, lowpass=720,
        ),
        Layer("sine", 0.62, frequency=74, slide=-3, delay=0.4, attack=0.002, hold=0.013, decay=0.175),
        Layer("noise", 0.5, delay=0.4, decay=0.07, lowpass=480),
    ),
    "death": _preset(
        "A wavering, soft pulse sinking an octave and a half",
        Layer(
            "pulse", 0.4, frequency=520, slide=-1.67, vibrato=0.6, vibrato_rate=8,
            hold=0.399, decay=0.5, lowpass=2600,
        ),
    ),
    "click": _preset("A very short pip", Layer("triangle", 0.45, frequency=1800, hold=0.004, decay=0.025)),
    "select": _preset("Two soft notes, the second a fifth higher", *_two_notes(880, 880 * FIFTH)),
    "back": _preset("Two soft notes, the second a fourth lower", *_two_notes(880, 880 / FOURTH)),
    "error": _preset("Two equal, muffled buzzes", _buzz(0), _buzz(0.155)),
    "levelup": _preset(
        "A major triad upward, the top note held",
        _step(523, 0),
        _step(523 * THIRD, 0.12),
        Layer(
            "pulse", 0.36, frequency=523 * FIFTH, delay=0.24, vibrato=0.18, vibrato_rate=6,
            width=0.35, hold=0.199, decay=0.3, lowpass=6000,
        ),
    ),
    "fire": Preset("A low roar with crackles", loop=ambience.fire, loop_seconds=4),
    "water": Preset("A brook with rising bubbles", loop=ambience.water, loop_seconds=4),
    "wind": Preset("Slow gusts that brighten as they swell", loop=ambience.wind, loop_seconds=6),
}  # fmt: skip
