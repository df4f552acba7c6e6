"""The layer editor: the sound's layers, and cards that shape the selected one."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QGraphicsOpacityEffect, QLayout, QWidget

from engine.audio.synth.layers import HIGHEST, LAYER, LOWEST, WAVES, WHITE, Layer
from engine.editor.mix.layer_editor import NEW_LAYERS, LayerEditor, LayerRow, slide_of
from engine.editor.mix.model import MixModel
from engine.editor.mix.pads import Pads
from engine.project.session import Session
from engine.view.colours import Role
from widgets import theme
from widgets.forms.rows import Column, RowsModel
from widgets.forms.rows_view import RowsView
from widgets.mix.chips import Chip
from widgets.mix.controls import Knob
from widgets.mix.effects_chain import card
from widgets.mix.scales import FACTOR, GAIN, HERTZ, PERCENT, SHARE, TIME, Scale, Unit
from widgets.mix.sound_bar import SoundBar
from widgets.mix.watching import Watcher
from widgets.parts import STRETCH, ShrinkingLabel, column, describe, holding, icon_button, row, scrolling
from widgets.popups import choices_button

_GAP = theme.GAP // 2
_KNOB_WIDTH = 46
_LIST_WIDTH = 216
_UNUSED_OPACITY = 0.35
_ROLES: tuple[Role, ...] = ("orange", "teal", "pink", "blue", "green", "purple", "yellow")
_GLYPHS = dict(
    zip(WAVES, ("square-wave", "sine-wave", "sawtooth-wave", "triangle-wave", "blur"), strict=True)
)

_NUMBER = Unit(lambda number: f"{number:.3g}".replace("-", "−"), FACTOR.read)
_RATE = Unit(lambda hertz: f"{hertz:.3g} Hz", HERTZ.read)
_TIME = Scale(0, 10, TIME, power=4)
_SLIDE = Scale(-30, 30, _NUMBER, decimals=1)
_KNOBS = {
    "gain": ("Gain", Scale(0, 2, GAIN, power=3)),
    "drive": ("Drive", Scale(0, 20, _NUMBER, power=2, off_at=0, decimals=1)),
    "duty": ("Duty", Scale(0.01, 0.99, PERCENT, decimals=2)),
    "fm_index": ("FM", Scale(0, 20, _NUMBER, power=2, off_at=0, decimals=2)),
    "fm_freq": ("FM pitch", Scale(1, HIGHEST, HERTZ, power=0, off_at=0, decimals=0)),
    "delay": ("Delay", _TIME),
    "attack": ("Attack", _TIME),
    "sustain": ("Sustain", _TIME),
    "decay": ("Decay", _TIME),
    "punch": ("Punch", Scale(0, 4, PERCENT, power=2, decimals=2)),
    "sustain_level": ("Level", SHARE),
    "release": ("Release", Scale(0, 10, TIME, power=4, off_at=0)),
    "freq": ("Start", Scale(LOWEST, WHITE, HERTZ, power=0, decimals=2)),
    "slide": ("Slide", _SLIDE),
    "arp": ("Jump", Scale(0.1, 10, FACTOR, power=0, off_at=0, decimals=3)),
    "arp_at": ("At", _TIME),
    "vib_depth": ("Vibrato", Scale(0, 1, PERCENT, power=2, off_at=0, decimals=3)),
    "vib_rate": ("Rate", Scale(0, 100, _RATE, power=2, decimals=1)),
    "highpass": ("High", Scale(LOWEST, HIGHEST, HERTZ, power=0, off_at=0, decimals=0)),
    "lowpass": ("Low", Scale(LOWEST, HIGHEST, HERTZ, power=0, off_at=1, decimals=0)),
    "lp_slide": ("Slide", _SLIDE),
    "q": ("Q", Scale(0, 20, _NUMBER, power=2, off_at=0, decimals=1)),
}


def _role(place: int) -> Role:
    return _ROLES[place % len(_ROLES)]


def _wave_icon(item: LayerRow) -> QIcon:
    glyph = "waveform" if item.layer.sample else _GLYPHS[item.layer.wave]
    return theme.icon(glyph, "faint" if item.is_silent else _role(item.place))


class LayersPanel(Watcher):
    def __init__(self, session: Session) -> None:
        from widgets.mix.layer_plots import EnvelopePlot, FilterPlot, PitchPlot

        super().__init__()
        self._pads, self._editor = session.model(Pads), session.model(LayerEditor)
        editor = self._editor
        self.envelope, self.pitch, self.filter = self._plots = EnvelopePlot(), PitchPlot(), FilterPlot()
        for plot in self._plots:
            plot.edited.connect(editor.set)
        self.knobs: dict[str, Knob] = {}
        self._dimmers: dict[str, QGraphicsOpacityEffect] = {}
        self.waves = {wave: Chip("", partial(editor.set_wave, wave), glyph=_GLYPHS[wave]) for wave in WAVES}
        for wave, chip in self.waves.items():
            describe(chip, wave.title())
            chip.setFixedWidth(28)
        self.mutate = icon_button("auto-fix", "Mutate", editor.mutate)
        describe(self.mutate, "Mutate", "Nudge the numbers of each layer that is heard. Undo goes back.")
        note = ShrinkingLabel("", "dim")
        self.bar = SoundBar(session, note, self.mutate, note)
        self.bar.file.setFixedWidth(170)
        self._shaping = self._shaping_cards()
        cards = row(self._list_card(), gap=_GAP)
        for frame, share in zip(self._shaping, (0, 7, 6, 5), strict=True):
            cards.addWidget(frame, share)
        self.setLayout(column(self.bar, scrolling(holding(cards)), margin=_GAP, gap=_GAP))
        self.watch(self._refresh, editor.changed)
        self.watch(self._show_playhead, session.model(MixModel).beat)

    def _list_card(self) -> QFrame:
        editor = self._editor
        columns: tuple[Column[LayerRow], ...] = (
            Column(
                "Layer",
                lambda r: r.title,
                icon=_wave_icon,
                colour=lambda r: "faint" if r.is_silent else "text",
            ),
            Column(
                "",
                icon=lambda item: theme.icon("alpha-m-box", "red" if item.is_muted else "faint"),
                tip=lambda _: "Mute, only while you listen here",
                click=lambda item: editor.toggle_mute(item.place),
                width=theme.ROW_HEIGHT,
            ),
            Column(
                "",
                icon=lambda item: theme.icon("alpha-s-box", "yellow" if item.is_soloed else "faint"),
                tip=lambda _: "Solo, only while you listen here",
                click=lambda item: editor.toggle_solo(item.place),
                width=theme.ROW_HEIGHT,
            ),
        )
        self.list = RowsView(
            "Layers", RowsModel(lambda: editor.rows, columns), delete=lambda _: editor.remove()
        )
        self.list.selection_edited.connect(self._select)
        self.add = choices_button(
            "Add a layer", lambda: {kind: partial(editor.add, kind) for kind in NEW_LAYERS}, text=False
        )
        self.copy = icon_button("content-duplicate", "Duplicate the layer", editor.duplicate)
        self.remove = icon_button("trash-can-outline", "Remove the layer", editor.remove)
        buttons: list[QWidget] = [self.add, self.copy, self.remove]
        frame = card("Layers", buttons, self.list)
        frame.setFixedWidth(_LIST_WIDTH)
        return frame

    def _shaping_cards(self) -> list[QFrame]:
        waves = row(*self.waves.values(), gap=2)
        times = self._knobs("delay", "attack", "sustain", "decay", "punch", "sustain_level", "release")
        pitches = self._knobs("freq", "slide", "arp", "arp_at", "vib_depth", "vib_rate")
        shapes = self._knobs("gain", "drive", "duty"), self._knobs("fm_index", "fm_freq")
        return [
            card("Wave", [], waves, STRETCH, *shapes),
            card("Envelope", [], self.envelope, times),
            card("Pitch", [], self.pitch, pitches),
            card("Filter", [], self.filter, self._knobs("highpass", "lowpass", "lp_slide", "q")),
        ]

    def _knobs(self, *names: str) -> QLayout:
        for name in names:
            field = LAYER.by_name[name]
            knob = self.knobs[name] = Knob(*_KNOBS[name], field.default, f"`{name}`: {field.help}")
            knob.setMinimumWidth(_KNOB_WIDTH)
            self._dimmers[name] = QGraphicsOpacityEffect(knob, opacity=_UNUSED_OPACITY)
            knob.setGraphicsEffect(self._dimmers[name])
            knob.edited.connect(partial(self._turn, name))
        return row(*(self.knobs[name] for name in names), gap=0)

    def _select(self) -> None:
        for item in self.list.selected:
            self._editor.select(item.place)

    def _turn(self, name: str, value: float, gesture: Hashable) -> None:
        self._editor.set({name: value}, gesture)
        self._refresh()  # a refused edit leaves the knob where it was

    def _refresh(self) -> None:
        editor, layer = self._editor, self._editor.layer
        self.list.source.refresh()
        self.list.select([editor.selected])
        self.remove.setEnabled(editor.can_remove)
        for widget in (*self._shaping, self.copy, self.mutate):
            widget.setEnabled(layer is not None)
        shown, role = layer or Layer(gain=0), _role(editor.selected) if layer else "faint"
        others = [item.layer for item in editor.rows if item.place != editor.selected and not item.is_silent]
        for plot in self._plots:
            plot.show_layer(shown, others, role)
        for wave, chip in self.waves.items():
            chip.role = role
            chip.setEnabled(not shown.sample)
            chip.light(wave == shown.wave and not shown.sample)
            chip.update()
        for name, knob in self.knobs.items():
            knob.setEnabled(shown.uses(name))
            self._dimmers[name].setEnabled(not knob.isEnabled())
            knob.show_value(slide_of(shown) if name == "slide" else getattr(shown, name), role)

    def _show_playhead(self) -> None:
        seconds = self._pads.playhead
        self.envelope.show_playhead(None if seconds is None else seconds / self._pads.recipe.length)
