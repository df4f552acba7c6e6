"""The list of what a level is made of."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from engine.editor.navmesh.layers.parts import PartsLayer
from engine.editor.navmesh.parts import KINDS, PartId, PartsModel
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from widgets import theme
from widgets.parts import STRETCH, column, follow, icon_button, label, row


class PartsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._model, self._layer = session.model(PartsModel), session.model(PartsLayer)
        self._navigation, view = session.model(GroundModel), session.model(ViewModel)
        self._rows: list[tuple[PartId, str]] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Parts of the level")
        self.list.setUniformItemSizes(True)
        self.list.setIconSize(QSize(theme.ICON_SIZE, theme.ICON_SIZE))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemSelectionChanged.connect(self._select)
        self.list.itemActivated.connect(lambda: view.frame_selection())
        QShortcut(
            QKeySequence("Del"), self.list, self._model.delete, context=Qt.ShortcutContext.WidgetShortcut
        )
        self.box = icon_button(KINDS["box"].icon, "Add a box", lambda: view.use(self._layer.box_tool))
        self.obstacle = icon_button(
            KINDS["obstacle"].icon, "Add an obstacle", lambda: view.use(self._layer.obstacle_tool)
        )
        self.bounds = icon_button(KINDS["bounds"].icon, "Add bounds", self._model.add_bounds)
        adders = row(
            label(" Add", "dim"), STRETCH, self.box, self.obstacle, self.bounds, margin=theme.GAP // 2, gap=2
        )
        self.setLayout(column(adders, self.list, gap=0))
        for signal in (self._model.changed, self._model.selection_changed, self._navigation.loaded_changed):
            follow(self, signal, self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.box.setEnabled(self._layer.box_tool in self._layer.tools)
        self.obstacle.setEnabled(self._layer.obstacle_tool in self._layer.tools)
        self.bounds.setEnabled(self._navigation.chosen.file is not None)
        parts, selected = list(self._model.parts.values()), self._model.selected
        self.list.blockSignals(True)
        if (rows := [(part.id, part.title) for part in parts]) != self._rows:
            self._rows = rows
            self.list.clear()
            for part in parts:
                self.list.addItem(QListWidgetItem(theme.icon(part.kind.icon, "dim"), part.title))
        self.list.setCurrentRow(parts.index(selected) if selected else -1)
        self.list.blockSignals(False)

    def _select(self) -> None:
        self._model.select(self._rows[self.list.currentRow()][0] if self.list.selectedItems() else None)
