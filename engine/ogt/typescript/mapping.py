"""The parts from which each kind says how its declaration and its `.ogt` correspond.

A `Shape` pairs one value with one entry. A `Member` pairs some members of an object with some of an
entry's values or children. Each can `show` and `lift`, so a kind that is declared once is read, checked,
edited and converted.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from engine.ogt.document import Entry
from engine.ogt.typescript.lifting import Lifted, Lifter
from engine.ogt.typescript.values import Value
from engine.ogt.typescript.viewing import Row, Viewer
from engine.ogt.typescript.words import Type

Data = dict[str, Any]

ANY_NAME = "*"


class Shape(ABC):
    keys: tuple[str, ...]
    """It shows the first, and lifts any."""

    @abstractmethod
    def show(self, value: Value, name: str, viewer: Viewer) -> Row | None:
        """None, with the reason reported, if it cannot be shown. `name` is the member that holds it."""

    @abstractmethod
    def lift(self, entry: Entry, lifter: Lifter) -> Any:
        """None if a declaration cannot hold the entry."""

    def take(self, entry: Entry, lifter: Lifter) -> Lifted | None:
        data = self.lift(entry, lifter)
        return None if data is None else lifter.take(entry, data, self)


class Member(ABC):
    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]: ...

    @abstractmethod
    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        """Add to the row of an object, which messages call `what`. False if the row is no use without it."""

    @abstractmethod
    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        """Add to the data of an entry. False if that is no use without it."""


def given(owner: Value, name: str) -> Value | None:
    """A member, unless it is `undefined`."""
    value = owner.members.get(name)
    return None if value is None or value.data is None else value


def show_members(
    members: Sequence[Member], owner: Value, what: str, row: Row, viewer: Viewer, *, is_open: bool = False
) -> bool:
    if not viewer.is_a(owner, dict, what):
        return False
    viewer.spend(8)
    known = [name for member in members for name in member.names]
    for name in () if ANY_NAME in known else owner.members:
        if name not in known and is_open:
            viewer.unshown.append((name, owner.members[name]))
        elif name not in known:
            viewer.unknown(owner, name, what, known)
    shown = [member.show(owner, what, row, viewer) for member in members]
    return all(shown)


def lift_members(members: Sequence[Member], entry: Entry, lifter: Lifter) -> Data | None:
    data: Data = {}
    for member in members:
        if not member.lift(entry, data, lifter):
            return None
    return data


class Line(Shape):
    """A value as the rest of a line."""

    def __init__(self, keys: str, type: Type) -> None:
        self.keys, self.type = tuple(keys.split()), type

    def show(self, value: Value, name: str, viewer: Viewer) -> Row | None:
        words = self.type.show(value, name, viewer)
        return None if words is None else Row(self.keys[0], value, words)

    def lift(self, entry: Entry, lifter: Lifter) -> Any:
        return self.type.lift(entry, lifter)


class Block(Shape):
    """An object as an entry. An open one may hold members that Playbench does not know."""

    def __init__(
        self, keys: str, what: str, *members: Member, is_open: bool = False, braces: bool = False
    ) -> None:
        self.keys, self.what, self.members = tuple(keys.split()), what, members
        self.is_open, self.braces = is_open, braces

    def show(self, value: Value, name: str, viewer: Viewer) -> Row | None:
        row = Row(self.keys[0], value, has_block=self.braces)
        return (
            row if show_members(self.members, value, self.what, row, viewer, is_open=self.is_open) else None
        )

    def lift(self, entry: Entry, lifter: Lifter) -> Any:
        return lift_members(self.members, entry, lifter)


class Listed(Shape):
    """An array as an entry whose children are its items."""

    def __init__(self, keys: str, item: Shape) -> None:
        self.keys, self.item = tuple(keys.split()), item

    def show(self, value: Value, name: str, viewer: Viewer) -> Row | None:
        if not viewer.is_a(value, list, f"`{name}`"):
            return None
        return Row(self.keys[0], value, children=show_items(self.item, value, name, viewer), has_block=True)

    def lift(self, entry: Entry, lifter: Lifter) -> Any:
        """Blocks of one key are joined, as Origin does with several `enter`s."""
        is_repeatable = not entry.values and entry.parent is not None
        blocks = entry.parent.all(*self.keys) if is_repeatable and entry.parent else [entry]
        lifter.taken.update(blocks)
        return [item for block in blocks for item in lift_items(self.item, block, lifter)]


class Kinds(Shape):
    """An object whose `kind` says which block it is."""

    def __init__(self, what: str, blocks: Mapping[str, Shape]) -> None:
        self.what, self.blocks = what, blocks
        self._kinds = {key: kind for kind, block in blocks.items() for key in block.keys}
        self.keys = tuple(self._kinds)

    def show(self, value: Value, name: str, viewer: Viewer) -> Row | None:
        kind = kind_of(value, self.what, self.blocks, viewer, self._kinds)
        return self.blocks[kind].show(value, name, viewer) if kind else None

    def lift(self, entry: Entry, lifter: Lifter) -> Any:
        kind = self._kinds[entry.key]
        data = self.blocks[kind].lift(entry, lifter)
        return None if data is None else {"kind": kind, **data}


class Later(Shape):
    """A shape that holds itself, and so is not yet made when it is named."""

    def __init__(self, keys: str, shape: Callable[[], Shape]) -> None:
        self.keys, self.shape = tuple(keys.split()), shape

    def show(self, value: Value, name: str, viewer: Viewer) -> Row | None:
        return self.shape().show(value, name, viewer)

    def lift(self, entry: Entry, lifter: Lifter) -> Any:
        return self.shape().lift(entry, lifter)


def kind_of(
    value: Value,
    what: str,
    kinds: Mapping[str, object],
    viewer: Viewer,
    slips: Mapping[str, str] | None = None,
) -> str | None:
    """Which of `kinds` an object says that it is. Reports why if none."""
    kind = value.members.get("kind")
    if kind is None:
        if viewer.is_a(value, dict, what):
            viewer.missing(value, "kind", what)
    elif kind.is_computed:
        viewer.computed(kind)
    elif isinstance(kind.data, str) and kind.data in kinds:
        return kind.data
    else:
        meant = (slips or {}).get(kind.data) if isinstance(kind.data, str) else None
        viewer.unknown_word(kind, f"a kind of {what.split(maxsplit=1)[1]}", kinds, meant)
    return None


def show_items(shape: Shape, array: Value, name: str, viewer: Viewer) -> list[Row]:
    return [row for item in array.items if (row := shape.show(item, name, viewer))]


def lift_items(shape: Shape, entry: Entry, lifter: Lifter) -> list[Lifted]:
    return [item for child in entry.all(*shape.keys) if (item := shape.take(child, lifter))]
