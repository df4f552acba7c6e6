"""What Origin 0.1.0 loads and later releases refuse."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.ai.behaviour import Behaviour
from engine.ai.terms import AFTER, Takes
from engine.ogt import edits
from engine.ogt.document import Entry


class Refusal(NamedTuple):
    entry: Entry
    message: str
    fix: str
    repair: edits.Edit


def negative_numbers(behaviour: Behaviour) -> Iterator[Refusal]:
    entries = [entry for way in behaviour.transitions for entry in way.entry.all(AFTER.name)]
    for node in behaviour.own_nodes:
        entries += node.entry.all(*(option.name for option in node.kind.options if option.low == 0))
        entries += [node.entry] if node.kind.takes is Takes.SECONDS else []
    for entry in entries:
        if entry.values and (entry.values[0].number or 0) < 0:
            yield Refusal(entry, f"`{entry.key}` is negative.", "Write 0.", edits.set_value(entry, 0, "0"))


def empty_name(behaviour: Behaviour) -> Iterator[Refusal]:
    if (entry := behaviour.document.root.first("name")) and entry.name == "":
        yield Refusal(entry, "The behaviour's name is empty.", "Give it one.", ())
