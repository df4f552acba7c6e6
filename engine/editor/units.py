"""The fields that a file stores in one unit and a designer thinks of in another."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from engine.audio import components as audio
from engine.audio.analysis.levels import decibels
from engine.audio.mix.description import BUS
from engine.audio.releases import for_release
from engine.ogt.schema import Field, Schema

SILENT_DB = -80.0
"""The lowest level on offer. It stands for a gain of 0."""


class Unit(NamedTuple):
    name: str
    shown: Callable[[float], float]
    stored: Callable[[float], float]


DECIBELS = Unit(
    "dB",
    lambda gain: max(round(decibels(gain), 1), SILENT_DB),
    lambda level: float(f"{10 ** (level / 20):.4g}") if level > SILENT_DB else 0.0,
)
DEGREES = Unit("°", lambda angle: round(math.degrees(angle), 1), lambda angle: round(math.radians(angle), 4))


def _fields(unit: Unit, schema: Schema, *names: str) -> dict[Field, Unit]:
    return {for_release(schema, is_late).by_name[name]: unit for name in names for is_late in (False, True)}


# Blocks that borrow one of these fields, such as a stem's volume, are covered too.
_UNITS = {
    **_fields(DECIBELS, audio.AUDIO_SOURCE, "volume", "outerGain"),
    **_fields(DECIBELS, audio.AUDIO_PLAYBACK, "gain"),
    **_fields(DECIBELS, audio.AUDIO_LISTENER, "volume"),
    **_fields(DECIBELS, audio.AUDIO_BUS_NODE, "volume"),
    **_fields(DECIBELS, audio.AUDIO, *audio.ORIGIN_BUSES, "occlusionGain"),
    **_fields(DECIBELS, BUS, "volume"),
    **_fields(DEGREES, audio.AUDIO_SOURCE, "innerAngle", "outerAngle"),
}


def unit_of(field: Field) -> Unit | None:
    """None for a field that is shown as it is stored."""
    return next((unit for known, unit in _UNITS.items() if known == field), None)


def as_shown(field: Field) -> Field:
    """With its range and default in the designer's unit."""
    if (unit := unit_of(field)) is None:
        return field
    low, high = (None if end is None else unit.shown(end) for end in (field.low, field.high))
    help_text = field.help.replace("linear gain", "gain")
    return replace(
        field, default=unit.shown(field.default), low=low, high=high, unit=unit.name, help=help_text
    )
