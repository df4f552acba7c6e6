"""The numbers that a sweep can change, by name, and the edits that change them.

A point of a sweep is the project with those edits made, so it runs exactly as it will once it is applied.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from engine.ogt import edits
from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.schema import Field, Schema
from engine.ogt.spelling import block, quote
from engine.ogt.tokens import excerpt
from engine.sim.script.verbs import Mistake
from engine.sim.stage.binding import NUMBER_KINDS, find_number, held_by
from engine.sim.stage.description import Stage
from engine.sim.stage.records import record_name
from engine.sim.stage.references import LANES, Reference, entity_id, look_up
from engine.sim.tuning.behaviour_numbers import BehaviourNumber, numbers_in_file, paths_in
from engine.world.records import NOBODY

Values: TypeAlias = tuple[tuple[str, float], ...]
"""Names of numbers, each with a value."""

TOGETHER = "+"
"""Joins the names of fields that take one value."""

_HANDLES = ("behaviour", "sound", "nav")
_NAMED_OWNERS = 3


class Tunable(NamedTuple):
    name: str
    title: str
    field: Field
    value: float
    """As written. Of several fields, the first one's."""
    file: Path
    edited: Callable[[Document, float], Document]
    targets: frozenset[Hashable]
    """What it changes, however its name is spelt."""


def find_tunable(stage: Stage, assets: Assets, name: str) -> Tunable:
    """Raises `Mistake` if the stage and its behaviours have no such number."""
    documents, (file, colon, path) = _behaviour_files(stage, assets), name.rpartition(":")
    if colon and not any(name.startswith(f"{entity}.") for entity in stage.indices if ":" in entity):
        document = look_up(file, documents, "a behaviour that runs on this stage")
        return _of_behaviour(name, document, path, numbers_in_file(document, stage.behaviours.values()))
    try:
        references = [find_number(stage, name, to_write=True)]
    except Mistake:
        references = [find_number(stage, part, to_write=True) for part in name.split(TOGETHER)]
    return _of_fields(name, stage, references)


def field_name(stage: Stage, index: int, record: str, field: str) -> str:
    owner = entity_id(stage, index)
    return f"{f'#{index}.1' if TOGETHER in owner else owner}.{record}.{field}"


def node_number_name(assets: Assets, entry: Entry, option: str = "") -> str:
    path = paths_in(entry.document)[entry]
    return f"{assets.name_of(Path(entry.file))}:{path}{f'/{option}' if option else ''}"


def written_numbers(stage: Stage, assets: Assets) -> list[str]:
    """The names of those that the files spell out. Defaults can be swept too."""

    def numbers(schema: Schema, written: Iterable[str]) -> list[str]:
        return [
            name for name in written if schema.by_name[name].kind in NUMBER_KINDS and name not in _HANDLES
        ]

    components, resources = stage.records
    names = [f"{r}.{name}" for r, values in stage.resources.items() for name in numbers(resources[r], values)]
    for index, entity in enumerate(stage.entities):
        for record, values in entity.components.items():
            names += [field_name(stage, index, record, name) for name in numbers(components[record], values)]
    for file, document in _behaviour_files(stage, assets).items():
        found = numbers_in_file(document, stage.behaviours.values())
        names += [f"{file}:{path}" for path, number in found.items() if number.place is not None]
    return names


def edited_files(assets: Assets, settings: Iterable[tuple[Tunable, float]]) -> dict[Path, Document]:
    """Raises `Refused` if a TypeScript declaration cannot hold a value."""
    documents: dict[Path, Document] = {}
    for tunable, value in settings:
        before = documents.get(tunable.file) or assets.document(tunable.file)
        documents[tunable.file] = tunable.edited(before, value)
    return documents


def with_documents(assets: Assets, documents: Mapping[Path, Document]) -> Assets:
    return replace(assets, unsaved={**assets.unsaved, **documents})


def _behaviour_files(stage: Stage, assets: Assets) -> dict[str, Document]:
    documents = (document for each in stage.behaviours.values() for document in each.documents.values())
    return {assets.name_of(Path(document.file)): document for document in documents}


