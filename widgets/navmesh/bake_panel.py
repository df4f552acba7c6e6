"""The settings of whatever agents walk on, with how its bake went."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from engine.editor.navmesh.wording import effort, refusal
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY
from engine.editor.viewport.ground import GroundModel
from engine.editor.viewport.model import ViewModel
from engine.project.session import Session
from widgets import theme
from widgets.navmesh.cards import AnswerCard
from widgets.navmesh.forms import GroundForm
from widgets.navmesh.level_panel import bake_input_page
from widgets.parts import STRETCH, button, column, follow, holding, label, scrolling
from widgets.stage.item_page import item_page

_TWO_EMPTY_LINES = " \n "  # keeps the settings in place while there is no bake to speak of


class _Slot(QWidget):
    """Holds one widget, which is made afresh only when its key changes."""

    def __init__(self) -> None:
        super().__init__()
        self.content: QWidget | None = None
        self._key: object = self
        self._box = column()
        self.setLayout(self._box)

    def hold(self, key: object, make: Callable[[], QWidget | None]) -> None:
        if key != self._key:
            if self.content:
                self.content.hide()
                self.content.deleteLater()
            self._key, self.content = key, make()
            if self.content:
                self._box.addWidget(self.content)
            self.setVisible(self.content is not None)


class BakePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        session.model(
            ViewModel
        ).start()  # its layers say that this is the workbench, even with the view closed
        self._navigation = session.model(GroundModel)
        self.title, self.effort = label(bold=True, wrap=True), label(role="dim", wrap=True)
        self.effort.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        self.refusal, self.selected, self.settings = AnswerCard(), _Slot(), GroundForm(session)
        self.resume = button(
            "The mesh is out of date: bake", self._navigation.reload, "refresh", primary=True
        )
        heading = column(self.title, self.effort, gap=2)
        # What comes and goes stands under the settings, so that a field never moves while it is dragged.
        content = column(heading, self.selected, self.settings, STRETCH, margin=theme.GAP)
        footing = holding(column(self.refusal, self.resume, gap=0))
        self.setLayout(column(scrolling(holding(content)), footing, gap=0))
        for signal in (
            self._navigation.changed,
            self._navigation.chosen.changed,
            self._navigation.loaded_changed,
        ):
            follow(self, signal, self._show_ground)
        follow(self, session.selection.subject_changed, self._show_selected)
        follow(self, session.frame, self._show_staleness)
        self._show_ground()
        self._show_selected()
        self._show_staleness()

    def _show_ground(self) -> None:
        navigation, ground = self._navigation, self._navigation.chosen
        bake, grid = navigation.bake, navigation.loaded.grid
        self.title.setText(ground.path.name if ground.path else "")
        cells = f"{grid.width:,} × {grid.height:,} cells of {grid.cell_size:g} m" if grid else ""
        self.effort.setText(effort(bake) if bake else cells or _TWO_EMPTY_LINES)
        self.refusal.show_answer(refusal(navigation.refusal) if navigation.refusal else None)

    def _show_selected(self) -> None:
        """Boxes show the inspector's page here too, beside the settings that they are baked with."""
        session, subject = self._session, self._session.selection.subject
        are_boxes = all(item.kind != ENTITY for item in session.model(StageEditor).selected)
        page = item_page if are_boxes and session.model(StageEditor).selected else bake_input_page
        self.selected.hold(subject, lambda: page(session, subject))

    def _show_staleness(self) -> None:
        self.resume.setVisible(self._navigation.is_stale)
