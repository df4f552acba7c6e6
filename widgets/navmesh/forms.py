"""The settings of each kind of ground."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from engine.editor.navmesh.grids import GridEditor
from engine.editor.navmesh.wording import rounding
from engine.editor.viewport.ground import GroundModel
from engine.level.grid import GRID
from engine.nav.navmesh_file import AGENT, CELLS
from engine.project.open_file import OpenFile
from widgets.forms.forms import BlockForm, FieldForm
from widgets.navmesh.agent_diagram import AgentDiagram
from widgets.parts import Section, column, follow, holding

_SIDES = ("width", "height")


class BakeSettingsForm(QWidget):
    def __init__(self, file: OpenFile, navigation: GroundModel) -> None:
        super().__init__()
        self._navigation, self._diagram = navigation, AgentDiagram()
        self.agent, self.cells = BlockForm(file, AGENT, ["agent"]), BlockForm(file, CELLS)
        agent = holding(column(self._diagram, self.agent))
        self.setLayout(column(Section("Agent", agent), Section("Cells", self.cells)))
        follow(self, navigation.loaded_changed, self._show_rounding)
        self._show_rounding()

    def _show_rounding(self) -> None:
        if recipe := self._navigation.loaded.navmesh:
            self._diagram.show_settings(recipe.settings)
            for name, remark in rounding(recipe.settings).items():
                form = self.agent if name in AGENT.by_name else self.cells
                form.show_note(name, remark.text, "warning" if remark.is_warning else "dim")


class GridForm(QWidget):
    """The sides are apart from the other fields, because changing one rewrites the costs too."""

    def __init__(self, file: OpenFile, editor: GridEditor) -> None:
        super().__init__()
        self._file, self._editor = file, editor
        self.sides = FieldForm(GRID.by_name[name] for name in _SIDES)
        others = replace(GRID, fields=tuple(field for field in GRID.fields if field.name not in _SIDES))
        self.setLayout(column(self.sides, BlockForm(file, others, ["grid"]), gap=4))
        self.sides.edited.connect(self._resize)
        self.sides.emphasise(_SIDES)
        follow(self, file.changed, self._read)
        self._read()

    def _resize(self, name: str, cells: Any, gesture: Hashable) -> None:
        self._editor.resize(name, cells, gesture)
        self._read()

    def _read(self) -> None:
        block = self._file.document.root.first("grid")
        sides = [line for line in block.children if line.key in _SIDES] if block else []
        self.sides.show_values(GRID.values(block and replace(block, children=sides)))
