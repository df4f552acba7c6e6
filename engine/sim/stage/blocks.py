"""What the readers of a stage's parts have in common."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.schema import BadValue, Schema
from engine.ogt.tokens import excerpt
from engine.sim.script.verbs import Mistake


def only(block: Entry, children: Sequence[Entry]) -> Entry:
    return replace(block, children=list(children))


def read_fields(schema: Schema, block: Entry, report: Report, *others: str) -> dict[str, Any]:
    """Every field of a block, with defaults. Lines whose keys are `others` are left to the caller."""
    fields = [child for child in block.children if child.key not in others]
    return schema.defaults() | schema.read(only(block, fields), report)


def one_of(entries: Sequence[Entry], report: Report) -> Entry | None:
    for entry in entries[1:]:
        message = f"Line {entries[0].line} already says `{entries[0].key}`, and that one counts."
        report.error(entry, "repeated-entry", message, "Remove one of them.")
    return entries[0] if entries else None


def named(entries: Sequence[Entry], limit: int, report: Report) -> dict[str, Entry]:
    """Entries by their names, which must be given and differ."""
    found: dict[str, Entry] = {}
    for entry in entries:
        if len(found) == limit:
            report.error(entry, "too-large", f"A stage holds at most {limit} of these.", "Remove some.")
            break
        if not entry.name:
            report.error(entry, "no-name", f"This {entry.key} has no name.", f'Write `{entry.key} "name"`.')
        elif entry.name in found:
            message = f"Line {found[entry.name].line} already has the name {excerpt(entry.name)}."
            report.error(entry, "repeated-name", message, "Rename one of them.")
        else:
            found[entry.name] = entry
    return found


@contextmanager
def reporting(entry: Entry, code: str, report: Report) -> Iterator[None]:
    """Leave the block at a mistake, which becomes an error on the entry's line."""
    try:
        yield
    except Mistake as mistake:
        report.error(entry.value_place(), code, mistake.message, mistake.fix)
    except BadValue as error:
        report.error(entry.value_place(), code, str(error), "Change the value.")
