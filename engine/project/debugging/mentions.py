"""The lines of a stage that name an entity or an obstacle, which must follow its renaming and its removal."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.schema import Kind
from engine.ogt.spelling import quote, spell_name
from engine.project.debugging import phrases
from engine.project.debugging.phrases import Phrase
from engine.project.debugging.stage_edits import ENTITY, OBSTACLE, things
from engine.sim.script.steps import Step
from engine.sim.script.verbs import Mistake, Takes, numbers_in
from engine.sim.stage.binding import bind
from engine.sim.stage.conditions import FORMS, Condition
from engine.sim.stage.description import Stage
from engine.sim.stage.entity_reader import component_blocks
from engine.sim.stage.records import record_name
from engine.sim.stage.references import Reference


class _Mention(NamedTuple):
    line: Entry
    phrase: Phrase
    places: list[int]
    """The arguments that begin with the name."""


def renamed(stage: Stage, thing: Entry, name: str) -> list[edits.Edit]:
    changes = [edits.set_values(line, [quote(name)]) for line in (thing, *_links(stage, thing))]
    for line, phrase, places in _mentions(stage, thing):
        old = phrase.arguments
        new = [
            name + text.removeprefix(thing.name or "") if at in places else text
            for at, text in enumerate(old)
        ]
        if line.key == "at":
            changes.append(edits.set_value(line, 1, quote(str(Step(phrase.verb.name, tuple(new))))))
            continue
        # A point is several values but one argument, and keywords come first, so words pair up from the end.
        values = [at for at, value in enumerate(line.values) if value.number is None]
        words = [at for at, text in enumerate(old) if not numbers_in(text)]
        for value, word in zip(reversed(values), reversed(words), strict=False):
            if word in places:
                changes.append(edits.set_value(line, value, spell_name(new[word])))
    return changes


def dependants(stage: Stage, thing: Entry) -> list[Entry]:
    """The entries that would be faulty without a thing and its children. A rule goes with its `when`."""
    found = []
    for leaving in (thing, *things(thing)):
        lines = [mention.line for mention in _mentions(stage, leaving)] + _links(stage, leaving)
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


def _mentions(stage: Stage, thing: Entry) -> Iterator[_Mention]:
    for line, phrase, in_rule in _phrases(thing.document.root):
        verb = phrase.verb
        try:
            kind = Condition if verb.name in FORMS else Step
            values = bind(stage, kind(verb.name, phrase.arguments), in_rule=in_rule).values
        except Mistake:
            continue
        given = [each for each in zip(verb.parameters, values, phrase.slots, strict=True) if each[-1]]
        places = [
            at
            for at, (parameter, value, text) in enumerate(given)
            if (
                parameter.takes is Takes.OBSTACLE and text == thing.name
                if thing.key == OBSTACLE
                else _is_entity(stage, value, thing.name or "")
            )
        ]
        if places:
            yield _Mention(line, phrase, places)


def _is_entity(stage: Stage, value: object, name: str) -> bool:
    """By name: a handle such as `#2.1` stays as it is."""
    return (
        isinstance(value, Reference)
        and value.text.startswith(name)
        and value.entity == stage.indices.get(name)
    )


def _phrases(top: Entry) -> Iterator[tuple[Entry, Phrase, bool]]:
    """Each line that acts or judges, and whether it is in a rule."""
    for line in (line for rule in top.all("on") for line in rule.children):
        if phrase := phrases.rule_phrase(line):
            yield line, phrase, True
    for line in top.all("at", "expect"):
        if timed := phrases.step_phrase(line) if line.key == "at" else phrases.expectation_phrase(line):
            yield line, timed[-1], False
