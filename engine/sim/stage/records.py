"""The kinds of component and resource on a stage: Origin's, and the game's own."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from engine.ai import components as ai
from engine.audio import components as audio
from engine.audio.mix.description import Mix
from engine.nav import components as nav
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.problems import Report
from engine.ogt.schema import Field, Kind, Schema, nearest_name
from engine.ogt.tokens import excerpt
from engine.sim.stage.description import Records
from engine.sim.stage.schemas import MAX_FIELDS, MAX_RECORDS
from engine.world import components as world
from engine.world.records import PRESENT

RECORD_NAME = re.compile(r"[A-Z][A-Za-z0-9_]*")
FIELD_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")

_KINDS_BY_COUNT = {1: Kind.F32, 2: Kind.VEC2, 3: Kind.VEC3, 4: Kind.QUAT}


def engine_records(bus_names: Sequence[str], is_late: bool = False) -> Records:
    components = (
        *world.COMPONENTS,
        *nav.COMPONENTS,
        *ai.COMPONENTS,
        *audio.components_for(bus_names, is_late),
    )
    resources = (*nav.RESOURCES, *ai.RESOURCES, *audio.resources_for(is_late))
    return Records(
        {schema.name: schema for schema in components}, {schema.name: schema for schema in resources}
    )


def stage_records(top: Entry, mix: Mix) -> Records:
    """The engine's records for a stage. To 0.1.0 `Volume` is a free name, unless it stands beside a zone."""
    components, resources = engine_records(mix.bus_names, mix.is_late)
    blocks = (
        {record_name(line.key) for line in each.children} for each in top.walk() if each.key == "entity"
    )
    if (
        mix.is_late
        or top.first("scene")
        or any({audio.VOLUME.name, audio.REVERB_ZONE.name} <= names for names in blocks)
    ):
        return Records(components, resources)
    return Records({name: each for name, each in components.items() if name != audio.VOLUME.name}, resources)


def record_name(spelling: str) -> str:
    return spelling.removeprefix("og.")


def gather_records(
    engine: Records,
    declared: Records,
    components: Iterable[Entry],
    resources: Iterable[Entry],
    report: Report,
) -> Records:
    """Origin's records, and the game's as they are declared or as these blocks imply."""
    own_components, own_resources = dict[str, Schema](), dict(declared.resources)
    for block in components:
        if (name := record_name(block.key)) not in engine.components:
            _note(
                name,
                block,
                own_components,
                {**engine.resources, **own_resources},
                declared.components,
                report,
            )
    for block in resources:
        if (name := record_name(block.name or "")) not in engine.resources:
            _note(
                name,
                block,
                own_resources,
                {**engine.components, **own_components},
                declared.resources,
                report,
            )
    own_resources = {name: schema for name, schema in own_resources.items() if name not in engine.components}
    return Records({**own_components, **engine.components}, {**own_resources, **engine.resources})


def warn_of_slip(block: Entry, engine: Records, declared: Records, report: Report) -> None:
    """`Navagent` would quietly be one of the game's own components, and do nothing."""
    meant = nearest_name(block.key, engine.components)
    if meant and block.key not in declared.components and abs(len(meant) - len(block.key)) <= 1:
        message = f"{excerpt(block.key)} is taken as one of the game's own components."
        fix = f"If you meant Origin's, change it to `{meant}`."
        report.warning(block, "like-engine-name", message, fix, *edits.set_key(block, meant))


def _note(
    name: str,
    block: Entry,
    own: dict[str, Schema],
    other_kind: Mapping[str, Schema],
    declared: Mapping[str, Schema],
    report: Report,
) -> None:
    if not RECORD_NAME.fullmatch(name):
        report.error(
            block, "bad-record", "This record needs a name.", "Use a capitalised word, like `Tuning`."
        )
    elif name in other_kind:
        message = f"`{name}` cannot be both a component and a resource."
        report.error(block, "bad-record", message, "Move this block, or rename it.")
    elif name not in own and len(own) >= MAX_RECORDS:
        report.error(
            block, "too-large", f"A stage holds at most {MAX_RECORDS} kinds of record.", "Merge some."
        )
    else:
        schema = own.get(name) or declared.get(name) or Schema(name, "One of the game's own records.", ())
        own[name] = _widened(schema, block, name in declared, report)


def _widened(schema: Schema, block: Entry, is_declared: bool, report: Report) -> Schema:
    """A schema with the fields that a block adds. Reading the block reports those that cannot be added."""
    added: dict[str, Field] = {}
    for entry in block.children:
        is_new = entry.key not in schema.by_name and entry.key not in added
        has_room = len(schema.fields) + len(added) < MAX_FIELDS
        if is_new and has_room and entry.key != PRESENT and FIELD_NAME.fullmatch(entry.key):
            added[entry.key] = _field_like(entry)
            if is_declared:
                message = f"The game declares no `{entry.key}` in {schema.name}."
                report.warning(
                    entry, "undeclared-field", message, "Check its spelling, or add it to the game."
                )
    return replace(schema, fields=(*schema.fields, *added.values())) if added else schema


def _field_like(entry: Entry) -> Field:
    if entry.values and entry.values[0].boolean is not None:
        return Field(entry.key, Kind.BOOL, False)
    if entry.name is not None:
        return Field(entry.key, Kind.TEXT, "")
    kind = _KINDS_BY_COUNT.get(len(entry.numbers), Kind.F32)
    return Field(entry.key, kind, (0.0,) * kind.lanes if kind.lanes > 1 else 0.0)


OLD_NAMES = {
    field.new_name: field.name
    for kind in engine_records(audio.BUSES)
    for schema in kind.values()
    for field in schema.fields
    if field.new_name
}
"""Of the engine's renamed fields, by their new ones."""
ENGINE_RECORDS = frozenset(name for kind in engine_records(audio.BUSES) for name in kind) - {
    audio.VOLUME.name
}
