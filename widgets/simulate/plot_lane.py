"""A plotted key or field, laid over its lane of the timeline."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.arrays import Table
from engine.editor.simulate.time_window import TimeWindow
from widgets import theme

_PADDING = 0.22
"""The share of the values' range kept above and below them, which leaves room for the axis's digits."""


class PlotLane(pg.PlotWidget):
    """It is clear and takes no clicks, so the timeline's grid shows through it and drags still scrub."""

    def __init__(self, parent: QWidget, axis_width: int) -> None:
        super().__init__(parent, background=None, enableMenu=False)
        self.setStyleSheet("background: transparent; border: none")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hideAxis("bottom")
        self.hideButtons()
        self.plotItem.layout.setContentsMargins(0, 0, 0, 0)
        self._axis = self.getAxis("left")
        self._axis.setWidth(axis_width)
        self._axis.setStyle(
            tickFont=theme.font(theme.SMALL_TEXT_PIXELS - 1), tickLength=3, hideOverlappingLabels=False
        )
        self.curve = self.plot(connect="finite", antialias=True, autoDownsample=True, downsampleMethod="peak")

    def show_readings(self, readings: Table, window: TimeWindow) -> None:
        values = readings["value"].astype(float)
        known = values[np.isfinite(values)]
        ends = sorted({known.min(), known.max()}) if len(known) else []
        self._axis.setPen(theme.colour("line"))
        self._axis.setTextPen(theme.colour("dim"))
        self._axis.setTicks([[(end, f"{end:.4g}") for end in ends]])
        low, high = (ends[0], ends[-1]) if ends else (0, 0)
        room = (high - low) * _PADDING or max(abs(low), 1)
        self.setRange(xRange=(window.first, window.last), yRange=(low - room, high + room), padding=0)
        self.curve.setData(readings["tick"], values, pen=theme.colour("accent"))
