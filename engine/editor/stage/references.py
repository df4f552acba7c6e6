"""The lines of a stage that name an entity or an obstacle, which must follow its renaming and its removal."""

from collections.abc import Iterator

from engine.editor.stage.bound_lines import Argument, BoundLine, bound_lines
from engine.editor.stage.stage_edits import ENTITY, OBSTACLE, things
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.schema import Kind
from engine.ogt.spelling import quote
from engine.sim.script.verbs import Takes
from engine.sim.stage.description import Stage
from engine.sim.stage.entity_reader import component_blocks
from engine.sim.stage.records import record_name
from engine.sim.stage.references import Reference


def renamed(stage: Stage, thing: Entry, name: str) -> list[edits.Edit]:
    changes = [edits.set_values(line, [quote(name)]) for line in (thing, *_links(stage, thing))]
    for bound, endings in _mentions(stage, thing):
        changes.append(bound.reworded({at: name + ending for at, ending in endings.items()}))
    return changes


def dependants(stage: Stage, thing: Entry) -> list[Entry]:
    """The entries that would be faulty without a thing and its children. A rule goes with its `when`."""
    found = []
    for leaving in (thing, *things(thing)):
        lines = [bound.line for bound, _ in _mentions(stage, leaving)] + _links(stage, leaving)
        found += [line.parent if line.key == "when" and line.parent else line for line in lines]
    inside = {inner for outer in {thing, *found} for inner in outer.walk()}
    return [entry for entry in dict.fromkeys(found) if entry not in inside]


def _links(stage: Stage, thing: Entry) -> list[Entry]:
    """Fields that hold the entity, such as `pursue "hero"`."""
    top, known = thing.document.root, {**stage.records.components, **stage.records.resources}
    blocks = [(block.key, block) for entity in things(top) for block in component_blocks(entity)]
    blocks += [(block.name or "", block) for block in top.all("resource")]
    return [
        line
        for key, block in blocks
        if thing.key == ENTITY and (schema := known.get(record_name(key)))
        for line in block.all(*(field.name for field in schema.fields if field.kind is Kind.ENTITY))
        if line.name == thing.name
    ]


def _mentions(stage: Stage, thing: Entry) -> Iterator[tuple[BoundLine, dict[int, str]]]:
    """Each line that has arguments beginning with the name, and what follows the name in those."""
    name = thing.name or ""

    def names_it(argument: Argument) -> bool:
        if thing.key == OBSTACLE:
            return argument.parameter.takes is Takes.OBSTACLE and argument.text == name
        return _is_entity(stage, argument.value, name)

    for bound in bound_lines(stage, thing.document.root):
        endings = {
            at: each.text.removeprefix(name) for at, each in enumerate(bound.arguments) if names_it(each)
        }
        if endings:
            yield bound, endings


def _is_entity(stage: Stage, value: object, name: str) -> bool:
    """By name: a handle such as `#2.1` stays as it is."""
    return (
        isinstance(value, Reference)
        and value.text.startswith(name)
        and value.entity == stage.indices.get(name)
    )
