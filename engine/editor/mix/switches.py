"""Switching a bus's effects in and out. In a file, an effect is also off while its value is 0."""

from typing import Any

from engine.audio.analysis.levels import decibels, level_text
from engine.audio.components import AUDIO_BUS_FX, FIRST_USER_BUS
from engine.audio.laws import EQ_BANDS
from engine.audio.mix.description import BYPASSES, Bus, Mix
from engine.sim.stage.description import Stage

_BYPASS_OF = {name: bypass for bypass, name in BYPASSES.items()}
_FIRST_VALUES = {
    "highpass": 120,
    "lowpass": 4000,
    "threshold": -18,
    "reverb": 0.2,
    "distortion": 0.2,
    "delay": 0.25,
}
EQUALISER = "equaliser"


def is_on(bus: Bus, effect: str) -> bool:
    """An effect goes by its main field, such as `threshold` or `delay`. The equaliser has three."""
    return any(bus.in_effect[name] for name in (EQ_BANDS if effect == EQUALISER else [effect]))


def switched(bus: Bus, effect: str) -> dict[str, Any]:
    """The settings that turn an effect off and keep its values, or turn it on so that it is heard."""
    if effect == EQUALISER:
        return {_BYPASS_OF[band]: is_on(bus, effect) for band in EQ_BANDS}
    if effect not in _BYPASS_OF:
        return {effect: not is_on(bus, effect)}
    if is_on(bus, effect):
        return {_BYPASS_OF[effect]: True}
    return {effect: bus.settings[effect] or _FIRST_VALUES[effect], _BYPASS_OF[effect]: False}


def replaced_caution(stage: Stage | None, mix: Mix, bus: str) -> str:
    """What to tell a designer whose effects on a bus are not the ones that the stage plays."""
    for entity in stage.entities if stage else ():
        if (own := entity.components.get(AUDIO_BUS_FX.name)) is not None:
            values = AUDIO_BUS_FX.defaults() | dict(own)
            if mix.bus_name(values["userBus" if values["userBus"] >= FIRST_USER_BUS else "bus"]) == bus:
                return f"While the stage plays, the AudioBusFx of {entity.name} replaces these effects."
    return ""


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
