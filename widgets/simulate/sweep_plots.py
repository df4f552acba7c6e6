"""A sweep as a curve with its band, a heat map, or a ranking."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple, Self, TypeAlias

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent

from engine.sim.playtest.estimates import percent, round_numbers
from engine.sim.tuning.question import Goal
from engine.sim.tuning.results import Point, SweepResult, SweptNumber, with_unit
from engine.view.colours import Role
from widgets import theme
from widgets.plots.plot import Plot, show_at

_PERCENTS = [(share, f"{share:.0%}") for share in (0, 0.25, 0.5, 0.75, 1)]
_HELP = "Click a point to open one of its runs, and again for one that went the other way."
_STICKINESS = 4
"""Pixels by which the picked point counts as nearer, since a solve's points lie close together."""
_MOST_TICKS = 8
_LABELLED_CELL = 32, 15
"""The pixels that a cell needs to show its rate."""

_Text: TypeAlias = tuple[str, Role, float, float, tuple[float, float]]
"""With its colour, its place and its anchor."""


class _Scale(NamedTuple):
    """Puts an outcome's values from 0 to 1. A rate has no unit."""

    marks: list[float]
    unit: str | None

    @classmethod
    def of(cls, result: SweepResult, outcome: int, values: Sequence[float]) -> Self:
        if result.is_rate(outcome):
            return cls([0, 1], None)
        return cls(
            round_numbers(min(values, default=0), max(values, default=0)), result.headings[outcome].unit
        )

    def spell(self, value: float) -> str:
        return percent(value) if self.unit is None else with_unit(f"{float(f'{value:.3g}'):g}", self.unit)

    def share(self, value: float) -> float:
        return (value - self.marks[0]) / (self.marks[-1] - self.marks[0])

    def ticks(self) -> Sequence[tuple[float, str]]:
        if self.unit is None:
            return _PERCENTS
        return [(self.share(mark), with_unit(f"{mark:g}", self.unit)) for mark in self.marks]


