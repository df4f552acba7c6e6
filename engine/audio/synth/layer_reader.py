"""Reads one `layer` block, and warns of what will not sound as it reads."""

import re
from dataclasses import replace
from typing import Any

from engine.audio.clips.clip import LOUDEST_SAMPLE
from engine.audio.clips.decoding import MAX_RATE
from engine.audio.clips.files import check_sound
from engine.audio.synth.layers import LAYER, WAVES, WHITE, Layer, Sample
from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.saving import stamp_of
from engine.ogt.schema import BadValue, Field, Kind, Schema, nearest_name, report_unknown
from engine.ogt.spelling import spell_number
from engine.ogt.tokens import excerpt

LAYER_KEYS = ("layer", "synth")

_NAMES = {
    **{re.sub("_(.)", lambda letter: letter[1].upper(), name): name for name in LAYER.by_name},
    **{name: name for name in LAYER.by_name},
    "resonance": "q",
}
_WAVES = {**{wave: wave for wave in WAVES}, "sin": "sine", "sawtooth": "saw", "tri": "triangle"}
_ABOVE_ZERO = ("freq", "freq_end")
_SAMPLE = Schema(
    "sample",
    "A recording that a layer plays in place of a wave.",
    (
        Field("reference", Kind.F64, 440.0, "The pitch at which it plays as recorded.", low=1e-3, unit="Hz"),
        Field("looping", Kind.BOOL, False, "It repeats until the layer ends."),
        Field("rate", Kind.F64, 48_000.0, "Of its `samples`.", low=1, high=MAX_RATE, unit="Hz"),
    ),
)


def lines_of(layer: Entry, name: str) -> list[Entry]:
    """Those that set a field, however they spell it. The last counts."""
    return [line for line in layer.children if _NAMES.get(line.key) == name]


def read_layer(entry: Entry, assets: Assets, report: Report) -> Layer:
    """A faulty line is reported, and its default stands."""
    if not entry.has_block:
        fix = "End the line with `{`, and put `}` on a line below."
        report.error(entry, "no-block", "A layer needs a block, even an empty one.", fix)
    values: dict[str, Any] = {"wave": _read_wave(entry, report)} if entry.values else {}
    for line in entry.children:
        name = _NAMES.get(line.key)
        if name == "wave":
            values[name] = _read_wave(line, report)
        elif name:
            values[name] = _read_number(line, LAYER.by_name[name], report)
        elif line.key == "sample" and entry.document.is_declaration:
            values["sample"] = _read_sample(line, assets, report)
        else:
            report_unknown(report, line, "a line of a layer", LAYER.by_name)
    layer = Layer(**values)
    if layer.sample and layer.fm_freq and layer.fm_index:
        line = lines_of(entry, "fm_index")[-1]
        report.error(line, "bad-value", "A sample cannot use FM.", "Remove this.", *edits.remove(line))
    _warn_of_traps(entry, layer, report)
    return layer


def _read_wave(entry: Entry, report: Report) -> str:
    written = " ".join(value.name or value.spelling for value in entry.values)
    if written not in _WAVES:
        meant = nearest_name(written, WAVES)
        fix = f"Change it to `{meant}`." if meant else f"Use one of: {', '.join(WAVES)}."
        repair = edits.set_values(entry, [meant]) if meant else ()
        report.error(entry.value_place(), "unknown-wave", f"{excerpt(written)} is not a wave.", fix, *repair)
    return _WAVES.get(written, Layer.wave)


def _read_number(line: Entry, field: Field, report: Report) -> float:
    try:
        value = field.checked(field.parse(line.values))
        if value == 0 and field.name in _ABOVE_ZERO:
            raise BadValue(f"`{field.name}` must be above 0.")
    except BadValue as error:
        example = spell_number(Layer.freq if field.name in _ABOVE_ZERO else field.default)
        report.error(line.value_place(), "bad-value", str(error), f"For example: `{field.name} {example}`.")
        return field.default
    return value


def _read_sample(entry: Entry, assets: Assets, report: Report) -> Sample:
    listed = entry.first("samples")
    settings = _SAMPLE.read(replace(entry, children=[c for c in entry.children if c is not listed]), report)
    message = (
        "How Origin plays a sample is unconfirmed. Here it runs at `freq` ÷ `reference` times its speed."
    )
    report.warning(entry, "unconfirmed", message, "Listen to it in the game too.")
    if entry.values:
        if path := assets.find(entry, report):
            check_sound(path, assets, report)
        return Sample(entry.name or "", path, path and stamp_of(path), **settings)
    values = listed.numbers if listed else ()
    if not values or max(map(abs, values)) > LOUDEST_SAMPLE:
        message = "`samples` is empty, or is far past full scale."
        report.error(listed or entry, "bad-value", message, "List numbers from −1 to 1.")
    return Sample(values=values, **settings)


def _warn_of_traps(entry: Entry, layer: Layer, report: Report) -> None:
    if layer.is_noise and not lines_of(entry, "freq"):
        message = "Noise with no `freq` is a 440 Hz rumble, not a hiss."
        fix = f"Add `freq {WHITE:g}` for white noise, or `freq 440` to keep the rumble."
        report.warning(entry, "noise-rumble", message, fix, *edits.put(entry, "freq", [f"{WHITE:g}"]))
    if layer.freq_end and layer.slide:
        line, message = (
            lines_of(entry, "slide")[-1],
            "`slide` does nothing, as the layer has an end frequency.",
        )
        report.warning(line, "no-effect", message, "Remove it.", *edits.remove(line))
    if layer.release and layer.sustain_level == 1 and layer.decay:
        message = "With a `release`, the decay only falls to the sustain level, so here it does not fall."
        fix = "Lower the sustain level, write `decay 0`, or remove `release`."
        report.warning(lines_of(entry, "release")[-1], "envelope-order", message, fix)
    if 0 < layer.sustain_level < 1 and not layer.release:
        message = "With a sustain level, the decay comes before the sustain, so the layer ends abruptly."
        line = lines_of(entry, "sustain_level")[-1]
        report.warning(
            line, "envelope-order", message, "Add a `release`.", *edits.put(entry, "release", ["0.1"])
        )
