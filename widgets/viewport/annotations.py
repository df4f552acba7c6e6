"""The text over the picture: labels, the legend, the tool's hint, and which way the axes point."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from engine.view.camera import Mode
from engine.view.controls import Controls
from engine.view.drawing import Label, Note
from engine.view.grips import AXIS_ROLES
from engine.view.view import View
from widgets import theme

FLY_HINT = "W A S D fly, Q and E go down and up, Shift hurries. Drag to look around."
_FEW_LABELS = 12
"""A few labels move aside where they would overlap; of many, only one shows there."""
_CROWDED_CELL = (40, 18)
"""Pixels. Of many labels, those whose points share such a cell would overlap, so only one is measured."""
_LABEL_WIDTH = 300
_LABEL_GAP = 6
_PAD_X, _PAD_Y = 6, 2
_SWATCH = 9
_AXIS_PIXELS = 18
_AXES_ROOM = 2 * _AXIS_PIXELS + 5 * theme.GAP
_PLACING = QEvent.Type.Move, QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.Hide
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignLeft


class Annotations(QWidget):
    def __init__(self, view: View, controls: Controls) -> None:
        super().__init__()
        self._view, self._controls = view, controls
        self._tool_bars: Sequence[QWidget] = ()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFont(theme.font(theme.SMALL_TEXT_PIXELS + 1))

    def keep_clear_of(self, *tool_bars: QWidget) -> None:
        """The legend moves aside for these, which are at the left edge."""
        self._tool_bars = tool_bars
        for bar in tool_bars:
            bar.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _PLACING:
            self.update()  # Qt repaints only what the bar uncovers, which leaves half of the old legend
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self._view
        drawings = [*view.drawings(scenery=True), *view.drawings(scenery=False), *self._controls.drawings()]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_labels(painter, [drawing for drawing in drawings if isinstance(drawing, Label)])
            self._paint_notes(
                painter, [drawing for drawing in drawings if isinstance(drawing, Note)] + self._hints()
            )
            self._paint_axes(painter)

    def _hints(self) -> list[Note]:
        tool, camera = self._view.tool, self._view.camera
        flying = camera.mode is Mode.FLY and not camera.flat
        return [Note(text) for text in (flying and FLY_HINT, tool and tool.hint) if text]

    def _paint_labels(self, painter: QPainter, labels: list[Label]) -> None:
        places = np.array([label.position for label in labels], float).reshape(-1, 3)
        pixels = self._view.camera.lens.project(places)
        shown = ((pixels >= 0) & (pixels <= (self.width(), self.height()))).all(1)
        if self._view.cut is not None:
            shown &= places[:, 1] <= self._view.cut + 2  # a label floats above what it names
        order, taken = np.flatnonzero(shown)[::-1], list[QRectF]()
        if len(labels) > _FEW_LABELS:
            order = order[np.sort(np.unique(pixels[order] // _CROWDED_CELL, axis=0, return_index=True)[1])]
        for index in order:
            label, (x, y) = labels[index], pixels[index]
            box = self._measure(label.text, _LABEL_WIDTH)
            anchor = QPointF(round(x), round(y))
            spots = self._spots(box, anchor)[: None if len(labels) <= _FEW_LABELS else 1]
            box = next((each for each in spots if not any(map(each.intersects, taken))), QRectF())
            if box.isValid():
                taken.append(box)
                painter.setPen(QPen(theme.colour(label.colour, 0.8), 1))
                painter.drawLine(anchor, _nearest(box, anchor))
                _paint_plate(painter, box)
                painter.setPen(theme.colour(label.colour))
                painter.drawText(box.adjusted(_PAD_X, _PAD_Y, 0, 0), _WRAPPED, label.text)

    def _spots(self, size: QRectF, anchor: QPointF) -> list[QRectF]:
        """Above the point, or else beside it, or else under it. A line joins the label to it."""
        width, height, step = size.width(), size.height(), _LABEL_GAP
        corners = [
            (-width / 2, -height - step),
            (2 * step, -step + 1),
            (-width - 2 * step, -step + 1),
            (-width / 2, height),
            (-width / 2, -2 * height - step - 2),
        ]
        return [
            size.translated(round(min(max(anchor.x() + x, 0), self.width() - width)), anchor.y() + y)
            for x, y in corners
        ]

    def _paint_notes(self, painter: QPainter, notes: list[Note]) -> None:
        """From the bottom left corner up."""
        bottom, left = self.height() - theme.GAP, float(theme.GAP)
        top = bottom - len(notes) * (self._measure("x", _LABEL_WIDTH).height() + 2)
        bars = (bar.geometry() for bar in self._tool_bars if bar.isVisible())
        left += max((bar.right() for bar in bars if bar.bottom() > top), default=0)
        for note in reversed(notes):
            indent = _SWATCH + _PAD_X if note.swatch else 0
            box = self._measure(note.text, self.width() - _AXES_ROOM - indent - int(left) - 2 * theme.GAP)
            box.setWidth(box.width() + indent)
            box.moveBottomLeft(QPointF(left, bottom))
            _paint_plate(painter, box)
            if note.swatch:
                painter.setBrush(theme.colour(note.swatch))
                swatch = QRectF(box.left() + _PAD_X, box.center().y() - _SWATCH / 2, _SWATCH, _SWATCH)
                painter.drawRoundedRect(swatch, 2, 2)
            painter.setPen(theme.colour("text"))
            painter.drawText(box.adjusted(_PAD_X + indent, _PAD_Y, 0, 0), _WRAPPED, note.text)
            bottom -= round(box.height()) + 2

    def _paint_axes(self, painter: QPainter) -> None:
        centre = QPointF(self.width() - _AXES_ROOM / 2, self.height() - _AXES_ROOM / 2)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("panel", 0.7))
        painter.drawEllipse(centre, _AXIS_PIXELS * 1.65, _AXIS_PIXELS * 1.65)
        axes = zip("xyz", AXIS_ROLES, self._view.camera.lens.axes.T, strict=True)
        for name, role, (right, up, back) in sorted(axes, key=lambda axis: axis[2][2]):
            if abs(back) < 0.99:
                tip = QPointF(right, -up) * _AXIS_PIXELS
                painter.setPen(QPen(theme.colour(role), 2, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(centre, centre + tip * 0.8)
                letter = QRectF(0, 0, theme.ICON_SIZE, theme.ICON_SIZE)
                letter.moveCenter(centre + tip * 1.25)
                painter.drawText(letter, Qt.AlignmentFlag.AlignCenter, name)

    def _measure(self, text: str, widest: int) -> QRectF:
        size = self.fontMetrics().boundingRect(0, 0, max(widest, 1), 0, _WRAPPED, text).size()
        return QRectF(0, 0, size.width() + 2 * _PAD_X, size.height() + 2 * _PAD_Y)


def _nearest(box: QRectF, point: QPointF) -> QPointF:
    return QPointF(min(max(point.x(), box.left()), box.right()), min(max(point.y(), box.top()), box.bottom()))


def _paint_plate(painter: QPainter, box: QRectF) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour("panel", 0.88))
    painter.drawRoundedRect(box, theme.RADIUS, theme.RADIUS)
