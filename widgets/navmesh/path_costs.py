"""What each area costs the path tester."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from engine.editor.navmesh.questions import PathTest
from engine.project.session import Session
from widgets import theme
from widgets.forms.form import Form
from widgets.navmesh.form_parts import add_filter
from widgets.parts import STRETCH, button, column, holding, scrolling
from widgets.popups import Popup, choices_button

_WIDTH, _MOST_HEIGHT = 320, 420


class PathCostsForm(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._test = session.model(PathTest)
        self.watch(self._test.changed)

    def shape(self) -> Hashable:
        return tuple(self._test.filters.titles.items())

    def build(self) -> None:
        add_filter(self, self._test.filters)
        copy = [choices_button("Copy from an agent", self._walkers)] if self._test.walkers() else []
        self.add_row("", *copy, STRETCH, button("Reset", partial(self._test.walk_as, "")))
        self.add_note("These are for the path tester alone. An agent's own are in its NavFilter.")

    def _walkers(self) -> dict[str, Callable[[], object]]:
        return {name: partial(self._test.walk_as, name) for name in self._test.walkers()}


class PathCostsPopup(Popup):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        content = holding(column(PathCostsForm(session), STRETCH, margin=theme.GAP))
        self.setLayout(column(scrolling(content), margin=1))
        self.setFixedSize(_WIDTH, min(content.heightForWidth(_WIDTH) + theme.GAP, _MOST_HEIGHT))

    def open_above(self, anchor: QWidget) -> None:
        self.open_at(anchor.mapToGlobal(anchor.rect().topRight()) - QPoint(self.width(), self.height()))
