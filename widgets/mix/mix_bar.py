"""Which mix is on the desk, and what is done to it as a whole."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from engine.audio.analysis.levels import level_text
from engine.editor.mix.editor import SIDES
from engine.editor.mix.loudness import LoudnessMatch
from engine.editor.mix.model import MixModel
from engine.editor.mix.recipes import RECIPES, Recipes
from engine.editor.mix.scenes.model import SceneMixes
from engine.editor.mix.subjects import MixSettings
from engine.project.session import Session
from widgets.forms.picker import Picker
from widgets.mix.chips import Chip
from widgets.mix.export_dialog import AS_GAME_HELP, ExportDialog
from widgets.mix.states import StateBar
from widgets.mix.watching import Watcher
from widgets.parts import ShrinkingLabel, button, describe, icon_button, row, tip
from widgets.popups import menu_button


class MixBar(Watcher):
    def __init__(self, session: Session, pager: QWidget) -> None:
        super().__init__()
        self._session, self._mixing = session, session.model(MixModel)
        self._editor, self._matching = self._mixing.editor, session.model(LoudnessMatch)
        self._scenes = session.model(SceneMixes)
        help_text = "Switch between two mixes while they play. B starts as a copy of A."
        self.sides = {
            side: Chip(side, partial(self._editor.switch_to, side), help_text=help_text) for side in SIDES
        }
        self.match = Chip("", self._matching.toggle, glyph="scale-balance")
        help_text = "Turns the louder down by as much as they differ over the run. It changes no file."
        describe(self.match, "Match A and B in loudness", help_text)
        self.files = Picker("Mix", lambda: list(self._choices()), is_open=False, placeholder="Default mix")
        self.files.setFixedWidth(120)
        self.files.picked.connect(self._choose)
        describe(
            self.files,
            "Mix",
            "The file that is heard and edited. Choose a scene to open the mix that it holds.",
        )
        self.use = button("Use in stage", self._editor.put_on_stage)
        describe(
            self.use, "Use in stage", "The stage names another mix, so its music and renders follow that one."
        )
        self.recipes = menu_button("auto-fix", "Recipes", self._fill_recipes)
        self.export = icon_button(
            "export", "Export the mix as a scene", lambda: ExportDialog(session, self).show()
        )
        self.export.setText("Export")
        self.export.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.as_game = Chip("As game", self._mixing.toggle_as_game, "running")
        describe(self.as_game, "As the game will play it", AS_GAME_HELP)
        settings = icon_button("cog-outline", "Voice limits, occlusion, resampler and panner", self._inspect)
        self.states = StateBar(session)
        self.heading = ShrinkingLabel("", "dim")
        self.heading.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        sides, tools = (
            row(*self.sides.values(), self.match, gap=2),
            row(settings, self.export, self.as_game, gap=2),
        )
        self.setLayout(
            row(sides, self.files, self.use, self.recipes, tools, self.heading, pager, self.states)
        )
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.watch(
            self._refresh, self._editor.changed, session.project.listing_changed, self._matching.changed
        )

    def _choices(self) -> dict[str, Callable[[], object]]:
        project = self._session.project
        mixes = {
            self._editor.name_of(path): partial(self._editor.choose, path) for path in project.files("mix")
        }
        scenes = {
            f"Scene {project.assets.name_of(path)}": partial(self._scenes.open, path)
            for path in self._scenes.paths
        }
        return {**mixes, **scenes}

    def _choose(self, name: str) -> None:
        self._choices().get(name, bool)()
        self._refresh()

    def _fill_recipes(self, menu: QMenu) -> None:
        recipes = self._session.model(Recipes)
        for recipe in RECIPES:
            action = menu.addAction(recipe.title, partial(recipes.toggle, recipe))
            action.setCheckable(True)
            action.setChecked(recipes.is_in(recipe))
            action.setToolTip(tip(recipe.help))

    def _inspect(self) -> None:
        self._session.selection.inspect(MixSettings())
        self._session.show_panel("inspector")

    def _refresh(self) -> None:
        for side, chip in self.sides.items():
            chip.light(side == self._editor.side)
        self.match.light(0.5 if self._matching.is_measuring else self._matching.is_on)
        self.match.setText(f"{level_text(self._matching.trim)} dB" if self._matching.is_on else "")
        self.as_game.light(self._mixing.as_game)
        self.files.show_value(self._editor.name_of(self._editor.path) if self._editor.path else "")
        self.use.setVisible(self._editor.is_off_stage)
        bus = self._editor.bus.name
        states = ", ".join(
            state.name for state in self._editor.mix.states if state.buses.get(bus, {}).keys() - {"volume"}
        )
        self.heading.setText(f"Effects on {bus}" + (f" (overridden in {states})" if states else ""))
