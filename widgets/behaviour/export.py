"""A diagram as a PNG or an SVG file."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QRect
from PySide6.QtGui import QImage, QImageWriter, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator

from engine.ai.layout.geometry import Rect
from engine.editor.behaviour.diagram import Diagram
from engine.ogt.outputs import write_output
from widgets import theme
from widgets.behaviour import primitives
from widgets.behaviour.painter import DiagramPainter, Look
from widgets.exporting import PNG, SVG

MAX_PIXELS = 32_000_000
MAX_SIDE = 30_000

_SCALE = 2
_MARGIN = 40
_SVG_DOTS_PER_INCH = 72
"""At which a font's pixels are the file's units."""


def export(diagram: Diagram, path: Path) -> None:
    """By the path's suffix. A PNG is drawn at twice the size, or as large as the limits allow."""
    area, buffer = diagram.bounds.grown(_MARGIN), QBuffer()
    width, height = area.size
    if path.suffix.lower() == ".svg":
        svg, page = QSvgGenerator(), QRect(0, 0, round(width), round(height))
        svg.setOutputDevice(buffer)
        svg.setResolution(_SVG_DOTS_PER_INCH)
        svg.setSize(page.size())
        svg.setViewBox(page)
        _draw(svg, diagram, area, 1)
    else:
        scale = min(_SCALE, (MAX_PIXELS / (width * height)) ** 0.5, MAX_SIDE / max(width, height))
        image = QImage(max(int(width * scale), 1), max(int(height * scale), 1), QImage.Format.Format_RGB32)
        _draw(image, diagram, area, scale)
        QImageWriter(buffer, b"png").write(image)
    write_output(path, bytes(buffer.data().data()), SVG if path.suffix.lower() == ".svg" else PNG)


def _draw(device: QPaintDevice, diagram: Diagram, area: Rect, scale: float) -> None:
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.translate(primitives.qt_point(-area.corner))
        painter.fillRect(primitives.rect(area.grown(1)), theme.colour("sunken"))
        DiagramPainter(painter, diagram, Look()).draw(area)
