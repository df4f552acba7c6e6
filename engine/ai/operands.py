"""The names that a behaviour can read: built-in keys, its own keys, and `Record.field`."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.ai import grammar
from engine.ai.behaviour import Behaviour, Node, spell_term
from engine.ogt.schema import Kind, Schema
from engine.ogt.tokens import excerpt

LANES = ("x", "y", "z", "w")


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
    return [name for name in dict.fromkeys([*behaviour.keys, *written]) if name not in grammar.BUILT_IN_KEYS]


def operand_names(behaviour: Behaviour, records: Iterable[Schema] = ()) -> dict[str, str]:
    """Every operand that is known to give a value, with a line of help."""
    names = {name: key.help for name, key in grammar.BUILT_IN_KEYS.items()}
    for name in own_keys(behaviour):
        key = behaviour.keys.get(name)
        names[name] = f"A key that starts at {spell_term(key.value)}." if key else "A key that `set` creates."
    return names | field_names(records)


def field_names(records: Iterable[Schema]) -> dict[str, str]:
    names = {}
    for record in records:
        for field in record.fields:
            if field.kind is not Kind.TEXT:
                name = f"{record.name}.{field.name}"
                lanes = LANES[: field.kind.lanes] if field.kind.lanes > 1 else ()
                names |= dict.fromkeys([name, *(f"{name}.{lane}" for lane in lanes)], field.help)
    return names


def consequence(node: Node, name: str) -> str:
    """A sentence on what a node does while one of its operands is unknown."""
    unknown = f"{excerpt(name)} is not a known key or field"
    if node.test and node.test.operator == "not" and name == node.test.left:
        return f"{unknown}, so this check fails, as Origin's guide says. (Its sources let `not` succeed.)"
    if node.test or name == node.subject:
        return f"{unknown}, so this `{node.entry.key}` fails."
    return f"{unknown}, so the agent moves at its NavAgent's own speed."
