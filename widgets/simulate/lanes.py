"""A lane for each agent and each plot, under a ruler that scrubs."""

import math
from bisect import bisect_right
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip, QWidget

from engine.editor.simulate.colours import StateColours
from engine.editor.simulate.describe import lane_names, moment_in_words
from engine.editor.simulate.forecast import Forecaster
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.plots import Plots
from engine.editor.simulate.stuck import StuckCauses
from engine.editor.simulate.time_window import TimeWindow
from engine.editor.stage.editor import StageEditor
from engine.editor.stage.items import ENTITY, StageItem
from engine.ogt.problems import Problem
from engine.project.session import Session
from engine.sim.frames.source import RunSource
from engine.sim.history.rows import Kind
from engine.sim.history.timeline import Timeline
from widgets import theme
from widgets.parts import follow, holding, row, tip
from widgets.simulate.live import keep_fresh
from widgets.simulate.timeline_painting import Strip

if TYPE_CHECKING:
    from widgets.simulate.plot_lane import PlotLane

NAMES_WIDTH = 168
RULER_HEIGHT = 28
LANE_HEIGHT = 46
COMPACT_HEIGHT = 23
"""Of an agent's lane, while the lanes do not all fit."""

_AXIS_WIDTH = 52
_CROSS_WIDTH = 22
_GHOST_HEIGHT = 3
_WHEEL_NOTCH = 120
_TIP_PIXELS = 5


class Lane(NamedTuple):
    name: str
    is_plot: bool = False


