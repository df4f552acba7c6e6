"""Saves the procedural sound being tuned, in a form that the project's cook takes."""

import io
import os
from pathlib import Path

import numpy as np
import soundfile

from engine.arrays import Array
from engine.audio.synth.render import RATE, render
from engine.editor.mix.pads import Pads
from engine.ogt.saving import holds
from engine.ogt.schema import BadValue
from engine.project.file_operations import declare
from engine.project.session import Session
from engine.project.sound_import import asset_name, sound_folder


class SoundSaving:
    """What the cook would refuse is saved twice: as a WAV for the game, and where the cook never looks."""

    def __init__(self, session: Session) -> None:
        self._session, self._pads = session, session.model(Pads)

    @property
    def cooks_layers(self) -> bool:
        settings = self._session.project.settings
        return settings.generation.is_late or not settings.engine

    @property
    def needs_wav(self) -> bool:
        recipe = self._pads.recipe
        return bool(recipe.loop or (recipe.layers and not self.cooks_layers))

    @property
    def wav(self) -> Path | None:
        """The game's copy of the file being tuned, if that is one which the cook never sees."""
        path = self._pads.path
        return self._wav_for(path.stem) if path and path.parent == self._pads.uncooked_folder else None

    @property
    def is_wav_outdated(self) -> bool:
        pads = self._pads
        if not (self.wav and pads.waveform):
            return False
        if pads.silent or not pads.is_rendered:  # the waveform cannot tell
            return True
        return not holds(self.wav, _wav_bytes((pads.waveform.clip.read() * 32768).astype(np.int16)))

    @property
    def note(self) -> str:
        """What saving will do, where that is more than to write the sound."""
        if self.wav:
            return f"The game plays {self._session.project.assets.name_of(self.wav)}, made from this."
        if self._pads.recipe.loop:
            return "Origin lacks this loop, so it is saved as a WAV."
        if self.cooks_layers:
            return ""
        release = self._session.project.settings.engine
        return f"Origin {release} has no layers, so shaped sounds are saved as WAV."

    def save_as(self, name: str) -> None:
        """Make a new sound, which is tuned from now on. Raises `BadValue` for a name that will not do."""
        project, pads = self._session.project, self._pads
        if not name or asset_name(name) != name:
            raise BadValue(f"That cannot name a file. Try “{asset_name(name)}”.")
        usual = project.assets.new_path("audio", name)
        paths = [pads.uncooked_folder / f"{name}.ogt", self._wav_for(name)] if self.needs_wav else [usual]
        taken = {str(path).casefold() for path in project.files()}
        if any(str(path).casefold() in taken or os.path.lexists(path) for path in paths):
            raise BadValue(f"There is a sound called {name} already.")
        with self._session.complaining():
            with project.step(f"New sound {name}"):
                file = project.create(paths[0], pads.recipe.text())
                if self.needs_wav:
                    self._add_wav(paths[1])
            pads.choose(file.path)
            project.save([file])
            self._session.notify(f"Saved {project.assets.name_of(paths[-1])}.")

    def update_wav(self) -> None:
        """The WAV that it replaces comes back with Undo."""
        project = self._session.project
        if (wav := self.wav) and self._pads.path:
            with self._session.complaining():
                with project.history.holding_news(), project.step(f"Update {wav.name}"):
                    if wav.exists():
                        project.delete(wav)
                    self._add_wav(wav)
                project.save([project.open(self._pads.path)])
                self._session.notify(f"Wrote {project.assets.name_of(wav)}.")

    def _wav_for(self, name: str) -> Path:
        return sound_folder(self._session.project.assets) / f"{name}.wav"

    def _add_wav(self, path: Path) -> None:
        self._session.project.add(path, _wav_bytes(render(self._pads.recipe)))
        declare(self._session.project, path)


def _wav_bytes(samples: Array) -> bytes:
    content = io.BytesIO()
    soundfile.write(content, samples, RATE, "PCM_16", format="WAV")
    return content.getvalue()
