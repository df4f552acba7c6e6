"""A plot whose settings are changed by dragging dots on it."""

import math
from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple, TypeAlias

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from widgets import theme
from widgets.plots.plot import Plot, Tint

Move: TypeAlias = Callable[[float, float], Mapping[str, Any]]
"""Returns the settings that would put a handle at a place."""

_REACH = 14
_DIAMETER = 10


class PlotHandle(NamedTuple):
    x: float
    y: float
    move: Move
    text: str
    """Shown while the pointer is on it."""


class HandlePlot(Plot):
    """A drag only reports settings. The handle moves when the owner shows what came of them."""

    edited = Signal(object, object)
    """The settings that changed, and the drag that they belong to."""
    released = Signal()

    def __init__(self, name: str, help_text: str, tint: Tint, **axes: int) -> None:
        super().__init__(name, help_text, **axes)
        self.handles: Mapping[Hashable, PlotHandle] = {}
        self.drag: Hashable = None
        self._near: Hashable = None
        self._tint, self._dots = tint, pg.ScatterPlotItem(size=_DIAMETER, antialias=True)
        self._label = self.add_text("text", 0, 0, (0.5, 1), "hover")
        box = self.getViewBox()
        box.setFlag(box.GraphicsItemFlag.ItemClipsChildrenToShape, False)  # a dot on the edge stays whole
        self.addItem(self._dots)
        self._dots.setZValue(10)
        self._label.setZValue(11)
        self.themed(self._draw_handles)

    def show_handles(self, handles: Mapping[Any, PlotHandle]) -> None:
        self.handles = handles
        self._draw_handles()

    def _draw_handles(self) -> None:
        self._dots.setData(
            [handle.x for handle in self.handles.values()],
            [handle.y for handle in self.handles.values()],
            pen=pg.mkPen(theme.colour(self._tint() if callable(self._tint) else self._tint), width=2),
            brush=[
                pg.mkBrush(theme.colour("text" if key == self._near else "sunken")) for key in self.handles
            ],
        )
        near = self.handles.get(self._near)
        self._label.setVisible(near is not None)
        if near:
            at = self.pixel_of(near.x, near.y)
            self._label.setText(near.text)
            self._label.setAnchor((at.x() / self.width(), -0.5 if at.y() < 2 * _REACH else 1.5))
            self._label.setPos(near.x, near.y)

    def _hover(self, pixel: QPointF | None) -> None:
        gaps = {
            key: math.dist(self.pixel_of(handle.x, handle.y).toTuple(), pixel.toTuple())
            for key, handle in self.handles.items()
            if pixel is not None
        }
        near = min((key for key in gaps if gaps[key] <= _REACH), key=gaps.__getitem__, default=None)
        if near != self._near:
            self._near = near
            self.viewport().setCursor(
                Qt.CursorShape.ArrowCursor if near is None else Qt.CursorShape.OpenHandCursor
            )
            self._draw_handles()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._hover(event.position())
        self.drag = (
            object() if self._near is not None and event.button() is Qt.MouseButton.LeftButton else None
        )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.drag and (handle := self.handles.get(self._near)):
            at, (across, up) = self.place_at(event.position()), self.viewRange()
            x, y = (min(max(value, low), high) for value, (low, high) in ((at.x(), across), (at.y(), up)))
            self.edited.emit(handle.move(x, y), self.drag)
        else:
            self._hover(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.drag = None
        self.released.emit()

    def leaveEvent(self, event: QEvent) -> None:
        if not self.drag:
            self._hover(None)
