"""The numbers in a behaviour's file, named by the way down to them: `alert/to-chase/after`.

Such a name outlasts edits elsewhere in the file, and is the same in `.ogt` and in TypeScript.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.ai.behaviour import Behaviour
from engine.ai.terms import AFTER, SPEED
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.schema import Field, Kind
from engine.sim.stage.binding import NUMBER_KINDS

_ROOTS = ("machine", "tree")
_ANY_NUMBER = Field("number", Kind.F32, 0.0)


class BehaviourNumber(NamedTuple):
    path: str
    """Of its own line or, if it is an option that is left out, of its node."""
    place: int | None
    """Among that line's values. None for such an option."""
    field: Field
    value: float
    line: int

    def edit(self, document: Document, value: float) -> edits.Edit:
        entry = next(entry for entry, path in paths_in(document).items() if path == self.path)
        spellings = self.field.spell(value)
        if self.place is None:
            return edits.put(entry, self.field.name, spellings)
        return edits.set_value(entry, self.place, spellings[0])


def paths_in(document: Document) -> dict[Entry, str]:
    paths, taken = {document.root: ""}, Counter[str]()
    for entry in document.root.walk():
        assert entry.parent
        if entry.parent is document.root and entry.key in _ROOTS:
            paths[entry] = ""
            continue
        words = [entry.name] if entry.key == "state" else [entry.key, entry.name]
        step = "-".join(re.sub(r"[^\w.]", "_", word) for word in words if word)
        path = f"{paths[entry.parent]}/{step}".removeprefix("/")
        taken[path] += 1
        paths[entry] = path if taken[path] == 1 else f"{path}#{taken[path]}"
    return paths


def numbers_in_file(document: Document, behaviours: Iterable[Behaviour]) -> dict[str, BehaviourNumber]:
    """`behaviours` are those that run it, which know each line's range."""
    amounts: dict[int, Field] = {}
    options: dict[int, dict[str, Field]] = {}
    for behaviour in behaviours:
        for node in (node for node in behaviour.every_node if node.entry.file == document.file):
            amounts[node.entry.line] = node.kind.amount or _ANY_NUMBER
            options[node.entry.line] = {f.name: f for f in node.kind.options if f.kind in NUMBER_KINDS}
        ways = (way for way in behaviour.transitions if way.entry.file == document.file)
        options |= {way.entry.line: {AFTER.name: AFTER} for way in ways}
    found: dict[str, BehaviourNumber] = {}
    for entry, path in paths_in(document).items():
        if entry.parent:
            field = options.get(entry.parent.line, {}).get(entry.key) or amounts.get(entry.line, _ANY_NUMBER)
            found.update(_written(entry, path, field))
            for name, option in options.get(entry.line, {}).items():
                if not entry.first(name) and option is not SPEED:  # left out, a speed is the agent's
                    found[f"{path}/{name}"] = BehaviourNumber(path, None, option, option.default, 0)
    return found


def _written(entry: Entry, path: str, field: Field) -> Iterator[tuple[str, BehaviourNumber]]:
    numbers = [(at, token.number) for at, token in enumerate(entry.values) if token.number is not None]
    for nth, (place, value) in enumerate(numbers):
        suffix = "" if len(numbers) == 1 else f".{'xyz'[nth] if len(numbers) == 3 else nth + 1}"
        yield path + suffix, BehaviourNumber(path, place, field, value, entry.place.line)
