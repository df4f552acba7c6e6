"""Bringing a scene up to date with the mix. It is a three-way merge, so edits made by hand stay."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from engine.audio import components as audio
from engine.audio.components import AUDIO_BUS_FX, AUDIO_BUS_NODE, AUDIO_EVENT, AUDIO_SNAPSHOT, MUSIC
from engine.audio.mix.description import EXPORTED_PREFIX
from engine.audio.mix.export.records import Record, bus_entity
from engine.audio.releases import for_release
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.enums import NAMED_ENUMS
from engine.ogt.problems import Report
from engine.ogt.schema import Kind
from engine.ogt.spelling import block, quote
from engine.ogt.tokens import excerpt, tokenize
from engine.sim.stage.records import record_name
from engine.world.components import TRANSFORM

Tree: TypeAlias = dict[str, Any]
"""Blocks by their heads, down to lines: `{'entity "a"': {"AudioSource": {"loop": "true"}}}`."""

_SCHEMAS = {schema.name: schema for schema in (TRANSFORM, *audio.COMPONENTS, *audio.RESOURCES)}
_DIGITS = 5
_NUMBER_KEYS = {AUDIO_BUS_NODE.name: "index", AUDIO_BUS_FX.name: "userBus"}


def tree_of(records: Sequence[Record], fields: Sequence[Mapping[str, str]]) -> Tree:
    tree: Tree = {}
    for record, lines in zip(records, fields, strict=True):
        if record.entity:
            tree.setdefault(f"entity {quote(record.entity)}", {})[record.schema.name] = dict(lines)
        elif lines:
            tree[f"resource {record.schema.name}"] = dict(lines)
    return tree


def text_of(head: str, node: Tree | str) -> str:
    return (
        f"{head} {node}" if isinstance(node, str) else block(head, *(text_of(*each) for each in node.items()))
    )


def entities_of(scene: Document) -> list[Entry]:
    return [entry for entry in scene.root.walk() if entry.key == "entity"]


def plain_name(entity: str, schema: str) -> str:
    """An entity's name without what an export puts before it, as the mix would have it."""
    kind = {AUDIO_SNAPSHOT.name: "state-", AUDIO_BUS_NODE.name: "bus-"}.get(schema, "")
    return "".join(
        c if c.isascii() and c.isalnum() else "_"
        for c in entity.removeprefix(EXPORTED_PREFIX).removeprefix(kind)
    )


def with_scenes_names(records: Sequence[Record], scene: Document, report: Report) -> list[Record]:
    """A record that the scene has under another entity stays there, or the game would have it twice."""
    holders: dict[Hashable, Entry] = {}
    nodes: dict[Any, Entry] = {}
    for entity in entities_of(scene):
        for component in entity.children:
            name = record_name(component.key)
            values = {
                line.key: _meaning(name, line.key, " ".join(line.spellings)) for line in component.children
            }
            holders.setdefault(_role(entity.name or "", name, values), entity)
            if name == AUDIO_BUS_NODE.name and (index := values.get("index", (audio.FIRST_USER_BUS,))):
                nodes.setdefault(index[0], entity)
    numbers = _numbers_in_scene(records, nodes, report)

    def holder(record: Record) -> str:
        values = {key: (value,) for key, value in record.values.items()}
        for key in values.keys() & {"index", "userBus"}:
            if (number := numbers.get(record.values[key], record.values[key])) is None:
                return record.entity
            values[key] = (number,)
        role = _role(record.entity, record.schema.name, values)
        return (holders[role].name or "") if role and role in holders else record.entity

    events = {record.entity: holder(record) for record in records if record.schema is AUDIO_EVENT}
    return [record._replace(entity=events.get(record.entity) or holder(record)) for record in records]


