"""One strand of a procedural sound, and how its level, pitch and cutoff move."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from engine.arrays import Array
from engine.ogt.schema import Field, Kind, Schema

RATE = 48_000
WAVES = ("square", "sine", "saw", "triangle", "noise")
WHITE = 48_000.0
WHITE_FROM = 24_000.0
LOWEST, HIGHEST = 20.0, 20_000.0
LONGEST = 30.0
ENVELOPE_TIMES = ("attack", "sustain", "decay", "release")

_PUNCH_FADE = 0.001
_MOST_OCTAVES = 200
"""Far past what is heard, and far short of overflow."""
_SEED_SPREADS = (0.06, 0.2, 0.15, 0.2)


@dataclass(frozen=True)
class Sample:
    """A recording in place of a wave: the file at `path`, or else `values` at `rate`."""

    source: str = ""
    """The path as the declaration writes it."""
    path: Path | None = None
    stamp: object = None
    """Changes when the file does."""
    values: tuple[float, ...] = ()
    rate: float = RATE
    reference: float = 440.0
    looping: bool = False


@dataclass(frozen=True)
class Layer:
    """Named as in the file. `LAYER` has the meanings and units."""

    wave: str = "square"
    freq: float = 440.0
    sustain: float = 0.05
    decay: float = 0.15
    gain: float = 0.5
    freq_end: float = 0.0
    slide: float = 0.0
    arp: float = 0.0
    arp_at: float = 0.0
    vib_depth: float = 0.0
    vib_rate: float = 0.0
    delay: float = 0.0
    attack: float = 0.002
    release: float = 0.0
    sustain_level: float = 1.0
    punch: float = 0.0
    duty: float = 0.5
    lowpass: float = 0.0
    lp_slide: float = 0.0
    q: float = 0.0
    highpass: float = 0.0
    fm_freq: float = 0.0
    fm_index: float = 0.0
    drive: float = 0.0
    sample: Sample | None = None

    @property
    def seconds(self) -> float:
        return self.attack + self.sustain + self.decay + self.release

    @property
    def tail(self) -> float:
        """The time that a resonant filter is given to ring out."""
        return min(0.008 * self.q, 0.12) if self.lowpass and self.q > 0.7 else 0.0

    @property
    def end(self) -> float:
        return self.delay + self.seconds + self.tail

    @property
    def is_noise(self) -> bool:
        return self.wave == "noise" and not self.sample

    @property
    def is_white(self) -> bool:
        return self.is_noise and self.freq >= WHITE_FROM

    @property
    def decays_first(self) -> bool:
        """The envelope is attack, decay, sustain, release, and not attack, sustain, decay."""
        return self.release > 0 or self.sustain_level != 1

    @property
    def stages(self) -> tuple[str, ...]:
        """The envelope's times, in the order that they pass."""
        return ("attack", "decay", "sustain", "release") if self.decays_first else ENVELOPE_TIMES

    def uses(self, name: str) -> bool:
        """Whether a field makes any difference to this layer."""
        match name:
            case "duty":
                return self.wave == "square" and not self.sample
            case "fm_freq" | "fm_index":
                return not (self.is_noise or self.sample)
            case "slide" | "arp" | "vib_depth" | "vib_rate":
                return not self.is_white
            case "arp_at":
                return bool(self.arp) and not self.is_white
            case "lp_slide" | "q":
                return bool(self.lowpass)
        return True

    def scaled(self, pitch: float, length: float, *, divides_slides: bool) -> "Layer":
        changes: dict[str, Any] = {
            name: getattr(self, name) * length for name in (*ENVELOPE_TIMES, "delay", "arp_at")
        }
        if not self.is_white:
            changes |= {name: getattr(self, name) * pitch for name in ("freq", "freq_end", "fm_freq")}
        if divides_slides:
            changes |= {"slide": self.slide / length, "lp_slide": self.lp_slide / length}
        return replace(self, **changes)

    def varied(self, draws: Sequence[float]) -> "Layer":
        """Another take, from four draws between 0 and 1."""
        freq, slide, decay, duty = seed_factors(draws)
        return replace(
            self,
            freq=self.freq * freq,
            freq_end=self.freq_end * freq,
            slide=self.slide * slide,
            decay=self.decay * decay,
            duty=min(max(self.duty * duty, 0.05), 0.95),
        )

    def level(self, times: Array) -> Array:
        """The envelope. Here and below, times count from the layer's start."""
        level, start = np.zeros(len(times)), 0.0
        for name in self.stages:
            seconds = getattr(self, name)
            inside = (times >= start) & (times < start + seconds)
            if inside.any():
                level[inside] = self._stage_level(name, times[inside] - start, seconds)
            start += seconds
        return level

    def _stage_level(self, stage: str, elapsed: Array, seconds: float) -> Array | float:
        left = 1 - elapsed / seconds
        match stage, self.decays_first:
            case "attack", _:
                return 1 - left
            case "sustain", False:
                return 1 + self.punch * left * np.minimum(elapsed / _PUNCH_FADE, 1)
            case "decay", False:
                return left**2
            case "decay", True:
                return self.sustain_level + (1 - self.sustain_level) * left
            case "sustain", True:
                return self.sustain_level + self.punch
        return self.sustain_level * left**2

    def sweep(self, times: Array) -> Array:
        """The frequency before its jump, its vibrato and its limits."""
        if self.freq_end and self.seconds:
            shares = times / max(self.seconds, 1 / RATE)
            return self.freq * _octaves((math.log2(self.freq_end) - math.log2(self.freq)) * shares)
        return self.freq * _octaves(self.slide * times)

    def frequency(self, times: Array) -> Array:
        hertz = self.sweep(times)
        if self.arp:
            hertz[times >= self.arp_at] *= self.arp
        if self.vib_depth:
            hertz *= 1 + self.vib_depth * np.sin(2 * np.pi * self.vib_rate * times)
        return np.clip(hertz, LOWEST, WHITE if self.is_noise else HIGHEST)

    def cutoff(self, times: Array) -> Array:
        return np.clip(self.lowpass * _octaves(self.lp_slide * times), LOWEST, HIGHEST)


