"""The lines of a stage that name an entity or an obstacle, which must follow its renaming and its removal.

Names are matched without binding the rest of the line, so that they follow while a behaviour has errors.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from engine.ai.resume import RESUME
from engine.ai.terms import BUILT_IN_KEYS
from engine.editor.stage.bound_lines import Argument, BoundLine, phrases_in
from engine.editor.stage.items import ENTITY, OBSTACLE, StageItem, entities_in
from engine.editor.stage.phrases import Phrase
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.edits import Edit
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
from engine.world.records import INDEX_BITS

_KEYWORDS = (*ROLES, *FORMS, "true", "false")
_HANDLE = re.compile(r"#([0-9]{1,9})\.[01]")
_FIRST_HANDLE = 1 << INDEX_BITS


class Renaming(NamedTuple):
    """New names for some items, or new handles for the entities that an edit has moved up or down."""

    stage: Stage
    """As it was before."""
    names: Mapping[StageItem, str]

    def edits(self, without: Collection[Entry] = ()) -> Iterator[Edit]:
        """Of the stage's lines that name them."""
        for line, item in _links(self.stage, self.names):
            if line not in without:
                yield edits.set_values(line, [_spell_link(self.names[item])])
        for line, phrase, in_rule in phrases_in(self.stage.document.root):
            if line not in without:
                yield self._reworded(line, phrase, in_rule)
        for sweep in self.stage.document.root.all("sweep"):
            for line in sweep.all("vary", "outcome"):
                old = line.name or ""
                if (new := self._varied(old) if line.key == "vary" else self._outcome(old)) != old:
                    yield edits.set_value(line, 0, quote(new))

    def step(self, step: Step) -> Step:
        return step._replace(arguments=self._arguments(Phrase(step.verb, step.arguments)))

    def condition(self, text: str) -> str:
        condition = parse_condition(text)
        return str(condition._replace(arguments=self._arguments(Phrase(condition.verb, condition.arguments))))

    def path(self, path: str) -> str:
        return self._followed(path, _owner(self.stage, path, in_rule=False))

    def entity(self, name: str) -> str:
        return self.names.get(StageItem(ENTITY, name), name)

    def _followed(self, text: str, item: StageItem | None) -> str:
        return self.names[item] + text.removeprefix(item.name) if item and item in self.names else text

    def _arguments(self, phrase: Phrase) -> tuple[str, ...]:
        named = _named_by(self.stage, phrase, in_rule=False)
        texts = tuple(self._followed(argument.text, item) for argument, item in named)
        return texts if any(item in self.names for _, item in named) else phrase.arguments

    def _reworded(self, line: Entry, phrase: Phrase, in_rule: bool) -> Edit:
        named = _named_by(self.stage, phrase, in_rule)
        texts = {at: self._followed(a.text, item) for at, (a, item) in enumerate(named) if item in self.names}
        return BoundLine(line, phrase.verb.name, [argument for argument, _ in named]).reworded(texts)

    def _varied(self, name: str) -> str:
        return name if ":" in name else TOGETHER.join(map(self.path, name.split(TOGETHER)))

    def _outcome(self, name: str) -> str:
        """It is an expectation's words, and then its window in brackets."""
        words, bracket, window = name.partition(" (from " if " (from " in name else " (until ")
        document = loads(new_file("stage", outcome_line(words)))
        changes = [self._reworded(*found) for found in phrases_in(document.root)]
        if not any(changes):
            return name
        line = edits.apply(document, *changes).root.children[0]
        return " ".join([line.key, *line.spellings]).removeprefix("expect ") + bracket + window


def handle_item(index: int) -> StageItem:
    return StageItem(ENTITY, f"#{index}.1")


def renumbering(stage: Stage, removed: Collection[int], added: Mapping[int, int]) -> Renaming:
    """`added` is how many entities come before each index. A handle whose entity goes finds nobody."""
    names, shift = {}, 0
    for index in range(len(stage.entities)):
        shift += added.get(index, 0) - (index in removed)
        if index in removed or shift:
            names[handle_item(index)] = f"#{index}.0" if index in removed else handle_item(index + shift).name
    return Renaming(stage, names)


def names_any(stage: Stage, step: Step, items: Collection[StageItem]) -> bool:
    return any(item in items for _, item in _named_by(stage, Phrase(step.verb, step.arguments), False))


def dependants(stage: Stage, items: Collection[StageItem]) -> list[Entry]:
    """The entries that would be faulty without some items. A rule goes with its `when`."""
    lines = [line for line, _ in _links(stage, items)]
    for line, phrase, in_rule in phrases_in(stage.document.root):
        if any(item in items for _, item in _named_by(stage, phrase, in_rule)):
            lines.append(line.parent if line.key == "when" and line.parent else line)
    return lines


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


def _links(stage: Stage, items: Collection[StageItem]) -> list[tuple[Entry, StageItem]]:
    """Fields that hold one of the entities, such as `pursue "hero"`."""
    top = stage.document.root
    known = {**stage.records.components, **stage.records.resources, RESUME.name: RESUME}
    blocks = [(block.key, block) for entity in entities_in(top) for block in component_blocks(entity)]
    blocks += [(block.key, block) for entity in entities_in(top) for block in entity.all(RESUME.name)]
    blocks += [(block.name or "", block) for block in top.all("resource")]
    return [
        (line, item)
        for key, block in blocks
        if (schema := known.get(record_name(key)))
        for line in block.all(*(field.name for field in schema.fields if field.kind is Kind.ENTITY))
        if (item := _linked(line)) in items
    ]


def _linked(line: Entry) -> StageItem:
    """A link is a name, or a handle as one number."""
    if line.name is None and line.numbers:
        return handle_item(int(line.numbers[0]) - _FIRST_HANDLE)
    return StageItem(ENTITY, line.name or "")


def _spell_link(name: str) -> str:
    return str(_FIRST_HANDLE + int(found[1])) if (found := _HANDLE.fullmatch(name)) else quote(name)


def _named_by(stage: Stage, phrase: Phrase, in_rule: bool) -> list[tuple[Argument, StageItem | None]]:
    """Each argument, and the item whose name it begins with."""
    slots = zip(phrase.verb.parameters, phrase.slots, strict=True)
    arguments = [Argument(parameter, None, text) for parameter, text in slots if text]
    return [(each, _item_named(stage, each, arguments[0].text, in_rule)) for each in arguments]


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
        if (name in stage.indices or _HANDLE.fullmatch(name)) and not (in_rule and name in ROLES):
            return StageItem(ENTITY, name)
    return None


def _kind_of(stage: Stage, path: str, in_rule: bool) -> Kind | None:
    try:
        field = resolve(stage, path, in_rule=in_rule).field
    except Mistake:  # a behaviour's own keys hold neither entities nor text, so the built-in ones decide
        field = {**BUILT_IN_KEYS, STATE.name: STATE, NODE.name: NODE}.get(path.rpartition(".")[2])
    return field.kind if field else None
