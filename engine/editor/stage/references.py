"""The lines of a stage that name an entity or an obstacle, which must follow its renaming and its removal.

Names are matched without binding the rest of the line, so that they follow while a behaviour has errors.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from engine.ai.terms import BUILT_IN_KEYS
from engine.editor.stage.bound_lines import Argument, BoundLine, phrases_in
from engine.editor.stage.items import ENTITY, OBSTACLE, StageItem, entities_in
from engine.editor.stage.phrases import Phrase
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.parser import loads
from engine.ogt.schema import Kind
from engine.ogt.spelling import new_file, quote
from engine.sim.script.steps import Step
from engine.sim.script.verbs import Mistake, Takes, numbers_in
from engine.sim.stage.conditions import FORMS, parse_condition
from engine.sim.stage.description import Stage
from engine.sim.stage.entity_reader import component_blocks
from engine.sim.stage.records import record_name
from engine.sim.stage.references import NODE, ROLES, STATE, resolve
from engine.sim.tuning.question import outcome_line
from engine.sim.tuning.tunables import TOGETHER

_KEYWORDS = (*ROLES, *FORMS, "true", "false")


def renamed(stage: Stage, item: StageItem, name: str) -> list[edits.Edit]:
    changes = [edits.set_values(line, [quote(name)]) for line in _links(stage, {item})]
    for line, places in _mentions(stage, {item}):
        texts = {at: name + line.arguments[at].text.removeprefix(item.name) for at in places}
        changes.append(line.reworded(texts))
    return changes + list(_renamed_in_sweeps(stage, item, name))


def _renamed_in_sweeps(stage: Stage, item: StageItem, name: str) -> Iterator[edits.Edit]:
    followed = Renaming(stage, item, name).path
    for line in (line for sweep in stage.document.root.all("sweep") for line in sweep.all("vary", "outcome")):
        old = new = line.name or ""
        if line.key == "vary" and ":" not in old:
            new = TOGETHER.join(map(followed, old.split(TOGETHER)))
        elif line.key == "outcome":
            words, bracket, window = old.partition(" (from " if " (from " in old else " (until ")
            top = loads(new_file("stage", outcome_line(words))).root
            for found, phrase, _ in phrases_in(top):
                arguments, places = _arguments(stage, phrase, {item}, in_rule=False)
                texts = {at: followed(arguments[at].text) for at in places}
                edited = edits.apply(
                    top.document, BoundLine(found, phrase.verb.name, arguments).reworded(texts)
                )
                reworded = " ".join([found.key, *edited.root.children[0].spellings]).removeprefix("expect ")
                new = reworded + bracket + window if places else old
        if new != old:
            yield edits.set_value(line, 0, quote(new))


class Renaming(NamedTuple):
    """For what names an item from outside the stage's text."""

    stage: Stage
    """As it was before."""
    item: StageItem
    name: str

    def step(self, step: Step) -> Step:
        return step._replace(arguments=self._arguments(Phrase(step.verb, step.arguments)))

    def condition(self, text: str) -> str:
        condition = parse_condition(text)
        return str(condition._replace(arguments=self._arguments(Phrase(condition.verb, condition.arguments))))

    def path(self, path: str) -> str:
        is_its = _owner(self.stage, path, in_rule=False) == self.item
        return self.name + path.removeprefix(self.item.name) if is_its else path

    def entity(self, name: str) -> str:
        return self.name if StageItem(ENTITY, name) == self.item else name

    def _arguments(self, phrase: Phrase) -> tuple[str, ...]:
        arguments, places = _arguments(self.stage, phrase, {self.item}, in_rule=False)
        texts = (
            self.name + each.text.removeprefix(self.item.name) if at in places else each.text
            for at, each in enumerate(arguments)
        )
        return tuple(texts) if places else phrase.arguments


def names_any(stage: Stage, step: Step, items: Collection[StageItem]) -> bool:
    return bool(_arguments(stage, Phrase(step.verb, step.arguments), items, in_rule=False)[1])


def dependants(stage: Stage, items: Collection[StageItem]) -> list[Entry]:
    """The entries that would be faulty without some items. A rule goes with its `when`."""
    lines = [*(found.line for found, _ in _mentions(stage, items)), *_links(stage, items)]
    return [line.parent if line.key == "when" and line.parent else line for line in lines]


