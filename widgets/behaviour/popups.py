"""Small windows that open at a card: a searchable list of offers, and a box for a name or a comment."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from engine.editor.behaviour.palette import Offer
from widgets import theme
from widgets.parts import column, configured, label, restyle

_LIST_STEPS: dict[int, int] = {
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_PageUp: -8,
    Qt.Key.Key_PageDown: 8,
}
ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_CHOOSER_WIDTH = 380
_MOST_ROWS = 9
_HELP_LINES = 3


class Prompt(QFrame):
    closed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def open_at(self, corner: QPoint, focus: QWidget) -> None:
        """`corner` is on the screen, and the prompt stays there whole."""
        self.adjustSize()
        room = self.screen().availableGeometry().adjusted(0, 0, -self.width(), -self.height())
        self.move(
            max(min(corner.x(), room.right()), room.left()), max(min(corner.y(), room.bottom()), room.top())
        )
        self.show()
        focus.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ShortcutOverride:  # or the graph's shortcuts would take Enter
            event.accept()
            return True
        return super().event(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.closed.emit()


class Chooser(Prompt):
    """`chosen` is also told whether Shift was held."""

    def __init__(
        self,
        parent: QWidget,
        hint: str,
        offers: Callable[[str], Sequence[Offer]],
        chosen: Callable[[Offer, bool], object],
        typed: str = "",
    ) -> None:
        super().__init__(parent)
        self._offers, self._chosen = offers, chosen
        self.shown: Sequence[Offer] = ()
        self.search = configured(QLineEdit(typed, placeholderText=hint), accessibleName=hint)
        self.search.textChanged.connect(self._filter)
        self.rows = configured(
            QTreeWidget(columnCount=2), headerHidden=True, rootIsDecorated=False, accessibleName="Matches"
        )
        self.rows.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.rows.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.rows.itemClicked.connect(lambda: self._choose(False))
        self.rows.currentItemChanged.connect(self._explain)
        self.help = label("", "dim", wrap=True)
        self.help.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        self.help.setFixedHeight(_HELP_LINES * self.help.fontMetrics().lineSpacing())
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self.search, self.rows, self.help, margin=theme.GAP))
        self.setFixedWidth(_CHOOSER_WIDTH)
        self._filter(typed)

    @property
    def current(self) -> Offer | None:
        index = self.rows.currentIndex().row()
        return self.shown[index] if 0 <= index < len(self.shown) else None

    def _filter(self, typed: str) -> None:
        self.rows.clear()
        self.shown = self._offers(typed)
        for offer in self.shown:
            item = QTreeWidgetItem(self.rows, [offer.title, offer.detail])
            item.setIcon(0, theme.icon(offer.icon, "faint" if offer.fault else offer.role))
            item.setForeground(0, theme.colour("faint" if offer.fault else "text"))
            item.setForeground(1, theme.colour("dim"))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.rows.setCurrentIndex(self.rows.model().index(0, 0))
        self.rows.setFixedHeight(min(max(len(self.shown), 1), _MOST_ROWS) * theme.ROW_HEIGHT)
        self._explain()
        self.adjustSize()

    def _explain(self) -> None:
        offer = self.current
        self.help.setText((offer.fault or offer.help) if offer else "Nothing matches.")
        restyle(self.help, role="warning" if offer and offer.fault else "dim")

    def _choose(self, shift: bool) -> None:
        if (offer := self.current) and not offer.fault:
            self.close()
            self._chosen(offer, shift)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self._choose(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif event.key() in _LIST_STEPS:
            index = min(
                max(self.rows.currentIndex().row() + _LIST_STEPS[event.key()], 0), len(self.shown) - 1
            )
            self.rows.setCurrentIndex(self.rows.model().index(index, 0))
        elif event.key() == Qt.Key.Key_Escape:
            self.close()


class Retyper(Prompt):
    """Enter or a click outside keeps the text, and Esc drops it."""

    def __init__(
        self, parent: QWidget, name: str, text: str, done: Callable[[str], object], *, lines: int = 1
    ) -> None:
        super().__init__(parent)
        self._before, self._done, self._is_dropped = text, done, False
        self.box = configured(_Box(text, placeholderText=name), accessibleName=name)
        self.box.takes_lines = lines > 1
        self.box.setFixedHeight(lines * self.box.fontMetrics().lineSpacing() + theme.GAP + 2)
        self.box.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.box.selectAll()
        layout = column(self.box, margin=theme.GAP // 2, gap=2)
        self.setLayout(layout)
        if lines > 1:
            hint = label("Enter keeps it. Shift+Enter starts a new line.", "dim")
            hint.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
            self.box.moveCursor(QTextCursor.MoveOperation.End)
            layout.addWidget(hint)

    def open_over(self, area: QRect) -> None:
        self.setFixedWidth(max(area.width(), _CHOOSER_WIDTH * 3 // 4))
        self.open_at(area.topLeft(), self.box)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Escape):
            self._is_dropped = event.key() == Qt.Key.Key_Escape
            self.close()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not self._is_dropped and self.box.toPlainText() != self._before:
            self._is_dropped = True
            self._done(self.box.toPlainText())


class _Box(QPlainTextEdit):
    takes_lines = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif self.takes_lines and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            event.ignore()
