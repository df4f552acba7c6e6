"""Small pieces that every panel is built from. Whatever text they are given stays text."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from psygnal import SignalInstance
from PySide6.QtCore import QObject, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from engine.view.colours import Role
from widgets import messages, theme

Widget = TypeVar("Widget", bound=QWidget)

STRETCH = None
"""In a `row` or `column`, the room that is left over."""


def follow(view: QObject, signal: SignalInstance, slot: Callable[..., Any]) -> None:
    """Connect a model's signal for as long as the view lives."""
    signal.connect(slot, check_nargs=None)
    view.destroyed.connect(lambda: signal.disconnect(slot))


def tip(text: str) -> str:
    """A tooltip, which is a message."""
    return messages.as_html(text) if text else ""


def describe(widget: QWidget, name: str, help_text: str = "") -> None:
    """Give a control its accessible name and its tooltip."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(help_text)
    widget.setToolTip(tip(f"{name}\n{help_text}".strip()))


def configured(widget: Widget, **properties: object) -> Widget:
    """Set Qt properties by name. Constructors take them too, but their type stubs omit inherited ones."""
    for name, value in properties.items():
        if not widget.setProperty(name, value):
            raise AttributeError(f"{type(widget).__name__} has no property {name}")
    return widget


def restyle(widget: QWidget, **properties: object) -> None:
    """Change properties that the style sheet selects by, such as a label's `role`."""
    if any(widget.property(name) != value for name, value in properties.items()):
        for name, value in properties.items():
            widget.setProperty(name, value)
        widget.style().polish(widget)


def label(text: str = "", role: Role = "text", *, wrap: bool = False, bold: bool = False) -> QLabel:
    """One that wraps holds a message, unless it is a bold title."""
    plain = partial(QLabel, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made = messages.MessageLabel(text) if wrap and not bold else plain(text)
    made.setProperty("role", role)
    made.setFont(theme.font(bold=bold))
    return made


def extension_badge() -> QLabel:
    """Marks what Origin 0.1.0 lacks."""
    badge = label("extra")
    badge.setObjectName("badge")
    badge.setFont(theme.font(theme.SMALL_TEXT_PIXELS - 1))
    badge.setFixedSize(badge.sizeHint())
    describe(badge, "Not in Origin 0.1.0", "Playbench plays it, but the game will not.")
    return badge


class _PushButton(QPushButton):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        # It took the keyboard to end any typing. Were it hidden while it held that, Qt would
        # pass the keyboard to some text field, where Space would replace a name.
        self.clearFocus()
        super().mousePressEvent(event)


def button(
    text: str, clicked: Callable[[], object], glyph: str = "", *, primary: bool = False
) -> QPushButton:
    made = _PushButton(text.replace("&", "&&"))
    made.setProperty("primary", primary)
    if glyph:
        made.setIcon(theme.icon(glyph, "on_accent" if primary else "text"))
    made.clicked.connect(lambda: clicked())
    return made


def icon_button(glyph: str, name: str, clicked: Callable[[], object] | None = None) -> QToolButton:
    made = QToolButton()
    made.setIcon(theme.icon(glyph))
    made.setIconSize(QSize(theme.ICON_SIZE, theme.ICON_SIZE))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    describe(made, name)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def row(*items: QWidget | QLayout | None, margin: int = 0, gap: int = theme.GAP) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, margin, gap)
    return layout


def column(*items: QWidget | QLayout | None, margin: int = 0, gap: int = theme.GAP) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, margin, gap)
    return layout


def _fill(layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], margin: int, gap: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


class ShrinkingLabel(QLabel):
    """A message on one line, or a bold title. It takes the spare room of its row, and elides the rest."""

    def __init__(self, text: str = "", role: Role = "text", *, bold: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setFont(theme.font(bold=bold))
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHorizontalStretch(1)
        self.setSizePolicy(policy)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if messages.has_code(self.text()) and not self.font().bold():
                messages.draw_line(painter, QRectF(self.rect()), self.text())
            else:
                text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
                painter.drawText(self.rect(), self.alignment(), text)


class EmptyState(QWidget):
    """What a panel with nothing to show says, and the buttons that would fill it."""

    def __init__(self, glyph: str, text: str, *buttons: QWidget) -> None:
        super().__init__()
        picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        picture.setPixmap(theme.icon(glyph, "faint").pixmap(2 * theme.ICON_SIZE))
        self.message = label(text, "dim", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choices = row(STRETCH, *buttons, STRETCH)
        self.setLayout(column(STRETCH, picture, self.message, choices, STRETCH, margin=theme.GAP))


class Section(QWidget):
    """A heading that folds its body away, with room for buttons or a badge at its right."""

    def __init__(self, title: str, body: QWidget, *beside: QWidget, folded: bool = False) -> None:
        super().__init__()
        self.body, self.is_folded = body, folded
        self.head = icon_button("chevron-down", title, lambda: self.fold(not self.is_folded))
        self.head.setObjectName("sectionHead")
        self.head.setText(title.replace("&", "&&"))
        self.head.setFont(theme.font(bold=True))
        self.head.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setLayout(column(row(self.head, STRETCH, *beside, gap=2), body, gap=theme.GAP // 2))
        self.fold(folded)

    def fold(self, folded: bool) -> None:
        self.is_folded = folded
        self.body.setHidden(folded)
        self.head.setIcon(theme.icon("chevron-right" if folded else "chevron-down", "dim"))
