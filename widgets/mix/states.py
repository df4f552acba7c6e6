"""The game states as a row of chips, and the page on which one is edited."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QGridLayout, QWidget

from engine.audio.mix.description import STATE, STATE_BUS, STATES, State, Values
from engine.editor.mix.model import MixModel
from engine.editor.mix.score import ScoreEditor
from engine.editor.mix.subjects import GameState
from engine.project.session import Session
from widgets import theme
from widgets.forms.editors import Editor, make_editor
from widgets.forms.forms import FieldForm, title_of
from widgets.mix.chips import Chip
from widgets.mix.watching import Watcher, refill
from widgets.parts import (
    STRETCH,
    Section,
    button,
    column,
    describe,
    extension_badge,
    holding,
    icon_button,
    label,
    row,
)
from widgets.popups import NamePrompt, pop_up

_UNCHANGED = "(unchanged)"
_MOST_CHIPS = 5
_HELP = "Blend to a state, and edit it in the inspector."


class StateBar(Watcher):
    """A few states are chips. More would crowd the desk's bar, and are a list."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._mixing = session, session.model(MixModel)
        self.chips: dict[str, Chip] = {}
        self._names: tuple[str, ...] = ()
        self._row = row(gap=2)
        self.list = QComboBox()
        self.list.setFixedWidth(160)
        self.list.activated.connect(lambda: self._switch(self.list.currentText()))
        describe(self.list, "Game state", _HELP)
        self.add = icon_button("plus", "Add a game state", self._ask_for_state)
        self.setLayout(
            row(
                label("Game state", "dim"),
                extension_badge(),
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
        if names != self._names:
            self._names, few = names, names if len(names) <= _MOST_CHIPS else ()
            self.chips = {name: Chip(name, partial(self._switch, name), "green", "", _HELP) for name in few}
            self.list.clear()
            self.list.addItems(names)
            self.list.setVisible(not few)
            refill(self._row, *self.chips.values())

    def _show_current(self) -> None:
        music = self._mixing.music
        state, blend = (music.state, music.blend) if music else (self._mixing.editor.mix.initial, 1)
        for name, chip in self.chips.items():
            chip.light(max(blend, 0.02) if name == state else 0)
        if not self.list.view().isVisible():
            self.list.setCurrentText(state)


class BusOverrides(QWidget):
    """A state changes only the fields that are ticked."""

    def __init__(self, session: Session, state: str, bus: str) -> None:
        super().__init__()
        self._set = partial(session.model(ScoreEditor).set_state_bus, state, bus)
        self._values: dict[str, Any] = {}
        self.rows: dict[str, tuple[QCheckBox, Editor]] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(theme.GAP // 2)
        for at, field in enumerate(STATE_BUS.fields):
            tick, editor = QCheckBox(title_of(field.name)), make_editor(field, partial(self._set, field.name))
            tick.clicked.connect(partial(self._toggle, field.name, tick))
            self.rows[field.name] = tick, editor
            grid.addWidget(tick, at, 0)
            grid.addWidget(editor.widget, at, 1)

    def _toggle(self, name: str, tick: QCheckBox, *_: object) -> None:
        self._set(name, self._values[name] if tick.isChecked() else None)

    def show_values(self, on_desk: Values, changed: Values) -> None:
        self._values = {**on_desk, **changed}
        for name, (tick, editor) in self.rows.items():
            tick.setChecked(name in changed)
            editor.widget.setEnabled(name in changed)
            editor.show(self._values[name])


class StatePage(Watcher):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._name, self._score = name, session.model(ScoreEditor)
        self._editor = editor = session.model(MixModel).editor
        self.form = FieldForm(STATE.fields)
        self.form.edited.connect(self._set_field)
        self.first = QCheckBox("Start in this state")
        self.first.clicked.connect(lambda: self._score.set_initial(name))
        self.layers: dict[str, Chip] = {}
        self._layers = QGridLayout()
        self._layers.setSpacing(2)
        self.choices = {key: QComboBox() for key in ("section", "stinger")}
        music = QFormLayout()
        music.addRow(label("Layers", "dim"), row(self._layers, STRETCH))
        for key, box in self.choices.items():
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setAccessibleName(key.title())
            box.activated.connect(partial(self._choose, key))
            music.addRow(label(key.title(), "dim"), box)
        self.buses = {bus.name: BusOverrides(session, name, bus.name) for bus in editor.buses_in_use}
        changed = (self._score.state(name) or State(name)).buses
        buses = [Section(f"Bus {bus}", body, folded=bus not in changed) for bus, body in self.buses.items()]
        remove = button(
            "Reset state" if name in STATES else "Remove state", partial(self._score.remove_state, name)
        )
        head = row(label(f"State {name}", bold=True), extension_badge(), STRETCH)
        self.setLayout(column(head, self.form, self.first, Section("Music", holding(music)), *buses, remove))
        self.watch(self._refresh, editor.changed)

    def _set_field(self, name: str, value: Any, gesture: Hashable) -> None:
        self._editor.set_fields([f"state {self._name}"], STATE, {name: value}, gesture)

    def _choose(self, key: str, index: int) -> None:
        self._score.set_state_line(self._name, key, [self.choices[key].currentText()] if index else None)

    def _toggle_layer(self, toggled: str) -> None:
        layers = [layer for layer, chip in self.layers.items() if bool(chip.lit) != (layer == toggled)]
        self._score.set_state_line(self._name, "layers", layers)

    def _refresh(self) -> None:
        state, score = self._score.state(self._name), self._score.score
        self.setEnabled(state is not None)
        if state is None:
            return
        self.form.show_values({"blend": state.blend})
        self.first.setChecked(self._editor.mix.initial == state.name)
        if score.layers != tuple(self.layers):
            refill(self._layers)
            self.layers = {
                layer: Chip(layer, partial(self._toggle_layer, layer), "green") for layer in score.layers
            }
            for at, chip in enumerate(self.layers.values()):
                self._layers.addWidget(chip, *divmod(at, 2))
        for layer, chip in self.layers.items():
            chip.light(layer in (state.layers or ()))
        for key, parts in (("section", score.sections), ("stinger", score.stingers)):
            self.choices[key].clear()
            self.choices[key].addItems([_UNCHANGED, *(part.name for part in parts)])
            self.choices[key].setCurrentText(getattr(state, key) or _UNCHANGED)
        for bus in self._editor.mix.buses:
            if bus.name in self.buses:
                self.buses[bus.name].show_values(bus.settings, state.buses.get(bus.name, {}))