class Lanes(QAbstractScrollArea):
    """Drag to scrub, Ctrl and the wheel to zoom, Shift and the wheel (or the middle button) to pan."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._causes = session.model(StuckCauses)
        self.setAccessibleName("Timeline")
        self.setFrameShape(self.Shape.NoFrame)
        self._session, self._stage_editor = session, session.model(StageEditor)
        self._run, self._colours = session.model(SimulationModel), session.model(StateColours)
        self._forecaster, self._plots = session.model(Forecaster), session.model(Plots)
        self.shown = TimeWindow()
        if span := session.view_state.keep("timeline", float, lambda: self.shown.span):
            self.shown.zoom(span / self.shown.span, 0)
        self.plot_lanes: dict[str, PlotLane] = {}
        self._plot_sheet = QWidget(self.viewport())
        self._plot_sheet.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._plot_sheet.setStyleSheet("background: transparent")
        self.lanes: list[Lane] = []
        self._agents: list[Lane] = []
        self._plot_count, self._agent_height = 0, LANE_HEIGHT
        self._drag_x = 0.0
        self._parting: int | None = None
        self._warnings: list[Problem] = []
        run = self._run
        follow(self, run.rebuilt, self._list_agents)
        follow(self, run.ticked, self._follow_cursor)
        follow(self, session.selection.entity_changed, self._scroll_to_selection)
        changes = (
            run.ticked,
            run.rebuilt,
            run.history_changed,
            self._plots.changed,
            theme.changed,
            self._forecaster.changed,
            run.transport_changed,
        )
        keep_fresh(self, session, self.refresh, *changes)
        self._list_agents()
        self._follow_cursor()

    def put_in_corner(self, *tools: QWidget | None) -> None:
        """Above the names, where the ruler leaves room."""
        corner = holding(row(*tools, margin=1, gap=0))
        corner.setParent(self)
        corner.setGeometry(0, 0, NAMES_WIDTH, RULER_HEIGHT)

    def _list_agents(self) -> None:
        self._agents = [Lane(name) for name in lane_names(self._run.stage)] if self._run.stage else []

    def refresh(self) -> None:
        plots = self._run.timeline.series if self._run.timeline else ()
        self.lanes = [*(Lane(path, is_plot=True) for path in plots), *self._agents]
        self._parting = self._run.source.parting_tick if self._run.source else None
        self._warnings = self._run.source.warnings if self._run.source else []
        bar, room = self.verticalScrollBar(), self.viewport().height() - RULER_HEIGHT
        self._plot_count = len(plots)
        self._agent_height = LANE_HEIGHT if len(self.lanes) * LANE_HEIGHT <= room else COMPACT_HEIGHT
        bar.setRange(0, max(self._offset_of(len(self.lanes)) - room, 0))
        bar.setPageStep(room)
        bar.setSingleStep(LANE_HEIGHT // 3)
        self._redraw()

    def _redraw(self) -> None:
        series = self._run.timeline.series if self._run.timeline else {}
        for path in self.plot_lanes.keys() - series.keys():
            self.plot_lanes.pop(path).deleteLater()
        self._plot_sheet.setGeometry(
            self.viewport().rect().adjusted(NAMES_WIDTH - _AXIS_WIDTH, RULER_HEIGHT, 0, 0)
        )
        for index, (path, log) in enumerate(series.items()):
            if path not in self.plot_lanes:
                from widgets.simulate.plot_lane import PlotLane  # pyqtgraph is slow to import

                self.plot_lanes[path] = PlotLane(self._plot_sheet, path, _AXIS_WIDTH)
                self.plot_lanes[path].show()
            plot = self.plot_lanes[path]
            plot.setGeometry(0, self._top_of(index) - RULER_HEIGHT, self._plot_sheet.width(), LANE_HEIGHT)
            if plot.geometry().intersects(self._plot_sheet.rect()):
                first, last = self.shown.first - 1, self.shown.last + 1
                past, forecast = log.between(first, last), self._forecaster.forecast
                ahead = forecast.series.get(path) if forecast else None
                future = ahead.between(max(first, self._run.last_tick), last) if ahead else past[:0]
                plot.show_readings(past, future, self.shown)
        self.viewport().update()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._redraw()

    def _follow_cursor(self) -> None:
        self.shown.reveal(self._run.tick)

    def _scroll_to_selection(self) -> None:
        if (lane := Lane(self._session.selection.entity or "")) in self.lanes:
            bar, top = self.verticalScrollBar(), self._offset_of(self.lanes.index(lane))
            bar.setValue(min(max(bar.value(), top + self._agent_height - bar.pageStep()), top))
        self.viewport().update()

    def zoom(self, factor: float, about: float | None = None) -> None:
        self.shown.zoom(factor, self.shown.share_of(self._run.tick) if about is None else about)
        self._redraw()

    def fit(self) -> None:
        self.shown.fit(self._run.first_tick, self._run.last_tick)
        self._redraw()

    def _share_at(self, x: float) -> float:
        return (x - NAMES_WIDTH) / max(self.viewport().width() - NAMES_WIDTH, 1)

    def _offset_of(self, index: int) -> int:
        plots = min(index, self._plot_count)
        return plots * LANE_HEIGHT + (index - plots) * self._agent_height

    def _top_of(self, index: int) -> int:
        return RULER_HEIGHT + self._offset_of(index) - self.verticalScrollBar().value()

    def _index_at(self, y: int) -> int:
        """The number of lanes, if it is below the last."""
        return bisect_right(range(1, len(self.lanes) + 1), y, key=self._top_of)

    def lane_at(self, point: QPoint) -> Lane | None:
        index = self._index_at(point.y())
        return self.lanes[index] if point.y() > RULER_HEIGHT and index < len(self.lanes) else None

    def paintEvent(self, event: QPaintEvent) -> None:
        whole, run = QRectF(self.viewport().rect()), self._run
        area = whole.adjusted(NAMES_WIDTH, 0, 0, 0)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
            painter.fillRect(area.adjusted(0, RULER_HEIGHT, 0, 0), theme.colour("sunken"))
            if (source := run.source) is None:
                painter.setPen(theme.colour("dim"))
                painter.drawText(
                    area, Qt.AlignmentFlag.AlignCenter, "A lane for each agent appears once a stage runs."
                )
                return
            is_compact, timeline = self._agent_height == COMPACT_HEIGHT, source.timeline
            strip = Strip(painter, self.shown, area, self._colours.role, is_compact)
            painter.setClipRect(area)
            painter.fillRect(
                strip.band(run.first_tick, run.last_tick, RULER_HEIGHT - 2, 2), theme.colour("accent", 0.6)
            )
            strip.ruler(timeline.rate, RULER_HEIGHT)
            strip.gaps(source.gaps, RULER_HEIGHT)
            for index in range(
                self._index_at(RULER_HEIGHT), min(self._index_at(self.height()) + 1, len(self.lanes))
            ):
                painter.setClipRect(whole.adjusted(0, RULER_HEIGHT, 0, 0))
                self._paint_name(painter, timeline, self.lanes[index], self._top_of(index))
                painter.setClipRect(area.adjusted(0, RULER_HEIGHT, 0, 0))
                if not self.lanes[index].is_plot:
                    self._paint_lane(strip, source, self.lanes[index].name, self._top_of(index))
            painter.setClipRect(area.adjusted(-1, 0, 0, 0))
            self._paint_moments(painter, strip, source)

    def _paint_name(self, painter: QPainter, timeline: Timeline, lane: Lane, top: int) -> None:
        height = LANE_HEIGHT if lane.is_plot else self._agent_height
        box, lines = QRectF(0, top, NAMES_WIDTH, height), [lane.name]
        inside = box.adjusted(theme.GAP, 0, -2, 0)
        if lane.is_plot and (log := timeline.series.get(lane.name)):
            latest = log.between(0, self._run.tick)["value"][-1:].tolist()
            lines = [*lane.name.split(".", 1), *("none" if math.isnan(it) else f"{it:.5g}" for it in latest)]
            inside = box.adjusted(_CROSS_WIDTH, 0, -_AXIS_WIDTH / 2, 0)
            theme.icon("close", "dim").paint(painter, 5, top, _CROSS_WIDTH - 10, LANE_HEIGHT)
        elif lane.name == self._session.selection.entity:
            painter.fillRect(box, theme.colour("selected"))
        painter.fillRect(QRectF(0, box.bottom() - 1, self.width(), 1), theme.colour("line", 0.5))
        painter.setPen(theme.colour("accent" if lane.is_plot else "text"))
        elide, width = painter.fontMetrics().elidedText, int(inside.width())
        text = "\n".join(elide(line, Qt.TextElideMode.ElideMiddle, width) for line in lines)
        painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter, text)

    def _paint_lane(self, strip: Strip, source: RunSource, name: str, top: int) -> None:
        strip.lane(source.timeline, name, top)
        if self._forecaster.forecast:
            strip.lane(self._forecaster.forecast, name, top, after=self._run.last_tick + 1, strength=0.4)
        if self._parting is not None and (ghost := source.ghost):
            ticks = max(strip.ticks[0], self._parting), strip.ticks[1]
            spans = ghost.spans(name, Kind.STATE, *ticks) or ghost.spans(name, Kind.NODE, *ticks)
            parted = [span._replace(start=max(span.start, self._parting)) for span in spans]
            strip.spans(parted, top + self._agent_height - _GHOST_HEIGHT - 1, _GHOST_HEIGHT, 0.8)
        strip.warnings((it.tick or 0 for it in self._warnings if it.entity == name), top + 1)

    def _paint_moments(self, painter: QPainter, strip: Strip, source: RunSource) -> None:
        for x in {round(strip.x(recorded.tick)) for recorded in self._session.model(RecordedInputs).all}:
            painter.fillRect(QRectF(x - 1, RULER_HEIGHT - 7, 3, 7), theme.colour("green"))
        if self._parting is not None and source.ghost:
            strip.rule(self._parting, "pink", Qt.PenStyle.DashLine)
        strip.rule(source.tick, "accent")
        strip.warnings((it.tick or 0 for it in self._warnings), RULER_HEIGHT - 13)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()
        if not self.plot_lanes:
            self._scroll_to_selection()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag_x, lane = event.position().x(), self.lane_at(event.position().toPoint())
        if event.button() is Qt.MouseButton.LeftButton and lane:
            if not lane.is_plot:
                self._stage_editor.select(StageItem(ENTITY, lane.name))
            elif self._drag_x < _CROSS_WIDTH:
                self._plots.remove(lane.name)
        if event.position().x() >= NAMES_WIDTH:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if event.buttons() & Qt.MouseButton.LeftButton and self._drag_x >= NAMES_WIDTH:
            self._forecaster.scrub(self.shown.tick_at(self._share_at(x)))
        elif event.buttons() & Qt.MouseButton.MiddleButton:
            self.shown.pan(self._share_at(self._drag_x) - self._share_at(x))
            self._drag_x = x
        self._redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        across, down = event.angleDelta().x() / _WHEEL_NOTCH, event.angleDelta().y() / _WHEEL_NOTCH
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier or event.position().y() < RULER_HEIGHT:
            self.zoom(0.8**down, max(self._share_at(event.position().x()), 0))
        elif across or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.shown.pan(-(across or down) / 10)
            self._redraw()
        else:
            super().wheelEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        lane, x = self.lane_at(event.pos()), event.pos().x()
        words = ""
        if lane and x < NAMES_WIDTH:
            words = f"Remove the plot of {lane.name}" if lane.is_plot and x < _CROSS_WIDTH else lane.name
        elif self._run.source and x >= NAMES_WIDTH:
            first, last = (
                self.shown.tick_at(self._share_at(x + side)) for side in (-_TIP_PIXELS, _TIP_PIXELS)
            )
            words = moment_in_words(
                self._run.source, lane.name if lane else None, first, last, self._causes.cause
            )
        QToolTip.showText(event.globalPos(), tip(words), self)
        return True
