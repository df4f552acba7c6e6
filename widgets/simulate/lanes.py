"""A lane for each agent and each plot, under a ruler that scrubs."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from engine.editor.simulate.colours import StateColours
from engine.editor.simulate.describe import lane_names, moment_in_words
from engine.editor.simulate.forecast import Forecaster
from engine.editor.simulate.inputs import RecordedInputs
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.plots import Plots
from engine.editor.simulate.time_window import TimeWindow
from engine.editor.stage.editor import StageEditor, StageItem
from engine.editor.stage.stage_edits import ENTITY
from engine.project.session import Session
from engine.sim.history.rows import Kind
from engine.sim.history.timeline import Timeline
from widgets import theme
from widgets.parts import follow, tip
from widgets.simulate.live import keep_fresh
from widgets.simulate.timeline_painting import Strip

NAMES_WIDTH = 132
RULER_HEIGHT = 20
LANE_HEIGHT = 46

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
        self.setAccessibleName("Timeline")
        self.setFrameShape(self.Shape.NoFrame)
        self._session, self._stage_editor = session, session.model(StageEditor)
        self._run, self._colours = session.model(SimulationModel), session.model(StateColours)
        self._forecaster = session.model(Forecaster)
        self.shown = TimeWindow()
        self.lanes: list[Lane] = []
        self._agents: list[Lane] = []
        self._drag_x = 0.0
        self._parting: int | None = None
        run = self._run
        follow(self, run.rebuilt, self._list_agents)
        follow(self, run.ticked, self._follow_cursor)
        follow(self, session.selection.entity_changed, self._scroll_to_selection)
        changes = (
            run.ticked,
            run.rebuilt,
            run.history_changed,
            session.model(Plots).changed,
            self._forecaster.changed,
            run.transport_changed,
        )
        keep_fresh(self, session, self.refresh, *changes)
        self._list_agents()

    def _list_agents(self) -> None:
        self._agents = [Lane(name) for name in lane_names(self._run.stage)] if self._run.stage else []

    def refresh(self) -> None:
        plots = self._run.timeline.series if self._run.timeline else ()
        self.lanes = [*(Lane(path, is_plot=True) for path in plots), *self._agents]
        self._parting = self._run.source.parting_tick if self._run.source else None
        bar, room = self.verticalScrollBar(), self.viewport().height() - RULER_HEIGHT
        bar.setRange(0, max(len(self.lanes) * LANE_HEIGHT - room, 0))
        bar.setPageStep(room)
        bar.setSingleStep(LANE_HEIGHT // 3)
        self.viewport().update()

    def _follow_cursor(self) -> None:
        self.shown.reveal(self._run.tick)

    def _scroll_to_selection(self) -> None:
        if (lane := Lane(self._session.selection.entity or "")) in self.lanes:
            bar, top = self.verticalScrollBar(), self.lanes.index(lane) * LANE_HEIGHT
            bar.setValue(min(max(bar.value(), top + LANE_HEIGHT - bar.pageStep()), top))
        self.viewport().update()

    def zoom(self, factor: float, about: float | None = None) -> None:
        self.shown.zoom(factor, self.shown.share_of(self._run.tick) if about is None else about)
        self.viewport().update()

    def fit(self) -> None:
        self.shown.fit(self._run.first_tick, self._run.last_tick)
        self.viewport().update()

    def _share_at(self, x: float) -> float:
        return (x - NAMES_WIDTH) / max(self.viewport().width() - NAMES_WIDTH, 1)

    def _top_of(self, index: int) -> int:
        return RULER_HEIGHT + index * LANE_HEIGHT - self.verticalScrollBar().value()

    def lane_at(self, point: QPoint) -> Lane | None:
        index = (point.y() - self._top_of(0)) // LANE_HEIGHT
        return self.lanes[index] if point.y() > RULER_HEIGHT and index < len(self.lanes) else None

    def paintEvent(self, event: QPaintEvent) -> None:
        whole, run = QRectF(self.viewport().rect()), self._run
        area = whole.adjusted(NAMES_WIDTH, 0, 0, 0)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
            painter.fillRect(area.adjusted(0, RULER_HEIGHT, 0, 0), theme.colour("sunken"))
            if (timeline := run.timeline) is None:
                painter.setPen(theme.colour("dim"))
                painter.drawText(
                    area, Qt.AlignmentFlag.AlignCenter, "A lane for each agent appears once a stage runs."
                )
                return
            strip = Strip(painter, self.shown, area, self._colours.role)
            painter.setClipRect(area)
            painter.fillRect(
                strip.band(run.first_tick, run.last_tick, RULER_HEIGHT - 2, 2), theme.colour("accent", 0.6)
            )
            strip.ruler(timeline.rate, RULER_HEIGHT)
            first = self.verticalScrollBar().value() // LANE_HEIGHT
            for index in range(first, min(first + self.height() // LANE_HEIGHT + 2, len(self.lanes))):
                painter.setClipRect(whole.adjusted(0, RULER_HEIGHT, 0, 0))
                self._paint_name(painter, timeline, self.lanes[index], self._top_of(index))
                painter.setClipRect(area.adjusted(0, RULER_HEIGHT, 0, 0))
                self._paint_lane(strip, timeline, self.lanes[index], self._top_of(index))
            painter.setClipRect(area.adjusted(-1, 0, 0, 0))
            self._paint_moments(painter, strip)

    def _paint_name(self, painter: QPainter, timeline: Timeline, lane: Lane, top: int) -> None:
        box, text = QRectF(0, top, NAMES_WIDTH, LANE_HEIGHT), lane.name
        if lane.is_plot:
            now = (
                timeline.series[lane.name].between(self._run.tick, self._run.tick)
                if lane.name in timeline.series
                else ()
            )
            text += "".join(f"\n{value:.5g}" for _, value in now)
        elif lane.name == self._session.selection.entity:
            painter.fillRect(box, theme.colour("selected"))
        painter.fillRect(QRectF(0, box.bottom() - 1, self.width(), 1), theme.colour("line", 0.5))
        painter.setPen(theme.colour("accent" if lane.is_plot else "text"))
        inside, metrics = box.adjusted(theme.GAP, 0, -2, 0), painter.fontMetrics()
        lines = (
            metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, int(inside.width()))
            for line in text.split("\n")
        )
        painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter, "\n".join(lines))

    def _paint_lane(self, strip: Strip, timeline: Timeline, lane: Lane, top: int) -> None:
        run = self._run
        if lane.is_plot:
            if lane.name in timeline.series:
                strip.plot(timeline.series[lane.name].between(*strip.ticks), top, LANE_HEIGHT)
            return
        strip.lane(timeline, lane.name, top)
        if self._forecaster.forecast and not run.playing:
            strip.lane(self._forecaster.forecast, lane.name, top, after=run.last_tick + 1, strength=0.4)
        if self._parting is not None and run.source and run.source.ghost:
            ticks = max(strip.ticks[0], self._parting), strip.ticks[1]
            spans = run.source.ghost.spans(lane.name, Kind.STATE, *ticks) or run.source.ghost.spans(
                lane.name, Kind.NODE, *ticks
            )
            parted = [span._replace(start=max(span.start, self._parting)) for span in spans]
            strip.spans(parted, top + LANE_HEIGHT - _GHOST_HEIGHT - 1, _GHOST_HEIGHT, 0.8)

    def _paint_moments(self, painter: QPainter, strip: Strip) -> None:
        run = self._run
        for x in {round(strip.x(recorded.tick)) for recorded in self._session.model(RecordedInputs).all}:
            painter.fillRect(QRectF(x - 1, RULER_HEIGHT - 7, 3, 7), theme.colour("green"))
        if self._parting is not None and run.source and run.source.ghost:
            strip.rule(self._parting, "pink", Qt.PenStyle.DashLine)
        strip.rule(run.tick, "accent")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag_x, lane = event.position().x(), self.lane_at(event.position().toPoint())
        if event.button() is Qt.MouseButton.LeftButton and lane and not lane.is_plot:
            self._stage_editor.select(StageItem(ENTITY, lane.name))
        if event.position().x() >= NAMES_WIDTH:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if event.buttons() & Qt.MouseButton.LeftButton and self._drag_x >= NAMES_WIDTH:
            self._run.seek(max(self.shown.tick_at(self._share_at(x)), 0))
        elif event.buttons() & Qt.MouseButton.MiddleButton:
            self.shown.pan(self._share_at(self._drag_x) - self._share_at(x))
            self._drag_x = x
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        across, down = event.angleDelta().x() / _WHEEL_NOTCH, event.angleDelta().y() / _WHEEL_NOTCH
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier or event.position().y() < RULER_HEIGHT:
            self.zoom(0.8**down, max(self._share_at(event.position().x()), 0))
        elif across or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.shown.pan(-(across or down) / 10)
            self.viewport().update()
        else:
            super().wheelEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        lane, x = self.lane_at(event.pos()), event.pos().x()
        if lane and not lane.is_plot and self._run.timeline and x >= NAMES_WIDTH:
            first, last = (
                self.shown.tick_at(self._share_at(x + side)) for side in (-_TIP_PIXELS, _TIP_PIXELS)
            )
            QToolTip.showText(
                event.globalPos(), tip(moment_in_words(self._run.timeline, lane.name, first, last)), self
            )
        return True
