"""What entities are made of, and the stage's resources: adding and removing them."""

from collections.abc import Hashable, Sequence
from pathlib import Path

from engine.ai.components import AI_AGENT, PERCEPTION
from engine.arrays import Vec3
from engine.audio.components import AUDIO_LISTENER, AUDIO_PLAYBACK, AUDIO_SOURCE, FOOTSTEPS
from engine.editor.stage import own_fields, templates
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem, entities_in
from engine.editor.stage.required_fields import RequiredField, guesses_notice
from engine.editor.stage.stage_edits import find_line
from engine.nav.components import NAV_AGENT
from engine.ogt import edits
from engine.ogt.document import Entry
from engine.ogt.schema import Schema
from engine.ogt.spelling import quote
from engine.project.game_fields.records import declared_records
from engine.project.session import Session
from engine.sim.stage.description import Records
from engine.sim.stage.entity_reader import component_blocks
from engine.sim.stage.records import record_name
from engine.world.components import TRANSFORM


class Components:
    def __init__(self, session: Session) -> None:
        self._session, self._editor = session, session.model(StageEditor)

    @property
    def _records(self) -> Records:
        return self._editor.stage.records if self._editor.stage else Records()

    def shared_by(self, items: Sequence[StageItem]) -> list[Schema]:
        """The components that all of some entities have, written or implied."""
        first, *others = map(self._names_of, items)
        known = self._records.components
        return [known[name] for name in first if name in known and all(name in each for each in others)]

    def has(self, item: StageItem, schema: Schema) -> bool:
        return schema.name in self._names_of(item)

    def _names_of(self, item: StageItem) -> dict[str, None]:
        entry, entity = self._editor.entry(item), self._editor.entity(item)
        written = [record_name(block.key) for block in component_blocks(entry)] if entry else []
        return dict.fromkeys([*written, *(entity.components if entity else ())])

    def addable(self, items: Sequence[StageItem]) -> list[str]:
        known = {*self._records.components, *declared_records(self._session.project.assets).components}
        return sorted(known - {schema.name for schema in self.shared_by(items)} - {AUDIO_PLAYBACK.name})

    def add(self, items: Sequence[StageItem], name: str) -> None:
        """With whatever it needs in order to work."""
        editor, gesture = self._editor, object()
        self._insert(items, name, gesture)
        if name == PERCEPTION.name:  # only agents perceive
            self._insert([item for item in items if not self.has(item, AI_AGENT)], AI_AGENT.name, gesture)
        if name == FOOTSTEPS.name:  # one step a stride, from the floor, which must not muffle it
            editor.set_fields(items, AUDIO_SOURCE, {"loop": False, "occlude": False}, gesture)
            for item in items:
                if (entry := editor.entry(item)) and entry.parent and entry.parent.key == ENTITY:
                    editor.set_fields([item], TRANSFORM, {"position": (0, 0, 0)}, gesture)

    def _insert(self, items: Sequence[StageItem], name: str, gesture: Hashable) -> None:
        text = templates.component(name, self._editor.flat)

        def insert(entry: Entry) -> edits.Edit:
            return () if find_line(entry, [name]) else edits.insert(entry, text)

        self._editor.edit(f"Add {name}", items, insert, gesture)

    def is_written(self, items: Sequence[StageItem], *keys: str) -> bool:
        return any(find_line(self._editor.entry(item), keys) for item in items)

    def remove(self, items: Sequence[StageItem], name: str) -> None:
        def remove(entry: Entry) -> edits.Edit:
            block = find_line(entry, [name])
            return [*edits.remove(block), *_without_spreads(entry, name)] if block else ()

        self._editor.edit(f"Remove {name}", items, remove)

    def set_file(self, items: Sequence[StageItem], key: str, name: str | None) -> None:
        """A behaviour, a sound or a model. A behaviour brings the components and fields that it uses."""

        def change(entry: Entry) -> edits.Edit:
            if line := entry.first(key):
                return edits.set_values(line, [quote(name)]) if name else edits.remove(line)
            return edits.insert(entry, f"{key} {quote(name)}", 0) if name else ()

        gesture = object()
        self._editor.edit(f"Change {key}", items, change, gesture)
        if key == "behaviour" and name:
            items = [item for item in items if self._editor.entry(item)]
            for schema in (NAV_AGENT, PERCEPTION):
                self._insert(items, schema.name, gesture)
            self.add_missing_fields(items, gesture)

    def add_agent(self, behaviour: Path, floor: Vec3) -> None:
        gesture, name = object(), self._session.project.assets.name_of(behaviour)
        if added := self._editor.add(templates.agent(behaviour.stem, name), floor, gesture=gesture):
            self.add_missing_fields([added], gesture)

    def make_listener(self, item: StageItem) -> None:
        """Move the stage's AudioListener, with its fields, to an entity."""
        if file := self._editor.file:
            blocks = (find_line(each, [AUDIO_LISTENER.name]) for each in entities_in(file.document.root))
            old = [block for block in blocks if block]
            text, removals = edits.source(old[0]) if old else AUDIO_LISTENER.name, map(edits.remove, old)
            if not (old and old[0].parent is self._editor.entry(item)):
                self._editor.edit(
                    f"Listen from {item.name}",
                    [item],
                    lambda entry: [*edits.insert(entry, text), *(s for each in removals for s in each)],
                )

    def missing_fields(self, item: StageItem) -> list[RequiredField]:
        entry = self._editor.entry(item)
        return own_fields.missing(entry, self._session.project.assets) if entry else []

    def add_missing_fields(self, items: Sequence[StageItem], gesture: Hashable = None) -> None:
        supplied, gesture = dict[RequiredField, None](), gesture or object()
        for item in items:
            for need in self.missing_fields(item):
                self._supply([item], need, gesture)
                supplied[need] = None
        if notice := guesses_notice(list(supplied)):
            self._session.notify(notice)

    def add_field(
        self, items: Sequence[StageItem], record: str, field: str, value: bool | float | Vec3
    ) -> None:
        """To one of the game's own components, or with no entities to a resource. Raises `Mistake`."""
        need = RequiredField.of(record[:1].upper() + record[1:], field, value, is_resource=not items)
        own_fields.check_names(need, self._records)
        self._supply(items, need)

    def _supply(self, items: Sequence[StageItem], need: RequiredField, gesture: Hashable = None) -> None:
        label, file = f"Add {need.path}", self._editor.file
        if file and need.is_resource:
            file.edit(label, own_fields.supply(file.document, None, need), gesture=gesture)
        else:
            self._editor.edit(
                label, items, lambda entry: own_fields.supply(entry.document, entry, need), gesture
            )

    @property
    def resources(self) -> list[Schema]:
        """Those that the stage writes."""
        file, known = self._editor.file, self._records.resources.values()
        return [schema for schema in known if file and own_fields.find_record(file.document, schema.name)]

    @property
    def addable_resources(self) -> list[str]:
        return sorted(self._records.resources.keys() - {schema.name for schema in self.resources})

    def add_resource(self, name: str, gesture: Hashable = None) -> None:
        self._editor.add_line(f"Add {name}", f"resource {name}", gesture)

    def remove_resource(self, name: str) -> None:
        if (file := self._editor.file) and (block := own_fields.find_record(file.document, name)):
            file.edit(f"Remove {name}", edits.remove(block), _without_spreads(file.document.root, name))


def _without_spreads(owner: Entry, record: str) -> edits.Edit:
    """A `vary` line would be faulty once its record has gone."""
    block = owner.first("vary")
    lines = [line for line in block.children if line.key.startswith(f"{record}.")] if block else []
    return edits.remove_children(block, lines) if block else ()
