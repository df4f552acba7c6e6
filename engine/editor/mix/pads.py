"""The procedural sound being tuned: a preset tried out, or a `type sfx` file."""

from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any

from psygnal import Signal

from engine.audio.analysis.levels import CLIP_LEVEL
from engine.audio.clips.clip import Clip
from engine.audio.components import UI_BUS
from engine.audio.synth.editing import retune
from engine.audio.synth.presets import PRESETS
from engine.audio.synth.reader import read_sfx
from engine.audio.synth.recipe import SfxRecipe
from engine.audio.synth.render import RATE, render
from engine.editor.mix.model import MixModel
from engine.editor.mix.waveforms import Waveform
from engine.ogt.problems import Refused, Report
from engine.ogt.project_file import project_settings
from engine.project.session import Session

_REPLAY_SECONDS = 0.14
"""A drag replays no more often than this, so that each take is heard."""

_USUAL_UI_SOUNDS = {
    "hover": SfxRecipe("click", pitch=1.3, volume=0.3),
    "press": SfxRecipe("click"),
    "open": SfxRecipe("pickup", volume=0.5),
    "close": SfxRecipe("back"),
    "success": SfxRecipe("select"),
    "error": SfxRecipe("error"),
}


class Pads:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self._mixing = session.model(MixModel)
        self.recipe = SfxRecipe(next(iter(PRESETS)))
        self.path: Path | None = None
        """The file that every change is written to. None while a preset is only tried out."""
        self.waveform: Waveform | None = None
        self._rendered: SfxRecipe | None = None
        self._wants_replay = False
        self._since_replay = _REPLAY_SECONDS
        session.opened.connect(self._on_opened)
        session.project.file_changed.connect(self._on_file_changed)
        session.frame.connect(self._on_frame)
        self.choose(session.last_opened("sfx"))

    @property
    def playhead(self) -> float | None:
        return self._mixing.playhead(self.waveform.clip if self.waveform else None)

    @property
    def caveat(self) -> str:
        """What a designer might not expect of this take."""
        if self.recipe.loop:
            return "Origin 0.1.0 lacks this loop. Export a WAV for the game."
        if self.waveform and self.waveform.pyramid.peak > CLIP_LEVEL:
            return "This take clips. Lower its volume."
        if self.recipe.has_stepped_noise:
            return "Tuned down, Origin 0.1.0 turns hiss into a stepped rumble."
        return ""

    def choose(self, path: Path | None) -> None:
        """Tune a file, or with None go back to trying presets out."""
        self.path = path
        self._read()

    def hit(self, preset: str) -> None:
        """A pad plays its preset. It never rewrites a file, which `tune` does."""
        if preset != self.recipe.preset:
            is_late = project_settings(self._session.project.assets).generation.is_late
            self.path, self.recipe = None, SfxRecipe(preset, is_late=is_late)
        self._wants_replay = True
        self._render()

    def tune(self, name: str, value: Any, gesture: Hashable = None) -> None:
        self._wants_replay = True
        if self.path:
            with self._session.complaining():
                file = self._session.project.open(self.path)
                file.edit(f"Change {name}", retune(file.document, name, value), gesture=gesture)
        else:
            self.recipe = replace(self.recipe, **{name: value})
            self._render()

    def toggle_play(self) -> None:
        if self.playhead is None:
            self.hit(self.recipe.preset)
        else:
            self._mixing.stop_audition()

    def play_ui(self, event: str) -> None:
        """The mix's sound for a UI event, or the usual preset where it names none."""
        if event in self._mixing.editor.mix.ui:
            self._mixing.perform("ui", event)
        else:
            self._mixing.audition(Clip.of(render(_USUAL_UI_SOUNDS[event]), RATE, event), bus=UI_BUS)

    def keep(self) -> None:
        """Make the take a new file of the project, which is tuned from now on."""
        project = self._session.project
        file = project.create(project.assets.new_path("audio", self.recipe.preset), self.recipe.text())
        self.choose(file.path)
        with self._session.complaining():
            project.save([file])
            self._session.notify(f"Saved {project.assets.name_of(file.path)}.")

    def _read(self) -> None:
        if self.path:
            try:
                self.recipe = read_sfx(self._session.project.assets.document(self.path), None, Report())
            except Refused as refusal:
                self.path = None
                self._session.complain(refusal)
        self._render()

    def _render(self) -> None:
        recipe = self.recipe

        def show(waveform: Waveform) -> None:
            self.waveform, self._rendered = waveform, recipe
            self.changed.emit()

        if recipe != self._rendered or self._session.jobs.is_busy(self):
            self._session.jobs.start(
                self,
                "",
                lambda progress: Waveform.of(Clip.of(render(recipe), RATE, recipe.preset), progress),
                show,
                needs_kernels=False,
                interrupt=False,
            )
        self.changed.emit()

    def _on_frame(self, seconds: float) -> None:
        self._since_replay += seconds
        is_ready = self._rendered == self.recipe and self._since_replay >= _REPLAY_SECONDS
        if self._wants_replay and is_ready and self.waveform:
            self._wants_replay, self._since_replay = False, 0
            self._mixing.audition(self.waveform.clip, loop=bool(self.recipe.loop))

    def _on_opened(self, path: Path) -> None:
        if self._session.project.kind(path) == "sfx":
            self.choose(path)

    def _on_file_changed(self, path: Path) -> None:
        if path == self.path:
            self._read()
