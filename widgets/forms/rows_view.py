"""The view of a `RowsModel`."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any, Generic

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeView,
    QWidget,
)

from widgets import theme
from widgets.forms.controls import make_control
from widgets.forms.picker import Picker
from widgets.forms.rows import Guard, Index, Row, RowsModel, Width

_MODES = {Width.STRETCH: QHeaderView.ResizeMode.Stretch, Width.FIT: QHeaderView.ResizeMode.ResizeToContents}
_MEASURED_ROWS = 40
"""How many rows around the visible ones a column is fitted to."""
_ITEM_PADDING = 8
"""What the style sheet takes from a cell's width, which Qt leaves out when it wraps text to measure it."""
_DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_Move = QTreeView.CursorAction
_SIDEWAYS = {_Move.MoveNext: 1, _Move.MoveRight: 1, _Move.MovePrevious: -1, _Move.MoveLeft: -1}
_Select = QItemSelectionModel.SelectionFlag


def _is_editable(index: Index) -> bool:
    return index.isValid() and bool(index.flags() & Qt.ItemFlag.ItemIsEditable)


class RowsView(QTreeView, Generic[Row]):
    """With `fit`, it is as tall as its rows up to that many. `delete` takes the selected rows on Del."""

    picked = Signal(object)
    """The user clicked this row."""
    chosen = Signal(object)
    """The user double-clicked this row, or pressed Enter on it."""
    selection_edited = Signal()
    """The user changed the selection, with the mouse or the keys."""

    def __init__(
        self,
        name: str,
        model: RowsModel[Row],
        *,
        headers: bool = False,
        several: bool = False,
        wrap: bool = False,
        fit: int = 0,
        delete: Callable[[list[Row]], object] | None = None,
        guard: Guard = lambda action: action,
    ) -> None:
        super().__init__(uniformRowHeights=not wrap, rootIsDecorated=model.is_tree, headerHidden=not headers)
        self.source, self._fit, self._guard, self._delete = model, fit, guard, delete
        self._is_quiet, model.has_titles, model.guard = False, headers, guard
        model.layoutAboutToBeChanged.connect(self._hush)
        self.setModel(model)
        model.layoutChanged.connect(self._after_layout)
        self.setItemDelegate(_Delegate(self, model, guard))
        self.setAccessibleName(name)
        self.setWordWrap(wrap)
        self.setIndentation(14)
        self.setDragEnabled(model.can_drag)
        self.setAllColumnsShowFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        trigger = self.EditTrigger
        self.setEditTriggers(trigger.DoubleClicked | trigger.EditKeyPressed | trigger.AnyKeyPressed)
        if several:
            self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self._size_columns()
        self.clicked.connect(self._click)
        self.activated.connect(self._activate)
        self.expanded.connect(self._fit_height)
        self.collapsed.connect(self._fit_height)
        self._fit_height()

    def _size_columns(self) -> None:
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setMinimumSectionSize(0)
        header.setResizeContentsPrecision(_MEASURED_ROWS)
        for at, column in enumerate(self.source.columns):
            if isinstance(column.width, Width):
                header.setSectionResizeMode(at, _MODES[column.width])
            else:
                header.resizeSection(at, column.width)

    @property
    def current(self) -> Row | None:
        return self.source.row_at(self.currentIndex()) if self.currentIndex().isValid() else None

    @property
    def selected(self) -> list[Row]:
        return [self.source.row_at(index) for index in self.selectionModel().selectedRows()]

    def select(self, keys: Iterable[Hashable]) -> None:
        """Show a model's selection, without reporting it as the user's."""
        indexes = [index for key in keys if (index := self.source.index_of(key)).isValid()]
        if set(indexes) == set(self.selectionModel().selectedRows()):
            return
        selection = QItemSelection()
        for index in indexes:
            selection.select(index, index)
        self._is_quiet = True
        self.selectionModel().select(selection, _Select.ClearAndSelect | _Select.Rows)
        if indexes:
            self.selectionModel().setCurrentIndex(indexes[-1], _Select.NoUpdate)
            self.scrollTo(indexes[-1])
        self._is_quiet = False

    def select_last(self) -> None:
        """As the user would, after adding a row."""
        self.source.refresh()
        self.setCurrentIndex(self.source.index(self.source.rowCount() - 1, 0))

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._is_quiet:
            self.selection_edited.emit()

    def _hush(self) -> None:
        self._is_quiet = True

    def _after_layout(self) -> None:
        self._is_quiet = False
        self._fit_height()

    def _fit_height(self) -> None:
        if self._fit:
            height, index = 0, self.source.index(0, 0)
            for _ in range(self._fit):
                if index.isValid():
                    height, index = height + self.indexRowSizeHint(index), self.indexBelow(index)
            header = 0 if self.isHeaderHidden() or not height else self.header().sizeHint().height()
            self.setFixedHeight(height + header)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.wordWrap() and event.size().width() != event.oldSize().width():
            self.scheduleDelayedItemsLayout()
        self._fit_height()

    def _click(self, index: QModelIndex) -> None:
        click, row = self.source.columns[index.column()].click, self.source.row_at(index)
        if click and (index.data() or index.data(Qt.ItemDataRole.DecorationRole) is not None):
            self._guard(click)(row)
        elif index.isValid():
            clicked = QPersistentModelIndex(index)
            self.picked.emit(row)
            if _is_editable(clicked) and len(self.selected) == 1:
                self._activate(self.currentIndex())

    def _activate(self, index: QModelIndex) -> None:
        if _is_editable(index):
            if self.state() is not self.State.EditingState:
                self.edit(index)
            if isinstance(picker := self.indexWidget(index), Picker) and not picker.isEditable():
                picker.showPopup()
        elif index.isValid() and not self.source.columns[index.column()].click:
            self.chosen.emit(self.source.row_at(index))

    def moveCursor(self, action: QTreeView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Tab and the sideways arrows go through a row's editable cells."""
        index, step = self.currentIndex(), _SIDEWAYS.get(action)
        while step and (index := index.siblingAtColumn(index.column() + step)).isValid():
            if _is_editable(index):
                return index
        return super().moveCursor(action, modifiers)

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ShortcutOverride and self._deletes(event):
            event.accept()  # or the window's Delete would take it
            return True
        return super().event(event)

    def _deletes(self, event: QEvent) -> bool:
        return bool(self._delete) and isinstance(event, QKeyEvent) and event.key() in _DELETE_KEYS

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._delete and self._deletes(event) and self.selected:
            self._guard(self._delete)(self.selected)
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if QApplication.focusWidget() is None:  # a number gives up the keyboard on Enter
            self.setFocus()


class _Delegate(QStyledItemDelegate):
    """Edits a cell with the control that a form would use."""

    def __init__(self, view: QTreeView, model: RowsModel[Any], guard: Guard) -> None:
        super().__init__(view)
        self._view, self._model, self._guard = view, model, guard

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        if _is_editable(index):  # it looks like the control that a click brings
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
        super().paint(painter, option, index)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        held, binding = QPersistentModelIndex(index), self._model.binding_at(index)
        assert binding

        # The row is looked up each time, since every edit makes the one before it out of date.
        def read() -> Any:
            return (self._model.binding_at(held) or binding).read()

        def write(value: Any, gesture: Hashable) -> None:
            if fresh := self._model.binding_at(held):
                self._guard(fresh.write)(value, gesture)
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
        is_key = isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress
        if is_key and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            editor.event(event)  # so that it drops what was typed before it closes
        return super().eventFilter(editor, event)

    def sizeHint(self, option: Any, index: Index) -> Any:
        column = self._model.columns[index.column()]
        if self._view.wordWrap() and column.width is not Width.FIT:
            option = QStyleOptionViewItem(option)  # a tree does not tell its delegate how wide a column is
            option.rect.setRect(0, 0, self._view.columnWidth(index.column()) - _ITEM_PADDING, 1)
        size = super().sizeHint(option, index)
        return size.expandedTo(QSize(0, theme.ROW_HEIGHT + 2)) if column.edit else size
