"""A score's curve, with a handle at each end and a dot at the agent's present input."""

import numpy as np
import pyqtgraph as pg

from engine.ai.curves import score_at, shown_range
from engine.ai.node import Factor, Score
from engine.editor.behaviour.marks import factor_note
from engine.editor.behaviour.score_bindings import dragged
from widgets import theme
from widgets.plots.handles import HandlePlot, PlotHandle
from widgets.plots.plot import show_at

_POINTS = 160
_HEIGHT = 116


class ScorePlot(HandlePlot):
    def __init__(self) -> None:
        help_text = "The score for each input. Drag the two rings; the amber dot is the agent's input now."
        super().__init__("Score curve", help_text, "accent", left=26, bottom=16)
        self.score: Score | None = None
        self._across = 0.0, 1.0
        self._curve, self._rule = self.add_curve("accent", fill=0.12), self.add_rule("running", dashed=True)
        self.present = pg.ScatterPlotItem(size=8, pen=pg.mkPen(None))
        self._note = self.add_text("running", 0, 0, (0, 0), "sunken")
        self.addItem(self.present)
        self.present.setZValue(12)
        self.themed(lambda: self.present.setBrush(theme.colour("running")))
        self.set_margins(2, 6, 10, 2)
        self.set_ticks(left=[(0, "0"), (0.5, "0.5"), (1, "1")])
        self.setFixedHeight(_HEIGHT)
        self.released.connect(lambda: self.score and self.show_score(self.score))

    def show_score(self, score: Score) -> None:
        self.score = score
        if not self.drag:  # the axis stands still under the pointer
            self._across = shown_range(score)
        left, right = self._across
        self.setRange(xRange=self._across, yRange=(-0.08, 1.08), padding=0)
        self.set_ticks(
            bottom=[(at, f"{at:.4g}") for at in {score.low, (score.low + score.high) / 2, score.high}]
        )
        inputs = np.linspace(left, right, _POINTS)
        self._curve.setData(inputs, score_at(score, inputs))
        self.show_handles(
            {"low": self._handle("low", "From", score.low), "high": self._handle("high", "To", score.high)}
        )

    def _handle(self, end: str, title: str, at: float) -> PlotHandle:
        assert self.score
        span = self._across[1] - self._across[0]
        return PlotHandle(
            at, float(score_at(self.score, at)), lambda x, _: {end: dragged(x, span)}, f"{title} {at:g}"
        )

    def show_reading(self, factor: Factor | None) -> None:
        """An input beyond the axis is drawn at its end."""
        left, right = self._across
        at = None if factor is None or factor.input is None else min(max(factor.input, left), right)
        show_at(self._rule, at)
        self._note.setVisible(factor is not None)
        self.present.setData(*(([at], [factor.value]) if factor and at is not None else ([], [])))
        if factor:
            x = left if at is None else at
            self._note.setText(factor_note(factor))
            self._note.setAnchor((1.05 if x > (left + right) / 2 else -0.05, 0.5))
            self._note.setPos(x, 0.15 if factor.value > 0.5 else 0.85)
