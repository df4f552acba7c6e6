"""Origin's 18 presets, as the layers that its cook makes them of, and three loops of our own."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.audio.synth import ambience
from engine.audio.synth.layers import WHITE, Layer


class Loop(NamedTuple):
    make: Callable[[int, float, np.random.Generator], Array]
    """A seamless loop of so many frames, at a pitch."""
    seconds: float


class Preset(NamedTuple):
    character: str
    layers: tuple[Layer, ...] = ()
    loop: Loop | None = None
    """No release of Origin has a preset with one."""


def _preset(character: str, *layers: Layer) -> Preset:
    return Preset(character, layers)


# A layer's first five values are its wave, frequency, sustain, decay and gain.
PRESETS = {
    "coin": _preset(
        "A thin, bright pulse that hops up a fourth and rings out",
        Layer("square", 988, 0.05, 0.22, 0.35, arp=1.335, arp_at=0.06, punch=0.4, duty=0.25),
    ),
    "pickup": _preset(
        "One blip, bending up a third", Layer("square", 660, 0.03, 0.09, 0.35, slide=2.5, duty=0.3)
    ),
    "powerup": _preset(
        "A warbling pulse that climbs an octave, leaping a fifth on the way",
        Layer("square", 330, 0.25, 0.25, 0.3, slide=2.2, vib_depth=0.04, vib_rate=18, arp=1.5, arp_at=0.18,
              duty=0.4),
    ),
    "jump": _preset(
        "A mellow pulse sliding up a fifth",
        Layer("square", 280, 0.05, 0.12, 0.35, slide=3.5, duty=0.35, lowpass=5000),
    ),
    "land": _preset(
        "A sinking thump under a puff of dull noise",
        Layer("sine", 120, 0.01, 0.12, 0.6, slide=-3),
        Layer("noise", WHITE, 0, 0.06, 0.25, lowpass=900),
    ),
    "footstep": _preset(
        "A dry scuff of noise, with no tone",
        Layer("noise", WHITE, 0, 0.05, 0.45, attack=0.001, lowpass=2200, highpass=300),
    ),
    "hit": _preset(
        "A sharp burst that darkens, over a sinking knock",
        Layer("noise", WHITE, 0.02, 0.12, 0.32, attack=0.0005, punch=0.6, lowpass=6000, lp_slide=-4),
        Layer("sine", 180, 0.02, 0.12, 0.36, slide=-2, punch=0.5),
    ),
    "hurt": _preset(
        "A rough sawtooth dropping most of an octave",
        Layer("saw", 440, 0.06, 0.2, 0.35, slide=-2.8, punch=0.3, lowpass=3500),
    ),
    "explosion": _preset(
        "A blast that dulls as it dies, with a sub-bass thump",
        Layer("noise", WHITE, 0.1, 0.9, 0.45, punch=0.5, lowpass=2500, lp_slide=-2),
        Layer("sine", 70, 0.1, 0.5, 0.4, slide=-1),
    ),
    "laser": _preset(
        "A thin pulse diving an octave", Layer("square", 1500, 0.04, 0.16, 0.3, slide=-5, duty=0.2)
    ),
    "whoosh": _preset(
        "Airy noise that swells, then fades, brightening throughout",
        Layer("noise", WHITE, 0.05, 0.25, 0.5, attack=0.15, lowpass=900, lp_slide=2.5, highpass=250),
    ),
    "door": _preset(
        "A muffled, wobbling groan, then a deep thud",
        Layer("saw", 95, 0.25, 0.15, 0.3, attack=0.05, slide=0.6, vib_depth=0.08, vib_rate=11, lowpass=900),
        Layer("sine", 90, 0.02, 0.15, 0.6, slide=-2, delay=0.42),
    ),
    "death": _preset(
        "A wavering, soft pulse sinking an octave and a half",
        Layer("square", 520, 0.4, 0.5, 0.3, slide=-1.6, vib_depth=0.05, vib_rate=9, duty=0.4, lowpass=3000),
    ),
    "click": _preset("A very short pip", Layer("triangle", 1800, 0, 0.025, 0.35, attack=0.0005)),
    "select": _preset(
        "Two soft notes, the second a fifth higher",
        Layer("triangle", 880, 0.05, 0.08, 0.35, arp=1.5, arp_at=0.05),
    ),
    "back": _preset(
        "Two soft notes, the second a fourth lower",
        Layer("triangle", 880, 0.05, 0.08, 0.35, arp=0.75, arp_at=0.05),
    ),
    "error": _preset(
        "Two equal, muffled buzzes",
        Layer("square", 150, 0.08, 0.03, 0.3, lowpass=1800),
        Layer("square", 150, 0.08, 0.05, 0.3, lowpass=1800, delay=0.14),
    ),
    "levelup": _preset(
        "A major triad upward, the top note held",
        Layer("square", 523.25, 0.08, 0.05, 0.25, duty=0.3),
        Layer("square", 659.25, 0.08, 0.05, 0.25, duty=0.3, delay=0.12),
        Layer("square", 783.99, 0.2, 0.3, 0.3, duty=0.3, vib_depth=0.01, vib_rate=6, delay=0.24),
    ),
    "fire": Preset("A low roar with crackles", loop=Loop(ambience.fire, 4)),
    "water": Preset("A brook with rising bubbles", loop=Loop(ambience.water, 4)),
    "wind": Preset("Slow gusts that brighten as they swell", loop=Loop(ambience.wind, 6)),
}  # fmt: skip
