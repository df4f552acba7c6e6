"""A pyqtgraph plot in the window's theme."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QWheelEvent
from PySide6.QtWidgets import QSizePolicy

from engine.view.colours import Role
from widgets import theme
from widgets.parts import describe, follow

Tint: TypeAlias = Role | Callable[[], Role]
"""A function is asked again at each `recolour`."""
Ticks: TypeAlias = Iterable[tuple[float, str]]

_FONT_PIXELS = theme.SMALL_TEXT_PIXELS - 1
_GRID_ALPHA = 110


def _role(tint: Tint) -> Role:
    return tint() if callable(tint) else tint


class Plot(pg.PlotWidget):
    """Its range is its owner's to set: pyqtgraph's own menu, panning and zooming are off.

    `axes` gives the thickness, in pixels, of each side that has one.
    What the `add_` methods make follows the theme.
    """

    def __init__(self, name: str, help_text: str = "", **axes: int) -> None:
        super().__init__(background=None, enableMenu=False)
        self._painters: list[Callable[[], object]] = []
        self.setStyleSheet("QGraphicsView { background: transparent; border: none }")
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # a cached background would miss a change of theme
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)
        self.set_margins(0, 0, 0, 0)
        for side in ("left", "right", "top", "bottom"):
            self.showAxis(side, side in axes)
        for side, thickness in axes.items():
            self._style_axis(self.getAxis(side), thickness)
        describe(self, name, help_text)
        follow(self, theme.changed, self.recolour)

    def _style_axis(self, axis: pg.AxisItem, thickness: int) -> None:
        def paint() -> None:
            axis.setPen(None)
            axis.setTickPen(theme.colour("line"))
            axis.setTextPen(theme.colour("dim"))

        axis.setStyle(
            tickFont=theme.font(_FONT_PIXELS), tickTextOffset=1, maxTickLevel=0, tickAlpha=_GRID_ALPHA
        )
        axis.setGrid(255)
        axis.setZValue(-1000)
        (axis.setWidth if axis.orientation in ("left", "right") else axis.setHeight)(thickness)
        self.themed(paint)

    def set_margins(self, left: int, top: int, right: int, bottom: int) -> None:
        self.plotItem.layout.setContentsMargins(left, top, right, bottom)

    def set_ticks(self, **ticks: Ticks) -> None:
        """By side, the places and texts that replace an axis's own."""
        for side, marks in ticks.items():
            self.getAxis(side).setTicks([list(marks)])

    def themed(self, paint: Callable[[], object]) -> None:
        """Set an item's colours now, and again whenever they may have changed."""
        self._painters.append(paint)
        paint()

    def recolour(self) -> None:
        for paint in self._painters:
            paint()

    def add_curve(
        self, tint: Tint, width: float = 1.75, *, fill: float = 0.0, dashed: bool = False, **options: Any
    ) -> pg.PlotCurveItem:
        """`fill` is the opacity of the area between it and its `fillLevel`. A width of 0 draws only that."""

        def paint() -> None:
            curve.setPen(_pen(tint, width, dashed) if width else pg.mkPen(None))
            curve.setBrush(theme.colour(_role(tint), fill) if fill else None)

        curve = pg.PlotCurveItem(**{"antialias": True, "fillLevel": 0 if fill else None, **options})
        self.addItem(curve)
        self.themed(paint)
        return curve

    def add_rule(self, tint: Tint, *, upright: bool = True, dashed: bool = False) -> pg.InfiniteLine:
        """A line right across. It is hidden until `show_at` places it."""
        rule = pg.InfiniteLine(angle=90 if upright else 0)
        rule.hide()
        self.addItem(rule)
        self.themed(lambda: rule.setPen(_pen(tint, 1, dashed)))
        return rule

    def add_band(self, tint: Tint, opacity: float) -> pg.LinearRegionItem:
        """A shade between two places along the bottom."""
        band = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        self.addItem(band)
        self.themed(lambda: band.setBrush(theme.colour(_role(tint), opacity)))
        return band

    def add_text(
        self, tint: Tint, x: float, y: float, anchor: tuple[float, float], ground: Role | None = None
    ) -> pg.TextItem:
        """`anchor` is the point of the text that stands there, in shares from its top left."""

        def paint() -> None:
            text.fill = pg.mkBrush(ground and theme.colour(ground, 0.85))
            text.setColor(theme.colour(_role(tint)))

        text = pg.TextItem(anchor=anchor)
        text.setFont(theme.font(_FONT_PIXELS))
        text.textItem.document().setDocumentMargin(2)
        text.setPos(x, y)
        self.addItem(text)
        self.themed(paint)
        return text

    def pixel_of(self, x: float, y: float) -> QPointF:
        return self.getViewBox().mapViewToScene(QPointF(x, y))

    def place_at(self, pixel: QPointF) -> QPointF:
        return self.getViewBox().mapSceneToView(pixel)

    def sizeHint(self) -> QSize:
        return self.minimumSize()  # pyqtgraph asks for 600 × 480

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("sunken"))
        painter.drawRoundedRect(self.viewport().rect(), theme.RADIUS, theme.RADIUS)
        painter.restore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the panel around it scrolls


def show_at(rule: pg.InfiniteLine, place: float | None) -> None:
    rule.setVisible(place is not None)
    if place is not None:
        rule.setValue(place)


def _pen(tint: Tint, width: float, dashed: bool) -> Any:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return pg.mkPen(theme.colour(_role(tint)), width=width, style=style)
