"""Switching a bus's effects in and out. In a file, an effect is also off while its value is 0."""

from typing import Any

from engine.audio.analysis.levels import decibels, level_text
from engine.audio.mix.description import BYPASSES, Bus, Mix

_BYPASS_OF = {name: bypass for bypass, name in BYPASSES.items()}
_FIRST_VALUES = {"highpass": 120, "lowpass": 4000, "threshold": -18, "reverb": 0.2}


def is_on(bus: Bus, effect: str) -> bool:
    """An effect goes by its main field: `highpass`, `lowpass`, `threshold`, `duck`, `reverb` or `effect`."""
    return bool(bus.in_effect[effect])


def switched(bus: Bus, effect: str) -> dict[str, Any]:
    """The settings that turn an effect off and keep its values, or turn it on so that it is heard."""
    if effect not in _BYPASS_OF:
        return {effect: not is_on(bus, effect)}
    if is_on(bus, effect):
        return {_BYPASS_OF[effect]: True}
    return {effect: bus.settings[effect] or _FIRST_VALUES[effect], _BYPASS_OF[effect]: False}


def master_caution(mix: Mix) -> str:
    """What to tell a designer who has moved the master fader while another bus is compressed."""
    master, *others = mix.buses
    volume, compressed = master.settings["volume"], [bus for bus in others if is_on(bus, "threshold")]
    if volume in (0, 1) or not compressed:
        return ""
    bus, level = max(compressed, key=lambda bus: bus.settings["ratio"]), decibels(volume)
    return (
        f"The master acts before the compressor on {bus.name}: above its threshold, {level_text(level)} dB "
        f"gives {level_text(level / bus.settings['ratio'])} dB. Move the threshold too."
    )
