"""Edits of what stands above the tree or machine: the name, the keys and the routes."""

from collections.abc import Sequence

from engine.ai.behaviour import Behaviour, Route
from engine.ai.editing.change import Change
from engine.ai.editing.fragments import reindent
from engine.ai.editing.names import check_name
from engine.ai.grammar import FILE_TYPE
from engine.ai.node import Value
from engine.ogt import edits
from engine.ogt.document import BOM, Document, Entry
from engine.ogt.problems import Splice
from engine.ogt.spelling import block, new_file, quote, spell_name, spell_number, spell_point

_ORDER = ("name", "key", "route")


def spell_value(value: Value) -> list[str]:
    if isinstance(value, bool):
        return ["true" if value else "false"]
    return [spell_number(lane) for lane in (value if isinstance(value, tuple) else [value])]


def declare(document: Document, sort: str, text: str) -> edits.Edit:
    """Add a top-level entry after the others of its sort."""
    earlier = document.root.all(*_ORDER[: _ORDER.index(sort) + 1])
    alike = document.root.all(sort) or earlier
    return edits.insert(document.root, reindent(text, document), alike[-1].index + 1 if alike else 0)


def is_blank(document: Document) -> bool:
    return not document.text.removeprefix(BOM).strip()


def start(behaviour: Behaviour, root: str) -> Change:
    """Give a `tree` or a `machine` to a file that has neither, and a header too if it is blank."""
    document = behaviour.document
    if is_blank(document):
        return Change(f"Start a {root}", [Splice(0, len(document.text), new_file(FILE_TYPE, block(root)))])
    return Change(f"Start a {root}", edits.insert(document.root, block(root)))


def set_name(behaviour: Behaviour, name: str) -> Change:
    entry, spelling = behaviour.document.root.first("name"), quote(name)
    edit = (
        edits.set_values(entry, [spelling])
        if entry
        else declare(behaviour.document, "name", f"name {spelling}")
    )
    return Change("Rename behaviour", edit)


def add_key(behaviour: Behaviour, name: str, value: Value = 0.0) -> Change:
    top = behaviour.document.root
    check_name(top, "key", name, top.all("key"))
    return Change("Add key", declare(top.document, "key", " ".join(["key", name, *spell_value(value)])))


def set_key_value(key: Entry, value: Value) -> Change:
    return Change("Change key", edits.set_values(key, [key.spellings[0], *spell_value(value)]))


def add_route(behaviour: Behaviour, name: str, *points: Sequence[float]) -> Change:
    top = behaviour.document.root
    check_name(top, "route", name, top.all("route"))
    text = block(f"route {spell_name(name)}", *map(_point_text, points))
    return Change("Add route", declare(top.document, "route", text))


def add_point(route: Route, point: Sequence[float], position: int | None = None) -> Change:
    """Before the point at `position`, or else last."""
    later = route.point_entries[position:] if position is not None else ()
    edit = edits.insert(route.entry, _point_text(point), later[0].index if later else None)
    return Change("Add route point", edit, edit[-1])


def move_point(entry: Entry, point: Sequence[float]) -> Change:
    """Lanes that stay as they are keep their spelling, however many decimals they have."""
    lanes = zip(entry.values, point, spell_point(*point), strict=True)
    spellings = [old.spelling if old.number == lane else new for old, lane, new in lanes]
    return Change("Move route point", edits.set_values(entry, spellings))


def _point_text(point: Sequence[float]) -> str:
    return " ".join(["point", *spell_point(*point)])
