"""The run beside its baseline: both timelines, where they part and why, and how the rates moved."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from engine.editor.compare.model import Comparison, Remark
from engine.editor.simulate.colours import StateColours
from engine.editor.simulate.model import SimulationModel
from engine.editor.simulate.time_window import TimeWindow
from engine.project.session import Session
from widgets import theme
from widgets.forms.number_field import NumberField
from widgets.forms.rows import Column, RowsModel
from widgets.forms.rows_view import RowsView
from widgets.parts import EmptyState, ShrinkingLabel, button, column, describe, holding, icon_button, row
from widgets.simulate.lanes import COMPACT_HEIGHT, LANE_HEIGHT, RULER_HEIGHT
from widgets.simulate.live import keep_fresh
from widgets.simulate.timeline_painting import Strip
from widgets.strokes import paint_strokes

_NAMES_WIDTH = 120
_MAX_SEEDS = 10_000
_INVITATION = "Choose a baseline, then change something, to see where the run parts from it and why."


class ComparePanel(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._comparison = comparison = session.model(Comparison)
        run = session.model(SimulationModel)
        self.pin = button("Pin this run", comparison.pin, "pin", primary=True)
        commit = button("Use the last commit", comparison.take_last_commit, "source-commit")
        self.addWidget(EmptyState("compare-horizontal", _INVITATION, self.pin, commit))
        self.summary = ShrinkingLabel(bold=True)
        self.go = button("Go there", comparison.go_to_parting)
        seeds = NumberField(1, _MAX_SEEDS, "seeds", whole=True)
        seeds.setFixedWidth(12 * theme.GAP)
        seeds.show_value(comparison.seeds)
        seeds.edited.connect(lambda count: setattr(comparison, "seeds", int(count)))
        describe(seeds, "Seeds", "Both versions play the same ones.")
        head = row(
            self.summary,
            self.go,
            button("Compare rates", comparison.compare_rates, "percent"),
            seeds,
            icon_button("pin", "Pin this run instead", comparison.pin),
            icon_button("close", "Stop comparing", comparison.clear),
        )
        self.lanes = BothLanes(session)
        text: Column[Remark] = Column(
            "Remark", lambda it: it.text, icon=lambda it: theme.icon(it.glyph, it.role)
        )
        self.remarks = RowsView("Differences", RowsModel(comparison.remarks, [text]), wrap=True)
        self.remarks.picked.connect(comparison.reveal)
        halves = QSplitter(childrenCollapsible=False)
        halves.addWidget(self.lanes)
        halves.addWidget(self.remarks)
        halves.setSizes([4000, 5000])
        layout = column(head, halves, margin=theme.GAP // 2, gap=theme.GAP // 2)
        layout.setStretch(1, 1)
        self.addWidget(holding(layout))
        self._run = run
        keep_fresh(self, session, self.remarks.source.refresh, comparison.changed)
        keep_fresh(
            self, session, self._show, comparison.changed, run.ticked, session.selection.entity_changed
        )

    def _show(self) -> None:
        comparison = self._comparison
        self.setCurrentIndex(bool(comparison.baseline and self._run.history))
        self.pin.setEnabled(self._run.history is not None)
        self.summary.setText(comparison.summary)
        self.go.setVisible(comparison.parting is not None)
        self.lanes.update()


class BothLanes(QWidget):
    """The selected agent's whole run, above its baseline. Drag to scrub."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._run = session, session.model(SimulationModel)
        self._comparison, self._shown = session.model(Comparison), TimeWindow()
        self.setAccessibleName("Both timelines")
        self.setMinimumSize(2 * _NAMES_WIDTH, RULER_HEIGHT + 2 * COMPACT_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        run, baseline, parting = self._run, self._comparison.timeline, self._comparison.parting
        if not run.timeline:
            return
        lane = self._session.selection.entity or (parting.lane if parting else "")
        area = QRectF(self.rect()).adjusted(_NAMES_WIDTH, 0, 0, 0)
        is_compact = self.height() < RULER_HEIGHT + 2 * LANE_HEIGHT
        height = COMPACT_HEIGHT if is_compact else LANE_HEIGHT
        self._shown.fit(run.first_tick, run.last_tick or (baseline.last_tick if baseline else 0))
        strip = Strip(self._shown, area, self._session.model(StateColours).role, is_compact)
        strip.fill((_NAMES_WIDTH, RULER_HEIGHT, area.width(), area.height()), "sunken")
        tops = 0, RULER_HEIGHT, RULER_HEIGHT + height
        for top, name in zip(tops, (lane or "Select an agent", "This run", "Baseline"), strict=True):
            box = theme.GAP, top, _NAMES_WIDTH - theme.GAP, height if top else RULER_HEIGHT
            strip.text(box, name, "dim" if top else "text")
        strip.clip_to_time()
        strip.ruler(run.timeline.rate, RULER_HEIGHT)
        for top, timeline in zip(tops[1:], (run.timeline, baseline), strict=True):
            if timeline and lane:
                strip.lane(timeline, lane, top)
        if parting:
            strip.rule(parting.tick, "pink", Qt.PenStyle.DashLine)
        strip.rule(run.tick, "accent")
        with QPainter(self) as painter:
            paint_strokes(painter, strip.strokes, event.region())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            share = (event.position().x() - _NAMES_WIDTH) / (self.width() - _NAMES_WIDTH)
            self._run.seek(max(self._shown.tick_at(share), 0))
