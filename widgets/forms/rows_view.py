"""The view of a `RowsModel`."""

from collections.abc import Callable, Hashable, Iterable
from itertools import groupby
from typing import Generic

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyledItemDelegate,
    QTreeView,
    QWidget,
)

from widgets.forms.cells import CellDelegate, is_editable
from widgets.forms.picker import Picker
from widgets.forms.rows import Guard, Row, RowsModel, Width

_MODES = {Width.STRETCH: QHeaderView.ResizeMode.Stretch, Width.FIT: QHeaderView.ResizeMode.ResizeToContents}
_MEASURED_ROWS = 40
"""How many rows around the visible ones a column is fitted to."""
_WIDEST_FIT = 0.65
_DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_Move = QTreeView.CursorAction
_SIDEWAYS = {_Move.MoveNext: 1, _Move.MoveRight: 1, _Move.MovePrevious: -1, _Move.MoveLeft: -1}
_Select = QItemSelectionModel.SelectionFlag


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
        self.setItemDelegate(CellDelegate(self, model))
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
        return [self.source.row_at(index) for index in self._selected_indexes()]

    def _selected_indexes(self) -> list[QModelIndex]:
        """Qt's `selectedRows` compares every row with every range."""
        selection = self.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        rows = ((at, each.parent()) for each in ranges for at in range(each.top(), each.bottom() + 1))
        return list(dict.fromkeys(self.source.index(at, 0, parent) for at, parent in rows))

    def select(self, keys: Iterable[Hashable]) -> None:
        """Show a model's selection, without reporting it as the user's."""
        indexes = [index for key in keys if (index := self.source.index_of(key)).isValid()]
        if set(indexes) == set(self._selected_indexes()):
            return
        selection = QItemSelection()
        for _, run in groupby(enumerate(indexes), lambda each: (each[1].parent(), each[1].row() - each[0])):
            neighbours = [index for _, index in run]
            selection.select(neighbours[0], neighbours[-1])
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

    def sizeHintForColumn(self, column: int) -> int:
        """A column that fits its text leaves room for the others."""
        return min(super().sizeHintForColumn(column), round(self.viewport().width() * _WIDEST_FIT))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.scheduleDelayedItemsLayout()
        self._fit_height()

    def _click(self, index: QModelIndex) -> None:
        click, row = self.source.columns[index.column()].click, self.source.row_at(index)
        if click and (index.data() or index.data(Qt.ItemDataRole.DecorationRole) is not None):
            self._guard(click)(row)
        elif index.isValid():
            clicked = QPersistentModelIndex(index)
            self.picked.emit(row)
            if is_editable(clicked) and len(self.selected) == 1:
                self._activate(self.currentIndex())

    def _activate(self, index: QModelIndex) -> None:
        if is_editable(index):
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
            if is_editable(index):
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
