"""The watched agent's keys. Typing a value changes it from the tick under the cursor on."""

from functools import partial

from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from engine.editor.behaviour.blackboard import Blackboard, KeyRow
from engine.editor.behaviour.live import LiveModel
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.bindings import Binding, bind_text
from engine.project.session import Session
from engine.view.colours import Role
from widgets.forms.rows import Column, RowsModel, Width
from widgets.forms.rows_view import RowsView
from widgets.parts import EmptyState, follow

_NARROW_PIXELS = 420
"""Below this, the values take all the room, and only their tooltips say who wrote them."""


def _colour(row: KeyRow, is_dim: bool) -> Role:
    return "running" if row.is_fresh else "dim" if is_dim else "text"


class BlackboardPanel(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._board = session, session.model(Blackboard)
        columns: tuple[Column[KeyRow], ...] = (
            Column(
                "Key",
                lambda row: f"● {row.name}" if row.is_fresh else row.name,
                colour=lambda row: _colour(row, row.is_built_in),
                width=Width.FIT,
            ),
            Column(
                "Value",
                lambda row: row.value,
                colour=lambda row: _colour(row, False),
                edit=self._bind,
                tip=lambda row: f"{row.value}\nWritten by {row.writer}. {self._board.why_fixed(row.name)}",
            ),
            Column("Written by", lambda row: row.writer, colour=lambda row: _colour(row, True)),
        )
        model = RowsModel(self._board.rows, columns, key=lambda row: row.name)
        self.table = RowsView("Blackboard", model, headers=True, guard=session.complaining())
        self.table.chosen.connect(self._reveal_writer)
        self.addWidget(
            EmptyState("clipboard-text-outline", "Play or step a stage to see what an agent knows.")
        )
        self.addWidget(self.table)
        follow(self, session.model(LiveModel).changed, self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.table.setColumnHidden(2, self.width() < _NARROW_PIXELS)
        self.table.setHeaderHidden(self.width() < _NARROW_PIXELS)
        super().resizeEvent(event)

    def _refresh(self) -> None:
        if self.isVisible():
            self.table.source.refresh()
            self.setCurrentIndex(bool(self.table.source.rowCount()))

    def _bind(self, row: KeyRow) -> Binding | None:
        if row.is_built_in or self._board.why_fixed(row.name):
            return None
        return bind_text("value", "From this tick on.", lambda: row.value, partial(self._board.set, row.name))

    def _reveal_writer(self, row: KeyRow) -> None:
        if row.writer_line:
            self._session.model(BehaviourModel).reveal(row.writer_line)
