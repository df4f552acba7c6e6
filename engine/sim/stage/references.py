"""Paths such as `guard.Foe.hp`, `og.Audio.sfx` and `guard.state`, looked up in a stage."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

from engine.ai.behaviour import Behaviour
from engine.ai.node import Value
from engine.ai.terms import BUILT_IN_KEYS
from engine.audio.components import AUDIO_PLAYBACK
from engine.ogt.schema import Field, Kind, Schema, nearest_name
from engine.ogt.tokens import excerpt
from engine.sim.roles import SELF, TARGET
from engine.sim.script.verbs import Mistake
from engine.sim.stage.description import Stage
from engine.world.records import NOBODY

Known = TypeVar("Known")

ROLES = {"self": SELF, "target": TARGET}

ENGINE_PREFIX = "og"
LANES = "xyzw"
STATE = Field("state", Kind.TEXT, "", "The state of its machine.", output=True)
NODE = Field("node", Kind.TEXT, "", "The node that it reports.", output=True)

_HANDLE = re.compile(r"#([0-9]{1,9})\.1")
_MAX_LISTED = 8
_MAX_COMPARED = 500


class Reference(NamedTuple):
    """An entity, a record, a field, one lane of a field, or (with no record) a blackboard key."""

    text: str
    entity: int
    """`NOBODY` for a resource."""
    record: Schema | None = None
    field: Field | None = None
    lane: int | None = None


def look_up(name: str, known: Mapping[str, Known], what: str) -> Known:
    if name in known:
        return known[name]
    meant = nearest_name(name, list(known)[:_MAX_COMPARED])
    listed = f"Use one of: {', '.join(known)}." if 0 < len(known) <= _MAX_LISTED else "Check its spelling."
    raise Mistake(f"{excerpt(name)} is not {what}.", f"Did you mean `{meant}`?" if meant else listed)


def find_entity(stage: Stage, name: str, *, in_rule: bool = False) -> int:
    index = entity_index(stage, name, in_rule)
    return look_up(name, stage.indices, "an entity of the stage") if index is None else index


def entity_id(stage: Stage, index: int) -> str:
    """How a script names an entity: by its name if that is its own, else by its handle."""
    name = stage.entities[index].name
    return name if name and stage.indices[name] == index else f"#{index}.1"


def resolve(stage: Stage, text: str, *, in_rule: bool = False) -> Reference:
    """Raises `Mistake` if the stage has no such thing. An entity's name may hold dots."""
    parts = text.split(".")
    name, *rest = _without_prefix(parts)
    if name in stage.records.resources:
        return _into_record(Reference(text, NOBODY, stage.records.resources[name]), rest)
    for length in range(len(parts), 0, -1):
        index = entity_index(stage, ".".join(parts[:length]), in_rule)
        if index is not None:
            return _into_entity(stage, Reference(text, index), _without_prefix(parts[length:]))
    known = dict.fromkeys([*stage.records.resources, *stage.indices], Reference(text, NOBODY))
    return look_up(name, known, "an entity or a resource of the stage")


def behaviours_of(stage: Stage, entity: int) -> list[Behaviour]:
    """The behaviours that an entity, or a role in a rule, may be running."""
    if entity in ROLES.values():
        return list(stage.behaviours.values())
    return [behaviour] if (behaviour := stage.behaviour_of(entity)) else []


def keys_of(behaviours: Iterable[Behaviour]) -> dict[str, Field]:
    """All that `entity.name` may read of a mind: its own keys, the built-in ones, its state and node."""
    keys: dict[str, Field] = {}
    for behaviour in behaviours:
        written = {node.name: node.value for node in behaviour.every_node if node.value is not None}
        values = written | {key.name: key.value for key in behaviour.all_keys.values()}
        keys |= {name: _key_field(name, value) for name, value in values.items()} | BUILT_IN_KEYS
        keys |= {NODE.name: NODE} | ({STATE.name: STATE} if behaviour.is_machine else {})
    return keys


def paths_of(stage: Stage, index: int) -> list[str]:
    """Every key and field of an entity, for lists and completion."""
    records = [stage.records.components[name] for name in stage.entities[index].components]
    stored = [f"{r.name}.{field.name}" for r in records for field in r.fields if field.kind is not Kind.TEXT]
    return [f"{entity_id(stage, index)}.{name}" for name in [*keys_of(behaviours_of(stage, index)), *stored]]


def entity_index(stage: Stage, name: str, in_rule: bool = False) -> int | None:
    if in_rule and name in ROLES:
        return ROLES[name]
    if (handle := _HANDLE.fullmatch(name)) and int(handle[1]) < len(stage.entities):
        return int(handle[1])
    return stage.indices.get(name)


def _without_prefix(parts: list[str]) -> list[str]:
    return parts[1:] if len(parts) > 1 and parts[0] == ENGINE_PREFIX else parts


def _key_field(name: str, value: Value) -> Field:
    kind = Kind.BOOL if isinstance(value, bool) else Kind.VEC3 if isinstance(value, tuple) else Kind.F64
    return Field(name, kind, value, "A key of its blackboard.")


def _into_entity(stage: Stage, whole: Reference, parts: list[str]) -> Reference:
    if not parts:
        return whole
    records = stage.records.components
    if whole.entity not in ROLES.values():
        records = {
            name: records[name] for name in (*stage.entities[whole.entity].components, AUDIO_PLAYBACK.name)
        }
    if parts[0] in records:
        return _into_record(whole._replace(record=records[parts[0]]), parts[1:])
    keys = keys_of(behaviours_of(stage, whole.entity))
    name, rest = (".".join(parts), []) if ".".join(parts) in keys else (parts[0], parts[1:])
    if not keys and whole.entity not in ROLES.values() and stage.entities[whole.entity].behaviour:
        raise Mistake(f"{excerpt(name)} is unknown while that entity's behaviour has errors.", "Mend those.")
    look_up(name, dict.fromkeys([*records, *keys]), "a component or a key of that entity")
    return _into_field(whole._replace(field=keys[name]), rest)


def _into_record(whole: Reference, parts: list[str]) -> Reference:
    if not parts or whole.record is None:
        return whole
    stored = {field.name: field for field in whole.record.fields if field.kind is not Kind.TEXT}
    renamed = whole.record.find(parts[0])
    field = look_up(
        renamed.name if renamed else parts[0], stored, f"a field of {whole.record.name} that holds a value"
    )
    return _into_field(whole._replace(field=field), parts[1:])


def _into_field(whole: Reference, parts: list[str]) -> Reference:
    if not parts or whole.field is None:
        return whole
    count = whole.field.kind.lanes
    lanes = {letter: lane for lane, letter in enumerate(LANES[:count]) if count > 1}
    return whole._replace(lane=look_up(".".join(parts), lanes, f"a part of `{whole.field.name}`"))
