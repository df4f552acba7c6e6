"""The panel that shows whatever is selected."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from engine.project.session import Session
from widgets import theme
from widgets.parts import STRETCH, EmptyState, column, follow, holding

Page: TypeAlias = Callable[[Session, Any], QWidget | None]
"""Makes the form for a subject, or returns None if the subject is not of its kind."""


class InspectorPanel(QScrollArea):
    def __init__(self, session: Session, pages: Sequence[Page]) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._pages = session, pages
        self.page: QWidget | None = None
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        follow(self, session.selection.subject_changed, self._rebuild)
        self._rebuild()

    def _rebuild(self) -> None:
        if (focused := QApplication.focusWidget()) and self.isAncestorOf(focused):
            self.setFocus()  # or Qt hands the keyboard to the window's first button
        if old := self.takeWidget():
            old.deleteLater()  # one of its own controls may have changed the selection
        subject = self._session.selection.subject
        made = (page(self._session, subject) for page in self._pages if subject is not None)
        self.page = next((page for page in made if page is not None), None)
        if self.page is None:
            self.setWidget(EmptyState("cursor-default-outline", "Select something to see its settings."))
        else:
            self.setWidget(holding(column(self.page, STRETCH, margin=theme.GAP)))
