"""The list of what a level is made of, and the inspector's page for a line of its navmesh file."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from engine.editor.bindings import bind_block
from engine.editor.navmesh.bake_inputs import KINDS, MARKUP_KEYS, BakeInput, BakeInputs, InputId
from engine.editor.navmesh.layers.bake_inputs import BakeInputLayer
from engine.editor.navmesh.layers.markup import MarkupLayer
from engine.editor.navmesh.markup import MarkupEditor
from engine.editor.navmesh.model_nodes import ModelNodes
from engine.editor.navmesh.turns import in_degrees
from engine.editor.navmesh.wording import lacking
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import StageItem
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.markup import area_role, idle_links
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from widgets import theme
from widgets.forms.form import Form
from widgets.forms.rows import Column, RowsModel
from widgets.forms.rows_view import RowsView
from widgets.navmesh.form_parts import add_shape
from widgets.navmesh.model_rows import add_model_rows
from widgets.parts import STRETCH, column, follow, icon_button, label, row
from widgets.stage.entities import BOX_ICONS

LevelRow = InputId | StageItem

_LINK_ICONS = ("redo", "ladder", "door", "flare")
"""By `LinkKind`."""


class LevelPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._inputs, self._layer = session.model(BakeInputs), session.model(BakeInputLayer)
        self._ground, self._editor = session.model(GroundModel), session.model(StageEditor)
        view = session.model(ViewModel)
        model = RowsModel(self._rows, [Column("Name", self._title, icon=self._icon)], key=lambda each: each)
        self.list = RowsView("What the level is made of", model, delete=self._delete)
        self.list.selection_edited.connect(self._select)
        self.list.chosen.connect(lambda _: view.frame_selection())
        markup = session.model(MarkupLayer)
        tools = self._layer.box_tool, self._layer.obstacle_tool, markup.area_tool, markup.link_tool
        self.box, self.obstacle, self.area, self.link = buttons = [
            icon_button(tool.icon, tool.label, partial(view.use, tool)) for tool in tools
        ]
        self.bounds = icon_button(KINDS["bounds"].icon, "Add bounds", self._inputs.add_bounds)
        adders = row(label(" Add", "dim"), STRETCH, *buttons, self.bounds, margin=theme.GAP // 2, gap=2)
        self.setLayout(column(adders, self.list, gap=0))
        for signal in (
            *(self._inputs.changed, self._editor.changed, session.selection.subject_changed),
            *(self._ground.loaded_changed, self._ground.chosen.changed),
        ):
            follow(self, signal, self._refresh)
        self._refresh()

    def _rows(self) -> list[LevelRow]:
        return [*self._inputs.all, *(self._editor.boxes if self._ground.chosen.stage else ())]

    def _title(self, each: LevelRow) -> str:
        if isinstance(each, StageItem):
            return self._editor.title(each)
        return self._inputs.all[each].title if each in self._inputs.all else ""

    def _refresh(self) -> None:
        self.box.setEnabled(self._layer.box_tool in self._layer.tools)
        self.obstacle.setEnabled(self._layer.obstacle_tool in self._layer.tools)
        for each in (self.bounds, self.area, self.link):
            each.setEnabled(self._ground.chosen.file is not None)
        self.list.source.refresh()
        self.list.select([self._inputs.selected.id] if self._inputs.selected else self._editor.selected)

    def _select(self) -> None:
        match self.list.selected:
            case [InputId() as chosen]:
                self._inputs.select(chosen)
            case [StageItem() as item]:
                self._editor.select(item)
            case _:
                self._editor.select()

    def _delete(self, rows: list[LevelRow]) -> None:
        self._inputs.delete()
        self._editor.delete(*(each for each in rows if isinstance(each, StageItem)))

    def _icon(self, each: LevelRow) -> QIcon:
        if isinstance(each, StageItem):
            return theme.icon(BOX_ICONS[each.kind], "dim")
        found = self._inputs.all.get(each)
        glyph = _LINK_ICONS[found.link.kind] if found and found.link else KINDS[each.key].icon
        return theme.icon(glyph, area_role(found.values["id"]) if found and found.shape else "dim")


class BakeInputPage(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._inputs = session.model(BakeInputs)
        self._markup, self._ground = session.model(MarkupEditor), session.model(GroundModel)
        self._nodes = session.model(ModelNodes)
        self.watch(self._inputs.changed, self._ground.changed, self._nodes.changed)

    def shape(self) -> Hashable:
        found = self._inputs.selected
        return found and (found.file, found.id, self._markup.shape(found.id).layout)

    def build(self) -> None:
        if (found := self._inputs.selected) is None:
            return
        copy = [self.tool("content-copy", "Duplicate", self._inputs.duplicate)] if found.can_be_copied else []
        delete = self.tool("trash-can-outline", "Delete", self._inputs.delete)
        self.add_heading(lambda: (self._inputs.selected or found).title, *copy, delete)
        if found.id.key in MARKUP_KEYS:
            self._add_markup(found)
        elif found.kind.schema:
            self.add_all(map(in_degrees, bind_block(found.file, found.kind.schema, find=found.id.find)))
            if found.id.key == "model":
                add_model_rows(self, self._nodes)
        else:
            self.add_note("Its static geometry is baked.")

    def _add_markup(self, found: BakeInput) -> None:
        def fault() -> str:
            link = (self._inputs.selected or found).link
            return idle_links(self._ground.bake).get(link.id, "") if link else ""

        self.add_note(lacking(self.session.project.settings, f"{found.id.key}s"), "warning")
        self.add_all(self._markup.bindings(found))
        add_shape(self, self._markup.shape(found.id))
        self.add_note(fault, "warning")  # last, so that no field moves while it is dragged


def bake_input_page(session: Session, subject: object) -> QWidget | None:
    return BakeInputPage(session) if isinstance(subject, InputId) else None
