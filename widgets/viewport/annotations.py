"""The text over the picture: labels, the legend, the tool's hint, and which way the axes point."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from engine.view.camera import Lens, Mode
from engine.view.colours import Role
from engine.view.controls import Controls
from engine.view.drawing import Label, Note
from engine.view.grips import AXIS_ROLES
from engine.view.labels import place_labels
from engine.view.view import View
from widgets import theme
from widgets.strokes import Stroke, difference, paint_strokes

FLY_HINT = "W A S D fly, Q and E go down and up, Shift hurries. Drag to look around."
_TEXT_PIXELS = theme.SMALL_TEXT_PIXELS + 1
_LABEL_WIDTH = 300
_PAD_X, _PAD_Y = 6, 2
_SWATCH = 9
_AXIS_PIXELS = 18
_AXES_ROOM = 2 * _AXIS_PIXELS + 5 * theme.GAP
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignLeft


class Annotations(QWidget):
    def __init__(self, view: View, controls: Controls, tool_bars: Sequence[QWidget]) -> None:
        """Labels keep clear of the tool bars, and the legend moves aside for those at the left edge."""
        super().__init__()
        self._view, self._controls = view, controls
        self._tool_bars = tool_bars
        self._strokes: list[Stroke] = []
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFont(theme.font(_TEXT_PIXELS))

    def refresh(self) -> None:
        before, self._strokes = self._strokes, self._lay_out()
        self.update(difference(before, self._strokes))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_strokes(painter, self._strokes, event.region())

    def _lay_out(self) -> list[Stroke]:
        view = self._view
        drawings = [*view.drawings(scenery=True), *view.drawings(scenery=False), *self._controls.drawings()]
        bars = [QRectF(bar.geometry()) for bar in self._tool_bars if bar.isVisible()]
        corner = self.width() - _AXES_ROOM, self.height() - _AXES_ROOM, _AXES_ROOM, _AXES_ROOM
        fixed = [
            *self._legend([drawing for drawing in drawings if type(drawing) is Note] + self._hints(), bars),
            Stroke(_paint_axes, corner, (view.camera.lens,)),
        ]
        taken = [stroke.box for stroke in fixed] + [(it.x(), it.y(), it.width(), it.height()) for it in bars]
        labels = [drawing for drawing in drawings if type(drawing) is Label]
        strokes = []
        for label, (x, y), box in place_labels(labels, view.camera.lens, view.cut, _measure, taken):
            left, top, width, height = box
            end_x, end_y = min(max(x, left), left + width), min(max(y, top), top + height)
            line = min(x, end_x), min(y, end_y), abs(x - end_x), abs(y - end_y)
            strokes.append(Stroke(_paint_leader, line, (x, y, end_x, end_y, label.colour)))
            strokes.append(Stroke(_paint_plate, box, (label.text, label.colour)))
        return strokes + fixed

    def _hints(self) -> list[Note]:
        tool, camera = self._view.tool, self._view.camera
        flying = camera.mode is Mode.FLY and not camera.flat
        return [Note(text) for text in (flying and FLY_HINT, tool and tool.hint) if text]

    def _legend(self, notes: list[Note], bars: list[QRectF]) -> Iterator[Stroke]:
        """From the bottom left corner up."""
        bottom = self.height() - theme.GAP
        top = bottom - len(notes) * (_measure("x")[1] + 2)
        in_the_way = (bar for bar in bars if bar.bottom() > top and bar.left() < 2 * theme.GAP)
        left = theme.GAP + int(max((bar.right() for bar in in_the_way), default=0))
        for note in reversed(notes):
            indent = _SWATCH + _PAD_X if note.swatch else 0
            width, height = _measure(note.text, self.width() - _AXES_ROOM - indent - left - 2 * theme.GAP)
            box = left, bottom - height, width + indent, height
            yield Stroke(_paint_plate, box, (note.text, "text", note.swatch))
            bottom -= height + 2


@lru_cache(maxsize=4096)
def _measure(text: str, widest: int = _LABEL_WIDTH) -> tuple[int, int]:
    """The size of its plate."""
    inked = QFontMetrics(theme.font(_TEXT_PIXELS)).boundingRect(0, 0, max(widest, 1), 0, _WRAPPED, text)
    return inked.width() + 2 * _PAD_X, inked.height() + 2 * _PAD_Y


def _paint_leader(
    painter: QPainter, box: QRectF, x: float, y: float, end_x: float, end_y: float, role: Role
) -> None:
    painter.setPen(QPen(theme.colour(role, 0.8), 1))
    painter.drawLine(QPointF(x, y), QPointF(end_x, end_y))


def _paint_plate(painter: QPainter, box: QRectF, text: str, role: Role, swatch: Role | None = None) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour("panel", 0.88))
    painter.drawRoundedRect(box, theme.RADIUS, theme.RADIUS)
    inside = box.adjusted(_PAD_X, _PAD_Y, 0, 0)
    if swatch:
        painter.setBrush(theme.colour(swatch))
        painter.drawRoundedRect(QRectF(inside.left(), box.center().y() - _SWATCH / 2, _SWATCH, _SWATCH), 2, 2)
        inside.adjust(_SWATCH + _PAD_X, 0, 0, 0)
    painter.setPen(theme.colour(role))
    painter.drawText(inside, _WRAPPED, text)


def _paint_axes(painter: QPainter, box: QRectF, lens: Lens) -> None:
    centre = box.center()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour("panel", 0.7))
    painter.drawEllipse(centre, _AXIS_PIXELS * 1.65, _AXIS_PIXELS * 1.65)
    for axis in np.argsort(lens.axes[2], kind="stable").tolist():
        right, up, back = lens.axes[:, axis]
        if abs(back) < 0.99:
            tip = QPointF(right, -up) * _AXIS_PIXELS
            painter.setPen(QPen(theme.colour(AXIS_ROLES[axis]), 2, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(centre, centre + tip * 0.8)
            letter = QRectF(0, 0, theme.ICON_SIZE, theme.ICON_SIZE)
            letter.moveCenter(centre + tip * 1.25)
            painter.drawText(letter, Qt.AlignmentFlag.AlignCenter, "xyz"[axis])
