"""Which blocks of a behaviour hold what, and so where an entry may go."""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from engine.ai import grammar
from engine.ai.editing.change import refusal
from engine.ai.grammar import ENTER_HOOKS, HOOKS
from engine.ai.terms import Family
from engine.ogt.document import Entry

_ORDER_IN_STATE = {**dict.fromkeys(ENTER_HOOKS, -1), grammar.EXIT: 1, "to": 2}
"""The customary order of a state's parts; its nodes are 0."""


class Holds(Enum):
    NOTHING = auto()
    ONE_NODE = auto()
    NODES = auto()
    STATES = auto()
    STATE_PARTS = auto()
    ACTIONS = auto()
    CHECKS = auto()


_HOLDS_BY_KEYS = {
    ("", "tree"): Holds.ONE_NODE,
    ("", "machine"): Holds.STATES,
    ("machine", "state"): Holds.STATE_PARTS,
    ("state", "to"): Holds.CHECKS,
    **{("state", hook): Holds.ACTIONS for hook in HOOKS},
}
_HOLDS_BY_FAMILY = {Family.COMPOSITE: Holds.NODES, Family.DECORATOR: Holds.ONE_NODE}


class Slot(NamedTuple):
    """The place before one of an entry's children, or after the last."""

    holder: Entry
    position: int

    @classmethod
    def before(cls, entry: Entry) -> "Slot":
        return cls(parent_of(entry), entry.index)

    @classmethod
    def after(cls, entry: Entry) -> "Slot":
        return cls(parent_of(entry), entry.index + 1)

    @classmethod
    def last_in(cls, holder: Entry, key: str = "") -> "Slot":
        """After the others of its sort: a state's nodes go before its transitions."""
        if holds(holder) is not Holds.STATE_PARTS:
            return cls(holder, len(holder.children))
        order = _ORDER_IN_STATE.get(key, 0)
        alike = [child for child in holder.children if _ORDER_IN_STATE.get(child.key, 0) == order]
        later = [child for child in holder.children if _ORDER_IN_STATE.get(child.key, 0) > order]
        if alike:
            return cls.after(alike[-1])
        return cls.before(later[0]) if later else cls(holder, len(holder.children))


def parent_of(entry: Entry) -> Entry:
    return entry.parent or entry


def ancestors(entry: Entry) -> Iterator[Entry]:
    """From the parent outwards."""
    while entry.parent:
        yield (entry := entry.parent)


def holds(entry: Entry) -> Holds:
    outer, kind = parent_of(entry).key, grammar.BY_KEYWORD.get(entry.key)
    if kind and outer not in HOOKS:
        return _HOLDS_BY_FAMILY.get(kind.family, Holds.NOTHING)
    return _HOLDS_BY_KEYS.get((outer, entry.key), Holds.NOTHING)


def members(holder: Entry) -> list[Entry]:
    """The children that are cards of their own: not options, nor a state's transitions."""
    match holds(holder):
        case Holds.NOTHING:
            return []
        case Holds.STATES:
            return holder.all("state")
        case Holds.CHECKS:
            return holder.all(grammar.CHECK.keyword)
        case Holds.STATE_PARTS:
            return [child for child in holder.children if child.key != "to"]
    kind = grammar.BY_KEYWORD.get(holder.key)
    if kind and (kind.options or kind.has_scores):
        return [child for child in holder.children if not kind.is_setting(child.key)]
    return holder.children


def peers(entry: Entry) -> list[Entry]:
    """An entry and those that it takes turns with, in order of priority."""
    holder = parent_of(entry)
    return holder.all("to") if holds(entry) is Holds.CHECKS else members(holder)


def has_room(holder: Entry) -> bool:
    return holds(holder) is not Holds.NOTHING and not (holds(holder) is Holds.ONE_NODE and members(holder))


def admit(holder: Entry, keys: Sequence[str], leaving: Collection[Entry] = ()) -> None:
    """Raises `Refused`, saying why, if entries with these keys may not join a block."""
    wanted = holds(holder)
    if wanted is Holds.NOTHING:
        raise refusal(holder, f"`{holder.key}` holds no other nodes.")
    for key in keys:
        if reason := _unwelcome(wanted, key):
            raise refusal(holder, reason)
        kind = grammar.BY_KEYWORD.get(key)
        if kind and (clash := grammar.misplaced(kind, grammar.BY_KEYWORD.get(holder.key))):
            raise refusal(holder, *clash)
    staying = [member for member in members(holder) if member not in leaving]
    if wanted is Holds.ONE_NODE and len(staying) + len(keys) > 1:
        raise refusal(holder, f"`{holder.key}` holds one node.", "Wrap that in a composite to add more.")


def _unwelcome(wanted: Holds, key: str) -> str:
    if (wanted is Holds.STATES) != (key == "state"):
        return "A state belongs in a machine." if key == "state" else "Nodes belong inside a state."
    if key in _ORDER_IN_STATE and wanted is not Holds.STATE_PARTS:
        return f"`{key}` belongs directly in a state."
    if wanted is Holds.ACTIONS and grammar.BY_KEYWORD.get(key) not in grammar.INSTANT_KINDS:
        return "Entering and leaving take no time, so they hold only `set`, `stop` and `command`."
    if wanted is Holds.CHECKS and key != grammar.CHECK.keyword:
        return "A transition holds only checks."
    return ""
