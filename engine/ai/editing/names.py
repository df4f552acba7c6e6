"""Keys, routes and states by name: finding a free name, and renaming one with every use."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from engine.ai import grammar
from engine.ai.editing.change import Change, refusal
from engine.ai.editing.structure import parent_of
from engine.ai.terms import BUILT_IN_KEYS, SCORE, SPEED, Takes
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.spelling import is_word, spell_name
from engine.ogt.tokens import excerpt

_OPERAND_PLACES = {Takes.TEST: (0, 2), Takes.PLACE: (0,), Takes.SUBJECT: (0,), Takes.ASSIGNMENT: (0,)}

_USES: Mapping[str, Mapping[str, Sequence[int]]] = {
    "key": {
        **dict.fromkeys(("key", SPEED.name, SCORE), (0,)),
        **{
            kind.keyword: _OPERAND_PLACES[kind.takes]
            for kind in grammar.KINDS
            if kind.takes in _OPERAND_PLACES
        },
    },
    "route": dict.fromkeys(("route", grammar.PATROL.keyword), (0,)),
    "state": dict.fromkeys(("state", "initial", "to"), (0,)),
}
"""For each sort of name, the entries that may hold one, and at which of their values."""


class Use(NamedTuple):
    entry: Entry
    value: int


def uses(document: Document, sort: str, name: str) -> Iterator[Use]:
    """The declaration too."""
    places = _USES[sort]
    for entry in document.root.walk():
        for index in places.get(entry.key, ()):
            if index < len(entry.values) and entry.values[index].name == name:
                yield Use(entry, index)


def free_name(wanted: str, taken: Collection[str | None]) -> str:
    stem = wanted.rstrip("0123456789") or wanted
    numbered = (f"{stem}{number}" for number in count(2))
    return wanted if wanted not in taken else next(name for name in numbered if name not in taken)


def respell(document: Document, sort: str, old: str, new: str) -> edits.Edit:
    found = uses(document, sort, old)
    return [splice for entry, index in found for splice in edits.set_value(entry, index, spell_name(new))]


def rename(declaration: Entry, name: str) -> Change:
    """Rename a `key`, `route` or `state` entry, and all that name it."""
    sort, holder = declaration.key, parent_of(declaration)
    others = [other for other in holder.all(sort) if other is not declaration]
    check_name(holder, sort, name, others)
    if declaration.name is None or any(other.name == declaration.name for other in others):
        edit = edits.set_values(declaration, [spell_name(name), *declaration.spellings[1:]])
    else:
        edit = respell(declaration.document, sort, declaration.name, name)
    return Change(f"Rename {sort}", edit)


def check_name(holder: Entry, sort: str, name: str, others: Sequence[Entry]) -> None:
    if not name:
        raise refusal(holder, f"A {sort} needs a name.")
    if any(other.name == name for other in others):
        raise refusal(holder, f"There is already a {sort} called {excerpt(name)}.", "Choose another name.")
    if sort == "key" and not is_word(name):
        raise refusal(
            holder, f"{excerpt(name)} cannot name a key.", "Use letters, digits and _, and no spaces."
        )
    if sort == "key" and name in BUILT_IN_KEYS:
        raise refusal(holder, f"`{name}` is a built-in key.", "Choose another name.")
