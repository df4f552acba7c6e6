"""`file.sfx`. Of a repeated line, `.ogt` takes the last."""

import re

from engine.ogt.document import Entry
from engine.ogt.typescript.lifting import Lifter
from engine.ogt.typescript.mapping import Block, Data, Shape, kind_of
from engine.ogt.typescript.members import KIND, Head, Many, One, line, lines
from engine.ogt.typescript.values import Value
from engine.ogt.typescript.viewing import Row, Viewer
from engine.ogt.typescript.words import BOOL, NAME, NUMBER, NUMBERS, RAW_PATH, TEXT

_LAYER_NUMBERS = (
    "freq freqEnd slide arp arpAt vibDepth vibRate attack sustain decay release delay sustainLevel punch "
    "duty lowpass lpSlide q resonance highpass fmFreq fmIndex drive gain"
)
_PLAYING = line("reference", NUMBER), line("looping", BOOL)
_SAMPLES = {
    "file": Block("sample", "A sample", KIND, Head("source", RAW_PATH, is_required=True), *_PLAYING),
    "pcm": Block(
        "sample",
        "A sample",
        KIND,
        line("rate", NUMBER, is_required=True),
        line("samples", NUMBERS, is_required=True),
        *_PLAYING,
    ),
}


class _Sample(Shape):
    keys = ("sample",)

    def show(self, value: Value, name: str, viewer: Viewer) -> Row | None:
        kind = kind_of(value, "A sample", _SAMPLES, viewer)
        return _SAMPLES[kind].show(value, name, viewer) if kind else None

    def lift(self, entry: Entry, lifter: Lifter) -> Data | None:
        kind = "file" if entry.values else "pcm"
        data = _SAMPLES[kind].lift(entry, lifter)
        return data and {"kind": kind, **data}


class _Wave(Head):
    """`.ogt` has it after `layer`, or on a line of its own, which wins."""

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        return super().lift(entry, data, lifter) and line("wave", NAME, last_wins=True).lift(
            entry, data, lifter
        )


def _either_case(name: str) -> str:
    return f"{re.sub('[A-Z]', lambda capital: f'_{capital[0].lower()}', name)} {name}"


_LAYER = Block(
    "layer synth",
    "A layer",
    _Wave("wave"),
    One("sample", _Sample(), is_foreign=True),
    *(line(name, NUMBER, _either_case(name), last_wins=True) for name in _LAYER_NUMBERS.split()),
    braces=True,
)
SFX = Block(
    "sfx",
    "A sound",
    line("preset", TEXT, last_wins=True),
    *lines(NUMBER, "seed pitch length volume", last_wins=True),
    Many("layers", _LAYER),
)
