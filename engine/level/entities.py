"""A scene's entities with their prefabs and sub-scenes filled in."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.ogt.assets import Assets
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Refused, Report
from engine.ogt.spelling import quote
from engine.ogt.tokens import Token, TokenKind, excerpt

MAX_ENTITIES = 200_000
MAX_DEPTH = 100

_STRUCTURE = ("entity", "prefab", "scene", "override", "remove")


@dataclass(frozen=True)
class Expanded:
    entities: list[Entry] = field(default_factory=list)
    """Each is the block that placed it, under its full name and with only its own lines and children."""
    resources: list[Entry] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    """The prefabs and sub-scenes."""


def expand_scene(document: Document, assets: Assets, report: Report) -> Expanded:
    """Of a scene or a prefab. Raises `Refused` past the limits."""
    expander = _Expander(assets, report)
    tops = expander.tops(document, (Path(document.file),))
    entities = [expander.named(top, "", 0) for top in tops]
    return Expanded(entities, merged(expander.resources), list(expander.files))


def merged(lines: list[Entry]) -> list[Entry]:
    """Later lines replace earlier ones of their key, and later blocks do so field by field."""
    kept: dict[tuple[str, str], Entry] = {}
    for line in lines:
        key = line.key.removeprefix("og."), (line.name or "").removeprefix("og.") * (line.key == "resource")
        if key in kept and line.key not in ("model", "behaviour", "sound"):
            replaced = {child.key for child in line.children}
            inherited = [child for child in kept[key].children if child.key not in replaced]
            line = replace(line, children=[*inherited, *line.children])
        kept[key] = line
    return list(kept.values())


def own_lines(entity: Entry) -> list[Entry]:
    return [child for child in entity.children if child.key not in _STRUCTURE]


@dataclass(frozen=True)
class _Entity:
    """Instances of one prefab share these until an edit makes a copy."""

    entry: Entry
    lines: list[Entry]
    children: "list[_Entity]"
    is_inherited: bool = False


class _Expander:
    def __init__(self, assets: Assets, report: Report) -> None:
        self.assets, self.report = assets, report
        self.files: dict[Path, list[_Entity]] = {}
        self.resources: list[Entry] = []
        self._count = self._depth = 0

    def tops(self, document: Document, within: tuple[Path, ...]) -> list[_Entity]:
        root = document.root
        if document.type != "prefab":
            tops = [self._entity(entry, entry.first("prefab"), within) for entry in root.all("entity")]
            self.resources += root.all("resource")
            return tops
        top = root.first("entity")
        return [self._entity(top, root.first("base") or top.first("prefab"), within)] if top else []

    def _entity(self, entry: Entry, prefab: Entry | None, within: tuple[Path, ...]) -> _Entity:
        self._depth += 1
        self._check_depth(entry, self._depth)
        entity = _Entity(entry, own_lines(entry), [])
        for base in self._open(prefab, "prefab", within):
            entity = _Entity(entry, merged([*base.lines, *entity.lines]), base.children)
        for edit in entry.all("override", "remove"):
            if prefab:
                entity = self._edited(entity, edit, [step for step in (edit.name or "").split("/") if step])
            else:
                self.report.error(
                    edit, "no-prefab", "Only a prefab's instance has edits.", "Remove this one."
                )
        children = [self._entity(child, child.first("prefab"), within) for child in entry.all("entity")]
        if entry.document.type == "prefab":
            children = [replace(child, is_inherited=True) for child in children]
            self._check_names([*entity.children, *children])
        self._depth -= 1
        return replace(
            entity, children=[*entity.children, *children, *self._open(entry.first("scene"), "scene", within)]
        )

    def _open(self, line: Entry | None, kind: str, within: tuple[Path, ...]) -> list[_Entity]:
        path = self.assets.find(line, self.report) if line else None
        if line is None or path is None:
            return []
        if path in within:
            chain = " > ".join(map(self.assets.name_of, (*within[within.index(path) :], path)))
            self.report.error(line, "cycle", f"This {kind} holds itself: {chain}.", "Remove this line.")
            return []
        if path not in self.files:
            document = self.assets.document(path)
            self.report += document.problems
            if document.type != kind:
                self.report.error(
                    line.value_place(), "wrong-type", f"That is not a {kind}.", f"Name a {kind}."
                )
                return []
            self.files[path] = self.tops(document, (*within, path))
        return self.files[path]

    def _edited(self, entity: _Entity, edit: Entry, path: list[str]) -> _Entity:
        component = edit.values[1].text.removeprefix("og.") if len(edit.values) > 1 else ""
        if path:
            index = next((i for i, child in enumerate(entity.children) if child.entry.name == path[0]), None)
            if index is None:
                return self._found_nothing(entity, edit)
            is_gone = edit.key == "remove" and not component and len(path) == 1
            changed = [] if is_gone else [self._edited(entity.children[index], edit, path[1:])]
            return replace(
                entity, children=[*entity.children[:index], *changed, *entity.children[index + 1 :]]
            )
        if edit.key == "override":
            return replace(entity, lines=merged([*entity.lines, *own_lines(edit)]))
        if not component:
            self.report.error(edit, "bad-edit", "A prefab's root cannot be removed.", "Remove the instance.")
            return entity
        lines = [line for line in entity.lines if line.key.removeprefix("og.") != component]
        return (
            replace(entity, lines=lines)
            if len(lines) < len(entity.lines)
            else self._found_nothing(entity, edit)
        )

    def _found_nothing(self, entity: _Entity, edit: Entry) -> _Entity:
        message = "This edit finds nothing in the prefab, and Origin refuses that when publishing."
        self.report.warning(edit, "idle-edit", message, "Correct its path, or remove it.")
        return entity

    def _check_names(self, children: list[_Entity]) -> None:
        firsts: dict[str | None, _Entity] = {}
        for child in children:
            if firsts.setdefault(child.entry.name, child) is not child:
                message = f"A prefab cannot have two children called {excerpt(child.entry.name or '')}."
                self.report.error(child.entry, "repeated-name", message, "Rename one of them.")

    def _check_depth(self, entry: Entry, depth: int) -> None:
        if depth > MAX_DEPTH:
            message = f"Entities are nested deeper than the limit of {MAX_DEPTH}."
            raise Refused.at(entry, "too-deep", message, "Flatten them.")

    def named(self, entity: _Entity, parent: str, depth: int) -> Entry:
        self._count += 1
        self._check_depth(entity.entry, depth)
        if self._count > MAX_ENTITIES:
            message = f"With its prefabs and sub-scenes, the scene has over {MAX_ENTITIES:,} entities."
            raise Refused.at(entity.entry, "too-large", message, "Split it into several scenes.")
        entry, name = entity.entry, entity.entry.name or ""
        name = f"{parent}/{name}" if entity.is_inherited else name
        children = [self.named(child, name, depth + 1) for child in entity.children]
        value = Token(TokenKind.STRING, quote(name), entry.values[0].column if entry.values else entry.column)
        return replace(entry, values=(value,), children=[*entity.lines, *children])
