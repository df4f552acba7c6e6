"""The names that a behaviour can read: built-in keys, its own keys, and `Record.field`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.ai import grammar
from engine.ai.behaviour import Behaviour
from engine.ai.node import Node, spell_term
from engine.ai.terms import BUILT_IN_KEYS
from engine.ogt.schema import Field, Kind, Schema
from engine.ogt.tokens import excerpt

LANES = ("x", "y", "z", "w")

_VALUE_KINDS = {bool: Kind.BOOL, float: Kind.F64, tuple: Kind.VEC3}


class FieldName(NamedTuple):
    record: str
    field: str
    lane: int | None


def split_field(name: str) -> FieldName | None:
    """`Record.field` or `Record.field.x` in its parts. The record's name ends at the first dot."""
    match name.split("."):
        case [record, field]:
            return FieldName(record, field, None)
        case [record, field, lane] if lane in LANES:
            return FieldName(record, field, LANES.index(lane))
    return None


def own_keys(behaviour: Behaviour) -> list[str]:
    """The keys that the file declares, then those that only `set` creates."""
    written = (node.name for node in behaviour.every_node if node.kind is grammar.SET)
    return [name for name in dict.fromkeys([*behaviour.all_keys, *written]) if name not in BUILT_IN_KEYS]


def operand_names(behaviour: Behaviour, records: Iterable[Schema] = ()) -> dict[str, str]:
    """Every operand that is known to give a value, with a line of help."""
    names = {name: key.help for name, key in BUILT_IN_KEYS.items()}
    for name in own_keys(behaviour):
        key = behaviour.all_keys.get(name)
        names[name] = f"A key that starts at {spell_term(key.value)}." if key else "A key that `set` creates."
    return names | {name: field.help for name, field, _ in _fields(records)}


def operand_kinds(behaviour: Behaviour, records: Iterable[Schema] = ()) -> dict[str, Kind | None]:
    """The type of every known operand; None for a key that is given values of several types."""
    given = defaultdict(set)
    for key in behaviour.all_keys.values():
        given[key.name].add(_VALUE_KINDS[type(key.value)])
    for node in behaviour.every_node:
        if node.value is not None:
            given[node.name].add(_VALUE_KINDS[type(node.value)])
    keys = {name: given[name].pop() if len(given[name]) == 1 else None for name in own_keys(behaviour)}
    built_in = {name: key.kind for name, key in BUILT_IN_KEYS.items()}
    return {**{name: kind for name, _, kind in _fields(records)}, **keys, **built_in}


def _fields(records: Iterable[Schema]) -> Iterator[tuple[str, Field, Kind]]:
    """Each field and lane that an operand can read, with its type."""
    for record in records:
        for field in record.fields:
            if field.kind is not Kind.TEXT:
                yield f"{record.name}.{field.name}", field, field.kind
                for lane in LANES[: field.kind.lanes] if field.kind.lanes > 1 else ():
                    yield f"{record.name}.{field.name}.{lane}", field, Kind.F32


def consequence(node: Node, name: str) -> str:
    """A sentence on what a node does while one of its operands is unknown."""
    unknown = f"{excerpt(name)} is not a known key or field"
    if node.test and node.test.operator == "not" and name == node.test.left:
        return f"{unknown}, so this check fails, as Origin's guide says. (Its sources let `not` succeed.)"
    if node.scores:
        return f"{unknown}, so this option scores 0, whatever the curve. Origin gives no warning."
    if node.test or name == node.subject:
        return f"{unknown}, so this `{node.entry.key}` fails."
    return f"{unknown}, so the agent moves at its NavAgent's own speed."
