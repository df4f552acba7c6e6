"""Text, icons and shapes as the graph draws them: all vectors, so that they zoom and export cleanly."""

from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QTransform

from engine.ai.layout.geometry import Curve, Point, Rect
from engine.editor.behaviour.cards import Style
from widgets import theme

LEAST_TEXT_PIXELS = 10

_PIXELS = {
    Style.TITLE: theme.TEXT_PIXELS,
    Style.SMALL: theme.SMALL_TEXT_PIXELS,
    Style.BRIEF_TITLE: theme.SMALL_TEXT_PIXELS,
    Style.BRIEF: LEAST_TEXT_PIXELS,
}
_GLYPH_PIXELS = 64
_LONGEST_TEXT = 200


def rect(box: Rect) -> QRectF:
    return QRectF(box.left, box.top, box.right - box.left, box.bottom - box.top)


def qt_point(point: Point) -> QPointF:
    return QPointF(point.real, point.imag)


def point_of(position: QPointF) -> Point:
    return complex(position.x(), position.y())


@lru_cache(maxsize=2048)
def path_of(curve: Curve) -> QPainterPath:
    path = QPainterPath(qt_point(curve.controls[0]))
    for _, control, end in curve.arcs():
        path.quadTo(qt_point(control), qt_point(end))
    return path


@cache
def font(style: Style) -> QFont:
    made = QFont(theme.font(_PIXELS[style], bold=style in (Style.TITLE, Style.BRIEF_TITLE)))
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # or widths would change with the zoom
    return made


@cache
def _metrics(style: Style) -> QFontMetricsF:
    return QFontMetricsF(font(style))


@lru_cache(maxsize=1 << 15)
def measure(text: str, style: Style) -> float:
    return round(_metrics(style).horizontalAdvance(text[:_LONGEST_TEXT]) + 1.5)


@lru_cache(maxsize=4096)
def _fitted(text: str, style: Style, width: float) -> str:
    """Control characters would break a line, and may not stand in an SVG file."""
    plain = "".join(c if c.isprintable() else " " for c in text[:_LONGEST_TEXT])
    return _metrics(style).elidedText(plain, Qt.TextElideMode.ElideRight, width)


def draw_text(painter: QPainter, text: str, style: Style, colour: QColor, start: Point, width: float) -> None:
    """`start` is at the left, halfway up the letters."""
    painter.setFont(font(style))
    painter.setPen(colour)
    painter.drawText(
        qt_point(start + _metrics(style).capHeight() / 2 * 1j), _fitted(text, style, round(width))
    )


@cache
def _glyph(name: str, size: float) -> QPainterPath:
    path = QPainterPath()
    path.addText(0, 0, *theme.lettering(name, _GLYPH_PIXELS))
    centre, scale = path.boundingRect().center(), size / _GLYPH_PIXELS
    return QTransform.fromScale(scale, scale).translate(-centre.x(), -centre.y()).map(path)


def draw_icon(painter: QPainter, icon: str, colour: QColor, centre: Point, size: float) -> None:
    painter.fillPath(_glyph(icon, size).translated(qt_point(centre)), colour)


def draw_pill(
    painter: QPainter, text: str, centre: Point, fill: QColor, colour: QColor, edge: QColor | None = None
) -> None:
    width = measure(text, Style.SMALL)
    half = complex(max(width / 2 + 4, 8), 8)
    painter.setPen(edge or Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(QRectF(qt_point(centre - half), qt_point(centre + half)), 8, 8)
    draw_text(painter, text, Style.SMALL, colour, centre - (width - 1.5) / 2, width)
