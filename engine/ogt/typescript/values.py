"""What TypeScript expressions come to, each with the place where it is written."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.ogt.typescript.source import Span


@dataclass(frozen=True)
class Ref:
    """`ref("<id>")`: another asset."""

    id: str


@dataclass(frozen=True)
class Computed:
    """What only running the file would tell."""

    name: str = ""
    """The dotted name that it is, or calls, as its module exports it."""
    module: str = ""
    arguments: "tuple[Value, ...] | None" = None
    """None unless it is a call."""
    is_unread: bool = False
    """Its module is a file of the project's that could not be read."""


class Literal(NamedTuple):
    """Where a value is spelt out, and the members or items between its brackets."""

    span: Span
    slots: tuple[Span, ...] = ()


@dataclass(eq=False, slots=True)
class Value:
    data: Any
    """None, a bool, float, str, `Ref` or `Computed`, or a list or dict of values."""
    span: Span
    """The expression that gives it: perhaps only a constant's name."""
    literal: Literal | None = None
    """None for the result of arithmetic, and for what another file defines."""
    is_shared: bool = False
    """Its literal is also used elsewhere, so an edit must go to a copy."""
    slot: Span | None = None
    """The member, item or spread that puts it in its object or array."""
    is_spread: bool = False
    gaps: "tuple[Value, ...]" = ()
    """An object's computed spreads and keys, which may hold any member."""
    size: int = 1
    depth: int = 1

    @property
    def is_computed(self) -> bool:
        return isinstance(self.data, Computed)

    @property
    def start(self) -> int:
        """Where to point at it: at its key, if it has one."""
        return self.slot.start if self.slot and not self.is_spread else self.span.start

    @property
    def members(self) -> "dict[str, Value]":
        return self.data if isinstance(self.data, dict) else {}

    @property
    def items(self) -> "list[Value]":
        return self.data if isinstance(self.data, list) else []

    @property
    def plain(self) -> Any:
        """The same in Python's own lists and dicts."""
        if isinstance(self.data, dict):
            return {name: member.plain for name, member in self.data.items()}
        return [item.plain for item in self.data] if isinstance(self.data, list) else self.data

    def first_computed(self) -> "Value | None":
        if self.is_computed:
            return self
        for value in (*self.gaps, *self.members.values(), *self.items):
            if not isinstance(value.data, float) and (found := value.first_computed()):
                return found
        return None
