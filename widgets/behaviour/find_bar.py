"""Finding cards by their text."""

from bisect import bisect_left

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.editor.behaviour.finding import find
from widgets.behaviour.canvas import GraphCanvas
from widgets.parts import configured, follow, icon_button, label, row
from widgets.popups import ENTER_KEYS


class FindBar(QWidget):
    def __init__(self, canvas: GraphCanvas) -> None:
        super().__init__(visible=False)
        self._canvas, self._model = canvas, canvas.model
        self._matches: list[int] = []
        self.search = configured(
            QLineEdit(placeholderText="Find a node, state or comment"), accessibleName="Find"
        )
        self.search.textChanged.connect(lambda: self._advance(0))
        self.count = label("", "dim")
        earlier = icon_button("chevron-up", "Previous match", lambda: self._advance(-1))
        later = icon_button("chevron-down", "Next match", lambda: self._advance(1))
        close = icon_button("close", "Close", self._close)
        self.setLayout(row(self.search, self.count, earlier, later, close, margin=4, gap=4))
        follow(self, self._model.changed, self._search)

    def open(self) -> None:
        self.show()
        self.search.setFocus()
        self.search.selectAll()
        self._search()

    def _search(self) -> None:
        behaviour = self._model.behaviour
        self._matches = find(behaviour, self.search.text()) if behaviour and not self.isHidden() else []
        self._canvas.found = self._matches
        self.count.setText(f"{len(self._matches)} found" if self.search.text() else "")
        self._canvas.update()

    def _advance(self, step: int) -> None:
        self._search()
        if matches := self._matches:
            here = self._model.current.line if self._model.current and step else 0
            index = (bisect_left(matches, here + (step > 0)) - (step < 0)) % len(matches)
            self._model.reveal(matches[index])
            self.count.setText(f"{index + 1} of {len(matches)}")

    def _close(self) -> None:
        self.hide()
        self._search()
        self._canvas.setFocus()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.ShortcutOverride:
            event.setAccepted(event.key() in ENTER_KEYS)  # or the graph's shortcut would take it
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close()
        elif event.key() in ENTER_KEYS:
            self._advance(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
