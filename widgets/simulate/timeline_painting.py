"""How the timeline's ruler and lanes look, as strokes."""

from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QBrush, QFontMetrics, QPainter, QPen

from engine.editor.simulate.time_window import TimeWindow
from engine.sim.history.rows import Kind
from engine.sim.history.timeline import Flag, Mark, Span, Timeline
from engine.view.colours import Role
from engine.view.labels import Rect
from widgets import theme
from widgets.strokes import Stroke

MARK_STYLES: dict[Kind, tuple[str, Role]] = {
    Kind.SIGHT: ("eye", "red"),
    Kind.HEARD: ("ear-hearing", "teal"),
    Kind.COMMAND: ("lightning-bolt", "orange"),
    Kind.SOUND: ("music-note", "purple"),
}

ICON_SIZE = 12
_RULER_SPACING = 80
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Strip:
    """Gathers the strokes of a widget that has names on the left, and an `area` where time runs across."""

    def __init__(
        self, window: TimeWindow, area: QRectF, role_of: Callable[[str], Role], is_compact: bool = False
    ) -> None:
        self.strokes: list[Stroke] = []
        self.clip: Rect | None = None
        """For the strokes that are added from now on."""
        self.ticks = int(window.first), int(window.last) + 1
        self._window, self._role_of, self._is_compact = window, role_of, is_compact
        self._left, self._width, self._bottom = area.left(), area.width(), area.bottom()
        self._metrics = QFontMetrics(theme.font(theme.SMALL_TEXT_PIXELS))

    def x(self, tick: float) -> float:
        return self._left + self._window.share_of(tick) * self._width

    def band(self, start: float, stop: float, top: float, height: float) -> Rect:
        left, right = max(self.x(start), self._left - 4), min(self.x(stop), self._left + self._width + 4)
        return left, top, max(right - left, 1), height

    def clip_to_time(self, top: float = 0) -> None:
        self.clip = self._left - 1, top, self._width + 1, self._bottom - top

    def fill(self, box: Rect, role: Role, opacity: float = 1) -> None:
        self._add(_paint_fill, box, role, opacity, is_bar=True)

    def text(self, box: Rect, text: str, role: Role, opacity: float = 1) -> None:
        """Each line loses its middle if it is too long."""
        elide, width = self._metrics.elidedText, int(box[2])
        lines = (elide(line, Qt.TextElideMode.ElideMiddle, width) for line in text.split("\n"))
        self._add(_paint_text, box, "\n".join(lines), role, opacity)

    def icon(self, left: float, top: float, glyph: str, role: Role, opacity: float = 1) -> None:
        self._add(_paint_icon, (round(left), top, ICON_SIZE, ICON_SIZE), glyph, role, opacity)

    def ruler(self, rate: int, height: float) -> None:
        for tick, text in self._window.ruler(rate, int(self._width / _RULER_SPACING)):
            x, width = round(self.x(tick)), self._metrics.horizontalAdvance(text) + 1
            self.fill((x, height / 2, 1, self._bottom - height / 2), "line", 0.6)
            if self._left <= x + 1 < self._left + self._width - 4 - width:
                self._add(_paint_text, (x + 4, 0, width, height - 8), text, "dim", 1)

    def rule(self, tick: int, role: Role, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> None:
        self._add(_paint_rule, (self.x(tick), 0, 0, self._bottom), role, style)

    def spans(
        self,
        spans: Iterable[Span],
        top: float,
        height: float,
        strength: float,
        role: Role | None = None,
        icons: Sequence[float] = (),
    ) -> None:
        """Labels keep clear of `icons`, which are the left edges of those that overlap the bars, in order."""
        drawn_to = -np.inf
        for span in spans:
            left, _, width, _ = self.band(span.start, span.stop, top, height)
            if left + width < drawn_to + 1:
                continue  # another span already fills this pixel
            drawn_to, bar = left + width, (left, top, width - (width > 3), height)
            self._add(_paint_bar, bar, role or self._role_of(span.label), strength, is_bar=True)
            if width > 3 * theme.GAP and height >= theme.SMALL_TEXT_PIXELS:
                left, wanted = left + theme.GAP, self._metrics.horizontalAdvance(span.label) + 1
                for icon in icons:
                    left = icon + ICON_SIZE + 1 if left - ICON_SIZE < icon < left + wanted else left
                room = int(min(drawn_to - 2 - left, wanted))
                text = self._metrics.elidedText(span.label, Qt.TextElideMode.ElideRight, room)
                if text.strip("…") and room > 0:
                    self._add(_paint_text, (left, top, room, height), text, "text", min(strength * 2.5, 1))

    def lane(
        self,
        timeline: Timeline,
        name: str,
        top: float,
        after: int = 0,
        strength: float = 1,
        warnings: Iterable[int] = (),
    ) -> None:
        """Marks above states above nodes. A tree has no states, so its nodes take their room.

        A compact lane has only the upper bar, which its icons overlap.
        """
        first, last = max(self.ticks[0], after), self.ticks[1]

        def spans(kind: Kind) -> list[Span]:
            found = timeline.spans(name, kind, first, last)
            return [span._replace(start=after) if span.start < after else span for span in found]

        below = len(self.strokes)
        self._marks(timeline.marks(name, first, last), top + 1, strength)
        height = 20 if self._is_compact else ICON_SIZE + 28
        self._flags(timeline.flags(name, first, last), top + 1, height, strength)
        self.warnings(warnings, top + 1)
        self.strokes[below:], above = [], self.strokes[below:]
        states = spans(Kind.STATE)
        if self._is_compact:
            icons = sorted(stroke.box[0] for stroke in above if stroke.paint is _paint_icon)
            self.spans(states or spans(Kind.NODE), top + 7, 14, 0.5 * strength, icons=icons)
        else:
            nodes = spans(Kind.NODE)
            self.spans(states or nodes, top + ICON_SIZE + 1, 15, 0.5 * strength)
            self.spans(nodes if states else (), top + ICON_SIZE + 17, 12, 0.28 * strength, "grey")
        self.strokes += above

    def gaps(self, gaps: Iterable[range], top: float) -> None:
        for gap in gaps:
            if gap.stop >= self.ticks[0] and gap.start <= self.ticks[1]:
                self._add(_paint_hatching, self.band(gap.start, gap.stop, top, self._bottom - top))

    def warnings(self, ticks: Iterable[int], top: float) -> None:
        for x in sorted({round(self.x(tick)) for tick in ticks if self.ticks[0] <= tick <= self.ticks[1]}):
            self.icon(max(x - ICON_SIZE / 2, self._left), top, "alert", "warning")

    def _marks(self, marks: Iterable[Mark], top: float, opacity: float) -> None:
        """Sight and commands matter most, so sounds and noises are only small ticks above the bars."""
        drawn_to = dict.fromkeys(MARK_STYLES, -np.inf)
        drops = {Kind.SOUND: 1, Kind.HEARD: 0} if self._is_compact else {Kind.SOUND: 8, Kind.HEARD: 3}
        for mark in marks:
            x, (glyph, role) = self.x(mark.tick), MARK_STYLES[mark.kind]
            if x < drawn_to[mark.kind] + (2 if mark.kind in drops else ICON_SIZE * 0.6):
                continue
            drawn_to[mark.kind] = x
            if mark.kind in drops:
                self.fill((x - 0.75, top + drops[mark.kind], 1.5, 4), role, 0.8 * opacity)
            else:
                glyph, role = (glyph, role) if mark.label else ("eye-off-outline", "dim")
                left = round(max(x - ICON_SIZE / 2, self._left))
                if self._is_compact:
                    self._add(_paint_disc, (left - 1, top - 1, ICON_SIZE + 2, ICON_SIZE + 2), opacity)
                self.icon(left, top, glyph, role, opacity)

    def _flags(self, flags: Iterable[Flag], top: float, height: float, opacity: float) -> None:
        for flag in flags:
            band = self.band(flag.start, flag.stop, top, height)
            self._add(_paint_flag, band, opacity)
            self.icon(band[0] + 2, top + 1, "alert", "warning", opacity)

    def _add(self, paint: Callable[..., None], box: Rect, *details: Hashable, is_bar: bool = False) -> None:
        self.strokes.append(Stroke(paint, box, details, self.clip, is_bar))


def _paint_fill(painter: QPainter, box: QRectF, role: Role, opacity: float) -> None:
    painter.fillRect(box, theme.colour(role, opacity))


def _paint_hatching(painter: QPainter, box: QRectF) -> None:
    painter.fillRect(box, QBrush(theme.colour("faint", 0.6), Qt.BrushStyle.BDiagPattern))


def _paint_text(painter: QPainter, box: QRectF, text: str, role: Role, opacity: float) -> None:
    painter.setFont(theme.font(theme.SMALL_TEXT_PIXELS))
    painter.setPen(theme.colour(role, opacity))
    painter.drawText(box, _LEFT, text)


def _paint_icon(painter: QPainter, box: QRectF, glyph: str, role: Role, opacity: float) -> None:
    painter.setOpacity(opacity)
    painter.drawPixmap(box.topLeft(), theme.icon(glyph, role).pixmap(ICON_SIZE))
    painter.setOpacity(1)


def _paint_disc(painter: QPainter, box: QRectF, opacity: float) -> None:
    """Behind an icon, which may be of its bar's own colour."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour("sunken", 0.85 * opacity))
    painter.drawEllipse(box)


def _paint_rule(painter: QPainter, box: QRectF, role: Role, style: Qt.PenStyle) -> None:
    painter.setPen(QPen(theme.colour(role), 1.5, style))
    painter.drawLine(QLineF(box.topLeft(), box.bottomLeft()))


def _paint_bar(painter: QPainter, box: QRectF, role: Role, strength: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.blend("sunken", role, strength))
    painter.drawRoundedRect(box, 2, 2)


def _paint_flag(painter: QPainter, box: QRectF, opacity: float) -> None:
    painter.setPen(QPen(theme.colour("warning", opacity), 1.5))
    painter.setBrush(theme.colour("warning", 0.15 * opacity))
    painter.drawRoundedRect(box, 2, 2)
