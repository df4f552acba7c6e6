"""What the readers of level `.ogt` files share."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from engine.ogt.document import Document, Entry
from engine.ogt.problems import Place, Report
from engine.ogt.schema import Schema, report_unknown


def has_type(document: Document, wanted: str, report: Report) -> bool:
    if document.type != wanted:
        message = f"This file is used as a {wanted}, but does not begin with `type {wanted}`."
        report.error(Place(document.file), "wrong-type", message, f"Name a {wanted} file instead.")
    return document.type == wanted


def read_fields(schema: Schema, block: Entry, report: Report, others: Collection[str] = ()) -> dict[str, Any]:
    """Every field of a schema, from a block that may also hold lines with the `others` keys."""
    for entry in block.children:
        if entry.key not in schema.by_name and entry.key not in others:
            report_unknown(report, entry, f"a line of a {schema.name}", [*schema.by_name, *others])
    return schema.defaults() | schema.read(replace(block, children=block.all(*schema.by_name)), report)


def whole_numbers(entry: Entry, low: int, high: int) -> list[int] | None:
    """An entry's values, if every one is a whole number from `low` to `high`."""
    numbers = entry.numbers
    if len(numbers) == len(entry.values) and all(n.is_integer() and low <= n <= high for n in numbers):
        return [int(number) for number in numbers]
    return None


def required_sizes(block: Entry, example: str, high: int, report: Report) -> list[int] | None:
    """The numbers of a line like `example`, which the block must have."""
    key, *wanted = example.split()
    entry = block.first(key)
    sizes = whole_numbers(entry, 1, high) if entry else None
    if sizes and len(sizes) == len(wanted):
        return sizes
    message = f"A `{key}` line with {len(wanted)} whole numbers from 1 to {high:,} is needed."
    report.error(entry or block, "bad-value", message, f"For example: `{example}`.")
    return None
