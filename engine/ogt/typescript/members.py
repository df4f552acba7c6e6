"""The ways in which an object's members appear in an entry."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from engine.ogt.document import Entry
from engine.ogt.spelling import is_word, spell_name
from engine.ogt.typescript.lifting import Lifter, Number
from engine.ogt.typescript.mapping import (
    ANY_NAME,
    Data,
    Line,
    Member,
    Shape,
    given,
    kind_of,
    lift_items,
    lift_members,
    show_items,
    show_members,
)
from engine.ogt.typescript.values import Value
from engine.ogt.typescript.viewing import Row, Viewer, Word
from engine.ogt.typescript.words import ANYTHING, NAME, Type


@dataclass(frozen=True, eq=False)
class Single(Member):
    """What the members that stand for one name share."""

    name: str
    _: KW_ONLY
    default: Any = None
    """What `.ogt` means by leaving it out. With one, a declaration must have the member."""
    is_required: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    def find(self, owner: Value, what: str, viewer: Viewer) -> Value | None:
        value = given(owner, self.name)
        if value is None and (self.is_required or self.default is not None):
            viewer.missing(owner, self.name, what, self.default)
        return value

    def store(self, data: Data, item: Any) -> bool:
        if (item := self.default if item is None else item) is not None:
            data[self.name] = item
        return item is not None or not self.is_required


@dataclass(frozen=True, eq=False)
class Head(Single):
    """A member among the values of the entry's own line."""

    type: Type = NAME
    stand_in: str = ""
    """Shown for a value that cannot be, so that the entry's children still are."""

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        value = self.find(owner, what, viewer)
        words = self.type.show(value, self.name, viewer) if value else None
        if words is None and self.stand_in:
            words = [Word(self.stand_in, value or owner)]
        row.words += words or ()
        return words is not None or not (self.is_required or self.default is not None)

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        return self.store(data, self.type.lift(entry, lifter))


@dataclass(frozen=True, eq=False)
class One(Single):
    """A member as a child entry. As in `.ogt`, one that has its default is not shown."""

    shape: Shape
    last_wins: bool = False
    is_foreign: bool = False

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        value = self.find(owner, what, viewer)
        is_default = value and self.default is not None and self.default == _as_lifted(value.data)
        if child := value and not is_default and self.shape.show(value, self.name, viewer):
            child.is_foreign = self.is_foreign
            row.children.append(child)
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        found = entry.all(*self.shape.keys)
        self.store(data, self.shape.take(found[-1 if self.last_wins else 0], lifter) if found else None)
        return True


@dataclass(frozen=True, eq=False)
class Many(Single):
    """An array as children of one shape."""

    shape: Shape

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        value = self.find(owner, what, viewer)
        if value and viewer.is_a(value, list, f"`{self.name}`"):
            row.children += show_items(self.shape, value, self.name, viewer)
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        return self.store(data, lift_items(self.shape, entry, lifter) or None)


@dataclass(frozen=True, eq=False)
class Named(Single):
    """An object of names, as children whose first value is the name."""

    shape: Shape
    spell: Callable[[str], str] = spell_name
    is_sorted: bool = False
    is_foreign: bool = False

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        value = self.find(owner, what, viewer)
        if value and viewer.is_a(value, dict, f"`{self.name}`"):
            for name in sorted(value.members) if self.is_sorted else value.members:
                if child := self.shape.show(value.members[name], name[:40], viewer):
                    viewer.spend(len(name))
                    child.words.insert(0, Word(self.spell(name), child.value))
                    child.is_foreign = self.is_foreign
                    row.children.append(child)
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        named: Data = {}
        for child in entry.all(*self.shape.keys):
            for name in (token.text for token in lifter.values(child, 1)):
                if name not in named and (item := self.shape.take(child, lifter)):
                    named[name] = item
        return self.store(data, named or None)