def _numbers_in_scene(
    records: Sequence[Record], nodes: Mapping[Any, Entry], report: Report
) -> dict[int, Any]:
    """Each named bus's number in the scene, or None for a new bus. Numbers shift as buses come and go."""
    kind, first = AUDIO_BUS_NODE.name, len(audio.BUSES)
    ours = {
        each.values["index"]: plain_name(each.entity, kind)
        for each in records
        if each.schema is AUDIO_BUS_NODE and each.values["index"] >= first
    }
    theirs = {
        plain_name(entity.name or "", kind): number
        for number, entity in reversed(list(nodes.items()))
        if number not in range(first)
    }
    numbers: dict[int, Any] = {number: theirs[name] for number, name in ours.items() if name in theirs}
    for number, was in numbers.items():
        if was != number and isinstance(was, float):
            message = f"The bus `{ours[number]}` was user bus {was:g}, and is now {number}."
            fix = "Change `userBus` to match in the game's code, and in entities that were written by hand."
            report.warning(nodes[was], "renumbered", message, fix)
    for number in ours.keys() - numbers.keys():
        is_exported = number in nodes and (nodes[number].name or "").startswith(bus_entity(""))
        numbers[number] = None if is_exported or number in numbers.values() else number
    return numbers


def _role(entity: str, schema: str, values: Mapping[str, Any]) -> Hashable:
    """What a record does in the mix. None for a source or a zone, which only its name tells apart."""
    if schema == AUDIO_BUS_NODE.name:
        return schema, values.get("index", (audio.FIRST_USER_BUS,))
    if schema == AUDIO_BUS_FX.name:
        own = values.get("userBus", (0,))
        return schema, own if any(own) else values.get("bus", (audio.MUSIC_BUS,))
    if schema in (AUDIO_SNAPSHOT.name, AUDIO_EVENT.name):
        return schema, plain_name(entity, schema)
    return schema if schema == MUSIC.name else None


def merge(scene: Document, base: Tree, ours: Tree, is_late: bool, report: Report) -> Document:
    """`base` is what the last export wrote. Where the scene departs from it, that is kept and reported."""
    return edits.apply(scene, *_Merge(scene, is_late, report).changes(scene.root, base, ours))


def with_old_buses_aside(scene: Document, records: Sequence[Record], report: Report) -> Document:
    """A bus that has left the mix stays if it was edited by hand. It gives up a number that the mix needs."""

    def numbering(entity: Entry) -> list[Entry]:
        records = (each for each in entity.children if record_name(each.key) in _NUMBER_KEYS)
        return [
            line for each in records for line in each.all(_NUMBER_KEYS[record_name(each.key)]) if line.numbers
        ]

    ours = {each.values["index"]: each.entity for each in records if each.schema is AUDIO_BUS_NODE}
    named = (line for line in scene.root.walk() if line.key in _NUMBER_KEYS.values())
    taken = {*ours, *(number for line in named for number in line.numbers)}
    free = (
        number for number in reversed(range(audio.FIRST_USER_BUS, audio.MAX_BUSES)) if number not in taken
    )
    changes = []
    for entity in entities_of(scene):
        is_old = (entity.name or "").startswith(bus_entity("")) and entity.name not in ours.values()
        if is_old and (lines := [line for line in numbering(entity) if line.numbers[0] in ours]):
            was = lines[0].numbers[0]
            what = f"{excerpt(entity.name or '')} has left the mix but was edited by hand, so it stays."
            if (number := next(free, None)) is None:
                message = (
                    f"{what} It clashes with {excerpt(ours[was])} for user bus {was:g}, and none is free."
                )
            else:
                message = f"{what} It is now user bus {number}, as {excerpt(ours[was])} needs {was:g}."
                changes += [edits.set_values(line, [str(number)]) for line in lines]
            report.warning(entity, "renumbered", message, "Delete it, or add the bus to the mix again.")
    return edits.apply(scene, *changes)


def as_found(scene: Document, *trees: Tree) -> Tree:
    """What the scene holds in the places that the trees name. As a base, it lets the mix win."""

    def within(parent: Entry, nodes: Sequence[Tree]) -> Tree:
        found: Tree = {}
        for head in dict.fromkeys(head for node in nodes for head in node):
            inner = [node[head] for node in nodes if head in node]
            if entry := _find(parent, head):
                found[head] = " ".join(entry.spellings) if isinstance(inner[0], str) else within(entry, inner)
        return found

    return within(scene.root, trees)


