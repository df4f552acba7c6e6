"""What each area costs the path tester."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QWidget

from engine.editor.navmesh.questions import PathTest
from engine.project.session import Session
from widgets import theme
from widgets.forms.form import Form
from widgets.navmesh.form_parts import add_filter
from widgets.parts import STRETCH, button, column, holding, scrolling
from widgets.popups import choices_button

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
        copy = [choices_button("As an agent's", self._walkers)] if self._test.walkers() else []
        self.add_row("", *copy, STRETCH, button("Reset", partial(self._test.walk_as, "")))
        self.add_note("These are for the path tester alone. An agent's own are in its NavFilter.")

    def _walkers(self) -> dict[str, Callable[[], object]]:
        return {name: partial(self._test.walk_as, name) for name in self._test.walkers()}


class PathCostsPopup(QFrame):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setObjectName("card")
        self.form = PathCostsForm(session)
        self._content = holding(column(self.form, STRETCH, margin=theme.GAP))
        self.setLayout(column(scrolling(self._content), margin=1))

    def open_above(self, anchor: QWidget) -> None:
        self.resize(_WIDTH, min(self._content.heightForWidth(_WIDTH) + 2 * theme.GAP, _MOST_HEIGHT))
        self.move(anchor.mapToGlobal(anchor.rect().topRight()) - QPoint(self.width(), self.height()))
        self.show()
