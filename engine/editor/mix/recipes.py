"""The usual moves of mixing a game, each as the bus settings that make it."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from engine.audio.analysis.levels import CLIP_LEVEL, gain_of
from engine.audio.components import MASTER_BUS, SFX_BUS
from engine.audio.mix.description import Mix, Values
from engine.audio.mix.export.fitting import ancestry
from engine.editor.mix import blocks
from engine.editor.mix.editor import MixEditor
from engine.editor.mix.rendering import Mixdown, Renderer
from engine.ogt.document import Document
from engine.ogt.problems import Severity
from engine.progress import Progress
from engine.project.session import Session

Settings: TypeAlias = Mapping[str, Values]
"""By bus."""
_Lines: TypeAlias = dict[str, dict[str, list[str] | None]]
"""By bus and field, the values that a file had. None is a missing line."""
_NO_BLOCK = ""
"""Among a bus's fields, it says that the file had no block for the bus."""


class MixRecipe(NamedTuple):
    title: str
    help: str
    settings: Callable[[MixEditor], Settings]


_MUFFLED = {"lowpass": 900, "bypassLowpass": False}
_RADIO = {"highpass": 400, "lowpass": 3000, "bypassHighpass": False, "bypassLowpass": False}
_COMPRESSOR = {"release": 0.15, "bypassCompressor": False}
_DEEPEST_CUT = 24
"""In dB."""


def _ducking(under: int, depth: float) -> dict[str, Any]:
    return {"duck": True, "duckBus": under, "duckDepth": depth, "duckRelease": 0.45}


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


_LIMITER = {**_COMPRESSOR, "threshold": -3, "ratio": 20, "attack": 0, "makeup": 0}
_NEVER_CLIP = MixRecipe(
    "Never clip",
    "A fast limiter on master. Its fader comes down only if the run would still clip, and only that far.",
    lambda _: {"master": _LIMITER},
)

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
    _NEVER_CLIP,
    MixRecipe(
        "Dialogue on top",
        "Music, effects and ambience drop by 12 dB under the dialogue bus, or under ui if there is none.",
        _dialogue_on_top,
    ),
)


class Recipes:
    """It remembers the lines that each recipe replaced, so that taking it out puts them back."""

    def __init__(self, session: Session) -> None:
        self._session, self._editor = session, session.model(MixEditor)
        self._replaced = session.view_state.keep("recipes", dict[str, _Lines], lambda: self._replaced) or {}

    def is_in(self, recipe: MixRecipe) -> bool:
        present = {bus.name: bus.settings for bus in self._editor.mix.buses}
        return all(present[bus].items() >= new.items() for bus, new in recipe.settings(self._editor).items())

    def toggle(self, recipe: MixRecipe) -> None:
        if recipe is _NEVER_CLIP and not self.is_in(recipe):
            if mix_down := self._session.model(Renderer).mixdown():
                work = partial(_least_cut, self._editor.mix.with_bus("master", **_LIMITER), mix_down)
                self._session.jobs.start(self, "Looking for clipping", work, self._limit_master)
                return
            self._session.notify("The limiter is on. With no stage to run, it has not been tried.")
        self._switch(recipe, recipe.settings(self._editor))

    def _limit_master(self, cut: int | None) -> None:
        if self.is_in(_NEVER_CLIP):
            return
        fader = {"volume": _lowered(self._editor.mix, cut)} if cut else {}
        self._switch(_NEVER_CLIP, {"master": {**_LIMITER, **fader}})
        if cut is None:
            message = "The limiter is on, but the run clips wherever the master's own fader is."
            self._session.notify(f"{message} Lower the loudest bus, or its makeup.", Severity.WARNING)
        elif cut:
            message = (
                f"The limiter is on, and the master is {cut} dB lower: some sounds start too fast for it."
            )
            self._session.notify(f"{message} Now the run does not clip.")
        else:
            self._session.notify("The limiter is on, and the run does not clip. The fader has not moved.")

    def _switch(self, recipe: MixRecipe, settings: Settings) -> None:
        editor = self._editor

        def key() -> str:
            assert editor.path
            return f"{self._session.project.assets.name_of(editor.path)}: {recipe.title}"

        def apply(document: Document) -> Document:
            self._replaced[key()] = {bus: _lines(document, bus, values) for bus, values in settings.items()}
            for bus, values in settings.items():
                document = blocks.with_fields(document, [f"bus {bus}"], editor.bus_schema, values)
            return document

        def take_out(document: Document) -> Document:
            replaced = self._replaced.get(key(), {})
            for bus, values in settings.items():
                heads, lines = [f"bus {bus}"], replaced.get(bus, {})
                for name in filter(None, {**values, **lines}):
                    document = blocks.with_line(document, heads, name, lines.get(name))
                if _NO_BLOCK in lines and (added := blocks.find(document.root, heads)) and not added.children:
                    document = blocks.without(document, heads)
            return document

        is_in = self.is_in(recipe)
        editor.edit(f"{'Remove' if is_in else 'Apply'} {recipe.title}", take_out if is_in else apply)
        editor.select_bus(next(iter(settings)))


def _lowered(mix: Mix, cut: int) -> float:
    return float(f"{mix.buses[MASTER_BUS].settings['volume'] * gain_of(-cut):.4g}")


def _least_cut(mix: Mix, mix_down: Mixdown, progress: Progress) -> int | None:
    """In whole dB. A compressor takes half a millisecond to act, so only a fader can hold back an onset."""

    def is_clean(cut: int) -> bool:
        samples = mix_down(mix.with_bus("master", volume=_lowered(mix, cut)), progress).samples
        return bool(np.abs(samples).max() < CLIP_LEVEL)

    cut = 0 if is_clean(0) else bisect_left(range(_DEEPEST_CUT + 1), True, 1, key=is_clean)
    return cut if cut <= _DEEPEST_CUT else None


def _lines(document: Document, bus: str, values: Values) -> dict[str, list[str] | None]:
    if (block := blocks.find(document.root, [f"bus {bus}"])) is None:
        return dict.fromkeys([_NO_BLOCK, *values])
    return {name: list(line.spellings) if (line := block.first(name)) else None for name in values}
