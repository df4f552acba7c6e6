"""The usual moves of mixing a game, each as the bus settings that make it."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from engine.audio.components import MASTER_BUS, SFX_BUS
from engine.audio.mix.description import Values
from engine.audio.mix.export.fitting import ancestry
from engine.editor.mix import blocks
from engine.editor.mix.editor import MixEditor
from engine.ogt.document import Document
from engine.project.session import Session

Settings: TypeAlias = Mapping[str, Values]
"""By bus."""
_Lines: TypeAlias = dict[str, dict[str, list[str] | None] | None]
"""By bus and field, the values that a file had. None is a missing block or line."""


class MixRecipe(NamedTuple):
    title: str
    help: str
    settings: Callable[[MixEditor], Settings]


_MUFFLED = {"lowpass": 900, "bypassLowpass": False}
_RADIO = {"highpass": 400, "lowpass": 3000, "bypassHighpass": False, "bypassLowpass": False}
_COMPRESSOR = {"release": 0.15, "bypassCompressor": False}
_HEADROOM = 0.45
"""The compressor takes half a millisecond to act, so only the fader can hold back a sound's first samples."""


def _ducking(under: int, depth: float) -> dict[str, Any]:
    return {"duck": True, "duckBus": under, "duckDepth": depth, "duckRelease": 0.45}


def _never_clip(editor: MixEditor) -> Settings:
    volume = min(editor.mix.buses[0].settings["volume"], _HEADROOM)
    return {
        "master": {**_COMPRESSOR, "volume": volume, "threshold": -3, "ratio": 20, "attack": 0, "makeup": 0}
    }


def _dialogue_on_top(editor: MixEditor) -> Settings:
    used = [bus.name for bus in editor.buses_in_use]
    key = editor.mix.bus_names.index("dialogue" if "dialogue" in used else "ui")
    spared = {
        "master",
        "ui",
        "voice",
        *(editor.mix.bus_names[number] for number in ancestry(editor.mix, key)),
    }
    tops = [bus.name for bus in editor.buses_in_use if bus.settings["parent"] == MASTER_BUS]
    return {bus: _ducking(key, 12) for bus in tops if bus not in spared}


RECIPES = (
    MixRecipe(
        "Music under effects",
        "The music drops by 10 dB whenever an effect sounds.",
        lambda _: {"music": _ducking(SFX_BUS, 10)},
    ),
    MixRecipe(
        "Muffled",
        "Under water or behind a pause menu: music and effects lose all above 900 Hz.",
        lambda _: {"music": _MUFFLED, "sfx": _MUFFLED},
    ),
    MixRecipe(
        "Radio", "Music and effects keep only 400 Hz to 3 kHz.", lambda _: {"music": _RADIO, "sfx": _RADIO}
    ),
    MixRecipe(
        "Room",
        "A fifth of the effects goes to the reverb, and the music stays dry.",
        lambda _: {"sfx": {"reverb": 0.2, "bypassReverb": False}, "music": {"reverb": 0}},
    ),
    MixRecipe(
        "Even out",
        "A compressor brings loud and quiet effects closer together.",
        lambda _: {"sfx": {**_COMPRESSOR, "threshold": -18, "ratio": 3.5, "attack": 0.005, "makeup": 3}},
    ),
    MixRecipe(
        "Never clip",
        "The master comes down to −7 dB to leave room for sudden peaks, and a fast limiter holds the rest.",
        _never_clip,
    ),
    MixRecipe(
        "Dialogue on top",
        "Music, effects and ambience drop by 12 dB under the dialogue bus, or under ui if there is none.",
        _dialogue_on_top,
    ),
)


class Recipes:
    """It remembers the lines that each recipe replaced, so that taking it out puts them back."""

    def __init__(self, session: Session) -> None:
        self._project, self._editor = session.project, session.model(MixEditor)
        self._replaced = session.view_state.keep("recipes", dict[str, _Lines], lambda: self._replaced) or {}

    def is_in(self, recipe: MixRecipe) -> bool:
        present = {bus.name: bus.settings for bus in self._editor.mix.buses}
        return all(present[bus].items() >= new.items() for bus, new in recipe.settings(self._editor).items())

    def toggle(self, recipe: MixRecipe) -> None:
        editor, settings = self._editor, recipe.settings(self._editor)

        def key() -> str:
            assert editor.path
            return f"{self._project.assets.name_of(editor.path)}: {recipe.title}"

        def apply(document: Document) -> Document:
            self._replaced[key()] = {bus: _lines(document, bus, values) for bus, values in settings.items()}
            for bus, values in settings.items():
                document = blocks.with_fields(document, [f"bus {bus}"], editor.bus_schema, values)
            return document

        def take_out(document: Document) -> Document:
            replaced = self._replaced.get(key(), {})
            for bus, values in settings.items():
                heads, lines = [f"bus {bus}"], replaced.get(bus, {})
                for name in values:
                    document = blocks.with_line(document, heads, name, (lines or {}).get(name))
                if lines is None and (added := blocks.find(document.root, heads)) and not added.children:
                    document = blocks.without(document, heads)
            return document

        is_in = self.is_in(recipe)
        editor.edit(f"{'Remove' if is_in else 'Apply'} {recipe.title}", take_out if is_in else apply)
        editor.select_bus(next(iter(settings)))


def _lines(document: Document, bus: str, values: Values) -> dict[str, list[str] | None] | None:
    if (block := blocks.find(document.root, [f"bus {bus}"])) is None:
        return None
    return {name: list(line.spellings) if (line := block.first(name)) else None for name in values}
