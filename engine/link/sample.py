"""What the game held at one tick, under the names that a stage uses."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.ai.components import AI_AGENT, PERCEIVABLE, PERCEPTION
from engine.audio.components import BUSES
from engine.link.replies import Fields, Records
from engine.nav.components import CROWD, NAV_AGENT, STEERING
from engine.ogt.schema import Kind, Schema
from engine.sim.frames.frame import Frame
from engine.sim.stage.records import RECORD_NAME, engine_records
from engine.world.components import COLLIDER, TRANSFORM, VELOCITY
from engine.world.records import INDEX_MASK

PREFIX = "og."
ACTORS = (AI_AGENT, NAV_AGENT, PERCEPTION, PERCEIVABLE)
"""An entity with any of these is followed."""
FOLLOWED = {schema.name: schema for schema in (TRANSFORM, *ACTORS, STEERING, CROWD, COLLIDER, VELOCITY)}

_ORIGINS = {name for kind in engine_records(BUSES) for name in kind}
_NAMELESS = re.compile(r"#([0-9]+)\.([0-9]+)")


@dataclass
class Sample:
    tick: int
    entities: dict[str, Records]
    resources: Records
    seed: int | None = None
    handles: Mapping[int, str] = field(default_factory=dict)
    """The names of the entities that fields point at."""


def stage_name(id: str) -> str:
    """On a stage, `#5.1` would mean that stage's own sixth entity."""
    found = _NAMELESS.fullmatch(id)
    return f"unnamed-{found[1]}-{found[2]}" if found else id


def is_games_own(record: str) -> bool:
    return bool(RECORD_NAME.fullmatch(record)) and record not in _ORIGINS


def is_followed(record: str) -> bool:
    """By its full name."""
    return record.removeprefix(PREFIX) in FOLLOWED if record.startswith(PREFIX) else is_games_own(record)


def followed_records(records: Records) -> Records:
    """Without the prefix, and with renamed fields under their old names."""
    kept = {name.removeprefix(PREFIX): fields for name, fields in records.items() if is_followed(name)}
    return {name: _renamed(FOLLOWED.get(name), fields) for name, fields in kept.items()}


def _renamed(schema: Schema | None, fields: Fields) -> Fields:
    if schema is None:
        return fields
    return {known.name: value for name, value in fields.items() if (known := schema.find(name))}


def sample_of(frame: Frame, seed: int | None) -> Sample:
    stage, handles = frame.stage, dict[int, str]()

    def read(index: int, schema: Schema, written: Mapping[str, object]) -> Fields:
        fields = {**written, **frame.read(index, schema)}
        for each in schema.fields:
            if each.kind is Kind.ENTITY and fields[each.name]:
                handles[fields[each.name]] = frame.name(fields[each.name] & INDEX_MASK)
            elif each.kind is Kind.ENUM:
                fields[each.name] = each.choices[fields[each.name]]
        return fields

    entities = {
        frame.name(index): {
            name: read(index, stage.records.components[name], written)
            for name, written in stage.entities[index].components.items()
            if frame.has(index, stage.records.components[name]) and (name in FOLLOWED or is_games_own(name))
        }
        for index in frame.living().tolist()
    }
    resources = {
        name: read(0, stage.records.resources[name], written)
        for name, written in stage.resources.items()
        if is_games_own(name)
    }
    return Sample(frame.tick, entities, resources, seed, handles)
