"""The procedural sound being tuned and heard: a draft, or a `type sfx` file."""

from collections.abc import Hashable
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
from engine.ogt import edits
from engine.ogt.assets import OWN_FOLDER
from engine.ogt.document import Document
from engine.ogt.generation import MARKERS
from engine.ogt.parser import loads
from engine.ogt.problems import Refused, Report
from engine.project.session import Session
from engine.project.undo import Change

_REPLAY_SECONDS = 0.14
"""A drag replays no more often than this, so that each take is heard."""
_FIRST_PRESET = next(iter(PRESETS))
_USUAL_UI_SOUNDS = {
    "hover": SfxRecipe("click", pitch=1.3, volume=0.3),
    "press": SfxRecipe("click"),
    "open": SfxRecipe("pickup", volume=0.5),
    "close": SfxRecipe("back"),
    "success": SfxRecipe("select"),
    "error": SfxRecipe("error"),
}


class Pads:
    """The draft is a sound that is no file yet. Its edits can be undone, and it is kept between runs."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self._mixing = session.model(MixModel)
        self.uncooked_folder = session.project.folder / OWN_FOLDER / "sounds"
        """The home of sounds that the project's cook would refuse."""
        self.path: Path | None = None
        """The file that every change is written to. None while it is the draft."""
        self.name = _FIRST_PRESET
        """What the sound would be saved as."""
        self.recipe = SfxRecipe(_FIRST_PRESET)
        self.problems = Report()
        self.muted: frozenset[int] = frozenset()
        self.soloed: frozenset[int] = frozenset()
        self.waveform: Waveform | None = None
        self._draft = self.recipe.text()
        self._draft = session.view_state.keep("sound draft", str, lambda: self._draft) or self._draft
        self._rendered: tuple[SfxRecipe, frozenset[int]] | None = None
        self._wants_replay = False
        self._since_replay = _REPLAY_SECONDS
        session.opened.connect(self._on_opened)
        session.project.file_changed.connect(self._on_file_changed)
        session.project.moved.connect(self._on_moved)
        session.frame.connect(self._on_frame)
        self.choose(session.last_opened("sfx"))

    @property
    def document(self) -> Document:
        """Raises `Refused` if the file cannot be read."""
        return self._session.project.assets.document(self.path) if self.path else self._parsed(self._draft)

    @property
    def silent(self) -> frozenset[int]:
        """The layers that mutes and solos leave out. Nothing that is saved knows of them."""
        return frozenset(range(len(self.recipe.all_layers))) - self.soloed if self.soloed else self.muted

    @property
    def is_rendered(self) -> bool:
        """`waveform` shows the sound as it is now."""
        return self._rendered == (self.recipe, self.silent)

    @property
    def playhead(self) -> float | None:
        return self._mixing.playhead(self.waveform.clip if self.waveform else None)

    @property
    def caveat(self) -> str:
        """What a designer might not expect of this take."""
        if self.waveform and self.waveform.pyramid.peak > CLIP_LEVEL:
            return "This take clips. Lower its volume."
        return next((f"{p.message} {p.fix}" for p in self.problems if p.code != "extension"), "")

    def choose(self, path: Path | None) -> None:
        """Tune a file, or with None go back to the draft."""
        self.path, self.muted, self.soloed = path, frozenset(), frozenset()
        self._read()

    def hit(self, preset: str) -> None:
        """A pad plays its preset. It never rewrites a file, which `tune` does."""
        self.replay()
        if preset == self.recipe.preset:
            return
        text = SfxRecipe(preset).text()
        self.muted = self.soloed = frozenset()
        if self._parsed(self._draft).root.first("layer"):
            self._change_draft(f"Try {preset}", text)
            self._session.notify("The preset has replaced the draft's layers. Undo brings them back.")
        else:
            self._show_draft(text)

    def tune(self, name: str, value: Any, gesture: Hashable = None) -> None:
        with self._session.complaining():
            document = self.document
            self.replace(f"Change {name}", edits.apply(document, retune(document, name, value)), gesture)

    def next_seed(self) -> None:
        self.tune("seed", (self.recipe.seed + 1) % 2**32)

    def replace(
        self, label: str, document: Document, gesture: Hashable = None, *, as_draft: bool = False
    ) -> None:
        """One undo step, which is heard. Raises `Refused`, and changes nothing, for a faulty sound."""
        project = self._session.project
        read_sfx(document, project.assets, Report())
        self._wants_replay = True
        if self.path and not as_draft:
            project.open(self.path).replace(label, document, gesture)
        else:
            self._change_draft(label, document.text, gesture)

    def listen_to(self, muted: frozenset[int], soloed: frozenset[int]) -> None:
        self.muted, self.soloed, self._wants_replay = muted, soloed, True
        self._render()

    def replay(self) -> None:
        self._wants_replay = True
        self._session.wake()

    def toggle_play(self) -> None:
        if self.playhead is None:
            self.replay()
        else:
            self._mixing.stop_audition()

    def play_ui(self, event: str) -> None:
        """The mix's sound for a UI event, or the usual preset where it names none."""
        if event in self._mixing.editor.mix.ui:
            self._mixing.perform("ui", event)
        else:
            self._mixing.audition(Clip.of(render(_USUAL_UI_SOUNDS[event]), RATE, event), bus=UI_BUS)

    def _parsed(self, draft: str) -> Document:
        return loads(draft, str(self.uncooked_folder / "draft.ogt"))

    def _change_draft(self, label: str, text: str, gesture: Hashable = None) -> None:
        change = Change((self,), self._draft, text, lambda _, wanted: self._show_draft(wanted))
        self._session.project.history.perform(label, change, gesture)
        if self.path:  # the draft was that already
            self._show_draft(text)

    def _show_draft(self, text: str) -> None:
        self.path, self._draft = None, text
        self._read()

    def _read(self) -> None:
        count, self.problems = len(self.recipe.all_layers), Report()
        try:
            self.recipe = read_sfx(self.document, self._session.project.assets, self.problems)
        except Refused as refusal:
            self._session.complain(refusal)
            self._show_draft(self._draft if self.path else SfxRecipe(_FIRST_PRESET).text())
            return
        if len(self.recipe.all_layers) != count:
            self.muted = self.soloed = frozenset()
        self.name = self.path.stem if self.path else self.recipe.preset or self.name
        self._render()

    def _render(self) -> None:
        wanted = recipe, silent = self.recipe, self.silent

        def show(waveform: Waveform) -> None:
            self.waveform, self._rendered = waveform, wanted
            self.changed.emit()

        if not self.is_rendered or self._session.jobs.is_busy(self):
            self._session.jobs.start(
                self,
                "",
                lambda progress: Waveform.of(Clip.of(render(recipe, silent), RATE), progress),
                show,
                needs_kernels=False,
                interrupt=False,
            )
        self.changed.emit()

    def _on_frame(self, seconds: float) -> None:
        self._since_replay += seconds
        if (
            self._wants_replay
            and self.is_rendered
            and self._since_replay >= _REPLAY_SECONDS
            and self.waveform
        ):
            self._wants_replay, self._since_replay = False, 0
            self._mixing.audition(self.waveform.clip, loop=bool(self.recipe.loop))

    def _on_opened(self, path: Path) -> None:
        if self._session.project.kind(path) == "sfx":
            self.choose(path)

    def _on_moved(self, source: Path, target: Path) -> None:
        if source == self.path:
            self.choose(target)

    def _on_file_changed(self, path: Path) -> None:
        samples = [layer.sample.path for layer in self.recipe.layers if layer.sample]
        if path == self.path and self._session.project.is_gone(path):
            self.choose(None)
        elif path in (self.path, *samples) or path.name in MARKERS:
            self._read()
