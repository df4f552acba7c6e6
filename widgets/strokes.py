"""A picture as a list of strokes, so that a widget repaints only those that have changed."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter, QRegion

from engine.view.labels import Rect

_FRINGE = 2
"""Pixels by which a pen or smoothing may spill out of a box."""
_END = 3
_MOST_PARTS = 24
"""A region of more parts costs more than the rectangle around it."""


class Stroke(NamedTuple):
    """Equal strokes give equal pixels."""

    paint: Callable[..., object]
    """Takes the painter, the box as a `QRectF`, and the details."""
    box: Rect
    details: tuple[Hashable, ...] = ()
    clip: Rect | None = None
    is_bar: bool = False
    """It looks the same all along, so growing to the right changes only its end."""

    @property
    def reach(self) -> QRect:
        return QRectF(*self.box).toAlignedRect().adjusted(-_FRINGE, -_FRINGE, _FRINGE, _FRINGE)


def paint_strokes(painter: QPainter, strokes: Iterable[Stroke], region: QRegion) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    clip = None
    for stroke in strokes:
        if region.intersects(stroke.reach):
            if stroke.clip != clip:
                clip = stroke.clip
                painter.setClipRect(QRectF(*clip)) if clip else painter.setClipping(False)
            stroke.paint(painter, QRectF(*stroke.box), *stroke.details)


def difference(before: Sequence[Stroke], after: Sequence[Stroke]) -> QRegion:
    """Where two pictures may differ."""
    parts = [stroke.reach for stroke in _changes(set(before) ^ set(after))]
    if len(parts) > _MOST_PARTS:
        return QRegion(reduce(QRect.united, parts))
    return reduce(QRegion.united, parts, QRegion())


def _changes(strokes: Iterable[Stroke]) -> Iterator[Stroke]:
    bars: dict[Stroke, Stroke] = {}
    for stroke in strokes:
        left, top, width, height = stroke.box
        start = stroke._replace(box=(left, top, 0, height))
        if not stroke.is_bar:
            yield stroke
        elif other := bars.pop(start, None):
            short, long = sorted((width, other.box[2]))
            yield stroke._replace(box=(left + short - _END, top, long - short + _END, height))
        else:
            bars[start] = stroke
    yield from bars.values()
