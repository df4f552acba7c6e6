"""Fields declared once, for the reader, the inspector, `set:` and the reference pages alike."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np

from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.spelling import quote, spell_name, spell_number
from engine.ogt.tokens import Token, excerpt

SLIP = 0.85
"""How alike a name that may be right must be to a known one, to be taken for that misspelt."""

_F32_MAX = float(np.finfo(np.float32).max)


class Kind(Enum):
    """A field's type: what users are told to write, how it is stored, and its number of lanes."""

    BOOL = "true or false", "?", 1
    F32 = "a number", "f4", 1
    F64 = "a number", "f8", 1
    I32 = "a whole number", "i4", 1
    U32 = "a whole number", "u4", 1
    ENUM = "one of its choices", "i4", 1
    ENTITY = "an entity", "i8", 1
    VEC2 = "two numbers", "f4", 2
    VEC3 = "three numbers", "f4", 3
    QUAT = "four numbers", "f4", 4
    TEXT = "text", "", 1

    def __init__(self, wanted: str, storage: str, lanes: int) -> None:
        self.wanted = wanted
        self.storage = storage
        self.lanes = lanes

    @property
    def is_whole(self) -> bool:
        return self.storage[:1] in ("i", "u")


class BadValue(ValueError):
    """A value that its field cannot hold; the text says why."""


@dataclass(frozen=True)
class Field:
    """Values are bools, ints, floats, tuples of floats or strings. An enum's is its choice's index."""

    name: str
    kind: Kind
    default: Any
    help: str = ""
    _: KW_ONLY
    low: float | None = None
    high: float | None = None
    unit: str = ""
    choices: tuple[str, ...] = ()
    output: bool = False
    """Written by the engine, not by users."""
    extension: bool = False
    """Origin 0.1.0 lacks it."""
    new_name: str = ""
    """What the newest Origin calls it, if not `name`. Either is accepted."""

    def parse(self, tokens: Sequence[Token]) -> Any:
        """The value that tokens spell, whatever its range. Raises `BadValue`."""
        values = [_plain_value(token) for token in tokens]
        return self.coerce(values[0] if len(values) == 1 else values)

    def coerce(self, value: Any) -> Any:
        """A Python value in this field's own type, whatever its range. Raises `BadValue`."""
        if self.kind is Kind.ENUM and isinstance(value, str) and value in self.choices:
            return self.choices.index(value)
        if self.kind is Kind.TEXT and isinstance(value, str):
            return value
        if self.kind is Kind.BOOL and isinstance(value, bool | np.bool_):
            return bool(value)
        lanes = list(value) if isinstance(value, list | tuple | np.ndarray) else [value]
        if len(lanes) != self.kind.lanes or not all(map(self._holds, lanes)):
            wanted = f"one of {', '.join(self.choices)}" if self.choices else self.kind.wanted
            raise BadValue(f"`{self.name}` takes {wanted}.")
        if self.kind.lanes > 1:
            return tuple(map(float, lanes))
        return int(lanes[0]) if self.kind.is_whole else float(lanes[0])

    def _holds(self, lane: Any) -> bool:
        is_number = isinstance(lane, int | float | np.number) and not isinstance(lane, bool)
        if not is_number or self.kind in (Kind.BOOL, Kind.TEXT) or not abs(lane) <= _F32_MAX:
            return False
        if self.kind is Kind.ENUM:
            return lane in range(len(self.choices))
        if self.kind.is_whole:
            limits = np.iinfo(self.kind.storage)
            return bool(lane == int(lane) and limits.min <= lane <= limits.max)
        return True

    def checked(self, value: Any) -> Any:
        """As `coerce`, but a value out of range is refused too."""
        value = self.coerce(value)
        if value != self.clamp(value):
            raise BadValue(f"`{self.name}` must be {self.range_text}, not {' '.join(self.spell(value))}.")
        return value

    def clamp(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(self.clamp, value))
        if self.low is not None and value < self.low:
            return type(value)(self.low)
        return type(value)(self.high) if self.high is not None and value > self.high else value

    @property
    def range_text(self) -> str:
        low, high = (format(end or 0, ".0f" if self.kind.is_whole else "g") for end in (self.low, self.high))
        if self.low is None:
            return "" if self.high is None else f"at most {high} {self.unit}".rstrip()
        span = f"at least {low}" if self.high is None else f"from {low} to {high}"
        return f"{span} {self.unit}".rstrip()

    def spell(self, value: Any) -> list[str]:
        if self.kind is Kind.TEXT:
            return [quote(value)]
        if self.kind is Kind.BOOL:
            return ["true" if value else "false"]
        if self.kind is Kind.ENUM:
            return [spell_name(self.choices[value])]
        if self.kind.is_whole:
            return [str(int(value))]
        return [spell_number(lane) for lane in (value if self.kind.lanes > 1 else [value])]


@dataclass(frozen=True)
class Schema:
    """A component, a resource, or any other block of fields."""

    name: str
    help: str
    fields: tuple[Field, ...]
    extension: bool = False

    @cached_property
    def by_name(self) -> dict[str, Field]:
        return {field.name: field for field in self.fields}

    def find(self, name: str) -> Field | None:
        """A field by its old or its new name."""
        return self.by_name.get(name) or next((f for f in self.fields if name and f.new_name == name), None)

    def defaults(self) -> dict[str, Any]:
        return {field.name: field.default for field in self.fields}

    def values(self, block: Entry | None) -> dict[str, Any]:
        """Every field as a block has it, with the default for one that is absent or faulty."""
        return self.defaults() | (self.read(block, Report()) if block else {})

    def read(self, block: Entry, report: Report) -> dict[str, Any]:
        """The fields that a block sets. One that is unknown, malformed or out of range is an error."""
        values: dict[str, Any] = {}
        for entry in block.children:
            field = self.find(entry.key)
            if field is None:
                report_unknown(report, entry, f"a field of {self.name}", self.by_name)
            elif field.name in values:
                message = f"`{entry.key}` is set twice, and the first counts."
                report.warning(entry, "repeated-field", message, "Remove this line.", *edits.remove(entry))
            else:
                try:
                    values[field.name] = field.checked(field.parse(entry.values))
                except BadValue as error:
                    fix = f"For example: `{entry.key} {' '.join(field.spell(field.default))}`."
                    report.error(entry.value_place(), "bad-value", str(error), fix)
        return values


def nearest_name(name: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known name that `name` is most likely a slip for."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=likeness)
    return by_folded[matches[0]] if matches else None


def report_unknown(report: Report, entry: Entry, what: str, known: Iterable[str]) -> None:
    """An error for an entry whose key is not `what`, with a repair if it looks like a slip."""
    names, message = list(known), f"{excerpt(entry.key)} is not {what}."
    if meant := nearest_name(entry.key, names):
        report.error(
            entry, "unknown-entry", message, f"Change it to `{meant}`.", *edits.set_key(entry, meant)
        )
    else:
        report.error(entry, "unknown-entry", message, f"Use one of: {', '.join(names)}.")


def _plain_value(token: Token) -> bool | float | str:
    if token.boolean is not None:
        return token.boolean
    return token.text if token.number is None else token.number
