"""What a control edits: a declared field, and how its value is read and written."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from enum import Enum
from functools import partial
from typing import Any, TypeAlias

from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Report
from engine.ogt.schema import Field, Kind, Schema
from engine.project.open_file import OpenFile

Offers: TypeAlias = Callable[[], Iterable[str]]
"""Returns what may be chosen. If that is a mapping, its values are lines of help."""


class Mixed(Enum):
    MIXED = "mixed"


MIXED = Mixed.MIXED
"""The value, or the component of a vector, on which several things differ."""


def title_of(name: str) -> str:
    """`cellSize` as `Cell size`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).capitalize()


@dataclass(frozen=True)
class Binding:
    field: Field
    read: Callable[[], Any]
    write: Callable[[Any, Hashable], object]
    """Takes the value, and the gesture that it is part of. The edits of one gesture are one undo step."""
    _: KW_ONLY
    is_set: Callable[[], bool] | None = None
    """Whether the file gives the value, rather than leaving it to the default."""
    reset: Callable[[], object] | None = None
    """Takes the value out of the file."""
    offers: Offers | None = None
    """With these, the value is a string that is picked from a list."""
    is_open: bool = False
    """What is not offered may be typed too."""
    placeholder: str = ""
    """What an empty text means."""
    tunable: Callable[[], Sequence[str]] | None = None
    """Returns the names by which a sweep knows the numbers that it edits."""


def bind_text(
    name: str,
    help_text: str,
    read: Callable[[], str],
    write: Callable[[str], object],
    offers: Offers | None = None,
    *,
    is_open: bool = True,
    placeholder: str = "",
) -> Binding:
    """For a name, or other text that no schema declares."""
    return Binding(
        Field(name, Kind.TEXT, "", help_text),
        read,
        lambda text, _gesture: write(text.strip()),
        offers=offers,
        is_open=is_open,
        placeholder=placeholder,
    )


def bind_values(
    fields: Iterable[Field],
    read: Callable[[], Mapping[str, Any]],
    write: Callable[[str, Any, Hashable], object],
) -> list[Binding]:
    """For fields that a model keeps by name. One that `read` leaves out shows its default."""

    def value(field: Field) -> Any:
        return read().get(field.name, field.default)

    def is_set(field: Field) -> bool:
        return bool(value(field) != field.default)

    return [
        Binding(field, partial(value, field), partial(write, field.name), is_set=partial(is_set, field))
        for field in fields
    ]


def bind_block(
    file: OpenFile,
    schema: Schema,
    keys: Sequence[str] = (),
    find: Callable[[Document], Entry | None] = lambda document: document.root,
    *,
    without: Collection[str] = (),
) -> list[Binding]:
    """For a schema's fields in a file. An edit changes only its own tokens.

    The fields are under `keys` in the entry that `find` returns. Missing blocks are added on the first edit.
    """

    def line(field: Field) -> Entry | None:
        entry = find(file.document)
        for key in (*keys, field.name):
            entry = entry and entry.first(key)
        return entry

    def read(field: Field) -> Any:
        entry = line(field)
        written = schema.read(replace(entry, children=[entry]), Report()) if entry else {}
        return written.get(field.name, field.default)

    def write(field: Field, value: Any, gesture: Hashable) -> None:
        if parent := find(file.document):
            change = edits.put(parent, [*keys, field.name], field.spell(value))
            file.edit(f"Change {title_of(field.name).lower()}", change, gesture=gesture)

    def is_set(field: Field) -> bool:
        return line(field) is not None

    return [
        Binding(field, partial(read, field), partial(write, field), is_set=partial(is_set, field))
        for field in schema.fields
        if not field.output and field.name not in without
    ]


def rebound(make: Callable[[], Sequence[Binding]]) -> list[Binding]:
    """For bindings that hold for one version of a document: they are made again at each use."""

    def late(at: int, first: Binding) -> Binding:
        def is_set() -> bool:
            return bool((now := make()[at].is_set) and now())

        def reset() -> None:
            if now := make()[at].reset:
                now()

        def tunable() -> Sequence[str]:
            return now() if (now := make()[at].tunable) else ()

        return replace(
            first,
            read=lambda: make()[at].read(),
            write=lambda value, gesture: make()[at].write(value, gesture),
            is_set=first.is_set and is_set,
            reset=first.reset and reset,
            tunable=first.tunable and tunable,
        )

    return [late(at, first) for at, first in enumerate(make())]


def together(things: Iterable[Iterable[Binding]]) -> list[Binding]:
    """The fields that several things share. Each reads as `MIXED` where they differ, and writes to all."""
    by_name = [{binding.field.name: binding for binding in thing} for thing in things]
    shared = [name for name in (by_name[0] if by_name else ()) if all(name in each for each in by_name)]
    return [_merged([each[name] for each in by_name]) for name in shared]


def _merged(bindings: Sequence[Binding]) -> Binding:
    if len(bindings) == 1:
        return bindings[0]

    def write(value: Any, gesture: Hashable) -> None:
        gesture = gesture or object()  # one undo step for them all
        for each in bindings:
            each.write(_filled(value, each.read()), gesture)

    return replace(
        bindings[0],
        read=lambda: _common([each.read() for each in bindings]),
        write=write,
        is_set=lambda: any(each.is_set and each.is_set() for each in bindings),
        reset=None,
    )


def _common(values: Sequence[Any]) -> Any:
    if isinstance(values[0], tuple):
        return tuple(_common(components) for components in zip(*values, strict=True))
    return values[0] if all(value == values[0] for value in values) else MIXED


def _filled(value: Any, own: Any) -> Any:
    """The components that were left mixed keep each thing's own."""
    if isinstance(value, tuple):
        return tuple(map(_filled, value, own))
    return own if value is MIXED else value
