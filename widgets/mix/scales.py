"""How a value lies along a fader, a knob or an axis, and how it is written and typed."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from engine.audio.analysis.levels import decibels, gain_of, level_text
from engine.audio.analysis.spectrum import HIGHEST_HERTZ, LOWEST_HERTZ
from engine.audio.components import MAX_FEEDBACK
from engine.audio.laws import EQ_BANDS
from engine.audio.mix.description import BUS

_DIGITS = 3
_LOUDEST_TYPED = 120.0


def _number(text: str, suffix: str) -> float:
    return float(text.lower().replace("−", "-").replace("∞", "inf").replace(",", ".").removesuffix(suffix))


def _read_hertz(text: str) -> float:
    text = text.lower().removesuffix("hz")
    return _number(text, "k") * (1000 if text.endswith("k") else 1)


def _read_time(text: str) -> float:
    is_seconds = text.endswith("s") and not text.endswith("ms")
    return _number(text, "s") if is_seconds else _number(text, "ms") / 1000


class Unit(NamedTuple):
    show: Callable[[float], str]
    read: Callable[[str], float]
    """Raises `ValueError`."""


GAIN = Unit(
    lambda gain: f"{level_text(decibels(gain))} dB",
    lambda text: gain_of(min(_number(text, "db"), _LOUDEST_TYPED)),
)
DECIBELS = Unit(lambda level: f"{level_text(level, signed=False)} dB", lambda text: _number(text, "db"))
HERTZ = Unit(lambda hertz: f"{hertz:.0f} Hz" if hertz < 1000 else f"{hertz / 1000:.3g} kHz", _read_hertz)
TIME = Unit(lambda time: f"{time * 1000:.3g} ms" if time < 1 else f"{time:.3g} s", _read_time)
PERCENT = Unit(lambda share: f"{share * 100:.0f} %", lambda text: _number(text, "%") / 100)
RATIO = Unit(lambda ratio: f"{ratio:.3g} : 1", lambda text: _number(text.partition(":")[0], ""))
FACTOR = Unit(lambda factor: f"{factor:.3g} ×", lambda text: _number(text, "×"))
METRES = Unit(lambda metres: f"{metres:.3g} m", lambda text: _number(text, "m"))
NUMBER = Unit(lambda number: f"{number:.3g}", lambda text: _number(text, ""))
SEMITONES = Unit(lambda steps: f"{steps:.3g} st", lambda text: _number(text, "st"))
COUNT = Unit(lambda count: f"{count:.0f}", lambda text: round(_number(text, "")))


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    unit: Unit
    power: float = 1.0
    """Above 1 it gives small values more room. 0 makes the scale logarithmic."""
    off_at: float | None = None
    """The end, 0 or 1, at which the value is 0 and means that the effect is off."""
    decimals: int = 4

    def share(self, value: Any) -> Any:
        """How far along a value lies, from 0 to 1. It takes arrays too."""
        inside = np.minimum(np.maximum(value, self.low), self.high)
        if self.power:
            return ((inside - self.low) / (self.high - self.low)) ** (1 / self.power)
        return np.log(inside / self.low) / math.log(self.high / self.low)

    def position(self, value: float) -> float:
        """Where a control stands for a value, which may be off."""
        return self.off_at if self.off_at is not None and not value else float(self.share(value))

    def spread(self, share: Any) -> Any:
        """The exact values at shares of the way along."""
        if self.power:
            return self.low + (self.high - self.low) * share**self.power
        return self.low * (self.high / self.low) ** share

    def value(self, share: float) -> float:
        """The value for a control's position, rounded so that a drag leaves no noise in a file."""
        share = min(max(share, 0), 1)
        return (
            0.0 if share == self.off_at else round(float(f"{self.spread(share):.{_DIGITS}g}"), self.decimals)
        )

    def text(self, value: float) -> str:
        return "Off" if self.off_at is not None and not value else self.unit.show(value)

    def parse(self, text: str) -> float:
        """A typed value, brought into range. Raises `ValueError`."""
        typed = "".join(text.lower().split())
        if self.off_at is not None and typed in ("off", "0"):
            return 0.0
        value = self.unit.read(typed)
        if math.isnan(value):
            raise ValueError(text)
        return round(min(max(value, self.low), self.high), self.decimals)


FADER = Scale(0, 2, GAIN, power=4)
FREQUENCY = Scale(LOWEST_HERTZ, HIGHEST_HERTZ, HERTZ, power=0)
SHARE = Scale(0, 1, PERCENT, decimals=2)


def clock_text(seconds: float, decimals: int) -> str:
    minutes, rest = divmod(round(seconds, decimals), 60)
    return (
        f"{minutes:.0f}:{rest:0{decimals + 3 if decimals else 2}.{decimals}f}"
        if minutes
        else f"{rest:.{decimals}f} s"
    )


def _bus_scale(name: str, unit: Unit, **shape: float) -> Scale:
    field = BUS.by_name[name]
    return Scale(
        field.low or 0, field.high or 0, unit, decimals=1 if unit in (DECIBELS, RATIO) else 4, **shape
    )


BUS_SCALES = {
    "highpass": Scale(FREQUENCY.low, FREQUENCY.high, HERTZ, power=0, off_at=0, decimals=0),
    "lowpass": Scale(FREQUENCY.low, FREQUENCY.high, HERTZ, power=0, off_at=1, decimals=0),
    "threshold": _bus_scale("threshold", DECIBELS, off_at=1),
    "ratio": _bus_scale("ratio", RATIO, power=0),
    "makeup": _bus_scale("makeup", DECIBELS),
    "duckDepth": _bus_scale("duckDepth", DECIBELS, power=1.6),
    "duckThreshold": _bus_scale("duckThreshold", DECIBELS),
    **dict.fromkeys(("reverb", "distortionMix", "delayMix"), SHARE),
    "distortion": Scale(0, 1, PERCENT, off_at=0, decimals=2),
    "delay": _bus_scale("delay", TIME, power=2, off_at=0),
    "delayFeedback": Scale(0, MAX_FEEDBACK, PERCENT, decimals=2),
    "eqMidQ": Scale(0.1, 10, NUMBER, power=0, decimals=2),
    **{band: _bus_scale(band, DECIBELS) for band in EQ_BANDS},
    **{f"{band}Freq": replace(_bus_scale(f"{band}Freq", HERTZ, power=0), decimals=0) for band in EQ_BANDS},
    **{
        name: _bus_scale(name, TIME, power=3)
        for name in ("attack", "release", "duckAttack", "duckRelease", "duckHold")
    },
}