class SweepPlot(Plot):
    point_picked = Signal(object)

    def __init__(self, name: str, **axes: int) -> None:
        super().__init__(name, _HELP, **axes)
        self.set_margins(2, theme.GAP // 2, theme.GAP + 2, 2)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.places: list[tuple[float, float, Point]] = []
        """Where each point that can be clicked is drawn."""
        self._texts: list[pg.TextItem] = []
        self._picked_point: Point | None = None
        self._clicked = QPointF()

    def show_sweep(self, result: SweepResult, outcome: int, picked: Point | None) -> None:
        self._picked_point = picked
        self._draw(result, outcome, picked)

    @abstractmethod
    def _draw(self, result: SweepResult, outcome: int, picked: Point | None) -> None: ...

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        def distance(place: tuple[float, float, Point]) -> float:
            offset: QPointF = self.pixel_of(*place[:2]) - event.position()
            return math.hypot(offset.x(), offset.y()) - _STICKINESS * (place[2] is self._picked_point)

        super().mouseReleaseEvent(event)
        if self.places and event.button() is Qt.MouseButton.LeftButton:
            # The first click adds a line below the plot, which moves the point from under the pointer.
            is_again = (event.position() - self._clicked).manhattanLength() <= _STICKINESS
            self._clicked, nearest = event.position(), min(self.places, key=distance)[2]
            self.point_picked.emit((is_again and self._picked_point) or nearest)

    def _add_dots(self, fill: Role | None, edge: Role, size: int) -> pg.ScatterPlotItem:
        def paint() -> None:
            dots.setBrush(pg.mkBrush(fill and theme.colour(fill)))
            dots.setPen(pg.mkPen(theme.colour(edge), width=1 if fill else 2))

        dots = pg.ScatterPlotItem(size=size, antialias=True)
        self.addItem(dots)
        self.themed(paint)
        return dots

    def _write(self, texts: Sequence[_Text]) -> None:
        """They replace those of the last call."""
        self._texts += [self.add_text("text", 0, 0, (0, 0)) for _ in texts[len(self._texts) :]]
        for item, (text, role, x, y, anchor) in zip(self._texts, texts, strict=False):
            item.setText(text, theme.colour(role))
            item.setAnchor(anchor)
            item.setPos(x, y)
        for at, item in enumerate(self._texts):
            item.setVisible(at < len(texts))

    def _set_left_ticks(self, ticks: Sequence[tuple[float, str]]) -> None:
        axis = self.getAxis("left")
        widths = (QFontMetrics(axis.style["tickFont"]).horizontalAdvance(text) for _, text in ticks)
        axis.setWidth(max(widths, default=0) + theme.GAP)
        self.set_ticks(left=ticks)

    def _ring(self, ring: pg.ScatterPlotItem, picked: Point | None) -> None:
        ring.setData(pos=[place[:2] for place in self.places if place[2] is picked])


class CurvePlot(SweepPlot):
    def __init__(self) -> None:
        super().__init__("Rate against the value", left=34, bottom=16)
        self._answer = self.add_band("success", 0.16)
        self._band = self.add_curve("accent", 0, fill=0.2, fillLevel="enclosed")
        self._written, self._target = (
            self.add_rule("dim", dashed=True),
            self.add_rule("success", upright=False, dashed=True),
        )
        self._curve = self.add_curve("accent", 2.25)
        self._dots, self._picked = self._add_dots("accent", "sunken", 8), self._add_dots(None, "text", 15)

    def _draw(self, result: SweepResult, outcome: int, picked: Point | None) -> None:
        (number,), (axis,) = result.numbers, result.question.axes
        readings = result.readings(outcome)
        scale = _Scale.of(result, outcome, [end for each in readings.values() for end in each.interval])
        points = sorted(readings, key=lambda point: point.value)
        xs, shares = [point.value for point in points], [scale.share(readings[p].value) for p in points]
        lows, highs = ([scale.share(readings[point].interval[end]) for point in points] for end in (0, 1))
        self.places = list(zip(xs, shares, points, strict=True))
        self._set_left_ticks(scale.ticks())
        self._band.setData(np.array([*xs, *xs[::-1]]), np.array([*lows, *highs[::-1]]))
        self._curve.setData(np.array(xs), np.array(shares))
        self._dots.setData(xs, shares)
        self._ring(self._picked, picked)
        margin = (axis.high - axis.low) * 0.04 or 1
        self.setRange(xRange=(axis.low - margin, axis.high + margin), yRange=(-0.05, 1.14), padding=0)
        self.set_ticks(bottom=[(value, number.spell(value)) for value in round_numbers(axis.low, axis.high)])
        is_solving = result.question.goal is Goal.SOLVE and outcome == result.outcome
        show_at(self._target, result.question.target if is_solving else None)
        self._answer.setVisible(is_solving and result.solution is not None)
        if result.solution:
            self._answer.setRegion(result.solution.interval)
        is_inside = axis.low <= number.written <= axis.high
        show_at(self._written, number.written if is_inside else None)
        side = float(number.written > (axis.low + axis.high) / 2)
        self._write(
            [(f"now {number.spell(number.written)}", "dim", number.written, 1.14, (side, 0))] * is_inside
        )


class HeatPlot(SweepPlot):
    def __init__(self) -> None:
        super().__init__("Rate against two values", left=40, bottom=16)
        self._image = pg.ImageItem()
        self.addItem(self._image)
        self._picked = self.add_curve("text", 2)

    def _draw(self, result: SweepResult, outcome: int, picked: Point | None) -> None:
        xs, ys = (sorted({point.values[axis][1] for point in result.points}) for axis in range(2))
        if not xs:
            return
        colours = np.zeros((len(xs), len(ys), 4), np.uint8)
        readings, texts = result.readings(outcome), list[_Text]()
        scale = _Scale.of(result, outcome, [each.value for each in readings.values()])
        self.places = [
            (xs.index(p.values[0][1]), ys.index(p.values[1][1]), p) for p in result.points if p.runs
        ]
        has_room = (
            self.width() - 50 >= len(xs) * _LABELLED_CELL[0]
            and self.height() - 40 >= len(ys) * _LABELLED_CELL[1]
        )
        for x, y, point in self.places:
            reading = readings.get(point)
            share, text = (scale.share(reading.value), scale.spell(reading.value)) if reading else (0, "none")
            colour = theme.blend("raised", "accent", share) if reading else theme.colour("sunken")
            colours[int(x), int(y)] = colour.red(), colour.green(), colour.blue(), colour.alpha()
            role: Role = "on_accent" if share > 0.6 else "text" if reading else "dim"
            texts += [(text, role, x, y, (0.5, 0.5))] * has_room
        self._image.setImage(colours, levels=(0, 255))
        self._image.setRect(QRectF(-0.5, -0.5, len(xs), len(ys)))
        top, across, up = len(ys) - 0.5 + len(ys) * 0.1, *result.numbers
        self.setRange(xRange=(-0.5, len(xs) - 0.5), yRange=(-0.5, top), padding=0)
        self.set_ticks(bottom=_ticks(xs, across))
        self._set_left_ticks(_ticks(ys, up))
        titles = [(f"↑ {up.title}", -0.5, (0, 0)), (f"{across.title} →", len(xs) - 0.5, (1, 0))]
        self._write([*texts, *((text, "dim", x, top, anchor) for text, x, anchor in titles)])
        square = np.array([(-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)]) * 0.47
        outline = [corner + place[:2] for place in self.places if place[2] is picked for corner in square]
        self._picked.setData(*np.reshape(outline, (-1, 2)).T)


class RankPlot(SweepPlot):
    def __init__(self) -> None:
        super().__init__("How far each number moves the rate", bottom=16)
        self._bars = pg.BarGraphItem(x0=[0], x1=[0], y=[0], height=0, pen=pg.mkPen(None))
        self.addItem(self._bars)
        self._dots, self._picked = self._add_dots("text", "sunken", 8), self._add_dots(None, "text", 15)
        self.set_ticks(bottom=_PERCENTS)

    def _draw(self, result: SweepResult, outcome: int, picked: Point | None) -> None:
        influences, texts = result.influences(outcome), list[_Text]()
        self.places = [
            (point.rate(outcome).share, -row, point)
            for row, each in enumerate(influences)
            for point in (each.lowest, each.highest)
        ]
        for row, (number, lowest, highest, effect, is_clear) in enumerate(influences):
            ends = f"{number.spell(lowest.value)} → {number.spell(highest.value)}"
            words = "no effect" if not effect else ends if is_clear else f"{ends}, within chance"
            texts.append(
                (f"{number.title}   {words}", "text" if is_clear else "dim", -0.03, 0.14 - row, (0, 1))
            )
        xs, ys = [place[0] for place in self.places], [place[1] for place in self.places]
        self._bars.setVisible(bool(xs))
        if xs:
            brushes = [theme.colour("accent" if each.is_clear else "faint") for each in influences]
            self._bars.setOpts(x0=xs[::2], x1=xs[1::2], y=ys[::2], height=0.22, brushes=brushes)
        self._dots.setData(xs, ys)
        self._ring(self._picked, picked)
        self._write(texts)
        self.setRange(xRange=(-0.05, 1.05), yRange=(0.6 - max(len(result.numbers), 3), 0.7), padding=0)


def _ticks(values: Sequence[float], number: SweptNumber) -> list[tuple[float, str]]:
    ticks = [(float(at), number.spell(float(f"{value:.4g}"))) for at, value in enumerate(values)]
    return ticks[:: math.ceil(len(values) / _MOST_TICKS)]


def plot_for(result: SweepResult) -> type[CurvePlot | HeatPlot | RankPlot]:
    return (
        RankPlot if result.question.goal is Goal.RANK else CurvePlot if len(result.numbers) == 1 else HeatPlot
    )
