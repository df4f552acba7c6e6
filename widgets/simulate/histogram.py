"""One measure over seeds."""

import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from engine.sim.playtest.estimates import Bin, Distribution
from widgets import theme
from widgets.plots.plot import Plot

_BAR_SHARE = 0.9
_HEADROOM = 1.3


class Histogram(Plot):
    seed_picked = Signal(object)

    def __init__(self) -> None:
        super().__init__(
            "Histogram", "How many seeds gave each value. Click a bar to open one.", left=24, bottom=14
        )
        self.set_margins(0, 2, theme.GAP, 2)
        self._bins: list[Bin] = []
        self._bars = pg.BarGraphItem(x=[0], height=[0], width=0)
        self.addItem(self._bars)
        self.themed(lambda: self._bars.setOpts(brush=theme.colour("accent"), pen=pg.mkPen(None)))
        self._title = self.add_text("text", 0, 0, (0, 0))

    def show_measure(self, measure: Distribution) -> None:
        self._bins = bins = measure.bins or [Bin(0, 1, [])]
        low, high, counts = bins[0].low, bins[-1].high, [len(each.seeds) for each in bins]
        middles, width = [(each.low + each.high) / 2 for each in bins], (high - low) / len(bins)
        self._bars.setOpts(x=middles, height=counts, width=width * _BAR_SHARE)
        top = max(*counts, 1)
        self.setRange(xRange=(low, high), yRange=(0, top * _HEADROOM), padding=0)
        shown = measure.ticks if measure.values else []
        self.set_ticks(left=[(top, str(top))], bottom=[(x, f"{x:g} {measure.unit}".strip()) for x in shown])
        self._title.setText(measure.measure.removeprefix("measure "))
        self._title.setPos(low, top * _HEADROOM)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        x = self.place_at(event.position()).x()
        seeds = next((each.seeds for each in self._bins if each.low <= x < each.high), None)
        if seeds and event.button() is Qt.MouseButton.LeftButton:
            self.seed_picked.emit(seeds[0])
