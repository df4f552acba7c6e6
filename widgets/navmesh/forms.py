"""The settings of each kind of ground."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from engine.editor.bindings import Binding, bind_block
from engine.editor.navmesh.grids import GridEditor
from engine.editor.navmesh.wording import rounding
from engine.editor.viewport import new_files
from engine.editor.viewport.ground import GroundModel
from engine.level.grid import GRID
from engine.nav.settings import AGENT, CELLS
from engine.project.open_file import OpenFile
from engine.project.session import Session
from engine.sim.stage.description import FloorGround, GridGround, TilemapGround
from engine.sim.stage.schemas import FLOOR, TILEMAP
from widgets.forms.form import Form
from widgets.navmesh.agent_diagram import AgentDiagram
from widgets.parts import EmptyState, button, restyle

_NOTHING = "Drop a glTF or OBJ file on the window to bake it, or start from a box or a grid."
_MAP = "Its solid tiles are blocked. Painting costs copies it into a stage, and leaves the map as it is."
_LOOSE_MODEL = "This model bakes with the default settings. Open it to give it a navmesh file of its own."


class GroundForm(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._ground = ground = session.model(GroundModel)
        self.watch(ground.changed, ground.chosen.changed, ground.loaded_changed, session.project.file_changed)

    def shape(self) -> Hashable:
        chosen = self._ground.chosen
        return chosen.path, type(chosen.line).__name__, chosen.file, bool(self._ground.loaded.grid)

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
            if navmesh := self._ground.loaded.navmesh:
                diagram.show_settings(navmesh.settings)
                for name, remark in rounding(navmesh.settings).items():
                    notes[name].setText(remark.text)
                    notes[name].setVisible(bool(remark.text))
                    restyle(notes[name], role="warning" if remark.is_warning else "dim")

        diagram, notes = AgentDiagram(), {}
        for title, schema, keys in (("Agent", AGENT, ["agent"]), ("Cells", CELLS, [])):
            with self.section(title):
                if schema is AGENT:
                    self.add_row("", diagram)
                for binding in bind_block(file, schema, keys):
                    self.add(binding)
                    notes[binding.field.name] = self.add_remark()
        self.on_refresh(show)
