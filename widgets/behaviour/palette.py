"""Every kind of node, to search and to drag into the graph."""

from itertools import groupby

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QTreeView, QWidget

from engine.editor.behaviour import actions, palette
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.behaviour.operands import Operands
from engine.editor.behaviour.palette import Offer
from engine.project.session import Session
from widgets import theme
from widgets.forms.rows import Column, RowsModel, Width
from widgets.forms.rows_view import RowsView
from widgets.parts import column, configured, follow

_SMALL = theme.SMALL_TEXT_PIXELS


def _heading(title: str) -> Offer:
    """A row that offers nothing."""
    return Offer("", "", title, "", "dim")


def _drag(offers: list[Offer]) -> QMimeData | None:
    data = QMimeData()
    data.setText(offers[0].text)
    return data if offers[0].text else None


def _help(offer: Offer) -> str:
    return offer.text and f"{offer.help}\nDrag it into the graph, or double-click."


_COLUMNS: tuple[Column[Offer], ...] = (
    Column(
        "Node",
        lambda offer: offer.detail,
        icon=lambda offer: theme.icon(offer.icon, offer.role) if offer.text else None,
        colour=lambda offer: "text" if offer.text else "dim",
        font=lambda offer: theme.font() if offer.text else theme.font(_SMALL, bold=True),
        tip=_help,
        width=Width.FIT,
    ),
    Column(
        "Meaning", lambda o: o.title, colour=lambda _: "dim", font=lambda _: theme.font(_SMALL), tip=_help
    ),
)


class PalettePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._model = session, session.model(BehaviourModel)
        self.search = configured(
            QLineEdit(placeholderText="Search nodes", clearButtonEnabled=True), accessibleName="Search nodes"
        )
        offers = RowsModel(self._offers, _COLUMNS, drag=_drag)
        self.rows = RowsView("Nodes", offers)
        self.rows.chosen.connect(self._add)
        self.search.textChanged.connect(lambda: offers.refresh())
        self.search.returnPressed.connect(lambda: self._add(offers.rows[0]) if offers.rows else None)
        self.setLayout(column(self.search, self.rows, margin=theme.GAP // 2, gap=theme.GAP // 2))
        follow(self, self._model.changed, offers.refresh)
        follow(self, self._model.changed, self._fit_columns)
        self.search.textChanged.connect(self._fit_columns)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()

    def _fit_columns(self) -> None:
        """The meanings give way to keywords that would be cut short, as late text's long ones are."""
        is_cut = QTreeView.sizeHintForColumn(self.rows, 0) > self.rows.sizeHintForColumn(0)
        is_alone = is_cut and not self.search.text()
        self.rows.setColumnHidden(1, is_alone)
        self.rows.header().setStretchLastSection(is_alone)

    def _offers(self) -> list[Offer]:
        behaviour, typed = self._model.behaviour, self.search.text().strip()
        operands = self._session.model(Operands)
        found = (
            palette.node_offers(
                typed, behaviour, operands.names() if typed else {}, operands.subtrees() if typed else ()
            )
            if behaviour
            else []
        )
        offers = [offer for offer in found if not offer.fault]
        if typed:
            return offers
        rows = []
        for family, members in groupby(offers, lambda o: o.kind.family.value if o.kind else "In a state"):
            rows += [_heading(family), *(offer._replace(detail=offer.text.split()[0]) for offer in members)]
        return rows

    def _add(self, offer: Offer) -> None:
        if offer.text:
            with self._session.complaining():
                actions.add(self._model, offer.text)
