"""The layers of the procedural sound being tuned."""

import math
import random
from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

from psygnal import Signal

from engine.audio.synth.editing import add_layer, open_preset, set_layer
from engine.audio.synth.layer_reader import LAYER_KEYS
from engine.audio.synth.layers import LAYER, WHITE, Layer
from engine.editor.bindings import title_of
from engine.editor.mix.pads import Pads
from engine.editor.mix.sound_saving import SoundSaving
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.project.session import Session

NEW_LAYERS = {
    "Tone": Layer("square", 440, 0.05, 0.15, 0.25),
    "Thump": Layer("sine", 130, 0.02, 0.25, 0.45, freq_end=45, punch=0.4),
    "Ring": Layer("sine", 880, 0, 0.6, 0.2, fm_freq=1230, fm_index=1.5),
    "Crack": Layer("noise", WHITE, 0.005, 0.06, 0.3, attack=0.0005, highpass=1800),
    "Hiss": Layer("noise", WHITE, 0.05, 0.3, 0.3, lowpass=5000, lp_slide=-4),
    "Rumble": Layer("noise", 600, 0.1, 0.7, 0.35, lowpass=500, lp_slide=-1),
}
_USUAL_VIBRATO = 8.0
_MUTATION_OCTAVES = {
    "freq": 0.5, "freq_end": 0.5, "slide": 0.6, "attack": 0.5, "sustain": 0.5, "decay": 0.5, "release": 0.5,
    "lowpass": 0.7, "lp_slide": 0.6, "highpass": 0.5, "duty": 0.4, "vib_rate": 0.4, "fm_freq": 0.3,
}  # fmt: skip
"""How far either way a mutation scales each number."""


class LayerRow(NamedTuple):
    place: int
    layer: Layer
    is_muted: bool
    is_soloed: bool
    is_silent: bool

    @property
    def title(self) -> str:
        layer = self.layer
        if layer.sample:
            return layer.sample.path.name if layer.sample.path else "Sample"
        return "White noise" if layer.is_white else f"{layer.wave.title()} {layer.freq:.0f} Hz"


class LayerEditor:
    """A preset's layers are shown as any others. The first edit writes them out in the preset's place."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session, self._pads, self._saving = session, session.model(Pads), session.model(SoundSaving)
        self._selected = 0
        self._pads.changed.connect(self.changed)

    @property
    def layers(self) -> tuple[Layer, ...]:
        return self._pads.recipe.all_layers

    @property
    def rows(self) -> list[LayerRow]:
        pads = self._pads
        return [
            LayerRow(place, layer, place in pads.muted, place in pads.soloed, place in pads.silent)
            for place, layer in enumerate(self.layers)
        ]

    @property
    def selected(self) -> int:
        return max(min(self._selected, len(self.layers) - 1), 0)

    @property
    def layer(self) -> Layer | None:
        """None only in a loop, which has no layers of its own."""
        return self.layers[self.selected] if self.layers else None

    @property
    def can_remove(self) -> bool:
        return len(self.layers) > (not self._pads.recipe.loop)

    def select(self, place: int) -> None:
        self._selected = place
        self.changed.emit()

    def toggle_mute(self, place: int) -> None:
        self._pads.listen_to(self._pads.muted ^ {place}, self._pads.soloed)

    def toggle_solo(self, place: int) -> None:
        self._pads.listen_to(self._pads.muted, self._pads.soloed ^ {place})

    def set(self, values: Mapping[str, Any], gesture: Hashable = None) -> None:
        """Change the selected layer."""
        label = f"Change {title_of(next(iter(values))).lower()}"
        values = {**_implied(self.layer or Layer(), values), **values}
        self._edit(label, lambda document: set_layer(self._block(document), values), gesture)

    def set_wave(self, wave: str) -> None:
        """Noise starts white, since at a note's frequency it would be a rumble."""
        if (layer := self.layer) and wave != layer.wave:
            pitch = {"freq": WHITE} if wave == "noise" else {"freq": Layer.freq} if layer.is_white else {}
            self.set({"wave": wave, **pitch})

    def add(self, kind: str) -> None:
        """One of `NEW_LAYERS`."""
        self._edit("Add a layer", lambda document: add_layer(document, NEW_LAYERS[kind]))
        self.select(len(self.layers) - 1)

    def duplicate(self) -> None:
        def copied(document: Document) -> edits.Edit:
            return edits.insert(document.root, edits.source(self._block(document)))

        if self.layer:
            self._edit("Duplicate a layer", copied)
            self.select(len(self.layers) - 1)

    def remove(self) -> None:
        if self.can_remove:
            self._edit("Remove a layer", lambda document: edits.remove(self._block(document)))

    def mutate(self, chance: random.Random | None = None) -> None:
        """Nudge the numbers of every layer that is heard, so that a muted one stays as it is."""
        changes = {
            r.place: _mutation(r.layer, chance or random.Random()) for r in self.rows if not r.is_silent
        }

        def mutated(document: Document) -> edits.Edit:
            blocks = document.root.all(*LAYER_KEYS)
            return [splice for at, values in changes.items() for splice in set_layer(blocks[at], values)]

        self._edit("Mutate the sound", mutated)

    def _block(self, document: Document) -> Entry:
        return document.root.all(*LAYER_KEYS)[self.selected]

    def _edit(self, label: str, change: Callable[[Document], edits.Edit], gesture: Hashable = None) -> None:
        pads, recipe = self._pads, self._pads.recipe
        # Layers would stop the game's own file from cooking, so they go into a copy.
        spared = pads.path if not (recipe.layers or self._saving.cooks_layers or self._saving.wav) else None
        with self._session.complaining():
            document = pads.document
            if recipe.preset and not recipe.loop:
                document = edits.apply(document, open_preset(document, recipe.preset))
            pads.replace(label, edits.apply(document, change(document)), gesture, as_draft=bool(spared))
            if spared:
                self._session.notify(
                    f"This is a draft now. {spared.name} is unchanged, so that it still cooks."
                )


def slide_of(layer: Layer) -> float:
    """In octaves a second, whichever way the layer gives it."""
    if layer.freq_end and layer.seconds:
        return (math.log2(layer.freq_end) - math.log2(layer.freq)) / layer.seconds
    return layer.slide


def _implied(layer: Layer, values: Mapping[str, Any]) -> dict[str, float]:
    """What else must change for new values to be heard."""
    implied: dict[str, float] = {"freq_end": 0} if "slide" in values else {}
    if values.get("vib_depth") and not layer.vib_rate:
        implied["vib_rate"] = _USUAL_VIBRATO
    if values.get("fm_index") and not layer.fm_freq:
        implied["fm_freq"] = layer.freq
    if values.get("arp") and not (layer.arp or layer.arp_at):
        implied["arp_at"] = round(layer.seconds / 3, 3)
    return implied


def _mutation(layer: Layer, chance: random.Random) -> dict[str, float]:
    """What is off stays off, and hiss stays hiss."""
    return {
        name: LAYER.by_name[name].clamp(float(f"{value * 2 ** chance.uniform(-octaves, octaves):.3g}"))
        for name, octaves in _MUTATION_OCTAVES.items()
        if (value := getattr(layer, name)) and layer.uses(name) and not (name == "freq" and layer.is_white)
    }
