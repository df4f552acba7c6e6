"""The row that plays, picks and saves the procedural sound being tuned, and the note about it."""

from pathlib import Path

from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.audio.clips.clip import Clip
from engine.audio.synth.render import RATE, render
from engine.editor.mix.model import MixModel
from engine.editor.mix.pads import Pads
from engine.editor.mix.sound_saving import SoundSaving
from engine.project.session import Session
from widgets import theme
from widgets.forms.picker import Picker
from widgets.mix.chips import PlayButton
from widgets.mix.sound_menu import ask_for_wav
from widgets.mix.watching import Watcher
from widgets.parts import ShrinkingLabel, button, describe, icon_button, restyle, row, tip
from widgets.popups import NamePrompt, pop_up

_DRAFT = "Draft"


class SoundBar(Watcher):
    """`note` is for its owner to place. `middle` stands between the picker and the buttons that save."""

    def __init__(self, session: Session, note: ShrinkingLabel, *middle: QWidget) -> None:
        super().__init__()
        self._session, self._pads, self._saving = session, session.model(Pads), session.model(SoundSaving)
        pads, self._note = self._pads, note
        self.play = PlayButton("Play the take", pads.toggle_play)
        self.file = Picker("Sound file", lambda: list(self._files()), is_open=False)
        self.file.setMinimumWidth(90)
        self.file.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.file.picked.connect(lambda name: pads.choose(self._files()[name]))
        describe(self.file, "Sound file", "The file that changes are written to. A draft is no file yet.")
        self.dice = icon_button("dice-5-outline", "Next seed", pads.next_seed)
        describe(self.dice, "Next seed", "Another take of the same sound, as the game makes it.")
        self.save = button("Save as…", self._ask_for_name)
        describe(self.save, "Save as", "Name this take, and make it a new sound of the project.")
        self.update_wav = button("Update WAV", self._saving.update_wav)
        describe(self.update_wav, "Update WAV", "Write the game's copy of this sound again.")
        export = icon_button("export-variant", "Export as WAV", self._export)
        ends = self.update_wav, self.save, export
        self.setLayout(row(self.play, self.file, self.dice, *middle, *ends, gap=theme.GAP // 2))
        self.watch(self._refresh, pads.changed, session.project.listing_changed)
        self.watch(lambda: self.play.show_playing(pads.playhead is not None), session.model(MixModel).beat)

    def _files(self) -> dict[str, Path | None]:
        project, uncooked = self._session.project, self._pads.uncooked_folder

        def title(path: Path) -> str:
            name = project.assets.name_of(path).removeprefix("base/").removeprefix("audio/")
            return f"{path.stem} (as WAV)" if path.parent == uncooked else name

        return {_DRAFT: None, **{title(path): path for path in project.files("sfx")}}

    def _ask_for_name(self) -> None:
        prompt = NamePrompt("What is the sound called?", self._saving.save_as)
        prompt.line.setText(self._pads.name)
        prompt.line.selectAll()
        pop_up(self.save, prompt)

    def _export(self) -> None:
        with self._session.complaining():
            ask_for_wav(self, self._session, self._pads.name, Clip.of(render(self._pads.recipe), RATE))

    def _refresh(self) -> None:
        pads, saving = self._pads, self._saving
        self.file.show_value(
            next((name for name, path in self._files().items() if path == pads.path), _DRAFT)
        )
        is_outdated = saving.is_wav_outdated
        self.update_wav.setVisible(is_outdated)
        self.save.setHidden(is_outdated)
        caveat = pads.caveat or (
            "The game hears changes only once its WAV is updated." if is_outdated else ""
        )
        self._note.setText(caveat or f"{pads.recipe.character}. {saving.note}")
        self._note.setToolTip(tip(self._note.text()))
        restyle(self._note, role="warning" if caveat else "dim")
