"""A plotted key or field, laid over its lane of the timeline."""

import numpy as np
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from engine.arrays import Array, Table
from engine.editor.simulate.time_window import TimeWindow
from widgets.plots.plot import Plot

_PADDING = 0.22
"""The share of the values' range kept above and below them, which leaves room for the axis's digits."""


class PlotLane(Plot):
    def __init__(self, parent: QWidget, path: str, axis_width: int) -> None:
        super().__init__(path, left=axis_width)
        self.setParent(parent)
        self.getAxis("left").setStyle(hideOverlappingLabels=False)
        self.curve = self.add_curve("accent", 1, connect="finite")
        self.forecast = self.add_curve("accent", 1, connect="finite")
        self.forecast.setOpacity(0.45)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        """It is clear, so that the timeline's grid and cursor show through it."""

    def show_readings(self, past: Table, forecast: Table, window: TimeWindow) -> None:
        values = np.concatenate([past["value"], forecast["value"]]).astype(float)
        known = values[np.isfinite(values)]
        ends = sorted({known.min(), known.max()}) if len(known) else []
        self.set_ticks(left=[(end, f"{end:.4g}") for end in ends])
        low, high = (ends[0], ends[-1]) if ends else (0, 0)
        room = (high - low) * _PADDING or max(abs(low), 1)
        self.setRange(xRange=(window.first, window.last), yRange=(low - room, high + room), padding=0)
        self.curve.setData(*self._points(past), connect="finite")
        self.forecast.setData(*self._points(forecast), connect="finite")

    def _points(self, readings: Table) -> tuple[Array, Array]:
        ticks, values = readings["tick"], readings["value"].astype(float)
        if (stride := len(values) // max(self.width(), 1)) > 2:  # a pixel shows the range of its ticks
            starts = np.arange(0, len(values), stride)
            extremes = [each.reduceat(values, starts) for each in (np.fmin, np.fmax)]
            ticks, values = ticks[starts].repeat(2), np.column_stack(extremes).ravel()
        return ticks, values
