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
from widgets.simulate.timeline_painting import ICON_SIZE, Strip
from widgets.strokes import Stroke, difference, paint_strokes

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
_NO_RUN = "A lane for each agent appears once a stage runs."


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
        self._strokes: list[Stroke] = []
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
        before, self._strokes = self._strokes, self._lay_out()
        self.viewport().update(difference(before, self._strokes))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._redraw()

    def _follow_cursor(self) -> None:
        self.shown.reveal(self._run.tick, leaps=self._run.playing)

    def _scroll_to_selection(self) -> None:
        if (lane := Lane(self._session.selection.entity or "")) in self.lanes:
            bar, top = self.verticalScrollBar(), self._offset_of(self.lanes.index(lane))
            bar.setValue(min(max(bar.value(), top + self._agent_height - bar.pageStep()), top))
        self._redraw()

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
        with QPainter(self.viewport()) as painter:
            paint_strokes(painter, self._strokes, event.region())

    def _lay_out(self) -> list[Stroke]:
        area, run = QRectF(self.viewport().rect()).adjusted(NAMES_WIDTH, 0, 0, 0), self._run
        strip = Strip(self.shown, area, self._colours.role, self._agent_height == COMPACT_HEIGHT)
        under_ruler = NAMES_WIDTH, RULER_HEIGHT, area.width(), area.height() - RULER_HEIGHT
        strip.fill(under_ruler, "sunken")
        if (source := run.source) is None:
            strip.text((NAMES_WIDTH + 2 * theme.GAP, RULER_HEIGHT, area.width(), LANE_HEIGHT), _NO_RUN, "dim")
            return strip.strokes
        strip.clip_to_time()
        strip.fill(strip.band(run.first_tick, run.last_tick, RULER_HEIGHT - 2, 2), "accent", 0.6)
        strip.ruler(source.timeline.rate, RULER_HEIGHT)
        strip.gaps(source.gaps, RULER_HEIGHT)
        seen = range(len(self.lanes))[self._index_at(RULER_HEIGHT) : self._index_at(self.height()) + 1]
        strip.clip = 0, RULER_HEIGHT, area.right(), area.height()
        for index in seen:
            self._add_name(strip, source.timeline, self.lanes[index], self._top_of(index))
        strip.clip_to_time(RULER_HEIGHT)
        for index in seen:
            if not self.lanes[index].is_plot:
                self._add_lane(strip, source, self.lanes[index].name, self._top_of(index))
        strip.clip_to_time()
        self._add_moments(strip, source)
        return strip.strokes

    def _add_name(self, strip: Strip, timeline: Timeline, lane: Lane, top: int) -> None:
        height = LANE_HEIGHT if lane.is_plot else self._agent_height
        left, right, lines = theme.GAP, NAMES_WIDTH - 2, [lane.name]
        if lane.is_plot and (log := timeline.series.get(lane.name)):
            latest = log.between(0, self._run.tick)["value"][-1:].tolist()
            lines = [*lane.name.split(".", 1), *("none" if math.isnan(it) else f"{it:.5g}" for it in latest)]
            left, right = _CROSS_WIDTH, NAMES_WIDTH - _AXIS_WIDTH // 2
            strip.icon((_CROSS_WIDTH - ICON_SIZE) / 2, top + (height - ICON_SIZE) // 2, "close", "dim")
        elif lane.name == self._session.selection.entity:
            strip.fill((0, top, NAMES_WIDTH, height), "selected")
        strip.fill((0, top + height - 1, self.width(), 1), "line", 0.5)
        drop = 5 if height == COMPACT_HEIGHT else 0  # level with the bar
        box = left, top + drop, right - left, height - drop
        strip.text(box, "\n".join(lines), "accent" if lane.is_plot else "text")

    def _add_lane(self, strip: Strip, source: RunSource, name: str, top: int) -> None:
        if self._forecaster.forecast:
            strip.lane(self._forecaster.forecast, name, top, after=self._run.last_tick + 1, strength=0.4)
        warnings = [it.tick or 0 for it in self._warnings if it.entity == name]
        strip.lane(source.timeline, name, top, warnings=warnings)
        if self._parting is not None and (ghost := source.ghost):
            ticks = max(strip.ticks[0], self._parting), strip.ticks[1]
            spans = ghost.spans(name, Kind.STATE, *ticks) or ghost.spans(name, Kind.NODE, *ticks)
            parted = [span._replace(start=max(span.start, self._parting)) for span in spans]
            strip.spans(parted, top + self._agent_height - _GHOST_HEIGHT - 1, _GHOST_HEIGHT, 0.8)

    def _add_moments(self, strip: Strip, source: RunSource) -> None:
        for x in {round(strip.x(recorded.tick)) for recorded in self._session.model(RecordedInputs).all}:
            strip.fill((x - 1, RULER_HEIGHT - 7, 3, 7), "green")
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
