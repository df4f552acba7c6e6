"""The settings of each kind of ground."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLabel

from engine.editor.bindings import Binding, bind_block
from engine.editor.navmesh.grids import GridEditor
from engine.editor.navmesh.profiles import ProfileRow, Profiles
from engine.editor.navmesh.wording import lacking, rounding
from engine.editor.viewport import new_files
from engine.editor.viewport.ground import GroundModel
from engine.level.grid import GRID
from engine.nav.settings import CELLS
from engine.project.open_file import OpenFile
from engine.project.session import Session
from engine.sim.stage.description import FloorGround, GridGround, TilemapGround
from engine.sim.stage.schemas import FLOOR, TILEMAP
from widgets import theme
from widgets.forms.form import Form
from widgets.forms.rows import Column, RowsModel, Width
from widgets.navmesh.agent_diagram import AgentDiagram
from widgets.parts import EmptyState, button, restyle

_NOTHING = "Drop a model on the window to bake it, or start from a box or a grid."
_MAP = "Its solid tiles are blocked. Painting costs copies it into a stage, and leaves the map as it is."
_LOOSE_MODEL = "This model bakes with the default settings. Open it to give it a navmesh file of its own."
_PROFILE_COLUMNS: tuple[Column[ProfileRow], ...] = (
    Column("Name", lambda row: row.title, icon=lambda row: theme.icon("circle", row.role)),
    Column("Floor", lambda row: row.floor, width=Width.FIT, right=True),
    Column("Islands", lambda row: row.islands, width=Width.FIT, right=True),
)


class GroundForm(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._ground = ground = session.model(GroundModel)
        self._profiles = session.model(Profiles)
        self.watch(ground.changed, ground.chosen.changed, ground.loaded_changed, session.project.file_changed)

    def shape(self) -> Hashable:
        chosen = self._ground.chosen
        profiles = self._ground.profile, len(self._profiles.rows) > 1
        return chosen.path, type(chosen.line).__name__, chosen.file, bool(self._ground.loaded.grid), profiles

    def build(self) -> None:
        chosen, has_grid, project = self._ground.chosen, bool(self._ground.loaded.grid), self.session.project
        match chosen.file, chosen.stage_file, chosen.line:
            case OpenFile() as file, _, _:
                self._add_bake_settings(file)
            case _, OpenFile() as stage, GridGround():
                with self.section("Grid"):
                    self.add_all(map(self._resizing, bind_block(stage, GRID, ["grid"])))
            case _, OpenFile() as stage, FloorGround():
                with self.section("Floor"):
                    self.add_all(bind_block(stage, FLOOR, ["floor"]))
            case _, OpenFile() as stage, TilemapGround():
                with self.section("Map"):
                    self.add_all(bind_block(stage, TILEMAP, ["tilemap"]))
                    self.add_note(_MAP)
            case _ if has_grid or chosen.line:
                self.add_note(_MAP if has_grid else _LOOSE_MODEL)
            case _:
                navmesh = button("New navmesh", lambda: self.session.open(new_files.new_navmesh(project)))
                grid = button("New grid", lambda: chosen.run_stage(new_files.new_grid_stage(project)))
                self.add_row("", EmptyState("vector-polygon", _NOTHING, navmesh, grid))

    def _resizing(self, binding: Binding) -> Binding:
        """Changing a side of a grid rewrites its costs too."""
        name = binding.field.name
        resize = partial(self.session.model(GridEditor).resize, name)
        return replace(binding, write=resize) if name in ("width", "height") else binding

    def _add_bake_settings(self, file: OpenFile) -> None:
        def show() -> None:
            if settings := self._ground.settings:
                diagram.show_settings(settings, self._profiles.shown_role)
                for name, remark in rounding(settings).items():
                    notes[name].setText(remark.text)
                    notes[name].setVisible(bool(remark.text))
                    restyle(notes[name], role="warning" if remark.is_warning else "dim")

        def add_with_remarks(bindings: list[Binding]) -> None:
            for binding in bindings:
                self.add(binding)
                notes[binding.field.name] = self.add_remark()

        diagram, notes = AgentDiagram(), dict[str, QLabel]()
        self.add_profile = self.tool("plus", "Add an agent of another size", self._profiles.add)
        with self.section("Agent", self.add_profile):
            if len(self._profiles.rows) > 1 or self._ground.profile:
                self._add_profiles()
            self.add_row("", diagram)
            add_with_remarks(self._profiles.bindings(file))
        with self.section("Cells"):
            add_with_remarks(bind_block(file, CELLS))
        self.on_refresh(show)

    def _add_profiles(self) -> None:
        def choose() -> None:
            for row in rows.selected:
                self._ground.show_profile(row.name)

        model = RowsModel(lambda: self._profiles.rows, _PROFILE_COLUMNS, key=lambda row: row.name)
        rows = self.add_list("profiles", model, headers=True)
        rows.selection_edited.connect(choose)
        self.on_refresh(lambda: rows.select([self._ground.profile]))
        self.add_note(lacking(self.session.project.settings, "named agents"), "warning")
        self.add(self._profiles.name(), self.tool("trash-can-outline", "Remove it", self._profiles.remove))
