"""Edits of a `type sfx` file. Of repeated lines the last counts, so that is the one changed."""

from collections.abc import Mapping
from typing import Any

from engine.audio.synth.layer_reader import LAYER_KEYS, lines_of
from engine.audio.synth.layers import LAYER, Layer
from engine.audio.synth.presets import PRESETS
from engine.audio.synth.recipe import SFX, layer_text
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Splice
from engine.ogt.spelling import quote, spell_number


def retune(document: Document, name: str, value: Any) -> edits.Edit:
    spellings = [quote(value)] if name == "preset" else SFX.by_name[name].spell(value)
    lines = document.root.all(name)
    if lines:
        return edits.set_values(lines[-1], spellings)
    return edits.insert(document.root, " ".join([name, *spellings]), _first_layer(document))


def open_preset(document: Document, preset: str) -> edits.Edit:
    """Swap the preset for its layers, which sound the same. Comments stay."""
    layers = "\n".join(map(layer_text, PRESETS[preset].layers))
    removals = [splice for line in document.root.all("preset") for splice in _remove_line(line)]
    return [*edits.insert(document.root, layers, _first_layer(document)), *removals]


def add_layer(document: Document, layer: Layer) -> edits.Edit:
    return edits.insert(document.root, layer_text(layer))


def set_layer(layer: Entry, values: Mapping[str, Any]) -> edits.Edit:
    """A value that is its field's default loses its line, but for the frequency."""
    changes: list[Splice] = []
    added = []
    for name, value in values.items():
        lines = lines_of(layer, name)
        spelling = value if name == "wave" else spell_number(value)
        if name == "wave":
            changes += edits.set_values(lines[-1] if lines else layer, [spelling])
        elif value == LAYER.by_name[name].default and name != "freq":
            changes += [splice for line in lines for splice in _remove_line(line)]
        elif lines:
            changes += edits.set_values(lines[-1], [spelling])
        else:
            added.append(f"{name} {spelling}")
    return [*changes, *(edits.insert(layer, "\n".join(added)) if added else ())]


def _first_layer(document: Document) -> int | None:
    return next((entry.index for entry in document.root.all(*LAYER_KEYS)), None)


def _remove_line(line: Entry) -> edits.Edit:
    """What the user has written above it stays."""
    return edits.replace(line, "\n".join(edits.source(line).splitlines()[:-1]))
