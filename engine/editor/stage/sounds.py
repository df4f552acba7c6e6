"""The entities of a stage that sound, as the mix and the inspector ask about them."""

from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

from engine.audio.components import AUDIO_SOURCE, CHAT_PARTICIPANT, VOICE_CHAT
from engine.editor.stage.components import Components
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.fields import StageFields
from engine.editor.stage.items import StageItem
from engine.project.session import Session

_CHAT_DISTANCES = {
    "refDistance": "minDistance",
    "maxDistance": "maxDistance",
    "rolloffFactor": "rolloffFactor",
}
"""The fields of VoiceChat that stand in for those of a participant's source."""


class Sources:
    def __init__(self, session: Session) -> None:
        self._editor, self._fields = session.model(StageEditor), session.model(StageFields)
        self._components = session.model(Components)

    def playing(self, sound: Path | None) -> list[StageItem]:
        entities = zip(
            self._editor.entities, self._editor.stage.entities if self._editor.stage else (), strict=True
        )
        return [item for item, entity in entities if sound and entity.sound == sound]

    def falloff(self, item: StageItem) -> dict[str, Any] | None:
        """A source's fields, with the chat's distances if it is a participant."""
        if not self._components.has(item, AUDIO_SOURCE):
            return None
        source = self._editor.values(item, AUDIO_SOURCE)
        if self._components.has(item, CHAT_PARTICIPANT):
            chat = self._fields.resource_values(VOICE_CHAT)
            source |= {"spatial": True, **{name: chat[own] for name, own in _CHAT_DISTANCES.items()}}
        return source

    def set_falloff(self, item: StageItem, values: Mapping[str, Any], gesture: Hashable = None) -> None:
        if self._components.has(item, CHAT_PARTICIPANT) and values.keys() <= _CHAT_DISTANCES.keys():
            self._fields.set_resource(VOICE_CHAT, {_CHAT_DISTANCES[n]: v for n, v in values.items()}, gesture)
        else:
            self._editor.set_fields([item], AUDIO_SOURCE, values, gesture)
