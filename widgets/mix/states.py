"""The game states as a row of chips."""

from functools import partial

from engine.editor.mix.model import MixModel
from engine.editor.mix.subjects import GameState
from engine.project.session import Session
from widgets import theme
from widgets.forms.picker import Picker
from widgets.mix.chips import Chip
from widgets.mix.watching import Watcher, refill
from widgets.parts import (
    describe,
    extension_badge,
    icon_button,
    label,
    row,
)
from widgets.popups import NamePrompt, pop_up

_MOST_CHIPS = 5
_HELP = "Blend to a state. The faders then set its levels, and the inspector the rest."


class StateBar(Watcher):
    """A few states are chips. More would crowd the desk's bar, and are a list."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._mixing = session, session.model(MixModel)
        self.chips: dict[str, Chip] = {}
        self._names: tuple[str, ...] = ()
        self._row = row(gap=2)
        self.list = Picker("Game state", lambda: self._names, is_open=False)
        self.list.setFixedWidth(160)
        self.list.picked.connect(self._switch)
        describe(self.list, "Game state", _HELP)
        self.add = icon_button("plus", "Add a game state", self._ask_for_state)
        self._badge = extension_badge()
        self.setLayout(
            row(
                label("State", "dim"),
                self._badge,
                self._row,
                self.list,
                self.add,
                gap=theme.GAP - 2,
            )
        )
        self.watch(self._show_states, self._mixing.editor.changed)
        self.watch(self._show_current, self._mixing.beat)

    def _ask_for_state(self) -> None:
        def add(name: str) -> None:
            self._mixing.editor.add_state(name)
            self._session.selection.inspect(GameState(name))

        pop_up(self.add, NamePrompt("A new game state: a snapshot of the mix, with its music.", add))

    def _switch(self, name: str) -> None:
        self._mixing.perform("state", name)
        self._session.selection.inspect(GameState(name))

    def _show_states(self) -> None:
        names = self._mixing.editor.mix.state_names
        self._badge.setVisible(not self._mixing.editor.mix.is_late)
        if names != self._names:
            self._names, few = names, names if len(names) <= _MOST_CHIPS else ()
            self.chips = {name: Chip(name, partial(self._switch, name), "green", "", _HELP) for name in few}
            self.list.setVisible(not few)
            refill(self._row, *self.chips.values())

    def _show_current(self) -> None:
        music = self._mixing.music
        state, blend = (music.state, music.blend) if music else (self._mixing.editor.mix.initial, 1)
        for name, chip in self.chips.items():
            chip.light(max(blend, 0.02) if name == state else 0)
        self.list.show_value(state)
