"""The watched agent's keys. Typing a value changes it from the tick under the cursor on."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QBrush, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QStackedWidget, QTableWidget, QTableWidgetItem

from engine.editor.behaviour.blackboard import Blackboard, KeyRow
from engine.editor.behaviour.live import LiveModel
from engine.editor.behaviour.model import BehaviourModel
from engine.project.session import Session
from widgets import theme
from widgets.parts import EmptyState, configured, follow, tip

NAME, VALUE, WRITER = range(3)

_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_COLUMN_WIDTH = 104


class BlackboardPanel(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._board = session, session.model(Blackboard)
        self._rows: list[KeyRow] = []
        self.table = table = configured(
            QTableWidget(0, 3), accessibleName="Blackboard", showGrid=False, wordWrap=False
        )
        table.setHorizontalHeaderLabels(["Key", "Value", "Written by"])
        table.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        table.horizontalHeader().setDefaultSectionSize(_COLUMN_WIDTH)
        table.horizontalHeader().setStretchLastSection(True)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(theme.ROW_HEIGHT - 2)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setTabKeyNavigation(False)
        table.itemChanged.connect(self._write)
        table.cellActivated.connect(self._reveal_writer)
        self.addWidget(
            EmptyState("clipboard-text-outline", "Play or step a stage to see what an agent knows.")
        )
        self.addWidget(table)
        follow(self, session.model(LiveModel).changed, self._refresh)
        follow(self, theme.changed, self._rewrite)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _rewrite(self) -> None:
        self._rows = []
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        before, self._rows = self._rows, self._board.rows()
        self.setCurrentIndex(bool(self._rows))
        is_editing = self.table.state() is QAbstractItemView.State.EditingState
        with QSignalBlocker(self.table):
            self.table.setRowCount(len(self._rows))
            for index, row in enumerate(self._rows):
                if before[index : index + 1] != [row] and not (
                    is_editing and index == self.table.currentRow()
                ):
                    self._show_row(index, row)

    def _show_row(self, index: int, row: KeyRow) -> None:
        for place, text in enumerate((f"● {row.name}" if row.is_fresh else row.name, row.value, row.writer)):
            item = self.table.item(index, place)
            if item is None:
                self.table.setItem(index, place, item := QTableWidgetItem())
            is_editable = place == VALUE and not row.is_built_in
            is_dim = place == WRITER or (place == NAME and row.is_built_in)
            item.setText(text)
            item.setToolTip(tip("Double-click to change it." if is_editable else text))
            item.setFlags(_READ_ONLY | Qt.ItemFlag.ItemIsEditable if is_editable else _READ_ONLY)
            item.setForeground(
                theme.colour("dim" if is_dim and not row.is_fresh else "running" if row.is_fresh else "text")
            )
            item.setBackground(theme.colour("raised") if is_editable else QBrush())

    def _write(self, item: QTableWidgetItem) -> None:
        with self._session.complaining():
            self._board.set(self._rows[item.row()].name, item.text())
        QTimer.singleShot(0, self, self._rewrite)  # once the cell's editor has closed

    def _reveal_writer(self, index: int, place: int) -> None:
        if place == WRITER and (line := self._rows[index].writer_line):
            self._session.model(BehaviourModel).reveal(line)
