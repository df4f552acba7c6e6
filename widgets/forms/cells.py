"""Drawing and editing the cells of a `RowsView`."""

import math
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QObject,
    QPersistentModelIndex,
    QRect,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QAbstractTextDocumentLayout, QKeyEvent, QPainter, QPalette
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTreeView, QWidget

from widgets import messages, theme
from widgets.forms.controls import make_control
from widgets.forms.rows import Index, RowsModel, Width

_ITEM_PADDING = 8
"""What the style sheet takes from a cell's width, which Qt leaves out when it wraps text to measure it."""
_TEXT_MARGIN = 3
_ROW_GAP = 4


def is_editable(index: Index) -> bool:
    return index.isValid() and bool(index.flags() & Qt.ItemFlag.ItemIsEditable)


class CellDelegate(QStyledItemDelegate):
    """Edits a cell with the control that a form would use."""

    def __init__(self, view: QTreeView, model: RowsModel[Any]) -> None:
        super().__init__(view)
        self._view, self._model = view, model

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        if is_editable(index):  # it looks like the control that a click brings
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("line"))
            painter.setBrush(theme.colour("sunken"))
            painter.drawRoundedRect(
                QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5), theme.RADIUS, theme.RADIUS
            )
            painter.restore()
            option = QStyleOptionViewItem(option)
            option.rect.adjust(3, 2, -3, -2)
            option.state &= ~(QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver)
        if message := self._code_message(index):
            self._paint_message(painter, option, index, message)
        else:
            super().paint(painter, option, index)

    def _code_message(self, index: Index) -> str:
        """The cell's text, if it is a message with code in it, which Qt's one font cannot show."""
        is_message = self._view.wordWrap() or self._model.columns[index.column()].is_message
        text = (is_message and index.data()) or ""
        return text if messages.has_code(text) else ""

    def _without_text(self, option: QStyleOptionViewItem, index: Index) -> tuple[Any, QRect]:
        """How the rest of a cell is drawn, and the room that this leaves for its text."""
        bare: Any = QStyleOptionViewItem(option)
        self.initStyleOption(bare, index)
        bare.text = ""
        room = self._view.style().subElementRect(QStyle.SubElement.SE_ItemViewItemText, bare, self._view)
        return bare, room.adjusted(_TEXT_MARGIN, 0, -_TEXT_MARGIN, 0)

    def _paint_message(
        self, painter: QPainter, option: QStyleOptionViewItem, index: Index, message: str
    ) -> None:
        bare, room = self._without_text(option, index)
        self._view.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, bare, painter, self._view)
        painter.save()
        if self._view.wordWrap():
            text = messages.laid_out(message, bare.font, room.width())
            context: Any = QAbstractTextDocumentLayout.PaintContext()
            context.palette = bare.palette
            painter.translate(room.left(), room.top() + (room.height() - text.size().height()) // 2)
            text.documentLayout().draw(painter, context)
        else:
            painter.setFont(bare.font)
            painter.setPen(bare.palette.color(QPalette.ColorRole.Text))
            messages.draw_line(painter, QRectF(room), message)
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        held, binding = QPersistentModelIndex(index), self._model.binding_at(index)
        assert binding

        # The row is looked up each time, since every edit makes the one before it out of date.
        def read() -> Any:
            return (self._model.binding_at(held) or binding).read()

        def write(value: Any, gesture: Hashable) -> None:
            if fresh := self._model.binding_at(held):
                self._model.guard(fresh.write)(value, gesture)
                self._model.refresh()

        widget, show = make_control(replace(binding, read=read, write=write))
        show(binding.read())
        widget.setParent(parent)
        widget.setMinimumHeight(0)
        widget.setAutoFillBackground(True)
        return widget

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """A refresh must not undo the typing."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        """The control writes when it loses the keyboard."""

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(self._view.visualRect(index))

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        is_press = event.type() is QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            editor.event(event)  # so that it drops what was typed before it closes
        return super().eventFilter(editor, event)

    def sizeHint(self, option: Any, index: Index) -> Any:
        column = self._model.columns[index.column()]
        if self._view.wordWrap() and column.width is not Width.FIT:
            option = QStyleOptionViewItem(option)  # a tree does not tell its delegate how wide a column is
            option.rect.setRect(0, 0, self._view.columnWidth(index.column()) - _ITEM_PADDING, 1)
        size = super().sizeHint(option, index)
        if self._view.wordWrap() and (message := self._code_message(index)):
            bare, room = self._without_text(option, index)
            size.setHeight(math.ceil(messages.laid_out(message, bare.font, room.width()).size().height()))
        if self._view.wordWrap():  # or the lines of two rows would read as one paragraph
            size.setHeight(max(size.height() + _ROW_GAP, theme.ROW_HEIGHT + _ROW_GAP - 2))
        return size.expandedTo(QSize(0, theme.ROW_HEIGHT + 2)) if column.edit else size