def objection(stage: Stage, item: StageItem, name: str, taken: Collection[str]) -> str:
    """Why an item cannot have a name; nothing if it can."""
    if not name or name in taken:
        return "Give it a name that nothing else on the stage has."
    is_reserved = name in _KEYWORDS or record_name(name).partition(".")[0] in stage.records.resources
    if is_reserved or "," in name or name[0] == "#" or numbers_in(name):
        return f"Rules and steps would take `{name}` for something else. Choose another name."
    if lines := _unreadable_mentions(stage, item.name):
        numbers = ", ".join(str(line.line) for line in lines)
        return f"These lines are faulty, and could not follow: {numbers}. Mend them first."
    return ""


def _unreadable_mentions(stage: Stage, name: str) -> list[Entry]:
    """Lines that hold the name, but are too faulty to tell what it means there."""
    top, word = stage.document.root, re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    readable = {line for line, phrase, _ in phrases_in(top) if _fits(phrase)}
    lines = [*(line for rule in top.all("on") for line in rule.children), *top.all("at", "expect", "measure")]
    return [line for line in lines if line not in readable and any(word.search(v.text) for v in line.values)]


def _fits(phrase: Phrase) -> bool:
    with suppress(Mistake):
        phrase.verb.match(phrase.arguments)
        return True
    return False


def _links(stage: Stage, items: Collection[StageItem]) -> list[Entry]:
    """Fields that hold one of the entities, such as `pursue "hero"`."""
    top, known = stage.document.root, {**stage.records.components, **stage.records.resources}
    blocks = [(block.key, block) for entity in entities_in(top) for block in component_blocks(entity)]
    blocks += [(block.name or "", block) for block in top.all("resource")]
    return [
        line
        for key, block in blocks
        if (schema := known.get(record_name(key)))
        for line in block.all(*(field.name for field in schema.fields if field.kind is Kind.ENTITY))
        if line.name and StageItem(ENTITY, line.name) in items
    ]


def _mentions(stage: Stage, items: Collection[StageItem]) -> Iterator[tuple[BoundLine, list[int]]]:
    """Each line with arguments that begin with an item's name, and which arguments those are."""
    for line, phrase, in_rule in phrases_in(stage.document.root):
        arguments, places = _arguments(stage, phrase, items, in_rule)
        if places:
            yield BoundLine(line, phrase.verb.name, arguments), places


def _arguments(
    stage: Stage, phrase: Phrase, items: Collection[StageItem], in_rule: bool
) -> tuple[list[Argument], list[int]]:
    slots = zip(phrase.verb.parameters, phrase.slots, strict=True)
    arguments = [Argument(parameter, None, text) for parameter, text in slots if text]
    named = (_item_named(stage, each, arguments[0].text, in_rule) for each in arguments)
    return arguments, [at for at, item in enumerate(named) if item in items]


def _item_named(stage: Stage, argument: Argument, subject: str, in_rule: bool) -> StageItem | None:
    text = argument.text
    match argument.parameter.takes:
        case Takes.OBSTACLE:
            return StageItem(OBSTACLE, text)
        case Takes.ENTITY | Takes.PLACE:
            return None if in_rule and text in ROLES else StageItem(ENTITY, text)
        case Takes.FIELD | Takes.RECORD:
            return _owner(stage, text, in_rule)
        case Takes.VALUE | Takes.OPERAND:
            kind = _kind_of(stage, subject, in_rule)
            is_name = kind is Kind.ENTITY or ("." in text and kind is not Kind.TEXT)
            return _owner(stage, text, in_rule) if is_name else None
    return None


def _owner(stage: Stage, path: str, in_rule: bool) -> StageItem | None:
    """The entity that a path begins with. A name may hold dots, and the longest counts."""
    parts = path.split(".")
    if record_name(path).partition(".")[0] in stage.records.resources:
        return None
    for length in range(len(parts), 0, -1):
        name = ".".join(parts[:length])
        if name in stage.indices and not (in_rule and name in ROLES):
            return StageItem(ENTITY, name)
    return None


def _kind_of(stage: Stage, path: str, in_rule: bool) -> Kind | None:
    try:
        field = resolve(stage, path, in_rule=in_rule).field
    except Mistake:  # a behaviour's own keys hold neither entities nor text, so the built-in ones decide
        field = {**BUILT_IN_KEYS, STATE.name: STATE, NODE.name: NODE}.get(path.rpartition(".")[2])
    return field.kind if field else None
