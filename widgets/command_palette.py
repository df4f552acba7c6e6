"""Find any command or file by typing part of its name."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from widgets import theme
from widgets.parts import column, configured

_WIDTH, _HEIGHT, _DROP = 560, 380, 56
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Choice(NamedTuple):
    title: str
    hint: str
    icon: QIcon
    run: Callable[[], object]


class CommandPalette(QFrame):
    def __init__(self, window: QWidget, choices: Sequence[Choice]) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._choices = choices
        self._matches: list[Choice] = []
        self.search = configured(
            QLineEdit(), placeholderText="Type a command or a file", accessibleName="Command"
        )
        self.search.textChanged.connect(self._filter)
        self.rows = configured(
            QTreeWidget(), columnCount=2, headerHidden=True, rootIsDecorated=False, accessibleName="Matches"
        )
        self.rows.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.rows.header().setStretchLastSection(False)
        self.rows.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.rows.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.rows.itemClicked.connect(self._run)
        self.setLayout(column(self.search, self.rows, margin=theme.GAP))
        self.resize(_WIDTH, _HEIGHT)
        self.move(window.mapToGlobal(QPoint((window.width() - _WIDTH) // 2, _DROP)))
        self._filter("")
        self.show()
        self.search.setFocus()

    def _filter(self, typed: str) -> None:
        words = typed.casefold().split()
        found = (choice for choice in self._choices if all(word in choice.title.casefold() for word in words))
        self._matches = sorted(found, key=lambda choice: len(choice.title) if words else 0)
        self.rows.clear()
        for choice in self._matches:
            item = QTreeWidgetItem(self.rows, [choice.title, choice.hint])
            item.setIcon(0, choice.icon)
            item.setForeground(1, theme.colour("dim"))
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.rows.setCurrentIndex(self.rows.model().index(0, 0))

    def _run(self) -> None:
        if self._matches:
            choice = self._matches[self.rows.currentIndex().row()]
            self.close()
            choice.run()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._run()
        elif event.key() in _LIST_KEYS:
            self.rows.keyPressEvent(event)
            event.accept()
        else:
            super().keyPressEvent(event)
