"""How the timeline's ruler and lanes are drawn."""

from collections.abc import Callable, Iterable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPen

from engine.editor.simulate.time_window import TimeWindow
from engine.sim.history.rows import Kind
from engine.sim.history.timeline import Flag, Mark, Span, Timeline
from engine.view.colours import Role
from widgets import theme

MARK_STYLES: dict[Kind, tuple[str, Role]] = {
    Kind.SIGHT: ("eye", "red"),
    Kind.HEARD: ("ear-hearing", "teal"),
    Kind.COMMAND: ("lightning-bolt", "orange"),
    Kind.SOUND: ("music-note", "purple"),
}

_MARK_SIZE = 12
_RULER_SPACING = 80
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Strip:
    """Paints onto the part of a widget where time runs across."""

    def __init__(
        self,
        painter: QPainter,
        window: TimeWindow,
        area: QRectF,
        role_of: Callable[[str], Role],
        is_compact: bool = False,
    ) -> None:
        self._painter, self._window, self._area, self._role_of = painter, window, area, role_of
        self._is_compact = is_compact
        self.ticks = int(window.first), int(window.last) + 1

    def x(self, tick: float) -> float:
        return self._area.left() + self._window.share_of(tick) * self._area.width()

    def band(self, start: float, stop: float, top: float, height: float) -> QRectF:
        left, right = max(self.x(start), self._area.left() - 4), min(self.x(stop), self._area.right() + 4)
        return QRectF(left, top, max(right - left, 1), height)

    def ruler(self, rate: int, height: float) -> None:
        for tick, text in self._window.ruler(rate, int(self._area.width() / _RULER_SPACING)):
            x = round(self.x(tick)) + 0.5
            self._painter.setPen(theme.colour("line", 0.6))
            self._painter.drawLine(QLineF(x, height / 2, x, self._area.bottom()))
            self._painter.setPen(theme.colour("dim"))
            if (
                self._area.left()
                <= x + 1
                < self._area.right() - 4 - self._painter.fontMetrics().horizontalAdvance(text)
            ):
                self._painter.drawText(QRectF(x + 4, 0, _RULER_SPACING, height), _LEFT, text)

    def rule(self, tick: int, role: Role, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> None:
        self._painter.setPen(QPen(theme.colour(role), 1.5, style))
        self._painter.drawLine(QLineF(self.x(tick), 0, self.x(tick), self._area.bottom()))

    def spans(
        self, spans: Iterable[Span], top: float, height: float, strength: float, role: Role | None = None
    ) -> None:
        painter, drawn_to = self._painter, -np.inf
        for span in spans:
            band = self.band(span.start, span.stop, top, height)
            if band.right() < drawn_to + 1:
                continue  # another span already fills this pixel
            drawn_to = band.right()
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.blend("sunken", role or self._role_of(span.label), strength))
            painter.drawRoundedRect(band.adjusted(0, 0, -1 if band.width() > 3 else 0, 0), 2, 2)
            if band.width() > 3 * theme.GAP and height >= theme.SMALL_TEXT_PIXELS:
                inside = band.adjusted(theme.GAP, 0, -2, 0)
                painter.setPen(theme.colour("text", min(strength * 2.5, 1)))
                text = painter.fontMetrics().elidedText(
                    span.label, Qt.TextElideMode.ElideRight, int(inside.width())
                )
                painter.drawText(inside, _LEFT, text)

    def marks(self, marks: Iterable[Mark], top: float) -> None:
        """Sight and commands matter most, so sounds and noises are only small ticks."""
        drawn_to = dict.fromkeys(MARK_STYLES, -np.inf)
        for mark in marks:
            x, (glyph, role) = self.x(mark.tick), MARK_STYLES[mark.kind]
            if mark.kind in (Kind.SOUND, Kind.HEARD) and x >= drawn_to[mark.kind] + 2:
                drop = _MARK_SIZE - 4 if mark.kind is Kind.SOUND else _MARK_SIZE - 9
                self._painter.fillRect(QRectF(x - 0.75, top + drop, 1.5, 4), theme.colour(role, 0.8))
            elif x >= drawn_to[mark.kind] + _MARK_SIZE * 0.6:
                icon = theme.icon(glyph, role) if mark.label else theme.icon("eye-off-outline", "dim")
                self._painter.drawPixmap(QPointF(x - _MARK_SIZE / 2, top), icon.pixmap(_MARK_SIZE))
            else:
                continue
            drawn_to[mark.kind] = x

    def flags(self, flags: Iterable[Flag], top: float, height: float) -> None:
        for flag in flags:
            band = self.band(flag.start, flag.stop, top, height)
            self._painter.setPen(QPen(theme.colour("warning"), 1.5))
            self._painter.setBrush(theme.colour("warning", 0.15))
            self._painter.drawRoundedRect(band, 2, 2)
            self._painter.drawPixmap(
                band.topLeft() + QPointF(2, 1), theme.icon("alert", "warning").pixmap(_MARK_SIZE)
            )

    def lane(self, timeline: Timeline, name: str, top: float, after: int = 0, strength: float = 1) -> None:
        """Marks above states above nodes. A tree has no states, so its nodes take their room.

        A compact lane has only the upper bar, which its marks overlap.
        """
        first, last = max(self.ticks[0], after), self.ticks[1]
        states, nodes = (
            [span._replace(start=max(span.start, after)) for span in timeline.spans(name, kind, first, last)]
            for kind in (Kind.STATE, Kind.NODE)
        )
        if self._is_compact:
            self.spans(states or nodes, top + 7, 14, 0.5 * strength)
        else:
            self.spans(states or nodes, top + _MARK_SIZE + 1, 15, 0.5 * strength)
            self.spans(nodes if states else (), top + _MARK_SIZE + 17, 12, 0.28 * strength, "grey")
        self._painter.setOpacity(strength)
        self.marks(timeline.marks(name, first, last), top + 1)
        self.flags(timeline.flags(name, first, last), top + 1, 20 if self._is_compact else _MARK_SIZE + 28)
        self._painter.setOpacity(1)

    def gaps(self, gaps: Iterable[range], top: float) -> None:
        hatching = QBrush(theme.colour("faint", 0.6), Qt.BrushStyle.BDiagPattern)
        for gap in gaps:
            if gap.stop >= self.ticks[0] and gap.start <= self.ticks[1]:
                self._painter.fillRect(
                    self.band(gap.start, gap.stop, top, self._area.bottom() - top), hatching
                )

    def warnings(self, ticks: Iterable[int], top: float) -> None:
        picture = theme.icon("alert", "warning").pixmap(_MARK_SIZE)
        for x in {round(self.x(tick)) for tick in ticks if self.ticks[0] <= tick <= self.ticks[1]}:
            self._painter.drawPixmap(QPointF(max(x - _MARK_SIZE / 2, self._area.left()), top), picture)
