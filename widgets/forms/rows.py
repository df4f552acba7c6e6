"""A Qt model of any list or tree of Python objects. A row costs nothing until it is drawn."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from typing import Any, Generic, TypeAlias, TypeVar

from PySide6.QtCore import QAbstractItemModel, QMimeData, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont, QIcon

from engine.editor.bindings import Binding
from engine.ogt.schema import Kind
from engine.view.colours import Role
from widgets import theme
from widgets.parts import tip

Row = TypeVar("Row")
Index: TypeAlias = QModelIndex | QPersistentModelIndex
Guard: TypeAlias = Callable[[Callable[..., object]], Callable[..., object]]
"""Wraps each edit, as `Form.guarded` does, to tell the user of a refusal."""

ROOT = QModelIndex()
_Data, _Flag = Qt.ItemDataRole, Qt.ItemFlag
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_PLAIN = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable


class Width(Enum):
    STRETCH = auto()
    FIT = auto()


@dataclass(frozen=True)
class Column(Generic[Row]):
    title: str
    text: Callable[[Row], str] | None = None
    _: KW_ONLY
    icon: Callable[[Row], QIcon | None] | None = None
    colour: Callable[[Row], Role] | None = None
    font: Callable[[Row], QFont] | None = None
    tip: Callable[[Row], str] | None = None
    edit: Callable[[Row], Binding | None] | None = None
    """A cell is edited with a form's control for its binding. One for a `BOOL` is a tick box."""
    click: Callable[[Row], object] | None = None
    """Makes each cell that has a text or an icon a button."""
    width: Width | int = Width.STRETCH
    right: bool = False
    is_message: bool = False
    """Its code is shown as code, as it is in every column of a list that wraps."""


def bound_column(title: str, bind: Callable[[Row], Binding]) -> Column[Row]:
    """Its cells show and edit a text, or a number that is rounded to fit."""

    def text(row: Row) -> str:
        value = bind(row).read()
        return value if isinstance(value, str) else f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"

    return Column(title, text, tip=lambda row: str(bind(row).read()), edit=bind)


def button_column(glyph: str, name: str, click: Callable[[Row], object]) -> Column[Row]:
    return Column(
        "", icon=lambda _: theme.icon(glyph, "dim"), tip=lambda _: name, click=click, width=theme.ROW_HEIGHT
    )


@dataclass(slots=True)
class _Node:
    row: Any
    key: Hashable
    parent: int
    place: int
    children: list[int] = field(default_factory=list)


