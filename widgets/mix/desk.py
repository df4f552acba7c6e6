"""The mixing desk: a strip for each bus, the selected bus's effects, and the mix's own controls."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from engine.audio.mix.export import scene_blocks, typescript
from engine.editor.mix.editor import SIDES
from engine.editor.mix.model import MixModel
from engine.editor.mix.recipes import RECIPES, Recipes
from engine.editor.mix.subjects import MixSettings
from engine.editor.mix.switches import master_caution
from engine.project.session import Session
from widgets import theme
from widgets.forms.picker import Picker
from widgets.mix.chips import Chip
from widgets.mix.effects_chain import EffectsChain
from widgets.mix.states import StateBar
from widgets.mix.strips import STRIP_WIDTH, LoudnessReadout, Strip
from widgets.mix.watching import Watcher, refill
from widgets.parts import (
    STRETCH,
    ShrinkingLabel,
    button,
    column,
    describe,
    holding,
    icon_button,
    label,
    row,
    scrolling,
    tip,
)
from widgets.popups import NamePrompt, menu_button, pop_up

COPY_FORMS = {"Origin scene blocks": scene_blocks, "TypeScript": typescript}

_GAP = theme.GAP // 2


def copy_mix(session: Session, form: str) -> None:
    QGuiApplication.clipboard().setText(COPY_FORMS[form](session.model(MixModel).editor.mix))
    session.notify(f"The mix is on the clipboard as {form}.")


class MixBar(Watcher):
    """Which mix is on the desk, and what is done to it as a whole."""

    def __init__(self, session: Session, pager: QWidget) -> None:
        super().__init__()
        self._session, self._editor = session, session.model(MixModel).editor
        help_text = "Switch between two mixes while they play. B starts as a copy of A."
        self.sides = {
            side: Chip(side, partial(self._editor.switch_to, side), help_text=help_text) for side in SIDES
        }
        self.files = Picker("Mix", self._mixes, is_open=False, placeholder="Default mix")
        self.files.setFixedWidth(136)
        self.files.picked.connect(self._choose)
        describe(self.files, "Mix", "The file that is heard and edited.")
        self.use = button("Use in stage", self._editor.put_on_stage)
        describe(
            self.use, "Use in stage", "The stage names another mix, so its music and renders follow that one."
        )
        self.recipes = menu_button("auto-fix", "Recipes", self._fill_recipes)
        self.copy = menu_button("content-copy", "Copy as", self._fill_forms)
        settings = icon_button("cog-outline", "Voice limits and occlusion", self._inspect)
        self.states = StateBar(session)
        self.heading = ShrinkingLabel("", "dim")
        self.heading.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        sides = row(*self.sides.values(), gap=2)
        whole = sides, self.files, self.use, self.recipes, self.copy, settings
        self.setLayout(row(*whole, self.heading, pager, self.states))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.watch(self._refresh, self._editor.changed, session.project.listing_changed)

    def _mixes(self) -> list[str]:
        return [self._editor.name_of(path) for path in self._session.project.files("mix")]

    def _choose(self, name: str) -> None:
        self._editor.choose(self._session.project.files("mix")[self._mixes().index(name)])

    def _fill_recipes(self, menu: QMenu) -> None:
        recipes = self._session.model(Recipes)
        for recipe in RECIPES:
            action = menu.addAction(recipe.title, partial(recipes.toggle, recipe))
            action.setCheckable(True)
            action.setChecked(recipes.is_in(recipe))
            action.setToolTip(tip(recipe.help))

    def _fill_forms(self, menu: QMenu) -> None:
        for form in COPY_FORMS:
            menu.addAction(form, partial(copy_mix, self._session, form))

    def _inspect(self) -> None:
        self._session.selection.inspect(MixSettings())
        self._session.show_panel("inspector")

    def _refresh(self) -> None:
        for side, chip in self.sides.items():
            chip.light(side == self._editor.side)
        self.files.show_value(self._editor.name_of(self._editor.path) if self._editor.path else "")
        self.use.setVisible(self._editor.is_off_stage)
        bus = self._editor.bus.name
        states = ", ".join(state.name for state in self._editor.mix.states if state.buses.get(bus))
        self.heading.setText(f"Effects on {bus}" + (f" (overridden in {states})" if states else ""))


class DeskPanel(Watcher):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._mixing = mixing = session.model(MixModel)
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
        strips = row(
            self._scroller, column(self.add, STRETCH), self._master, self.loudness, effects, gap=_GAP
        )
        self.setLayout(column(self.bar, strips, margin=theme.GAP - 2, gap=theme.GAP - 2))
        self.watch(self._show_buses, mixing.editor.changed, mixing.monitor.changed)
        self.watch(self._show_readings, mixing.beat)

    def _ask_for_bus(self) -> None:
        question = "A new bus, such as ambience, voice or dialogue. Origin 0.1.0 has only its own four."
        pop_up(self.add, NamePrompt(question, self._mixing.editor.add_bus))

    def _show_buses(self) -> None:
        editor = self._mixing.editor
        buses = editor.buses_in_use
        if self._shown != (shown := (editor.mix.bus_names, [bus.name for bus in buses])):
            self._shown, self.strips = shown, {bus.name: Strip(self._mixing, bus.name) for bus in buses}
            master, *others = self.strips.values()
            refill(self._buses, *others)
            refill(self._master, master)
            self._fit_strips()
        for bus in buses:
            self.strips[bus.name].show_bus(bus)
        self.caution.setText(master_caution(editor.mix))
        self.caution.setVisible(bool(self.caution.text()))

    def _show_readings(self) -> None:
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