def _find(parent: Entry, head: str) -> Entry | None:
    key, *name = (token.text for token in tokenize(head))
    if key == "entity":  # it may have been moved into a group
        return next((entry for entry in entities_of(parent.document) if [entry.name] == name), None)
    same = (entry for entry in parent.children if record_name(entry.key) == key)
    return next((entry for entry in same if not name or [record_name(entry.name or "")] == name), None)


def _meaning(record: str, key: str, spelling: str) -> tuple[object, ...]:
    """A line's values, whether enums and switches are spelt as words or as numbers."""
    names = NAMED_ENUMS.get(record, {}).get(key, ())
    return tuple(
        float(f"{token.number:.{_DIGITS}g}")
        if token.number is not None
        else token.boolean
        if token.boolean is not None
        else names.index(token.text)
        if token.text in names
        else token.text
        for token in tokenize(spelling)
    )


def _naming_its_bus(head: str, lines: Tree) -> Tree:
    """What stays of a record that only a hand edit keeps. Without these lines it would act on another bus."""
    keys = {AUDIO_BUS_FX.name: ("bus", "userBus"), AUDIO_BUS_NODE.name: ("index",)}.get(head, ())
    return {key: lines[key] for key in keys if key in lines}


class _Merge:
    def __init__(self, scene: Document, is_late: bool, report: Report) -> None:
        self.scene, self.is_late, self.report = scene, is_late, report

    def changes(self, parent: Entry, base: Tree, ours: Tree) -> Iterator[edits.Edit]:
        added: list[str] = []
        for head in dict.fromkeys([*ours, *base]):
            entry, was, wanted = _find(parent, head), base.get(head), ours.get(head)
            if isinstance(wanted or was, str):
                found = " ".join(entry.spellings) if entry else None
                # Even a default comes and goes with the export's lines, so that blocks keep the same fields.
                comes_or_goes = (found is None) == (was is None) != (wanted is None)
                if self._is_same(parent, head, found, wanted) and not comes_or_goes:
                    continue
                if not self._is_same(parent, head, found, was):
                    instead = f"`{head} {wanted}`" if wanted else f"no `{head}`"
                    self._keep(
                        entry or parent, f"The mix has {instead} here, but the scene was edited by hand."
                    )
                elif entry:
                    spellings = [token.spelling for token in tokenize(wanted or "")]
                    yield edits.set_values(entry, spellings) if wanted else edits.remove(entry)
                else:
                    added.append(text_of(head, wanted or ""))
            elif entry and wanted is None and self._is_as_written(entry, was or {}):
                yield edits.remove(entry)
            elif entry:
                yield from self.changes(entry, was or {}, wanted or _naming_its_bus(head, was or {}))
            elif wanted is not None and was is None:
                added.append(text_of(head, wanted))
            elif wanted is not None:
                self._keep(parent, f"{excerpt(head)} was taken out of the scene by hand, and stays out.")
        if added:
            yield edits.insert(parent, "\n".join(added))

    def _keep(self, at: Entry, message: str) -> None:
        self.report.warning(at, "hand-edit", message, "Make the two agree, or export discarding hand edits.")

    def _is_as_written(self, entry: Entry, base: Tree) -> bool:
        found = {head: _find(entry, head) for head in base}
        return len(entry.children) == len(base) and all(
            child is not None
            and (
                self._is_same(entry, head, " ".join(child.spellings), base[head])
                if isinstance(base[head], str)
                else self._is_as_written(child, base[head])
            )
            for head, child in found.items()
        )

    def _is_same(self, owner: Entry, key: str, *spellings: str | None) -> bool:
        """A missing line is the same as its default, and a list is the same without its neutral tail."""
        record = record_name((owner.name or "") if owner.key == "resource" else owner.key)
        field = for_release(_SCHEMAS[record], self.is_late).find(key) if record in _SCHEMAS else None
        default = " ".join(field.spell(field.default)) if field else ""
        first, second = (list(_meaning(record, key, default if each is None else each)) for each in spellings)
        for values in (first, second) if field and field.kind is Kind.TEXT else ():
            while values and values[-1] == (key in ("volume", "weights")):
                values.pop()
        return first == second
