"""Menus, small forms and prompts that open under a button."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFrame,
    QLayout,
    QLineEdit,
    QMenu,
    QToolButton,
    QWidget,
)

from engine.ogt.schema import BadValue
from widgets import theme
from widgets.parts import column, icon_button, label, restyle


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


def pop_up(anchor: QWidget, content: QWidget) -> None:
    """Show something under a button, and inside the screen, until the user clicks elsewhere."""
    frame = QFrame(anchor, Qt.WindowType.Popup)
    frame.setObjectName("popup")
    frame.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    layout = column(content, margin=theme.GAP + theme.GAP // 2)
    layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)  # it grows with a message
    frame.setLayout(layout)
    frame.adjustSize()
    corner, window = anchor.mapToGlobal(anchor.rect().bottomLeft()), anchor.window().geometry()
    frame.move(
        min(corner.x(), window.right() - frame.width()), min(corner.y(), window.bottom() - frame.height())
    )
    frame.show()
    content.setFocus()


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