class RowsModel(QAbstractItemModel, Generic[Row]):
    """`refresh` asks for the rows again.

    The selection, the open branches and a cell that is being edited stay with the row that has the same
    `key`. Without one they stay at the same position. A column may be asked about an old row until the
    next refresh, so a row should hold all that its cells show.
    """

    def __init__(
        self,
        rows: Callable[[], Iterable[Row]],
        columns: Sequence[Column[Row]],
        *,
        key: Callable[[Row], Hashable] | None = None,
        children: Callable[[Row], Iterable[Row]] | None = None,
        drag: Callable[[list[Row]], QMimeData | None] | None = None,
    ) -> None:
        super().__init__()
        self.columns, self.is_tree, self.can_drag = columns, children is not None, drag is not None
        self.guard: Guard = lambda action: action
        self.has_titles = True
        """Qt fits a column to its title even while the header is hidden."""
        self._rows, self._key, self._children, self._drag = rows, key, children, drag
        self._nodes = self._read()  # an index's id is a place in this list, whose first is the root
        self._ids = {node.key: at for at, node in enumerate(self._nodes) if at}

    def _read(self) -> list[_Node]:
        nodes = [_Node(None, (), 0, 0)]
        for at, parent in enumerate(nodes):  # it grows as it is walked
            if at and not self._children:
                break
            for place, row in enumerate(
                self._children(parent.row) if at and self._children else self._rows()
            ):
                parent.children.append(len(nodes))
                nodes.append(
                    _Node(
                        row, self._key(row) if self._key else (parent.key, place) if at else place, at, place
                    )
                )
        return nodes

    def refresh(self) -> None:
        old, new = self._nodes, self._read()
        if [(node.key, node.parent) for node in old] == [(node.key, node.parent) for node in new]:
            self._nodes = new
            if count := self.rowCount():
                self.dataChanged.emit(self.index(0, 0), self.index(count - 1, len(self.columns) - 1))
            return
        self.layoutAboutToBeChanged.emit()
        self._nodes, self._ids = new, {node.key: at for at, node in enumerate(new) if at}
        held = self.persistentIndexList()
        moved = [self.index_of(old[index.internalId()].key, index.column()) for index in held]
        self.changePersistentIndexList(held, moved)
        self.layoutChanged.emit()

    @property
    def rows(self) -> list[Row]:
        """All of them, a level at a time."""
        return [node.row for node in self._nodes[1:]]

    def row_at(self, index: Index) -> Row:
        return self._nodes[index.internalId()].row

    def index_of(self, key: Hashable, column: int = 0) -> QModelIndex:
        at = self._ids.get(key)
        return self.createIndex(self._nodes[at].place, column, at) if at else QModelIndex()

    def binding_at(self, index: Index) -> Binding | None:
        edit = self.columns[index.column()].edit if index.isValid() else None
        return edit(self.row_at(index)) if edit else None

    def index(self, row: int, column: int, parent: Index = ROOT) -> QModelIndex:
        children = self._nodes[parent.internalId()].children
        exists = 0 <= row < len(children) and 0 <= column < len(self.columns)
        return self.createIndex(row, column, children[row]) if exists else QModelIndex()

    def parent(self, index: Index) -> QModelIndex:  # type: ignore[override]
        at = self._nodes[index.internalId()].parent
        return self.createIndex(self._nodes[at].place, 0, at) if at else QModelIndex()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._nodes[parent.internalId()].children) if parent.column() <= 0 else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Data.DisplayRole) -> Any:
        return self.columns[section].title if role == _Data.DisplayRole and self.has_titles else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = _PLAIN | _Flag.ItemIsDragEnabled if self.can_drag else _PLAIN
        if binding := self.binding_at(index):
            flags |= _Flag.ItemIsUserCheckable if binding.field.kind is Kind.BOOL else _Flag.ItemIsEditable
        return flags

    def data(self, index: Index, role: int = _Data.DisplayRole) -> Any:
        if not index.isValid():
            return None
        column, row = self.columns[index.column()], self.row_at(index)
        match role:
            case _Data.DisplayRole if column.text:
                return column.text(row)
            case _Data.DecorationRole if column.icon:
                return column.icon(row)
            case _Data.ForegroundRole if column.colour:
                return theme.colour(column.colour(row))
            case _Data.FontRole if column.font:
                return column.font(row)
            case _Data.ToolTipRole if words := column.tip or column.text:
                return tip(words(row))
            case _Data.AccessibleTextRole if words := column.text or column.tip:
                return words(row)
            case _Data.TextAlignmentRole if column.right:
                return _RIGHT
            case _Data.CheckStateRole if (bound := self.binding_at(index)) and bound.field.kind is Kind.BOOL:
                return Qt.CheckState.Checked if bound.read() else Qt.CheckState.Unchecked
        return None

    def setData(self, index: Index, value: Any, role: int = _Data.EditRole) -> bool:
        """Only for tick boxes: the other controls write to their bindings themselves."""
        if role == _Data.CheckStateRole and (binding := self.binding_at(index)):
            self.guard(binding.write)(Qt.CheckState(value) is Qt.CheckState.Checked, None)
            self.refresh()
            return True
        return False

    def mimeData(self, indexes: Sequence[QModelIndex]) -> Any:
        rows = [self.row_at(index) for index in indexes if index.column() == 0]
        return self._drag(rows) if self._drag else None
