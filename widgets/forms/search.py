"""A pop-up that finds something as its name is typed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from widgets import theme
from widgets.forms.rows import Column, RowsModel, Width
from widgets.forms.rows_view import RowsView
from widgets.parts import column, configured, label, restyle
from widgets.popups import ENTER_KEYS, Popup

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_HELP_LINES = 3


class Choice(NamedTuple):
    title: str
    run: Callable[[], object]
    hint: str = ""
    icon: QIcon | None = None
    help: str = ""
    fault: str = ""
    """Why it cannot be chosen."""
    run_with_shift: Callable[[], object] | None = None


Find: TypeAlias = Callable[[str], Sequence[Choice]]


def by_title(choices: Sequence[Choice]) -> Find:
    """Finds those whose titles hold every typed word, the shortest first."""

    def find(typed: str) -> list[Choice]:
        words = typed.casefold().split()
        found = (choice for choice in choices if all(word in choice.title.casefold() for word in words))
        return sorted(found, key=lambda choice: len(choice.title) if words else 0)

    return find


_COLUMNS: tuple[Column[Choice], ...] = (
    Column("Name", lambda c: c.title, icon=lambda c: c.icon, colour=lambda c: "faint" if c.fault else "text"),
    Column("Hint", lambda c: c.hint, colour=lambda _: "dim", width=Width.FIT, right=True),
)


class SearchPopup(Popup):
    """Show it with `open_at`. The list scrolls past `rows`."""

    def __init__(
        self, parent: QWidget, prompt: str, find: Find, typed: str = "", *, width: int = 380, rows: int = 9
    ) -> None:
        super().__init__(parent)
        self.search = configured(QLineEdit(typed, placeholderText=prompt), accessibleName=prompt)
        self.search.textChanged.connect(self._filter)
        self.rows = RowsView("Matches", RowsModel(lambda: find(self.search.text()), _COLUMNS), fit=rows)
        self.rows.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.rows.picked.connect(lambda: self._choose(shift=False))
        self.rows.selection_edited.connect(self._explain)
        self.help = label("", "dim", wrap=True)
        self.help.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self.search, self.rows, self.help, margin=theme.GAP))
        self.setFixedWidth(width)
        self.setFocusProxy(self.search)
        self._filter()

    def _filter(self) -> None:
        model = self.rows.source
        model.refresh()
        self.rows.setCurrentIndex(model.index(0, 0))
        lines = _HELP_LINES if any(each.help or each.fault for each in model.rows) else int(not model.rows)
        self.help.setFixedHeight(lines * self.help.fontMetrics().lineSpacing())
        self.help.setVisible(bool(lines))
        self._explain()
        self.adjustSize()

    def _explain(self) -> None:
        choice = self.rows.current
        self.help.setText((choice.fault or choice.help) if choice else "Nothing matches.")
        restyle(self.help, role="warning" if choice and choice.fault else "dim")

    def _choose(self, *, shift: bool) -> None:
        if (choice := self.rows.current) and not choice.fault:
            self.close()
            (choice.run_with_shift if shift and choice.run_with_shift else choice.run)()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self._choose(shift=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif event.key() in _LIST_KEYS:
            self.rows.keyPressEvent(event)
            event.accept()
        elif event.key() == Qt.Key.Key_Escape:
            self.close()
