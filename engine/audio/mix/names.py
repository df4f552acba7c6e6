"""The names of a mix's buses, states, sections and events."""

import re
import unicodedata
from collections.abc import Collection

from engine.ogt.schema import BadValue
from engine.ogt.spelling import is_word


def check_name(kind: str, name: str, taken: Collection[str]) -> None:
    """Raises `BadValue` unless a new bus, state, section or event may be called so."""
    if not is_word(name):
        raise BadValue(f"The {kind}'s name must be one word of ASCII letters, digits and _.")
    if name in taken:
        raise BadValue(f"Another {kind} is already called {name}.")


def free_word(wanted: str, kind: str, taken: Collection[str]) -> str:
    """A name that the mix file allows, made from any text."""
    unaccented = "".join(c for c in unicodedata.normalize("NFKD", wanted) if not unicodedata.combining(c))
    word = re.sub(r"\W+", "_", unaccented, flags=re.ASCII).strip("_")
    word = word if is_word(word) else f"{kind}_{word}".rstrip("_")
    names = [word, *(f"{word}{number}" for number in range(2, len(taken) + 2))]
    return next(name for name in names if name not in taken)
