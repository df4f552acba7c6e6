"""Reading blocks as Origin's navmesh cook does: a slip falls back on the default, here with a warning."""

from typing import Any

import numpy as np

from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.schema import BadValue, Field, Kind, Schema, nearest_name
from engine.ogt.tokens import excerpt


def warn_repeated(entry: Entry, report: Report) -> None:
    message = f"`{entry.key}` is set twice, and the first counts."
    report.warning(entry, "repeated-field", message, "Remove this one.", *edits.remove(entry))


def read_block(schema: Schema, block: Entry | None, report: Report, *others: str) -> dict[str, Any]:
    """`others` are keys that the caller reads."""
    firsts: dict[str, Entry] = {}
    for entry in block.children if block else ():
        if entry.key in others:
            continue
        if entry.key not in schema.by_name:
            _warn_unknown(schema, entry, report)
        elif firsts.setdefault(entry.key, entry) is not entry:
            warn_repeated(entry, report)
    return {field.name: read_value(field, firsts.get(field.name), report) for field in schema.fields}


def _warn_unknown(schema: Schema, entry: Entry, report: Report) -> None:
    message = f"{excerpt(entry.key)} is not a field of `{schema.name}`, so it is ignored."
    if meant := nearest_name(entry.key, schema.by_name):
        report.warning(
            entry, "unknown-field", message, f"Change it to `{meant}`.", *edits.set_key(entry, meant)
        )
    else:
        report.warning(entry, "unknown-field", message, f"Use one of: {', '.join(schema.by_name)}.")


def read_value(field: Field, entry: Entry | None, report: Report) -> Any:
    if entry is None:
        return field.default
    place, default = entry.value_place(), " ".join(field.spell(field.default))
    example = f"For example: `{field.name} {default}`."
    numbers = [token.number for token in entry.values[: field.kind.lanes]]
    if field.kind.is_whole:
        numbers = [number and float(np.trunc(np.clip(number, -1e9, 1e9))) for number in numbers]
    try:
        value = field.parse(entry.values[:1]) if field.kind is Kind.BOOL else field.coerce(numbers)
    except BadValue as error:
        report.warning(place, "bad-value", f"{error} The default, {default}, is used.", example)
        return field.default
    if len(entry.values) > field.kind.lanes:
        message = f"`{field.name}` takes {field.kind.wanted}; the rest is ignored."
        report.warning(entry.value_place(field.kind.lanes), "bad-value", message, example)
    if field.name in ("cellSize", "cellHeight") and not np.float32(value) > 0:
        report.error(place, "bad-cell", f"`{field.name}` must be above 0.", example)
    elif value != field.clamp(value):
        used = f" {field.clamp(value)} is used." if field.kind.is_whole else ""
        report.warning(place, "odd-value", f"`{field.name}` should be {field.range_text}.{used}", example)
    return value
