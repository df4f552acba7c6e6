"""The inspector's page for a game state."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout

from engine.audio.mix.description import STATE, STATES, State
from engine.editor.mix.editor import MixEditor
from engine.editor.mix.score import ScoreEditor
from engine.project.session import Session
from widgets.forms.form import Form
from widgets.mix.chips import Chip
from widgets.parts import STRETCH, button, extension_badge


class StatePage(Form):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session)
        self._name, self._score, self._editor = name, session.model(ScoreEditor), session.model(MixEditor)
        self.layers: dict[str, Chip] = {}
        self.watch(self._editor.changed)

    @property
    def _state(self) -> State:
        return self._score.state(self._name) or State(self._name)

    def shape(self) -> Hashable:
        return self._score.score.layers, *(bus.name for bus in self._editor.buses_in_use)

    def build(self) -> None:
        name, score, editor = self._name, self._score, self._editor
        self.on_refresh(lambda: self.setEnabled(score.state(name) is not None))
        self.add_heading(f"State {name}", *([] if editor.mix.is_late else [extension_badge()]))
        self.add_all(editor.bind([f"state {name}"], STATE))
        first = QCheckBox("Start in this state")
        first.clicked.connect(lambda: self.guarded(score.set_initial)(name))
        self.on_refresh(lambda: first.setChecked(editor.mix.initial == name))
        self.add_row("", first)
        with self.section("Music"):
            self._add_layers()
            self.add_all(score.bind_cues(name))
        self.add_note("On each bus, the state changes only the bright fields. The rest follow the desk.")
        for bus in editor.buses_in_use:
            with self.section(f"Bus {bus.name}", folded=bus.name not in self._state.buses):
                self.add_all(score.bind_state_bus(name, bus.name))
        self.add_row(
            "", button("Reset state" if name in STATES else "Remove state", partial(score.remove_state, name))
        )

    def _add_layers(self) -> None:
        def toggle(toggled: str) -> None:
            layers = [layer for layer, chip in self.layers.items() if bool(chip.lit) != (layer == toggled)]
            self._score.set_state_line(self._name, "layers", layers)

        def show() -> None:
            for layer, chip in self.layers.items():
                chip.light(layer in (self._state.layers or ()))

        self.layers = {
            layer: Chip(layer, partial(toggle, layer), "green") for layer in self._score.score.layers
        }
        grid = QGridLayout()
        grid.setSpacing(2)
        for at, chip in enumerate(self.layers.values()):
            grid.addWidget(chip, *divmod(at, 2))
        self.add_row("Layers", grid, STRETCH)
        self.on_refresh(show)
