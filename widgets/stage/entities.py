"""The list of what is on the stage."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QStackedWidget

from engine.ai.components import PERCEIVABLE
from engine.editor.simulate.colours import StateColours
from engine.editor.simulate.layers.staging import StagingLayer
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.placing import Placing
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, OBSTACLE, WALL, StageItem, entities_of, index_in
from engine.editor.viewport.model import ViewModel
from engine.editor.viewport.obstacles import ObstacleStates
from engine.project.session import Session
from engine.view.colours import Role
from engine.view.geometry import as_point
from widgets import theme
from widgets.forms.picker import Picker
from widgets.forms.rows import Column, RowsModel, Width
from widgets.forms.rows_view import RowsView
from widgets.parts import EmptyState, button, column, follow, holding, icon_button, row
from widgets.popups import choices_button
from widgets.simulate.live import keep_fresh

BOX_ICONS = {OBSTACLE: "boom-gate-outline", WALL: "wall"}

_NO_STAGE = "A stage stands in for the game. Make one, or open a behaviour and press Try it."
_NOBODY = "Drag a behaviour or a sound from Project into the 3D view, or press +."


class EntitiesPanel(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._editor = session, session.model(StageEditor)
        self._run, self._colours = session.model(SimulationModel), session.model(StateColours)
        chosen, editor = self._editor.chosen, self._editor
        self.stages = Picker("Stage", lambda: [path.stem for path in chosen.paths], is_open=False)
        self.stages.picked.connect(lambda: session.open(chosen.paths[self.stages.currentIndex()]))
        self.add = choices_button("Add", self._additions)
        self.add.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        head = row(self.stages, icon_button("cog-outline", "Stage settings", editor.select), self.add, gap=2)
        columns: list[Column[StageItem]] = [
            Column("Name", editor.title, icon=self._icon, tip=self._tip, width=Width.FIT),
            Column(
                "Doing", self._doing, colour=self._colour, font=lambda _: theme.font(theme.SMALL_TEXT_PIXELS)
            ),
        ]
        model = RowsModel(self._items, columns, key=lambda item: item)
        self.rows = RowsView("Entities", model, several=True, delete=self._delete)
        self.rows.selection_edited.connect(self._pick)
        self.rows.picked.connect(lambda _: self._pick())
        self.rows.chosen.connect(lambda _: session.model(ViewModel).frame_selection())
        self._doings: list[tuple[int, str]] = []
        self._hint = EmptyState("account-plus-outline", _NOBODY)
        self.addWidget(EmptyState("movie-open-outline", _NO_STAGE, button("New stage", editor.new_stage)))
        self.addWidget(
            holding(column(head, self.rows, self._hint, margin=theme.GAP // 2, gap=theme.GAP // 2))
        )
        follow(self, editor.changed, self._refresh)
        follow(self, self._run.rebuilt, self._refresh)
        follow(self, session.selection.entity_changed, self._show_selection)
        follow(self, session.selection.subject_changed, self._show_selection)
        keep_fresh(self, session, self._show_doings, self._run.ticked, self._run.rebuilt)
        self._refresh()

    def _additions(self) -> dict[str, Callable[[], object]]:
        session = self._session
        placing = session.model(Placing)
        point = placing.free_spot(as_point(session.model(ViewModel).camera.lens.target))
        behaviours, others = session.project.files("behaviour"), session.model(StagingLayer).additions(point)
        agents = {f"Agent: {path.stem}": partial(placing.add_agent, path, point) for path in behaviours}
        return {**agents, **{name.partition(" ")[2].capitalize(): add for name, add in others.items()}}

    @property
    def _is_editable(self) -> bool:
        """A recording brings a stage of its own."""
        return self._run.stage is self._editor.stage

    def _items(self) -> list[StageItem]:
        return [*entities_of(self._run.stage), *(self._editor.boxes if self._is_editable else ())]

    def _delete(self, items: list[StageItem]) -> None:
        if self._is_editable:
            self._editor.delete(*items)

    def _refresh(self) -> None:
        path = self._editor.chosen.path
        self.setCurrentIndex(self._run.stage is not None)
        self.stages.show_value(path.stem if path else "")
        self.rows.source.refresh()
        self.rows.setVisible(bool(self.rows.source.rowCount()))
        self._hint.setVisible(not self.rows.source.rowCount())
        self._show_selection()

    def _icon(self, item: StageItem) -> QIcon:
        stage = self._run.stage
        index = index_in(stage, item) if stage else None
        if stage is None or index is None:
            return theme.icon(
                BOX_ICONS.get(item.kind, "circle-medium"), "orange" if item.kind == OBSTACLE else "dim"
            )
        entity = stage.entities[index]
        if PERCEIVABLE.name in entity.components:
            return theme.icon("account", "green")
        if entity.behaviour:
            return theme.icon("account-eye-outline", "orange")
        return theme.icon("volume-medium", "purple") if entity.sound else theme.icon("circle-medium", "dim")

    def _tip(self, item: StageItem) -> str:
        scene = self._editor.scene_of(item)
        return f"{item.name}, from {scene}" if scene else self._editor.title(item)

    def _show_doings(self) -> None:
        """Rows are slow to paint, and most ticks change none of those in sight."""
        rows, doings = self.rows, []
        index = rows.indexAt(QPoint())
        while index.isValid() and rows.visualRect(index).top() < rows.height():
            doings.append((index.row(), index.siblingAtColumn(1).data()))
            index = rows.indexBelow(index)
        if doings != self._doings:
            self._doings = doings
            rows.viewport().update()

    def _doing(self, item: StageItem) -> str:
        if item.kind == OBSTACLE:
            closed = self._session.model(ObstacleStates).closed
            return {True: "closed", False: "open", None: ""}[closed.get(item.name)]
        frame = self._run.frame
        index = index_in(frame.stage, item) if frame else None
        if frame is None or index is None:
            return ""
        return frame.doing(index) if frame.alive[index] else "gone"

    def _colour(self, item: StageItem) -> Role:
        text = self._doing(item)
        return self._colours.role(text) if item.kind == ENTITY and text != "gone" else "dim"

    def _pick(self) -> None:
        self._editor.select(*sorted(self.rows.selected, key=lambda item: item == self.rows.current))

    def _show_selection(self) -> None:
        self.rows.select(self._editor.selected or [StageItem(ENTITY, self._session.selection.entity or "")])
