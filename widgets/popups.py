"""Menus, small forms and prompts that open under a button."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QLayout, QLineEdit, QMenu, QToolButton, QWidget

from engine.ogt.schema import BadValue
from widgets import theme
from widgets.parts import column, icon_button, label, restyle, tip

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def menu_button(glyph: str, name: str, fill: Callable[[QMenu], object], *, text: bool = True) -> QToolButton:
    """A button whose menu is filled each time that it opens."""
    button = icon_button(glyph, name)
    menu = QMenu(button, toolTipsVisible=True)

    def refill() -> None:
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    if text:
        button.setText(name)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def add_action(menu: QMenu, title: str, run: Callable[[], object], why_not: str = "") -> None:
    """With a reason it is greyed, and the reason is its tooltip."""
    action = menu.addAction(title.replace("&", "&&"), run)
    action.setEnabled(not why_not)
    action.setToolTip(tip(why_not))


def choices_button(
    name: str,
    choices: Callable[[], Mapping[str, Callable[[], object]]],
    glyph: str = "plus",
    *,
    text: bool = True,
) -> QToolButton:
    """A button whose menu has an action for each of the choices that there are when it opens."""

    def fill(menu: QMenu) -> None:
        for title, choose in choices().items():
            menu.addAction(title.replace("&", "&&"), choose)
        if menu.isEmpty():
            menu.addAction("Nothing to offer here").setEnabled(False)

    return menu_button(glyph, name, fill, text=text)


class Popup(QFrame):
    """It has the keyboard to itself, and closes at a click elsewhere."""

    closed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._owner = parent
        self.setObjectName("popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def open_at(self, corner: QPoint) -> None:
        """`corner` is on the screen. The pop-up stays whole inside the part of its window that is."""
        self.adjustSize()
        room = self.screen().availableGeometry() & self._owner.window().geometry()
        room.adjust(0, 0, -self.width(), -self.height())
        self.move(
            max(min(corner.x(), room.right()), room.left()), max(min(corner.y(), room.bottom()), room.top())
        )
        self.show()
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ShortcutOverride:  # or the window's shortcuts would take Enter
            event.accept()
            return True
        return super().event(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.closed.emit()


def pop_up(anchor: QWidget, content: QWidget) -> None:
    """Show something under a button until the user clicks elsewhere."""
    popup, layout = Popup(anchor), column(content, margin=theme.GAP + theme.GAP // 2)
    layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)  # it grows with a message
    popup.setLayout(layout)
    popup.setFocusProxy(content)
    popup.open_at(anchor.mapToGlobal(anchor.rect().bottomLeft()))


class NamePrompt(QWidget):
    """`take` may raise `BadValue`, whose text is then shown in place."""

    def __init__(self, question: str, take: Callable[[str], object]) -> None:
        super().__init__()
        self._take = take
        self.line = QLineEdit(placeholderText="Type a name and press Enter")
        self.line.setAccessibleName(question)
        self.line.returnPressed.connect(self._finish)
        self.message = label(question, "dim", wrap=True)
        self.setMinimumWidth(260)
        self.setLayout(column(self.message, self.line))
        self.setFocusProxy(self.line)

    def _finish(self) -> None:
        try:
            self._take(self.line.text().strip())
        except BadValue as error:
            self.message.setText(str(error))
            restyle(self.message, role="error")
        else:
            self.window().close()