class Inside(Member):
    """An inner object whose members `.ogt` writes among the outer one's."""

    def __init__(
        self, name: str, what: str, *members: Member, is_required: bool = False, is_open: bool = False
    ) -> None:
        self.name, self.what, self.members = name, what, members
        self.is_required, self.is_open = is_required, is_open

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        value = given(owner, self.name)
        if value is None and self.is_required:
            viewer.missing(owner, self.name, what)
        is_shown = value and show_members(self.members, value, self.what, row, viewer, is_open=self.is_open)
        return bool(is_shown) or not self.is_required

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        inner = lift_members(self.members, entry, lifter)
        if inner or (inner is not None and self.is_required):
            data[self.name] = inner
        return inner is not None


Alternatives = Mapping[str, tuple[str, Sequence[Member]]]
"""For each kind, the key of the line that tells it, and its members. The last needs no such line."""


class InsideKinds(Member):
    """As `Inside`, for an object with a `kind`. In `.ogt`, a line that only one kind has tells which."""

    def __init__(self, name: str, what: str, kinds: Alternatives, *, is_vital: bool = True) -> None:
        self.name, self.what, self.kinds, self.is_vital = name, what, kinds, is_vital

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        value = given(owner, self.name)
        if value is None:
            viewer.missing(owner, self.name, what)
        elif kind := kind_of(value, self.what, self.kinds, viewer):
            telling, members = self.kinds[kind]
            is_shown = show_members((KIND, *members), value, self.what, row, viewer)
            return not self.is_vital or (
                is_shown and (not telling or any(child.key == telling for child in row.children))
            )
        return not self.is_vital

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        for kind, (telling, members) in self.kinds.items():
            if not telling or entry.first(telling):
                data[self.name] = {"kind": kind, **(lift_members(members, entry, lifter) or {})}
                break
        return True


class Fields(Member):
    """Any members at all, each as a line of its own name."""

    def __init__(self, types: Mapping[str, Type] | None = None, otherwise: Type = ANYTHING) -> None:
        self.types, self.otherwise = types or {}, otherwise

    @property
    def names(self) -> tuple[str, ...]:
        return (ANY_NAME,)

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        for name, value in owner.members.items():
            if value.data is None:
                continue
            is_nested = isinstance(value.data, dict) or any(
                isinstance(i.data, dict | list) for i in value.items
            )
            if not is_word(name) or (is_nested and name not in self.types):
                viewer.unshown.append((name, value))
            elif child := self._line(name).show(value, name, viewer):
                viewer.spend(len(name))
                row.children.append(child)
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        for child in entry.children:
            is_free = not child.has_block and child not in lifter.taken and child.key not in data
            if is_free and (item := self._line(child.key).take(child, lifter)):
                data[child.key] = item
        return True

    def _line(self, name: str) -> Line:
        return Line(name, self.types.get(name, self.otherwise))


class Unshown(Member):
    """Members that are allowed, and of no concern here."""

    def __init__(self, *names: str, is_lost: bool = True) -> None:
        self._names, self.is_lost = names, is_lost

    @property
    def names(self) -> tuple[str, ...]:
        return self._names

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        viewer.unshown += [(n, value) for n in self._names if self.is_lost and (value := given(owner, n))]
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class Flagged(Single):
    """A member that Playbench cannot follow, as a bare line, so that a reader can say what it lacks."""

    matters: Callable[[Value], bool] = lambda value: bool(value.data)

    def show(self, owner: Value, what: str, row: Row, viewer: Viewer) -> bool:
        if (value := given(owner, self.name)) and self.matters(value):
            row.children.append(Row(self.name, value, is_foreign=True))
        elif value:
            viewer.unshown.append((self.name, value))
        return True

    def lift(self, entry: Entry, data: Data, lifter: Lifter) -> bool:
        lifter.taken.update(
            child for child in entry.all(self.name) if not child.has_block and not child.values
        )
        return True


def _as_lifted(data: Any) -> Any:
    return Number(data) if isinstance(data, float) else data


KIND = Unshown("kind", is_lost=False)


def line(name: str, type: Type, keys: str = "", **options: Any) -> One:
    return One(name, Line(keys or name, type), **options)


def lines(type: Type, names: str, **options: Any) -> list[One]:
    return [line(name, type, **options) for name in names.split()]
