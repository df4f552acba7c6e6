"""Small buttons that light up."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QSizePolicy,
)

from engine.view.colours import Role
from widgets import theme
from widgets.mix.painting import CENTRE, fill_rounded, pen, smooth
from widgets.parts import describe

_HEIGHT = 22
_GLYPH = 14


class Chip(QAbstractButton):
    """It shows what the model says: a click only reports."""

    def __init__(
        self,
        text: str,
        clicked: Callable[[], object],
        role: Role = "accent",
        glyph: str = "",
        help_text: str = "",
    ) -> None:
        super().__init__()
        self.role, self.glyph = role, glyph
        self.lit = 0.0
        """From 0 to 1: a chip fills from the left while its change is under way."""
        self.setText(text)
        self.setFont(theme.font(theme.SMALL_TEXT_PIXELS, bold=True))
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: clicked())
        describe(self, text, help_text)

    def light(self, lit: float) -> None:
        if lit != self.lit:
            self.lit = float(lit)
            self.update()

    def sizeHint(self) -> QSize:
        words = QFontMetrics(self.font()).horizontalAdvance(self.text())
        return QSize(max(words + (_GLYPH + 3) * bool(self.glyph) + 14 * bool(words) + 2, _HEIGHT), _HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        box, is_full = QRectF(self.rect()), self.lit == 1
        ink: Role = "faint" if not self.isEnabled() else "on_accent" if is_full else "text"
        with smooth(self) as painter:
            rest = theme.blend("raised", "text", 0.16 if self.underMouse() else 0.07)
            fill_rounded(painter, box, theme.colour(self.role) if is_full else rest)
            if 0 < self.lit < 1:
                fill_rounded(
                    painter, QRectF(0, 0, box.width() * self.lit, box.height()), theme.colour(self.role, 0.5)
                )
            if self.hasFocus() or self.isDown() or 0 < self.lit < 1:
                painter.setPen(pen("text" if is_full else self.role))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), theme.RADIUS, theme.RADIUS)
            if self.glyph:
                left = 6 if self.text() else (self.width() - _GLYPH) // 2
                theme.icon(self.glyph, ink).paint(
                    painter, QRect(left, (self.height() - _GLYPH) // 2, _GLYPH, _GLYPH)
                )
                box.setLeft(_GLYPH + 1)
            painter.setFont(self.font())
            painter.setPen(theme.colour(ink))
            painter.drawText(box, CENTRE, self.text())


class PlayButton(Chip):
    def __init__(self, name: str, clicked: Callable[[], object]) -> None:
        super().__init__("", clicked, glyph="play")
        self.setFixedSize(32, theme.ROW_HEIGHT)
        describe(self, name, "It is heard through the desk, and changes nothing in the simulation.")

    def show_playing(self, playing: bool) -> None:
        self.glyph = "stop" if playing else "play"
        self.light(playing)
