"""A declaration's own names for its nodes. Its view leaves them out, so they travel beside moved text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from engine.ogt.document import Document, Entry

NodeNames: TypeAlias = Sequence[tuple[str, str]]
"""Each node's line and its name, in file order."""


def names_in(tops: Iterable[Entry]) -> NodeNames:
    return [(_line(entry), name) for entry in _walk(tops) if (name := entry.reported_name) is not None]


def with_names(document: Document, tops: Iterable[Entry], names: NodeNames) -> Document:
    """`tops` were written from the text that `names` came with, perhaps inside a new parent."""
    waiting, wanted = defaultdict[str, list[str]](list), {}
    for line, name in names:
        waiting[line].append(name)
    for entry in reversed(_walk(tops)):  # so that a new parent takes no name of its children's
        if alike := waiting[_line(entry)]:
            wanted[entry] = alike.pop()
    return document.with_reported_names(wanted)


def _walk(tops: Iterable[Entry]) -> list[Entry]:
    return [entry for top in tops for entry in (top, *top.walk())]


def _line(entry: Entry) -> str:
    return " ".join([entry.key, *entry.spellings])