def seed_factors(draws: Sequence[float]) -> list[float]:
    """What a seed multiplies a layer's frequency, slide, decay and duty by."""
    return [1 + (2 * float(draw) - 1) * spread for draw, spread in zip(draws, _SEED_SPREADS, strict=True)]


def _octaves(octaves: Array) -> Array:
    return np.exp2(np.clip(octaves, -_MOST_OCTAVES, _MOST_OCTAVES))


_DEFAULTS = {field.name: field.default for field in fields(Layer)}


def _number(
    name: str, help_text: str, unit: str = "", low: float | None = 0, high: float | None = None
) -> Field:
    return Field(name, Kind.F64, _DEFAULTS[name], help_text, low=low, high=high, unit=unit)


LAYER = Schema(
    "layer",
    "A wave with an envelope and filters. A sound is the sum of its layers.",
    (
        Field("wave", Kind.ENUM, 0, "The shape of the wave.", choices=WAVES),
        _number("freq", "The pitch at the start. Noise is white from 24000 up.", "Hz"),
        _number("freq_end", "The pitch at the end, in place of a slide.", "Hz"),
        _number("slide", "How fast the pitch rises, or falls if negative.", "oct/s", low=None),
        _number("arp", "The pitch jumps by this factor. 0 is off.", "×"),
        _number("arp_at", "When the pitch jumps.", "s"),
        _number("vib_depth", "The vibrato, as a share of the pitch."),
        _number("vib_rate", "How fast the vibrato is.", "Hz"),
        _number("delay", "The silence before the layer.", "s"),
        _number("attack", "The time that it takes to rise.", "s"),
        _number("sustain", "The time that it holds.", "s"),
        _number("decay", "The time that it takes to die away, or to fall to its sustain level.", "s"),
        _number("release", "A last fade. With one, the decay comes before the sustain.", "s"),
        _number("sustain_level", "The level held. Below 1, the decay comes before the sustain.", high=1),
        _number("punch", "Extra level at the start of the sustain."),
        _number("duty", "The share of each period for which a square is high.", low=0.01, high=0.99),
        _number("lowpass", "What is above this is cut. 0 is off.", "Hz"),
        _number("lp_slide", "How fast the low-pass opens, or closes if negative.", "oct/s", low=None),
        _number("q", "The low-pass's resonance. 0 is a gentler filter with none."),
        _number("highpass", "What is below this is cut. 0 is off.", "Hz"),
        _number("fm_freq", "The pitch of a sine that modulates the wave.", "Hz"),
        _number("fm_index", "How far that sine moves the wave's phase.", "rad", low=None),
        _number("drive", "Saturation. 0 is off."),
        _number("gain", "The layer's level.", "×"),
    ),
)
