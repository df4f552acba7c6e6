"""Values and blocks as `.ogt` text, in the form that Origin's writer uses."""

import math
import re
from textwrap import indent

import numpy as np

from engine.ogt.tokens import ESCAPES, WORD

INDENT = "  "

_SHORT_ESCAPES = {character: "\\" + letter for letter, character in ESCAPES.items()}
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f\x7f-\x9f]')
_PLAIN_FROM, _PLAIN_BELOW = 1e-5, 1e16


def quote(text: str) -> str:
    return '"' + _NEEDS_ESCAPE.sub(lambda c: _SHORT_ESCAPES.get(c[0], f"\\u{{{ord(c[0]):x}}}"), text) + '"'


def is_word(text: str) -> bool:
    return bool(WORD.fullmatch(text)) and text not in ("true", "false")


def spell_name(text: str) -> str:
    """A bare word where that is legal, else a string."""
    return text if is_word(text) else quote(text)


def spell_number(value: float | np.floating) -> str:
    """The shortest spelling that reads back the same; a `float32` needs fewer digits."""
    if not math.isfinite(value):
        raise ValueError(f"{value} cannot be written in an .ogt file")
    if value == 0:
        return "0"
    if _PLAIN_FROM <= abs(float(value)) < _PLAIN_BELOW:
        return np.format_float_positional(value, trim="-")
    return np.format_float_scientific(value, trim="-", exp_digits=1).replace("e+", "e")


def spell_point(*lanes: float, decimals: int = 3) -> list[str]:
    """A measured position, rounded so that a drag leaves no noise in the file."""
    return [spell_number(round(float(lane), decimals)) for lane in lanes]


def block(head: str, *entries: str) -> str:
    """`head { … }` around entries, each of which may span lines."""
    return "\n".join([f"{head} {{", *(indent(entry, INDENT) for entry in entries), "}"])


def new_file(file_type: str, *entries: str) -> str:
    return "\n".join([f"type {file_type}", "version 1", "---", *entries, ""])
