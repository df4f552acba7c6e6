"""The list of what is on the stage."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QStackedWidget, QTreeWidget, QTreeWidgetItem

from engine.ai.components import PERCEIVABLE
from engine.editor.simulate.colours import StateColours
from engine.editor.stage.editor import StageEditor, StageItem
from engine.editor.stage.stage_edits import ENTITY, OBSTACLE
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from engine.sim.stage.description import StageEntity
from engine.sim.stage.references import entity_id
from engine.view.colours import Role
from engine.view.geometry import Box, as_point
from widgets import theme
from widgets.parts import EmptyState, button, column, configured, follow, holding, icon_button, row
from widgets.simulate.live import keep_fresh
from widgets.stage.pickers import Picker, choices_button

_NAME, _DOING = range(2)
_FOCUS_METRES = 4


def _icon_of(entity: StageEntity) -> tuple[str, str]:
    if PERCEIVABLE.name in entity.components:
        return "account", "green"
    if entity.behaviour:
        return "account-eye-outline", "orange"
    return ("volume-medium", "purple") if entity.sound else ("circle-medium", "dim")


class EntitiesPanel(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._stage_editor = session, session.model(StageEditor)
        self._run, self._colours = self._stage_editor.run, session.model(StateColours)
        self._things: list[StageItem] = []
        self.stages = Picker("Stage", lambda: [path.stem for path in self._run.chosen.paths], is_open=False)
        self.stages.picked.connect(lambda: session.open(self._run.chosen.paths[self.stages.currentIndex()]))
        self.add = choices_button("Add", self._additions)
        self.add.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        head = row(
            self.stages,
            icon_button("cog-outline", "Stage settings", partial(self._stage_editor.select, None)),
            self.add,
            gap=2,
        )
        self.rows = configured(
            QTreeWidget(), columnCount=2, headerHidden=True, rootIsDecorated=False, uniformRowHeights=True
        )
        self.rows.setAccessibleName("Entities")
        self.rows.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows.itemSelectionChanged.connect(self._pick)
        self.rows.itemClicked.connect(self._pick)
        self.rows.itemActivated.connect(self._fly_to_selection)
        text = "A stage stands in for the game. Make one, or open a behaviour and choose Try."
        self.addWidget(
            EmptyState("movie-open-outline", text, button("New stage", self._stage_editor.new_stage))
        )
        self.addWidget(holding(column(head, self.rows, margin=theme.GAP // 2, gap=theme.GAP // 2)))
        follow(self, self._stage_editor.changed, self._rebuild)
        follow(self, session.selection.entity_changed, self._show_selection)
        follow(self, session.selection.subject_changed, self._show_selection)
        scrolled = self.rows.verticalScrollBar().valueChanged
        scrolled.connect(self._show_states)
        keep_fresh(self, session, self._show_states, self._run.ticked, self._run.rebuilt, theme.changed)
        self._rebuild()

    def _additions(self) -> dict[str, partial[None]]:
        point = self._session.model(GroundModel).snap(
            as_point(self._session.model(ViewModel).camera.lens.target)
        )
        behaviours = self._session.project.files("behaviour")
        return {
            **{
                f"Agent: {path.stem}": partial(self._stage_editor.add_file, path, point)
                for path in behaviours
            },
            "Hero": partial(self._stage_editor.add_hero, point),
            "Obstacle": partial(self._stage_editor.add_obstacle, point),
            "Empty entity": partial(self._stage_editor.add_empty, point),
        }

    def _rebuild(self) -> None:
        stage = self._run.stage
        self.setCurrentIndex(stage is not None)
        if stage is None or self._run.chosen.path is None:
            return
        self.stages.show_value(self._run.chosen.path.stem)
        icons = {
            StageItem(ENTITY, entity_id(stage, at)): _icon_of(each) for at, each in enumerate(stage.entities)
        }
        icons |= {StageItem(OBSTACLE, obstacle.name): ("gate", "orange") for obstacle in stage.obstacles}
        if list(icons) != self._things:
            self._things = []
            self.rows.clear()
            for thing, icon in icons.items():
                QTreeWidgetItem(self.rows, [thing.name]).setIcon(_NAME, theme.icon(*icon))
            self._things = list(icons)
            self._show_selection()

    def _show_states(self) -> None:
        frame = self._run.frame
        if frame is None:
            return
        first = self.rows.verticalScrollBar().value()
        closed = {obstacle.name: is_closed for obstacle, is_closed in frame.obstacles}
        for at, thing in list(enumerate(self._things))[first : first + self.height() // theme.ICON_SIZE]:
            index = frame.stage.indices.get(thing.name)
            role: Role
            if thing.key == OBSTACLE or index is None:
                text, role = {True: "closed", False: "open", None: ""}[closed.get(thing.name)], "dim"
            elif not frame.alive[index]:
                text, role = "gone", "dim"
            else:
                text = frame.doing(index)
                role = self._colours.role(text)
            if item := self.rows.topLevelItem(at):
                item.setText(_DOING, text)
                item.setForeground(_DOING, theme.colour(role))

    def _pick(self) -> None:
        if self._things and self.rows.hasFocus() and self.rows.selectedItems():
            self._stage_editor.select(self._things[self.rows.currentIndex().row()])

    def _show_selection(self) -> None:
        thing = self._stage_editor.selected or StageItem(ENTITY, self._session.selection.entity or "")
        self.rows.blockSignals(True)
        self.rows.setCurrentIndex(
            self.rows.model().index(self._things.index(thing) if thing in self._things else -1, 0)
        )
        self.rows.blockSignals(False)

    def _fly_to_selection(self) -> None:
        if self._run.frame and self._run.agent is not None:
            position = self._run.frame.poses[self._run.agent]["position"]
            self._session.model(ViewModel).camera.fly_to(Box.around(position, _FOCUS_METRES))
