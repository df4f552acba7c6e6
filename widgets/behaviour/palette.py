"""Every kind of node, to search and to drag into the graph."""

from collections.abc import Sequence

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from engine.editor.behaviour import actions, palette
from engine.editor.behaviour.model import BehaviourModel
from engine.editor.behaviour.operands import Operands
from engine.project.session import Session
from widgets import theme
from widgets.parts import column, configured, follow, tip

_TEXT = Qt.ItemDataRole.UserRole


class _Rows(QTreeWidget):
    def mimeData(self, items: Sequence[QTreeWidgetItem]) -> QMimeData:
        data = QMimeData()
        data.setText(items[0].data(0, _TEXT))
        return data


class PalettePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._model = session, session.model(BehaviourModel)
        self._offers: list[palette.Offer] = []
        self.search = configured(
            QLineEdit(placeholderText="Search nodes", clearButtonEnabled=True), accessibleName="Search nodes"
        )
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(lambda: self._add(self._offers[0].text) if self._offers else None)
        self.rows = configured(
            _Rows(columnCount=2), headerHidden=True, rootIsDecorated=False, accessibleName="Nodes"
        )
        self.rows.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.rows.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.rows.header().setStretchLastSection(False)  # or it would keep a least width, and scroll sideways
        self.rows.setDragDropMode(QAbstractItemView.DragDropMode.DragOnly)
        self.rows.itemActivated.connect(lambda item: self._add(item.data(0, _TEXT)))
        self.setLayout(column(self.search, self.rows, margin=theme.GAP // 2, gap=theme.GAP // 2))
        follow(self, self._model.changed, self._fill)
        self._fill()

    def _fill(self) -> None:
        behaviour, typed = self._model.behaviour, self.search.text().strip()
        operands = self._session.model(Operands).names() if typed else {}
        found = palette.node_offers(typed, behaviour, operands) if behaviour else []
        offers = [offer for offer in found if not offer.fault]
        if offers == self._offers:
            return
        self._offers, heading = offers, ""
        self.rows.clear()
        for offer in offers:
            if not typed and (family := offer.kind.family.value if offer.kind else "In a state") != heading:
                heading = family
                title = QTreeWidgetItem(self.rows, [family])
                title.setFlags(Qt.ItemFlag.NoItemFlags)
                title.setFont(0, theme.font(theme.SMALL_TEXT_PIXELS, bold=True))
            item = QTreeWidgetItem(self.rows, [offer.detail if typed else offer.text.split()[0], offer.title])
            item.setForeground(1, theme.colour("dim"))
            item.setFont(1, theme.font(theme.SMALL_TEXT_PIXELS))
            item.setIcon(0, theme.icon(offer.icon, offer.role))
            for place in range(2):
                item.setToolTip(place, tip(f"{offer.help}\nDrag it into the graph, or double-click."))
            item.setData(0, _TEXT, offer.text)

    def _add(self, text: str) -> None:
        with self._session.complaining():
            actions.add(self._model, text)
