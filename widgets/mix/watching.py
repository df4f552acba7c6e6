"""Views that do nothing while they are hidden."""

from collections.abc import Callable
from typing import TypeAlias

from psygnal import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from widgets.parts import follow

Refresh: TypeAlias = Callable[[], object]


class Watcher(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._refreshes: list[Refresh] = []

    def watch(self, refresh: Refresh, *signals: SignalInstance) -> None:
        """Refresh on each signal while shown, and on being shown."""
        self._refreshes.append(refresh)
        for signal in signals:
            follow(self, signal, lambda: self.isVisible() and refresh())

    def showEvent(self, event: QShowEvent) -> None:
        for refresh in self._refreshes:
            refresh()


def refill(layout: QLayout, *widgets: QWidget) -> None:
    """Swap all that a layout holds for other widgets."""
    while item := layout.takeAt(0):
        if old := item.widget():
            old.hide()
            old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)
        widget.show()
