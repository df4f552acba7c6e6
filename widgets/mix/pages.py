"""What the inspector shows for the things of sound."""

from collections.abc import Hashable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.audio.clips.files import IMPORT
from engine.audio.mix.description import LISTENER, SOUND, VOICES
from engine.editor.bindings import bind_block, bind_values
from engine.editor.mix.editor import MixEditor
from engine.editor.mix.events import EventEditor
from engine.editor.mix.score import ScoreEditor
from engine.editor.mix.subjects import GameState, MixSettings, ShownEvent
from engine.editor.mix.waveforms import SOUND_KINDS, Waveforms
from engine.project.session import Session
from widgets.forms.form import Form
from widgets.mix.clip_panel import clip_facts
from widgets.mix.state_page import StatePage
from widgets.parts import button, extension_badge


class MixPage(Form):
    def build(self) -> None:
        editor = self.session.model(MixEditor)
        for title, schema in (("All voices", VOICES), ("Listener", LISTENER)):
            with self.section(title):
                self.add_all(editor.bind([schema.name], editor.mix.schema(schema)))
        self.add_note("Buses and their effects are on the desk, in the Mix workspace.")


class EventPage(Form):
    def shape(self) -> Hashable:
        return event.name if (event := self.session.model(EventEditor).event) else None

    def build(self) -> None:
        events, is_late = self.session.model(EventEditor), self.session.model(MixEditor).mix.is_late
        self.add_heading("Event", *([] if is_late else [extension_badge()]))
        self.add_all(events.bindings())
        self.add_note(f"Play it from a rule or a step with: play {events.event.name}" if events.event else "")


class SoundPage(Form):
    def __init__(self, session: Session, path: Path) -> None:
        super().__init__(session)
        self._path, self._editor, self._waveforms = path, session.model(MixEditor), session.model(Waveforms)
        project = session.project
        self.watch(
            self._waveforms.loaded, self._editor.changed, project.listing_changed, project.file_changed
        )

    def shape(self) -> Hashable:
        return self._waveforms.settings_of(self._path)

    def build(self) -> None:
        path, score, waveforms = self._path, self.session.model(ScoreEditor), self._waveforms
        self.add_heading(path.name)
        self.add_note(
            lambda: clip_facts(known.clip) if (known := waveforms.get(path)) else waveforms.fault(path)
        )
        with self.section("Voices at once", extension_badge()):
            self.add_all(
                bind_values(
                    SOUND.fields,
                    lambda: {"limit": self._editor.mix.limits.get(path, 0)},
                    lambda _, limit, gesture: score.set_limit(path, limit, gesture),
                )
            )
        if self.session.project.kind(path) == "sound":
            with self.section("Streaming"):
                if settings := waveforms.settings_of(path):
                    self.add_all(bind_block(settings, IMPORT, ["sound"]))
                else:
                    self.add_row(
                        "", button("Add import settings", self.guarded(partial(waveforms.add_settings, path)))
                    )


def sound_page(session: Session, subject: object) -> QWidget | None:
    kind = session.project.kind(subject) if isinstance(subject, Path) else ""
    if isinstance(subject, GameState):
        return StatePage(session, subject.name)
    if isinstance(subject, ShownEvent):
        return EventPage(session).watch(session.model(EventEditor).changed)
    if isinstance(subject, MixSettings) or kind == "mix":
        return MixPage(session).watch(session.model(MixEditor).changed)
    return SoundPage(session, subject) if isinstance(subject, Path) and kind in SOUND_KINDS else None
