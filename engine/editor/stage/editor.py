"""The one editor of a stage, behind every workspace: selecting, adding, moving and removing what is on it."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from psygnal import Signal

from engine.ai.editing.names import free_name
from engine.arrays import Vec3
from engine.editor.stage import references, stage_edits
from engine.editor.stage.chosen import ChosenStage
from engine.editor.stage.completions import Completions
from engine.editor.stage.items import (
    ENTITY,
    WALL,
    SelectedItems,
    StageItem,
    entities_in,
    entities_of,
    family,
    index_in,
    items_in,
    top_lines,
)
from engine.editor.stage.poses import pose_settings, written_pose
from engine.editor.stage.stage_edits import Setting, find_line, outermost, with_settings
from engine.editor.stage.templates import Template
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.problems import Refused, Report, Severity
from engine.ogt.schema import Schema
from engine.ogt.spelling import new_file, quote
from engine.project.game_fields.records import declared_records
from engine.project.open_file import OpenFile
from engine.project.session import Session
from engine.project.undo import Change
from engine.sim.script.steps import Step
from engine.sim.stage.description import Stage, StageEntity
from engine.sim.stage.reader import read_stage
from engine.sim.stage.schemas import SETTINGS
from engine.view.geometry import X, as_point

SOUND_KINDS = ("sound", "sfx")

_COPY_GAP = 0.5
_Named: TypeAlias = tuple[tuple[StageItem, ...], Document]
"""Some items, as one version of the stage calls them."""


class StageEditor:
    changed = Signal()
    """The stage's text or its reading is another."""
    renamed = Signal(references.Renaming)
    """Also when handles change, and when either is undone or redone."""

    def __init__(self, session: Session) -> None:
        self._session, self.chosen = session, session.model(ChosenStage)
        self._drag: tuple[Hashable, Document, Document] | None = None
        """A drag's gesture, the text that it began on, and the text that it last made."""
        self.chosen.changed.connect(self._announce)
        self.chosen.switched.connect(self._drop_selection)
        session.project.file_changed.connect(self._follow_file)
        session.selection.entity_changed.connect(self._follow_entity)
        self._follow_entity()

    @property
    def file(self) -> OpenFile | None:
        project, path = self._session.project, self.chosen.path
        try:
            return (project.open_files.get(path) or project.open(path)) if path else None
        except Refused:  # it is listed under Problems
            return None

    @property
    def stage(self) -> Stage | None:
        return self.chosen.stage

    @property
    def flat(self) -> bool:
        line = next(iter(top_lines(self.file.document, "profile")), None) if self.file else None
        if line and line.name in SETTINGS.by_name["profile"].choices:
            return line.name == "2d"
        return self.stage.flat if self.stage else self._session.project.settings.flat

    @property
    def entities(self) -> list[StageItem]:
        """With those of a `scene`, which are not lines of the stage."""
        return entities_of(self.stage)

    @property
    def boxes(self) -> list[StageItem]:
        """The obstacles and the walls."""
        return [item for item in items_in(self.file.document) if item.kind != ENTITY] if self.file else []

    def index_of(self, item: StageItem) -> int | None:
        """In the stage as it was last read."""
        return index_in(self.stage, item) if self.stage else None

    def entity(self, item: StageItem) -> StageEntity | None:
        index = self.index_of(item)
        return self.stage.entities[index] if self.stage and index is not None else None

    def entry(self, item: StageItem) -> Entry | None:
        """None for what has gone, and for an entity that comes from a scene."""
        file, entity = self.file, self.entity(item)
        if file is None or (entity and entity.entry.file != file.document.file):
            return None
        if entity and entity.name != item.name:  # it has no name of its own, and goes by its handle
            entry = file.document.at(entity.entry.address)
            return entry if entry and (entry.key, entry.name) == (ENTITY, entity.entry.name) else None
        return items_in(file.document).get(item)

    def scene_of(self, item: StageItem) -> str:
        """The name of the scene that an entity comes from. It has an `entry` too if the stage adds to it."""
        entity, stage = self.entity(item), self.stage
        if not (entity and stage and top_lines(stage.document, "scene")):
            return ""
        lines = (entity.entry, *entity.entry.walk())
        return next((Path(line.file).name for line in lines if line.file != stage.file), "")

    def title(self, *items: StageItem) -> str:
        if len(items) != 1:
            return f"{len(items):,} items"
        entry = self.entry(items[0]) if items[0].kind == WALL else None
        return (entry.comment_beside or f"Wall {items[0].name}") if entry else items[0].name

    def asset_names(self, *kinds: str) -> list[str]:
        name_of = self._session.project.assets.name_of
        return [name_of(path) for path in self._session.project.files(*kinds)]

    def completions(self, *, in_rule: bool = False) -> Completions | None:
        return (
            Completions(self.stage, self.asset_names(*SOUND_KINDS), in_rule=in_rule) if self.stage else None
        )

    @property
    def selected(self) -> tuple[StageItem, ...]:
        subject = self._session.selection.subject
        return subject.items if isinstance(subject, SelectedItems) else ()

    def select(self, *items: StageItem) -> None:
        """With none, the inspector shows the stage itself. The last entity is the one that panels follow."""
        selection = self._session.selection
        selection.inspect(SelectedItems(tuple(dict.fromkeys(items))) if items else self.chosen.path)
        selection.pick_entity(next((item.name for item in reversed(items) if item.kind == ENTITY), None))

    def toggle(self, item: StageItem) -> None:
        others = [each for each in self.selected if each != item]
        self.select(*others, *([] if item in self.selected else [item]))

    def new_stage(self) -> OpenFile:
        """An empty stage with the navmesh and the mix that were last opened, or else the project's own."""
        project = self._session.project
        navmesh = self._session.last_opened("navmesh") or next(iter(project.files("navmesh")), None)
        ground = f"navmesh {quote(project.assets.name_of(navmesh))}" if navmesh else "floor"
        mix = self._session.last_opened("mix") or min(
            project.files("mix"), key=lambda p: len(p.name), default=None
        )
        named = (
            [f"mix {quote(Path(os.path.relpath(mix, project.assets.own_folder)).as_posix())}"] if mix else []
        )
        text = new_file("stage", *([] if project.settings.flat else [ground]), *named)
        file = project.create(project.assets.own_folder / "stage.ogt", text)
        self.chosen.choose(file.path)
        return file

    def add_line(self, label: str, text: str, gesture: Hashable = None) -> None:
        """A top-level entry, among those of its kind."""
        file = self.file or self.new_stage()
        file.edit(label, stage_edits.add(file.document, text), gesture=gesture)

    def can_amend(self, item: StageItem) -> bool:
        """A stage's block finds a scene's entity by its name."""
        entity = self.entity(item)
        return bool(entity and entity.name == item.name and self.scene_of(item) and not self.entry(item))

    def amend(self, item: StageItem) -> None:
        """Give a scene's entity a block in the stage, which then takes its changes."""
        self.add_line(f"Change {item.name} on this stage", f"{ENTITY} {quote(item.name)}")

    def add(
        self, template: Template, floor: Vec3, parent: StageItem | None = None, gesture: Hashable = None
    ) -> StageItem | None:
        """Stand something on a point, which is relative to its `parent` if it has one, and select it."""
        file = self.file or self.new_stage()
        name, before = free_name(template.name, self._names()), items_in(file.document)
        text, label = template.text(name, floor, self.flat), f"Add {name}"
        if parent:
            stage = self._read(file.document)
            if entry := self._own([parent]).get(parent):
                moved = references.renumbering(stage, (), {family(stage, parent).stop: 1})
                self._edit_with(moved, label, [edits.insert(entry, text)], gesture=gesture)
        elif template.kind != WALL:
            self.add_line(label, text, gesture)
        elif ground := file.document.root.first("floor"):
            file.edit(label, edits.insert(ground, text), gesture=gesture)
        added = next((item for item in items_in(file.document) if item not in before), None)
        if added:
            self.select(added)
        return added

    def edit(
        self,
        label: str,
        items: Iterable[StageItem],
        change: Callable[[Entry], edits.Edit],
        gesture: Hashable = None,
    ) -> None:
        if (entries := self._own(items)) and self.file:
            self.file.edit(label, *map(change, entries.values()), gesture=gesture)

    def put(
        self,
        label: str,
        values: Iterable[tuple[StageItem, tuple[str, ...], Sequence[str]]],
        gesture: Hashable = None,
    ) -> None:
        """Give each item new values for the line that some keys lead to."""
        values = list(values)
        if (entries := self._own(item for item, _, _ in values)) and (file := self.file):
            settings = (Setting(entries[item], keys, new) for item, keys, new in values if item in entries)
            file.replace(label, with_settings(file.document, settings), gesture)

    def values(self, item: StageItem, schema: Schema) -> dict[str, Any]:
        """A component's fields at the start. They come from the text, so a drag never waits for a reading."""
        block = find_line(self.entry(item), [schema.name])
        written = self._known(schema).read(block, Report()) if block else {}
        return {**schema.defaults(), **self.from_scene(item, schema), **written}

    def from_scene(self, item: StageItem, schema: Schema) -> Mapping[str, Any]:
        entity = self.entity(item) if self.scene_of(item) else None
        return entity.components.get(schema.name, {}) if entity else {}

    def set_fields(
        self, items: Sequence[StageItem], schema: Schema, values: Mapping[str, Any], gesture: Hashable = None
    ) -> None:
        """Of one component. Raises `BadValue`."""
        fields = self._known(schema).by_name
        new = {name: fields[name].spell(fields[name].checked(value)) for name, value in values.items()}
        changes = ((item, (schema.name, name), new[name]) for item in items for name in new)
        self.put(f"Change {next(iter(values))} of {self.title(*items)}", changes, gesture)

    def place(self, moves: Mapping[StageItem, Mapping[str, Any]], gesture: Hashable = None) -> None:
        """Change parts of each item's written `Pose`.

        Each step of a drag starts from the text that the drag began on, so going back leaves no trace.
        """
        entries, file = self._own(moves), self.file
        if file is None:
            return
        goes_on = gesture is not None and self._drag and self._drag[::2] == (gesture, file.document)
        start = self._drag[1] if self._drag and goes_on else file.document
        settings = [
            setting
            for item, entry in entries.items()
            if (old := start.at(entry.address))
            for setting in pose_settings(old, written_pose(old)._replace(**moves[item]))
        ]
        file.replace(f"Move {self.title(*entries)}", with_settings(start, settings), gesture)
        self._drag = gesture, start, file.document

    def duplicate(self, *items: StageItem) -> None:
        """Each copy stands beside its original, and the copies are selected."""
        entries, file, taken = outermost(self._own(items, whole=True).values()), self.file, self._names()
        if not (entries and file):
            return
        stage, changes, copies, added = self._read(file.document), [], list[StageItem](), Counter[int]()
        originals = {entry: item for item in items if (entry := self.entry(item))}
        walls = sum(item.kind == WALL for item in self.boxes)
        for entry in entries:
            names, kind, pose = {}, originals[entry].kind, written_pose(entry)
            copied = family(stage, originals[entry])
            added[copied.stop] += len(copied)
            for each in (entry, *entities_in(entry)) if kind != WALL else ():
                names[each] = free_name(each.name or kind, taken)
                taken.add(names[each])
            walls += kind == WALL
            copies.append(StageItem(kind, names.get(entry, str(walls))))
            beside = pose._replace(position=as_point(pose.position + X * (pose.size[0] + _COPY_GAP)))
            text = stage_edits.copy_text(entry, names, pose_settings(entry, beside))
            changes.append(
                edits.insert(entry.parent or entry, text, None if kind == WALL else entry.index + 1)
            )
        self._edit_with(references.renumbering(stage, (), added), f"Duplicate {self.title(*items)}", changes)
        self.select(*copies)

    def delete(self, *items: StageItem) -> None:
        """Their children go too, and every line and recorded input that names any of them."""
        entries, file = self._own(items, whole=True), self.file
        if not (entries and file):
            return
        stage, title, own = self._read(file.document), self.title(*entries), outermost(entries.values())
        gone, ids = {index for item in entries for index in family(stage, item)}, entities_of(stage)
        leaving = {*entries, *(ids[index] for index in gone), *map(references.handle_item, gone)}
        removed = outermost([*own, *references.dependants(stage, leaving)])
        self.select()
        with self._session.project.step(f"Delete {title}"):
            self._rewrite_inputs(
                file, lambda step: None if references.names_any(stage, step, leaving) else step
            )
            self._edit_with(references.renumbering(stage, gone, {}), "", map(edits.remove, removed), removed)
        if extra := len(removed) - len(own):
            self._session.notify(f"Deleted {title}, and {extra} line{'s' * (extra > 1)} that depended on it.")

    def rename(self, item: StageItem, name: str) -> None:
        """Everything that names it follows, or else nothing changes. A wall is named by a comment."""
        entry, file, label = self._own([item], whole=True).get(item), self.file, f"Rename {self.title(item)}"
        if not (entry and file) or name == self.title(item):
            return
        if item.kind == WALL:
            file.edit(label, edits.set_comment_beside(entry, name))
            return
        stage = self._read(file.document)
        if objection := references.objection(stage, item, name, self._names()):
            self._session.notify(f"{item.name} was not renamed. {objection}", Severity.WARNING)
            return
        self._edit_with(
            references.Renaming(stage, {item: name}), label, [edits.set_values(entry, [quote(name)])]
        )
        self.select(item._replace(name=name))

    def _edit_with(
        self,
        renaming: references.Renaming,
        label: str,
        changes: Iterable[edits.Edit],
        removed: Collection[Entry] = (),
        gesture: Hashable = None,
    ) -> None:
        """An edit after which items go by other names. All that names them follows in the same undo step."""
        file, history = self.file, self._session.project.history
        assert file
        gone = {line for entry in removed for line in (entry, *entry.walk())}
        with self._session.project.step(label, gesture):
            file.edit("", *changes, *(renaming.edits(without=gone) if renaming.names else ()))
            if renaming.names:
                self._rewrite_inputs(file, renaming.step)
                renamed = tuple(item._replace(name=name) for item, name in renaming.names.items())
                before, after = (tuple(renaming.names), renaming.stage.document), (renamed, file.document)
                history.perform("", Change((), before, after, self._announce_renaming))

    def _announce_renaming(self, old: _Named, new: _Named) -> None:
        (items, document), (renamed, _) = old, new
        now = dict(zip(items, renamed, strict=True))

        def announce() -> None:
            if not now.keys().isdisjoint(self.selected):
                self.select(*(now.get(item, item) for item in self.selected))
            names = {item: new_item.name for item, new_item in now.items()}
            self.renamed.emit(references.Renaming(self._read(document), names))

        self._session.project.history.announce(announce)

    def _rewrite_inputs(self, file: OpenFile, change: Callable[[Step], Step | None]) -> None:
        recorded = self._session.project.inputs
        if inputs := recorded.by_stage.get(file.path):
            steps = tuple((tick, new) for tick, old in inputs.steps if (new := change(old)))
            recorded.set("", file.path, inputs._replace(steps=steps), with_text=True)

    def _own(self, items: Iterable[StageItem], *, whole: bool = False) -> dict[StageItem, Entry]:
        """The entries of those that the stage has, or with `whole` has all of. The user is told of others."""
        found = {item: None if whole and self.scene_of(item) else self.entry(item) for item in items}
        if foreign := next((item for item in found if found[item] is None and self.scene_of(item)), None):
            text = f"{foreign.name} comes from {self.scene_of(foreign)}, so change it there."
            self._session.notify(text, Severity.WARNING)
        return {item: entry for item, entry in found.items() if entry}

    def _names(self) -> set[str]:
        written = items_in(self.file.document) if self.file else ()
        stage = self.stage
        from_scenes = (each.name for each in stage.entities if each.entry.file != stage.file) if stage else ()
        return {*(item.name for item in written if item.kind != WALL), *from_scenes}

    def _known(self, schema: Schema) -> Schema:
        """As this stage has it, with the buses of its mix."""
        return self.stage.records.components.get(schema.name, schema) if self.stage else schema

    def _read(self, document: Document) -> Stage:
        """The background reading may be an edit behind."""
        if self.stage and self.stage.document is document:
            return self.stage
        assets = self._session.project.assets
        return read_stage(document, assets, Report(), declared_records(assets))

    def _follow_entity(self) -> None:
        """The inspector follows the selected entity, unless the user is looking at something else."""
        selection = self._session.selection
        item = StageItem(ENTITY, selection.entity or "")
        if item.name and item not in self.selected and (selection.subject is None or self.selected):
            selection.inspect(SelectedItems((item,)))

    def _drop_selection(self) -> None:
        if any(self.entry(item) is None for item in self.selected):
            self._session.selection.inspect(None)

    def _announce(self) -> None:
        self.changed.emit()

    def _follow_file(self, path: Path) -> None:
        if path == self.chosen.path:
            self.changed.emit()
