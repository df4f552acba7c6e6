"""Strokes that the desk's pictures share."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintDevice, QPainter, QPen

from engine.view.colours import Role
from widgets import theme

TINY_TEXT_PIXELS = theme.SMALL_TEXT_PIXELS - 1

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter

_CAPTION_BOX = 400


@contextmanager
def smooth(device: QPaintDevice) -> Iterator[QPainter]:
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(TINY_TEXT_PIXELS))
        yield painter


def pen(role: Role, width: float = 1.0, alpha: float = 1.0, *, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(theme.colour(role, alpha), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def fill_rounded(painter: QPainter, box: QRectF, colour: QColor, radius: float = theme.RADIUS) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(box, radius, radius)


def caption(
    painter: QPainter, x: float, y: float, text: str, role: Role = "dim", align: Qt.AlignmentFlag = CENTRE
) -> None:
    """Text centred on the height `y`, which starts at, ends at or is centred on `x`."""
    left = x - _CAPTION_BOX * (0 if align == LEFT else 1 if align == RIGHT else 0.5)
    painter.setPen(theme.colour(role))
    painter.drawText(QRectF(left, y - _CAPTION_BOX / 2, _CAPTION_BOX, _CAPTION_BOX), align, text)


def draw_playhead(painter: QPainter, x: float, top: float, bottom: float, role: Role = "text") -> None:
    painter.setPen(pen(role, 1.25))
    painter.drawLine(QPointF(x, top), QPointF(x, bottom))
