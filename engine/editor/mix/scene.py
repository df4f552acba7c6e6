"""The stage's sources, zones, listener and chat participants: what they are set to, and edits to them."""

from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import Any

from engine.arrays import Vec3
from engine.audio.components import (
    AUDIO_LISTENER,
    AUDIO_SOURCE,
    CHAT_PARTICIPANT,
    REVERB_ZONE,
    VOICE_CHAT,
    with_buses,
)
from engine.editor.mix import blocks
from engine.editor.mix.subjects import SoundEntity
from engine.editor.stage.chosen import ChosenStage
from engine.ogt import edits
from engine.ogt.document import Document, Entry
from engine.ogt.schema import Schema
from engine.ogt.spelling import block, quote, spell_point
from engine.project.session import Session
from engine.sim.stage.description import StageEntity
from engine.world.components import TRANSFORM

CHAT_DISTANCES = {
    "refDistance": "minDistance",
    "maxDistance": "maxDistance",
    "rolloffFactor": "rolloffFactor",
}
"""The fields of VoiceChat that stand in for those of a participant's source."""

_CHAT_HEADS = (f"resource {VOICE_CHAT.name}",)


class SoundScene:
    """Entities go by their index. Values come from the stage's text, so a drag never waits for the world."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._chosen = session.model(ChosenStage)

    @property
    def entities(self) -> tuple[StageEntity, ...]:
        return self._chosen.stage.entities if self._chosen.stage else ()

    def name_of(self, index: int) -> str:
        return self.entities[index].name

    def index_of(self, name: str | None) -> int | None:
        stage = self._chosen.stage
        return stage.indices.get(name) if stage and name is not None else None

    def has(self, index: int, schema: Schema) -> bool:
        return schema.name in self.entities[index].components

    def having(self, schema: Schema) -> list[int]:
        return [index for index, entity in enumerate(self.entities) if schema.name in entity.components]

    def playing(self, sound: Path | None) -> list[int]:
        return [index for index, entity in enumerate(self.entities) if sound and entity.sound == sound]

    def schema(self, schema: Schema) -> Schema:
        """With the buses of the stage's mix."""
        stage = self._chosen.stage
        return with_buses(schema, stage.mix.bus_names) if stage else schema

    def fields(self, index: int, schema: Schema) -> dict[str, Any]:
        entry = self._entry(self._document, index)
        return self.schema(schema).values(entry and entry.first(schema.name))

    @property
    def chat(self) -> dict[str, Any]:
        return VOICE_CHAT.values(blocks.find(self._document.root, _CHAT_HEADS))

    def falloff(self, index: int) -> dict[str, Any]:
        """A source's fields, with the chat's distances if it is a participant."""
        source = self.fields(index, AUDIO_SOURCE)
        if self.has(index, CHAT_PARTICIPANT):
            chat = self.chat
            source |= {"spatial": True, **{name: chat[own] for name, own in CHAT_DISTANCES.items()}}
        return source

    def select(self, name: str) -> None:
        self._session.selection.pick_entity(name)
        self._session.selection.inspect(SoundEntity(name))

    def set_fields(
        self, index: int, schema: Schema, values: Mapping[str, Any], gesture: Hashable = None
    ) -> None:
        def change(document: Document) -> Document:
            for name, value in values.items():
                field = self.schema(schema).by_name[name]
                if entry := self._entry(document, index):
                    document = edits.apply(
                        document, edits.put(entry, [schema.name, name], field.spell(field.checked(value)))
                    )
            return document

        self._edit(f"Change {self.name_of(index)} {next(iter(values))}", change, gesture)

    def set_chat(self, values: Mapping[str, Any], gesture: Hashable = None) -> None:
        self._edit(
            "Change the voice chat", lambda d: blocks.with_fields(d, _CHAT_HEADS, VOICE_CHAT, values), gesture
        )

    def set_falloff(self, index: int, values: Mapping[str, Any], gesture: Hashable = None) -> None:
        if self.has(index, CHAT_PARTICIPANT) and values.keys() <= CHAT_DISTANCES.keys():
            self.set_chat({CHAT_DISTANCES[name]: value for name, value in values.items()}, gesture)
        else:
            self.set_fields(index, AUDIO_SOURCE, values, gesture)

    def set_sound(self, index: int, sound: Path) -> None:
        name = quote(self._session.project.assets.name_of(sound))
        self._edit_entity(
            index,
            f"Change the sound of {self.name_of(index)}",
            lambda entry: edits.put(entry, "sound", [name]),
        )

    def make_listener(self, index: int) -> None:
        """Move the stage's AudioListener, with its fields, to an entity."""

        def change(document: Document) -> Document:
            entries = [self._entry(document, other) for other in self.having(AUDIO_LISTENER)]
            old = list(filter(None, (entry and entry.first(AUDIO_LISTENER.name) for entry in entries)))
            text, entry = edits.source(old[0]) if old else AUDIO_LISTENER.name, self._entry(document, index)
            return (
                edits.apply(document, *map(edits.remove, old), edits.insert(entry, text))
                if entry
                else document
            )

        if self.having(AUDIO_LISTENER)[:1] != [index]:
            self._edit(f"Listen from {self.name_of(index)}", change)

    def add_source(
        self, sound: Path, point: Vec3, *, as_participant: bool = False, parent: int | None = None
    ) -> None:
        """With a parent, the source follows that entity and `point` is relative to it."""
        distances = [] if as_participant else ["refDistance 2", "maxDistance 20"]
        source = block(AUDIO_SOURCE.name, "spatial true", "loop true", "occlude true", *distances)
        lines = [f"sound {quote(self._session.project.assets.name_of(sound))}", source]
        if as_participant:
            lines.append(CHAT_PARTICIPANT.name)
        self._add("speaker" if as_participant else sound.stem, point, *lines, parent=parent)

    def add_zone(self, point: Vec3) -> None:
        self._add("room", point, block(REVERB_ZONE.name, "size 6 4 6"))

    def remove(self, index: int) -> None:
        self._edit_entity(index, f"Remove {self.name_of(index)}", edits.remove)
        self._session.selection.inspect(None)

    def _add(self, stem: str, point: Vec3, *lines: str, parent: int | None = None) -> None:
        taken = {entry.name for entry in self._document.root.walk() if entry.key == "entity"}
        names = [stem, *(f"{stem}{number}" for number in range(2, len(taken) + 2))]
        name = next(name for name in names if name not in taken)
        place = block(TRANSFORM.name, " ".join(["position", *spell_point(*point, decimals=2)]))
        text = block(f"entity {quote(name)}", place, *lines)
        owner = self._document.root if parent is None else self._entry(self._document, parent)
        if owner:
            after = max((entry.index + 1 for entry in owner.all("entity")), default=None)
            self._edit(
                f"Add {name}", lambda document: edits.apply(document, edits.insert(owner, text, after))
            )
            self.select(name)

    @property
    def _document(self) -> Document:
        stage, path = self._chosen.stage, self._chosen.path
        assert stage and path, "only asked about the entities of a stage"
        file = self._session.project.open_files.get(path)
        return file.document if file else stage.document

    def _entry(self, document: Document, index: int) -> Entry | None:
        """The entity's block, unless the text has changed too much since the stage was read."""
        entity = self.entities[index]
        entry = document.at(entity.entry.address)
        return entry if entry and (entry.key, entry.name) == (entity.entry.key, entity.entry.name) else None

    def _edit_entity(self, index: int, label: str, change: Callable[[Entry], edits.Edit]) -> None:
        if entry := self._entry(self._document, index):
            self._edit(label, lambda document: edits.apply(entry.document, change(entry)))

    def _edit(self, label: str, change: Callable[[Document], Document], gesture: Hashable = None) -> None:
        if path := self._chosen.path:
            with self._session.complaining():
                file = self._session.project.open(path)
                file.replace(label, change(file.document), gesture)
