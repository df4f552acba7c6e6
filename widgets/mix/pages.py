"""What the inspector shows for the things of sound."""

from collections.abc import Hashable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from engine.audio.clips.files import IMPORT, settings_path
from engine.audio.mix.description import SOUND, VOICES
from engine.editor.mix.editor import MixEditor
from engine.editor.mix.score import ScoreEditor
from engine.editor.mix.subjects import GameState, MixSettings
from engine.editor.mix.waveforms import SOUND_KINDS, Waveforms
from engine.project.session import Session
from widgets.forms.forms import BlockForm, FieldForm
from widgets.mix.clip_panel import clip_facts
from widgets.mix.states import StatePage
from widgets.mix.watching import Watcher, refill
from widgets.parts import Section, button, column, extension_badge, label


class MixPage(Watcher):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._editor = session.model(MixEditor)
        self.form = FieldForm(VOICES.fields)
        self.form.edited.connect(self._set_field)
        hint = label("Buses and their effects are on the desk, in the Mix workspace.", "dim", wrap=True)
        self.setLayout(column(Section("All voices", self.form), hint))
        self.watch(lambda: self.form.show_values(self._editor.mix.voices), self._editor.changed)

    def _set_field(self, name: str, value: Any, gesture: Hashable) -> None:
        self._editor.set_fields([VOICES.name], VOICES, {name: value}, gesture)


class SoundPage(Watcher):
    def __init__(self, session: Session, path: Path) -> None:
        super().__init__()
        self._session, self._path = session, path
        editor, score = session.model(MixEditor), session.model(ScoreEditor)
        self.facts = label("", "dim", wrap=True)
        self.limit = FieldForm(SOUND.fields)
        self.limit.edited.connect(lambda name, limit, gesture: score.set_limit(path, limit, gesture))
        self._import = column()
        voices = Section("Voices at once", self.limit, extension_badge())
        self.setLayout(column(label(path.name, bold=True, wrap=True), self.facts, voices, self._import))
        self.watch(self._show_facts, session.model(Waveforms).loaded)
        self.watch(lambda: self.limit.show_values({"limit": editor.mix.limits.get(path, 0)}), editor.changed)
        if session.project.kind(path) == "sound":
            self.watch(self._show_import, session.project.listing_changed)

    def _show_facts(self) -> None:
        waveforms = self._session.model(Waveforms)
        waveform = waveforms.get(self._path)
        self.facts.setText(clip_facts(waveform.clip) if waveform else waveforms.fault(self._path))

    def _show_import(self) -> None:
        project, path = self._session.project, settings_path(self._path)
        with self._session.complaining():
            if path in project.files("import"):
                body: QWidget = BlockForm(project.open(path), IMPORT, ["sound"])
            else:
                body = button(
                    "Add import settings", partial(self._session.model(Waveforms).add_settings, self._path)
                )
            refill(self._import, Section("Streaming", body))


def sound_page(session: Session, subject: object) -> QWidget | None:
    kind = session.project.kind(subject) if isinstance(subject, Path) else ""
    if isinstance(subject, GameState):
        return StatePage(session, subject.name)
    if isinstance(subject, MixSettings) or kind == "mix":
        return MixPage(session)
    return SoundPage(session, subject) if isinstance(subject, Path) and kind in SOUND_KINDS else None
