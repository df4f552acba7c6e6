"""The words and values that differ between generations, as edits of `.ogt`."""

from collections.abc import Iterator

from engine.ai import grammar
from engine.ai.terms import Dialect
from engine.audio.components import BUSES, REVERB_ZONE, VOLUME
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.enums import NAMED_ENUMS
from engine.ogt.generation import Generation
from engine.ogt.schema import Schema
from engine.ogt.spelling import block as spell_block
from engine.sim.stage.audio_lines import with_new_cone
from engine.sim.stage.records import engine_records, record_name

_TIMES = ("wait", "cooldown", "timeout", "after")


def reworded(document: Document, generation: Generation) -> Document:
    find = {"behaviour": _of_behaviour, "scene": _of_scene, "prefab": _of_scene}.get(document.type)
    return edits.apply(document, *find(document, generation)) if find else document


def _of_behaviour(document: Document, generation: Generation) -> Iterator[edits.Edit]:
    """A declaration takes either dialect, and its nodes' names then keep the words that dumps had."""
    dialect = Dialect.LATER if generation is Generation.LATE_TEXT else Dialect.ORIGINAL
    words = {} if generation is Generation.TYPESCRIPT else grammar.TRANSLATIONS[dialect]
    for entry in document.root.walk():
        if entry.key in words:
            yield edits.set_key(entry, words[entry.key])
        elif (
            generation.is_late and entry.key in _TIMES and entry.values and (entry.values[0].number or 0) < 0
        ):
            yield edits.set_value(entry, 0, "0")  # 0.1.0 took it as 0, and later releases refuse it


def _of_scene(document: Document, generation: Generation) -> Iterator[edits.Edit]:
    components, resources = engine_records(BUSES)
    for block in document.root.walk():
        name = record_name((block.name or "") if block.key == "resource" else block.key)
        schema = components.get(name) or resources.get(name)
        if generation is Generation.TYPESCRIPT and schema:
            yield from _newest_audio(block, schema)
        for line in block.children:
            names = NAMED_ENUMS.get(name, {}).get(line.key, ())
            if line.name in names and generation is not Generation.TYPESCRIPT:
                yield edits.set_values(line, [str(names.index(line.name or ""))])
            if schema and (field := schema.find(line.key)) and field.new_name:
                yield from _field_name(line, field.name, field.new_name, generation)


def _newest_audio(block: Entry, schema: Schema) -> Iterator[edits.Edit]:
    """Cones take their new fields, and a zone's shape moves to a Volume, without which it is everywhere."""
    for line in block.children:
        if (new := with_new_cone(line, schema)) is not line:
            yield edits.set_key(line, new.key)
            yield edits.set_values(line, new.spellings)
    owner = block.parent
    if schema.name != REVERB_ZONE.name or owner is None or owner.all(VOLUME.name, f"og.{VOLUME.name}"):
        return
    inherits = owner.key != "entity" or owner.first("prefab") or block.document.root.first("base")
    lines = block.all(*VOLUME.by_name)
    defaults = (
        {}
        if inherits
        else {name: schema.by_name[name].spell(schema.by_name[name].default) for name in ("size", "fade")}
    )
    if shape := defaults | {line.key: list(line.spellings) for line in lines}:
        yield from map(edits.remove, lines)
        yield edits.insert(
            owner, spell_block(VOLUME.name, *(" ".join([key, *shape[key]]) for key in shape)), block.index
        )


def _field_name(line: Entry, old: str, new: str, generation: Generation) -> Iterator[edits.Edit]:
    """Which late text release first had the new names is not known, so there a file keeps its own."""
    if generation is not Generation.LATE_TEXT:
        yield edits.set_key(line, new if generation is Generation.TYPESCRIPT else old)
