"""The usual moves of mixing a game, each as the bus settings that make it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from engine.audio.components import SFX_BUS, UI_BUS
from engine.audio.mix.description import Mix


class MixRecipe(NamedTuple):
    title: str
    help: str
    buses: Mapping[str, Mapping[str, Any]]

    def is_in(self, mix: Mix) -> bool:
        settings = {bus.name: bus.settings for bus in mix.buses}
        return all(settings[bus].items() >= values.items() for bus, values in self.buses.items())


_UNDER_UI = {"duck": True, "duckBus": UI_BUS, "duckDepth": 12, "duckRelease": 0.45}
_MUFFLED = {"lowpass": 900, "bypassLowpass": False}
_RADIO = {"highpass": 400, "lowpass": 3000, "bypassHighpass": False, "bypassLowpass": False}
_COMPRESSOR = {"release": 0.15, "bypassCompressor": False}

RECIPES = (
    MixRecipe(
        "Music under effects",
        "The music drops by 10 dB whenever an effect sounds.",
        {"music": {"duck": True, "duckBus": SFX_BUS, "duckDepth": 10, "duckRelease": 0.45}},
    ),
    MixRecipe(
        "Muffled",
        "Under water or behind a pause menu: music and effects lose all above 900 Hz.",
        {"music": _MUFFLED, "sfx": _MUFFLED},
    ),
    MixRecipe("Radio", "Music and effects keep only 400 Hz to 3 kHz.", {"music": _RADIO, "sfx": _RADIO}),
    MixRecipe(
        "Room",
        "A fifth of the effects goes to the reverb, and the music stays dry.",
        {"sfx": {"reverb": 0.2, "bypassReverb": False}, "music": {"reverb": 0}},
    ),
    MixRecipe(
        "Even out",
        "A compressor brings loud and quiet effects closer together.",
        {"sfx": {**_COMPRESSOR, "threshold": -18, "ratio": 3.5, "attack": 0.005, "makeup": 3}},
    ),
    MixRecipe(
        "Never clip",
        "A fast limiter holds the master under −1 dB.",
        {"master": {**_COMPRESSOR, "threshold": -1, "ratio": 20, "attack": 0.001, "makeup": 0}},
    ),
    MixRecipe(
        "Dialogue on top",
        "Music and effects drop by 12 dB under whatever plays on the ui bus.",
        {"music": _UNDER_UI, "sfx": _UNDER_UI},
    ),
)
