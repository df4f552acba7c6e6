"""The mixing desk: a strip for each bus, the selected bus's effects, and the mix's own controls."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent

from engine.editor.mix.faders import Faders
from engine.editor.mix.model import MixModel
from engine.editor.mix.switches import master_caution, replaced_caution
from engine.project.session import Session
from widgets import theme
from widgets.mix.chips import Chip
from widgets.mix.effects_chain import EffectsChain
from widgets.mix.loudness_target import TargetPanel
from widgets.mix.mix_bar import MixBar
from widgets.mix.strips import STRIP_WIDTH, LoudnessReadout, Strip
from widgets.mix.watching import Watcher, refill
from widgets.parts import STRETCH, column, holding, icon_button, label, row, scrolling
from widgets.popups import NamePrompt, pop_up

_GAP = theme.GAP // 2


class DeskPanel(Watcher):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._mixing = mixing = session.model(MixModel)
        self._faders, self._lit = session.model(Faders), ""
        self.target = Chip(
            "Target…",
            lambda: pop_up(self.target, TargetPanel(session)),
            help_text="Find the levels that give the run a loudness.",
        )
        self.chain, self.loudness = EffectsChain(mixing), LoudnessReadout(mixing)
        self.bar, self._effects = MixBar(session, self.chain.pager), scrolling(self.chain)
        self._effects.installEventFilter(self)
        self.strips: dict[str, Strip] = {}
        self._shown: object = None
        self.add = icon_button("plus", "Add a bus", self._ask_for_bus)
        self._buses, self._master = row(gap=_GAP), row()
        self._scroller = scrolling(holding(row(self._buses, STRETCH, gap=0)))
        self._scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.caution = label("", "warning", wrap=True)
        self.caution.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        effects = column(
            self._effects, self.caution, gap=2
        )  # beside the strips, so a fader never moves in a drag
        self.target.setFixedWidth(self.loudness.width())
        readings = column(self.loudness, self.target, gap=_GAP)
        strips = row(self._scroller, column(self.add, STRETCH), self._master, readings, effects, gap=_GAP)
        self.setLayout(column(self.bar, strips, margin=theme.GAP - 2, gap=theme.GAP - 2))
        self.watch(self._show_buses, mixing.editor.changed, mixing.monitor.changed, mixing.simulation.rebuilt)
        self.watch(self._show_readings, mixing.beat)

    def _ask_for_bus(self) -> None:
        lacking = " Origin 0.1.0 has only its own four." * (not self._mixing.editor.mix.is_late)
        question = f"A new bus, such as ambience, voice or dialogue.{lacking}"
        pop_up(self.add, NamePrompt(question, self._mixing.editor.add_bus))

    def _show_buses(self) -> None:
        editor = self._mixing.editor
        buses, self._lit = editor.buses_in_use, self._faders.state.name
        if self._shown != (shown := (editor.mix.bus_names, [bus.name for bus in buses])):
            self._shown, self.strips = (
                shown,
                {bus.name: Strip(self._mixing, self._faders, bus.name) for bus in buses},
            )
            master, *others = self.strips.values()
            refill(self._buses, *others)
            refill(self._master, master)
            self._fit_strips()
        for bus in buses:
            self.strips[bus.name].show_bus(bus)
        replaced = replaced_caution(self._mixing.simulation.stage, editor.mix, editor.bus.name)
        self.caution.setText(replaced or master_caution(editor.mix))
        self.caution.setVisible(bool(self.caution.text()))

    def _show_readings(self) -> None:
        if self._lit != self._faders.state.name:
            self._show_buses()
        for strip in self.strips.values():
            strip.show_readings()
        self.loudness.show_readings(self._mixing.metering)

    def _fit_strips(self) -> None:
        wanted = (len(self.strips) - 1) * (STRIP_WIDTH + _GAP) - _GAP
        self._scroller.setMaximumWidth(max(wanted, 0))
        self._scroller.setMinimumWidth(max(min(wanted, self.width() * 2 // 5), 0))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self.chain.fit(self._effects.width())
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_strips()
