"""Edits inside named blocks, which are reached by their heads: `("state combat", "bus sfx")`."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.schema import Schema
from engine.ogt.spelling import block

Heads: TypeAlias = Sequence[str]


def find(parent: Entry, heads: Heads) -> Entry | None:
    if not heads:
        return parent
    key, _, name = heads[0].partition(" ")
    child = next((entry for entry in parent.all(key) if not name or entry.name == name), None)
    return child and find(child, heads[1:])


def with_entry(document: Document, heads: Heads, text: str) -> Document:
    """Add an entry at the end of a block, and the blocks on the way to it that are missing."""
    if parent := find(document.root, heads):
        return edits.apply(document, edits.insert(parent, text))
    return with_entry(document, heads[:-1], block(heads[-1], text))


def with_line(document: Document, heads: Heads, key: str, spellings: Sequence[str] | None) -> Document:
    """Set a line of a block. None removes it."""
    if spellings is None:
        return without(document, [*heads, key])
    if entry := find(document.root, [*heads, key]):
        return edits.apply(document, edits.set_values(entry, spellings))
    return with_entry(document, heads, " ".join([key, *spellings]))


def with_fields(document: Document, heads: Heads, schema: Schema, values: Mapping[str, Any]) -> Document:
    """Set fields, adding no line for one that stays at its default. Raises `BadValue`."""
    for name, value in values.items():
        field = schema.by_name[name]
        checked = field.checked(value)
        if checked != field.default or find(document.root, [*heads, name]):
            document = with_line(document, heads, name, field.spell(checked))
    return document


def renamed(document: Document, heads: Heads, name: str) -> Document:
    entry = find(document.root, heads)
    return edits.apply(document, edits.set_value(entry, 0, name)) if entry else document


def without(document: Document, heads: Heads) -> Document:
    entry = find(document.root, heads)
    return edits.apply(document, edits.remove(entry)) if entry else document
