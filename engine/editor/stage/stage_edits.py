"""Changes to a stage's text that are more than one value."""

import re
from collections.abc import Iterator
from itertools import count

from engine.arrays import Quat, Vec3
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.edits import Edit
from engine.ogt.parser import loads
from engine.ogt.spelling import block, new_file, quote, spell_point

ENTITY, OBSTACLE = "entity", "obstacle"

_ORDER = (
    "name",
    "navmesh",
    "floor",
    "tilemap",
    "grid",
    "mix",
    "resource",
    ENTITY,
    OBSTACLE,
    "on",
    "at",
    "expect",
)
_TURN_DECIMALS = 4


def things(parent: Entry) -> Iterator[Entry]:
    """Every entity, parents first, and every obstacle."""
    for entry in parent.all(ENTITY, OBSTACLE):
        yield entry
        yield from things(entry)


def find_thing(document: Document, key: str, name: str) -> Entry | None:
    return next((entry for entry in things(document.root) if (entry.key, entry.name) == (key, name)), None)


def free_name(document: Document, wanted: str) -> str:
    taken = {entry.name for entry in things(document.root)}
    stem = re.sub(r"\d+$", "", wanted)
    return (
        wanted if wanted not in taken else next(f"{stem}{n}" for n in count(2) if f"{stem}{n}" not in taken)
    )


def add(document: Document, text: str) -> Edit:
    """A new top-level entry, among those of its kind."""
    later = _ORDER[_ORDER.index(text.split()[0]) + 1 :]
    siblings = document.root.all(text.split()[0])
    first_later = next((entry.index for entry in document.root.all(*later)), None)
    return edits.insert(document.root, text, siblings[-1].index + 1 if siblings else first_later)


def entity_text(name: str, position: Vec3, *lines: str) -> str:
    place = block("Transform", f"position {' '.join(spell_point(*position, decimals=2))}")
    files = [line for line in lines if line[0].islower()]
    return block(f"{ENTITY} {quote(name)}", *files, place, *(line for line in lines if line not in files))


def placed(entity: Entry, position: Vec3, quaternion: Quat | None = None) -> Document:
    document = entity.document
    moved = edits.apply(
        document, edits.put(entity, ["Transform", "position"], spell_point(*position, decimals=2))
    )
    again = moved.at(entity.address)
    if quaternion is None or again is None:
        return moved
    turn = spell_point(*quaternion, decimals=_TURN_DECIMALS)
    return edits.apply(moved, edits.put(again, ["Transform", "quaternion"], turn))


def duplicate(entry: Entry, name: str) -> Edit:
    copy = loads(new_file("stage", edits.source(entry)))
    renamed = edits.apply(copy, edits.set_values(copy.root.children[0], [quote(name)]))
    assert entry.parent
    return edits.insert(entry.parent, edits.source(renamed.root.children[0]), entry.index + 1)
