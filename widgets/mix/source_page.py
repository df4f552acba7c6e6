"""The inspector's page for a source, a reverb zone or a chat participant."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from engine.audio.components import AUDIO_SOURCE, CHAT_PARTICIPANT, FOOTSTEPS, REVERB_ZONE, VOICE_CHAT
from engine.editor.mix.listener import Listener
from engine.editor.mix.scene import SoundScene
from engine.editor.stage.chosen import ChosenStage
from engine.ogt.schema import Schema
from engine.project.session import Session
from widgets import theme
from widgets.forms.forms import FieldForm, title_of
from widgets.mix.chips import PlayButton
from widgets.mix.falloff import FalloffPicture
from widgets.mix.sound_menu import fill_with_sounds
from widgets.mix.watching import Watcher, refill
from widgets.parts import STRETCH, Section, column, describe, extension_badge, label, row
from widgets.popups import menu_button

_COMPONENTS = (AUDIO_SOURCE, FOOTSTEPS, CHAT_PARTICIPANT, REVERB_ZONE)


class SourcePage(Watcher):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session, self._name = session, name
        self._scene, self._hearing = session.model(SoundScene), session.model(Listener)
        self.sound = menu_button("waveform", "Sound", self._fill_sounds)
        self.falloff, self.why = FalloffPicture(), label("", "dim", wrap=True)
        self.why.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        self.why.setFixedHeight(4 * self.why.fontMetrics().lineSpacing())  # the form below must not jump
        self.why.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.play = PlayButton("Play in the stage", partial(self._hearing.toggle_source, name))
        describe(self.play, "Play in the stage", "Start or stop this source, as a recorded input.")
        self.falloff.edited.connect(partial(self._with_index, self._scene.set_falloff))
        self.forms: dict[Schema, FieldForm] = {}
        self._sections = column()
        head = row(self.play, label(name[:24], bold=True), STRETCH, self.sound)
        self.setLayout(column(head, self.falloff, self.why, self._sections))
        self.watch(self._show_fields, session.model(ChosenStage).changed, session.project.file_changed)
        self.watch(self._show_voice, self._hearing.changed)

    def _with_index(self, change: Callable[..., None], *arguments: object) -> None:
        if (index := self._scene.index_of(self._name)) is not None:
            change(index, *arguments)

    def _fill_sounds(self, menu: QMenu) -> None:
        fill_with_sounds(menu, self._session, partial(self._with_index, self._scene.set_sound))

    def _set_field(self, schema: Schema, name: str, value: Any, gesture: Hashable) -> None:
        if schema is VOICE_CHAT:
            self._scene.set_chat({name: value}, gesture)
        else:
            self._with_index(self._scene.set_fields, schema, {name: value}, gesture)

    def _section(self, schema: Schema) -> QWidget:
        form = self.forms[schema] = FieldForm(f for f in schema.fields if not f.output and f.name != "sound")
        form.edited.connect(partial(self._set_field, schema))
        return Section(title_of(schema.name), form, *[extension_badge() for _ in range(schema.extension)])

    def _show_fields(self) -> None:
        scene, index = self._scene, self._scene.index_of(self._name)
        is_source = index is not None and scene.has(index, AUDIO_SOURCE)
        for part in (self.play, self.sound, self.falloff, self.why):
            part.setVisible(is_source)
        values: dict[Schema, Mapping[str, Any]] = {}
        if index is not None:
            values |= {VOICE_CHAT: scene.chat} if scene.has(index, CHAT_PARTICIPANT) else {}
            values |= {scene.schema(s): scene.fields(index, s) for s in _COMPONENTS if scene.has(index, s)}
            sound, source = scene.entities[index].sound, scene.falloff(index)
            self.sound.setText(sound.name[:24].replace("&", "&&") if sound else "No sound")
            self.falloff.setVisible(is_source and source["spatial"])
            self.falloff.show_settings(source)
        if values.keys() != self.forms.keys():
            self.forms = {}
            refill(self._sections, *map(self._section, values))
        for schema, form in self.forms.items():
            form.show_values(values[schema])
            form.emphasise(
                name for name, value in values[schema].items() if value != schema.by_name[name].default
            )

    def _show_voice(self) -> None:
        voice = self._hearing.voice_of(self._name)
        self.play.show_playing(voice is not None and voice.status == "playing")
        self.why.setText(voice.sentence.replace("`", "") if voice else "It has no voice at this tick.")
        self.falloff.show_listener(self._hearing.metres_to(self._name))