def _of_behaviour(name: str, document: Document, path: str, known: Mapping[str, BehaviourNumber]) -> Tunable:
    file = Path(document.file)
    if path.isdecimal():
        on_line = [each for each, number in known.items() if str(number.line) == path]
        if len(on_line) != 1:
            fix = f"Name one of: {', '.join(on_line)}." if on_line else "Give the line that the number is on."
            raise Mistake(f"Line {path} of {file.name} does not hold exactly one number.", fix)
        path = on_line[0]
    number = look_up(path, known, f"a number of {file.name}")

    def edited(document: Document, value: float) -> Document:
        return edits.apply(document, number.edit(document, value))

    words = " ".join(path.split("/")[-2:]).replace("-", " ")
    return Tunable(
        name, f"{file.stem}: {words}", number.field, number.value, file, edited, frozenset([(file, path)])
    )


def _of_fields(name: str, stage: Stage, references: Sequence[Reference]) -> Tunable:
    first = references[0]
    for each in references:
        if each.entity != NOBODY and not _is_own(stage, each.entity) and not stage.entities[each.entity].name:
            raise Mistake(
                f"{excerpt(each.text)} is of a scene's entity with no name.", "Name it in the scene."
            )
    owners = [
        entity_id(stage, each.entity)
        if each.entity != NOBODY
        else each.text.removeprefix("og.").split(".")[0]
        for each in references
    ]
    who = ", ".join(dict.fromkeys(owners)) if len(owners) <= _NAMED_OWNERS else f"{len(owners):,} entities"
    what = ", ".join(
        dict.fromkeys(held_by(r).name + ("" if r.lane is None else f" {LANES[r.lane]}") for r in references)
    )
    written = _written(stage, first)
    value = written if first.lane is None else written[first.lane]
    targets = frozenset(reference._replace(text="") for reference in references)
    edited = partial(_with_fields, stage, references)
    return Tunable(name, f"{who}: {what}", held_by(first), value, Path(stage.file), edited, targets)


def _written(stage: Stage, reference: Reference) -> Any:
    assert reference.record and reference.field
    records = stage.resources if reference.entity == NOBODY else stage.entities[reference.entity].components
    return records.get(reference.record.name, {}).get(reference.field.name, reference.field.default)


def _is_own(stage: Stage, index: int) -> bool:
    return stage.entities[index].entry.file == stage.file


def _with_fields(stage: Stage, references: Sequence[Reference], document: Document, value: float) -> Document:
    """Edits of different blocks are made at once, so that a crowd costs one parse."""
    rounds: dict[int, list[Reference]] = {}
    seen = Counter[int]()
    for reference in references:
        seen[reference.entity] += 1
        rounds.setdefault(seen[reference.entity], []).append(reference)
    for apart in rounds.values():
        document = edits.apply(document, *(_put(stage, document, each, value) for each in apart))
    return document


def _put(stage: Stage, document: Document, reference: Reference, value: float) -> edits.Edit:
    """What is missing is added last in its block, so the entities' addresses hold."""
    schema, field, top = reference.record, reference.field, document.root
    assert schema and field
    if reference.entity == NOBODY:
        owner, head = top, f"resource {schema.name}"
        record = next((b for b in top.all("resource") if record_name(b.name or "") == schema.name), None)
    else:
        owner, head = _block_of(stage, document, reference.entity) or top, schema.name
        record = next((b for b in owner.children if record_name(b.key) == schema.name), None)
    line = (
        next((each for each in record.children if schema.find(each.key) == field), None) if record else None
    )
    spellings = held_by(reference).spell(value)
    if line:
        return edits.set_value(line, reference.lane or 0, spellings[0])
    if reference.lane is not None:
        whole = field.spell(_written(stage, reference))
        spellings = [*whole[: reference.lane], *spellings, *whole[reference.lane + 1 :]]
    text = " ".join([field.name, *spellings])
    text = text if record else block(head, text)
    if owner is top and reference.entity != NOBODY:  # the stage's block of that name adds to a scene's
        text = block(f"entity {quote(stage.entities[reference.entity].name)}", text)
    return edits.insert(record or owner, text)


def _block_of(stage: Stage, document: Document, index: int) -> Entry | None:
    entity = stage.entities[index]
    if _is_own(stage, index):
        return document.at(entity.entry.address)
    return next((entry for entry in document.root.all("entity") if entry.name == entity.name), None)
