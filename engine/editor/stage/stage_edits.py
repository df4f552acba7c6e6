"""Changes to a stage's text that are more than one value."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from engine.editor.stage.items import ENTITY, OBSTACLE, entities_in
from engine.editor.stage.required_fields import is_guess
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.edits import Edit
from engine.ogt.parser import loads
from engine.ogt.spelling import new_file, quote
from engine.sim.stage.ground_reader import GROUND_KEYS
from engine.sim.stage.records import OLD_NAMES, record_name

_ORDER = (
    "name",
    "profile",
    *GROUND_KEYS,
    "scene",
    "mix",
    "resource",
    "vary",
    ENTITY,
    OBSTACLE,
    "on",
    "at",
    "expect",
    "measure",
    "sweep",
)


class Setting(NamedTuple):
    """New values for the line that `keys` lead to from an entry."""

    entry: Entry
    keys: tuple[str, ...]
    spellings: Sequence[str]


def find_line(entry: Entry | None, keys: Iterable[str]) -> Entry | None:
    """A component is found with or without its `og.`, and a field by its old or its new name."""
    for key in keys:
        lines = entry.children if entry else ()
        entry = next(
            (line for line in lines if key in (record_name(line.key), OLD_NAMES.get(line.key))), None
        )
    return entry


def with_settings(document: Document, settings: Iterable[Setting]) -> Document:
    """The text is parsed once for each field, however many entries get it."""
    by_field = defaultdict[tuple[str, ...], list[Setting]](list)
    for setting in settings:
        by_field[setting.keys].append(setting)
    for alike in by_field.values():  # what is missing is added last in its block, so addresses hold
        document = edits.apply(document, *(_put(document, setting) for setting in alike))
    return document


def _put(document: Document, setting: Setting) -> Edit:
    entry, (*heads, key) = document.at(setting.entry.address), setting.keys
    assert entry
    if line := find_line(entry, setting.keys):
        unmarked = edits.set_comment_beside(line, "") if is_guess(line) else ()
        return [*edits.set_values(line, setting.spellings), *unmarked]
    holder = find_line(entry, heads)
    return edits.put(holder or entry, key if holder else setting.keys, setting.spellings)


def add(document: Document, text: str) -> Edit:
    """A new top-level entry, among those of its kind."""
    key = text.split()[0]
    siblings, later = document.root.all(key), document.root.all(*_ORDER[_ORDER.index(key) + 1 :])
    index = siblings[-1].index + 1 if siblings else later[0].index if later else None
    return edits.insert(document.root, text, index)


def copy_text(entry: Entry, names: Mapping[Entry, str], settings: Iterable[Setting]) -> str:
    """An entry's text, with new names for it and its children, and new values for its own lines."""
    copy = loads(new_file("stage", edits.source(entry)))
    top = copy.root.children[0]
    pairs = zip((entry, *entities_in(entry)), (top, *entities_in(top)), strict=True)
    renames = (edits.set_values(new, [quote(names[old])]) for old, new in pairs if old in names)
    changed = with_settings(edits.apply(copy, *renames), (each._replace(entry=top) for each in settings))
    return edits.source(changed.root.children[0])


def outermost(entries: Iterable[Entry]) -> list[Entry]:
    """Those that are not inside another of them."""
    unique = dict.fromkeys(entries)
    inside = {inner for outer in unique for inner in outer.walk()}
    return [entry for entry in unique if entry not in inside]
