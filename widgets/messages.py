"""Showing a message: what stands between backticks is code, and all else is text, markup included."""

import html
import re

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QTextDocument
from PySide6.QtWidgets import QLabel

from widgets import theme

_CODE = re.compile(r"(?<![\w`])`(.+?)`(?![\w`])")
"""A backtick inside a word is part of that word, as it may be of a quoted name."""
_BEFORE_UNIT = re.compile(r"(?<=\d) (?=(?:m|m²|cm|s|ms|dB|dBTP|LU|LUFS|Hz|kHz)\b)")
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


def has_code(message: str) -> bool:
    return bool(_CODE.search(message))


def _with_units_attached(message: str) -> str:
    """So that no line ends between a number and its unit."""
    return _BEFORE_UNIT.sub("\N{NO-BREAK SPACE}", message)


def as_html(message: str) -> str:
    code = f"<span style=\"font-family: '{theme.font(mono=True).family()}'\">"
    marked = _CODE.sub(lambda found: f"{code}{found[1]}</span>", html.escape(_with_units_attached(message)))
    return f'<qt><span style="white-space: pre-wrap">{marked}</span></qt>'


def as_quoted(message: str) -> str:
    """For menus and the like, which have one font."""
    return _CODE.sub(r"“\1”", message)


def laid_out(message: str, font: QFont, width: float) -> QTextDocument:
    document = QTextDocument(defaultFont=font, documentMargin=0, textWidth=width)
    document.setHtml(as_html(message))
    return document


def draw_line(painter: QPainter, area: QRectF, message: str) -> None:
    """In the painter's pen and font. What does not fit is elided."""
    plain, rest = painter.font(), QRectF(area)
    for index, part in enumerate(_CODE.split(message)):
        painter.setFont(theme.font(plain.pixelSize(), mono=True) if index % 2 else plain)
        metrics = QFontMetricsF(painter.font())
        shown = metrics.elidedText(part, Qt.TextElideMode.ElideRight, rest.width())
        painter.drawText(rest, _ONE_LINE, shown)
        if shown != part:
            break
        rest.setLeft(rest.left() + metrics.horizontalAdvance(part))
    painter.setFont(plain)


class MessageLabel(QLabel):
    def __init__(self, message: str = "") -> None:
        super().__init__(wordWrap=True)
        self.setText(message)

    def text(self) -> str:
        return self._message

    def setText(self, message: str) -> None:
        self._message, is_rich = message, has_code(message)
        self.setTextFormat(Qt.TextFormat.RichText if is_rich else Qt.TextFormat.PlainText)
        super().setText(as_html(message) if is_rich else _with_units_attached(message))
