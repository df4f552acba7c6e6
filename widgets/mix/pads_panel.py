"""The presets on pads, the take that is being tuned, and the six UI sounds."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtWidgets import QGridLayout, QLayout, QMenu, QSizePolicy

from engine.audio.components import UI_EVENTS
from engine.audio.synth.presets import PRESETS
from engine.audio.synth.recipe import TUNING
from engine.editor.mix.model import MixModel
from engine.editor.mix.pads import Pads
from engine.editor.mix.score import ScoreEditor
from engine.project.session import Session
from widgets import theme
from widgets.mix.chips import Chip
from widgets.mix.controls import Knob
from widgets.mix.scales import COUNT, FACTOR, GAIN, Scale
from widgets.mix.sound_bar import SoundBar
from widgets.mix.sound_menu import fill_with_sounds
from widgets.mix.watching import Watcher
from widgets.parts import ShrinkingLabel, button, column, describe, label, row
from widgets.popups import menu_button

_PADS_IN_ROW = 7
_SCALES = {
    "seed": Scale(0, 999, COUNT, power=2, decimals=0),
    "pitch": Scale(0.1, 10, FACTOR, power=0, decimals=2),
    "length": Scale(0.1, 10, FACTOR, power=0, decimals=2),
    "volume": Scale(0, 4, GAIN, power=2, decimals=3),
}


def _stretching(chip: Chip, tallest: int) -> Chip:
    chip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
    chip.setMinimumHeight(20)
    chip.setMaximumHeight(tallest)
    return chip


class UiSoundRow(Watcher):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._mixing = session, session.model(MixModel)
        self.pads = {
            event: _stretching(Chip(event, partial(session.model(Pads).play_ui, event), "green"), 22)
            for event in UI_EVENTS
        }
        choose = menu_button("pencil-outline", "Choose the UI sounds", self._fill_events, text=False)
        layout = row(label("UI sounds", "dim"), gap=theme.GAP // 2)
        for pad in self.pads.values():
            layout.addWidget(pad, 1)
        layout.addWidget(choose)
        self.setLayout(layout)
        self.watch(self._refresh, self._mixing.editor.changed)

    def _fill_events(self, menu: QMenu) -> None:
        for event in UI_EVENTS:
            choose, sounds = (
                partial(self._session.model(ScoreEditor).set_ui_sound, event),
                menu.addMenu(event),
            )
            sounds.addAction("None", partial(choose, None))
            fill_with_sounds(sounds, self._session, choose, self._mixing.editor.mix.ui.get(event))

    def _refresh(self) -> None:
        for event, pad in self.pads.items():
            path = self._mixing.editor.mix.ui.get(event)
            describe(
                pad, f"UI {event}", path.name if path else "The mix names none, so the usual preset plays."
            )


class PadsPanel(Watcher):
    def __init__(self, session: Session) -> None:
        from widgets.mix.wave_plots import WavePreview

        super().__init__()
        self._session, self._pads = session, session.model(Pads)
        pads = self._pads
        self.pads: dict[str, Chip] = {}
        self.knobs = {f.name: Knob(f.name.title(), _SCALES[f.name], f.default, f.help) for f in TUNING}
        for name, knob in self.knobs.items():
            knob.setFixedWidth(52)
            knob.edited.connect(partial(self._tune, name))
        self.wave = WavePreview("The take", lambda seconds: pads.replay())
        self.note = ShrinkingLabel("", "dim")
        self.layers = button("Layers", lambda: session.show_panel("layers"))
        describe(self.layers, "Layers", "Open this sound into its layers, and shape them.")
        self.bar = SoundBar(session, self.note, self.layers)
        self.ui = UiSoundRow(session)
        take = row(self.wave, row(*self.knobs.values(), gap=0))
        layout = column(
            self.bar, self._pad_grid(), take, self.note, self.ui, margin=theme.GAP, gap=theme.GAP - 2
        )
        layout.setStretch(1, 2)
        layout.setStretch(2, 3)
        self.setLayout(layout)
        self.watch(self._refresh, pads.changed)
        self.watch(self._show_playhead, session.model(MixModel).beat)

    def _pad_grid(self) -> QLayout:
        grid = QGridLayout()
        grid.setSpacing(theme.GAP // 2)
        for at, (name, preset) in enumerate(PRESETS.items()):
            extra = " * A seamless loop, which Origin lacks." if preset.loop else ""
            pad = Chip(
                name + "*" * bool(extra),
                partial(self._pads.hit, name),
                "orange",
                "",
                f"{preset.character}.{extra}",
            )
            self.pads[name] = _stretching(pad, 56)
            grid.addWidget(pad, *divmod(at, _PADS_IN_ROW))
        return grid

    def _tune(self, name: str, value: float, gesture: Hashable) -> None:
        self._pads.tune(name, int(value) if name == "seed" else value, gesture)

    def _refresh(self) -> None:
        pads = self._pads
        for name, pad in self.pads.items():
            pad.light(name == pads.recipe.preset)
        for name, knob in self.knobs.items():
            knob.show_value(getattr(pads.recipe, name), "orange")
        self.wave.show_waveform(pads.waveform)

    def _show_playhead(self) -> None:
        self.wave.show_playhead(self._pads.playhead)
