"""Draws a diagram's cards and edges, for the window and for exported pictures alike."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from engine.ai.curves import score_at, shown_range
from engine.ai.layout.geometry import Curve, Point, Rect, Size, unit
from engine.ai.layout.tree import Direction, branch
from engine.ai.node import Factor, NodeId, Score
from engine.ai.terms import Status
from engine.editor.behaviour import cards
from engine.editor.behaviour.cards import Card, Row, Style
from engine.editor.behaviour.diagram import Diagram
from engine.editor.behaviour.live import Heat
from engine.editor.behaviour.marks import Mark, ScoreBar, factor_note
from engine.ogt.problems import Problem, Severity
from engine.view.colours import SEVERITY_ROLES, Role
from widgets import theme
from widgets.behaviour import primitives

CORNER = 6
DETAIL_ZOOM = 0.3
"""Farther out than this, a card has no room for a line of text, and is a plain block."""
FULL_ZOOM = primitives.LEAST_TEXT_PIXELS / theme.SMALL_TEXT_PIXELS
"""Farther out than this, a card shows less."""

_FADED = 0.52
_ARROW = 9
_NOTE_OVERHANG = 48
_TILE = Size(26, 26)
STATUS_LOOKS: dict[Status, tuple[Role, str]] = {
    Status.IDLE: ("accent", "dots-horizontal-circle"),
    Status.RUNNING: ("running", "play-circle"),
    Status.SUCCESS: ("success", "check-circle"),
    Status.FAILURE: ("failure", "close-circle"),
}
_PREEMPTED: tuple[Role, str] = "purple", "debug-step-over"
_PROBLEM_ICONS = {Severity.ERROR: "alert-circle", Severity.WARNING: "alert"}


@dataclass
class Look:
    """All that is drawn over the bare diagram. What is being dragged or moved is known by line."""

    selected: Collection[NodeId] = ()
    found: Collection[NodeId] = ()
    lifted: Collection[int] = ()
    breakpoints: Mapping[NodeId, bool] = field(default_factory=dict)
    """Whether each is switched on."""
    changed: Collection[NodeId] = ()
    """Those that differ from the baseline."""
    problems: Mapping[NodeId, Sequence[Problem]] = field(default_factory=dict)
    marks: Mapping[NodeId, Mark] | None = None
    heat: Mapping[NodeId, Heat] | None = None
    scores: Mapping[NodeId, ScoreBar] = field(default_factory=dict)
    roles: Mapping[NodeId, Role] = field(default_factory=dict)
    gliding: Mapping[int, Rect] = field(default_factory=dict)
    """Cards that are on their way to a new place."""

    def renoted_since(self, before: "Look") -> set[NodeId]:
        """The parts whose notes have changed, or none if anything else has."""
        old, new = before.marks or {}, self.marks or {}
        if old.keys() != new.keys() or replace(self, marks=before.marks) != before:
            return set()
        changed = {node for node in new if new[node] != old[node]}
        return changed if all(new[node].status is old[node].status for node in changed) else set()


def port_centre(box: Rect, direction: Direction | None) -> Point:
    """Where a card's edges leave it, and its port sits."""
    if direction is Direction.TOP_DOWN:
        return complex(box.centre.real, box.bottom)
    return complex(box.right, box.centre.imag if direction else box.top + cards.HEAD_HEIGHT / 2)


def draw_arrow(painter: QPainter, curve: Curve, colour: QColor, width: float, scale: float = 1) -> None:
    *_, before, tip = curve.points()
    back = unit(before - tip) * (_ARROW + width) * scale
    painter.strokePath(
        primitives.path_of(Curve((*curve.controls[:-1], tip + back / 2))), QPen(colour, width * scale)
    )
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(
        QPolygonF([primitives.qt_point(tip + back * turn) for turn in (0, 1 + 0.42j, 0.8, 1 - 0.42j)])
    )


def draw_blocks(painter: QPainter, shown: Sequence[Card], look: Look) -> None:
    """Cards as blocks of colour, a few calls for all of them."""
    joins = [(card.parent.box.centre, card.box.centre) for card in shown if card.parent]
    joins += [(card.curve.controls[0], card.curve.controls[-1]) for card in shown if card.curve]
    painter.setPen(QPen(theme.colour("line"), 0))
    painter.drawLines([QLineF(primitives.qt_point(start), primitives.qt_point(end)) for start, end in joins])
    groups = defaultdict(list)
    for card in shown:
        mark = look.marks.get(card.id) if look.marks else None
        lit = "text" if card.id in look.selected else mark and STATUS_LOOKS[mark.status][0]
        groups[lit or card.role, 1.0 if lit else 0.5].append(primitives.rect(card.box))
    painter.setPen(Qt.PenStyle.NoPen)
    for (role, share), blocks in groups.items():
        painter.setBrush(theme.blend("sunken", role, share))
        painter.drawRects(blocks)


class DiagramPainter:
    def __init__(self, painter: QPainter, diagram: Diagram, look: Look) -> None:
        self._painter, self._diagram, self._look = painter, diagram, look
        self._marks = None if look.heat is not None else look.marks
        self._fade = self._line_scale = 1.0

    def draw(self, area: Rect) -> None:
        self._painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        shown = self._diagram.touching(area)
        for card in sorted(shown, key=self._edge_order):
            self._edge(card)
        for card in sorted(shown, key=self._card_order):
            if card.curve or card.box.overlaps(area):  # a label may stand anywhere along its line
                self._card(card, self._box(card))

    def _card_order(self, card: Card) -> int:
        return bool(self._mark(card.id))

    def _box(self, card: Card) -> Rect:
        return self._look.gliding.get(card.line, card.box)

    def _mark(self, node: NodeId) -> Mark | None:
        return self._marks.get(node) if self._marks else None

    def _row_mark(self, row: Row) -> Mark | None:
        return self._mark(row.node.id) if row.node else None

    def _colour(self, role: Role, strength: float = 1.0) -> QColor:
        """Fading mixes with the background, so that nothing shows through a faded card."""
        share = strength * self._fade
        return theme.colour(role) if share == 1 else theme.blend("sunken", role, share)

    def _line_colour(self, role: Role) -> QColor:
        return self._colour(role)

    def _begin(self, card: Card) -> None:
        look, heat = self._look, self._look.heat
        is_idle = self._marks is not None and card.id not in self._marks and card.id not in look.scores
        is_cold = heat is not None and card.id in heat and not heat[card.id].runs
        is_faded = card.line in look.lifted or (
            (is_idle or is_cold or card.is_off) and card.id not in look.selected
        )
        self._fade = _FADED if is_faded else 1.0

    def _edge_order(self, card: Card) -> int:
        mark = self._mark(card.id)
        return 0 if mark is None else 2 if mark.status in (Status.RUNNING, Status.IDLE) else 1

    def _edge(self, card: Card) -> None:
        self._begin(card)
        mark, direction = self._mark(card.id), self._diagram.direction
        role: Role = "faint"
        width = 1.4
        if heat := self._look.heat and self._look.heat.get(card.id):
            role, width = ("orange" if heat.runs else "faint"), 1 + 3 * heat.share
        elif mark and not mark.was_preempted and not (card.curve and mark.status is Status.FAILURE):
            role, width = STATUS_LOOKS[mark.status][0], 1.4 if mark.status is Status.FAILURE else 2.2
        if card.curve:
            role = "accent" if card.id in self._look.selected else "dim" if role == "faint" else role
            draw_arrow(self._painter, card.curve, self._line_colour(role), width, self._line_scale)
        elif card.parent and direction:
            path = primitives.path_of(branch(self._box(card.parent), self._box(card), direction))
            if role == "running":
                self._painter.strokePath(path, QPen(theme.colour(role, 0.2), 8, c=Qt.PenCapStyle.FlatCap))
            self._painter.strokePath(
                path, QPen(self._colour(role, 0.7 if role == "failure" else 1), width * self._line_scale)
            )

    def _card(self, card: Card, box: Rect) -> None:
        self._begin(card)
        self._frame(card, box)
        if card.title:
            self._head(card, box)
        for row, place in card.placed_rows(box):
            self._row(row, card, place)
        self._numbers(card, box)
        if card.curve:
            self._verdict(card, card.curve)
        self._fade = 1.0
        self._badges(card, box)

    def _frame(self, card: Card, box: Rect) -> None:
        painter, look, mark = self._painter, self._look, self._mark(card.id)
        heat = look.heat.get(card.id) if look.heat else None
        pen = QPen(self._colour("faint" if card.is_inert or card.is_off else "line"), 1)
        if mark and mark.status in (Status.RUNNING, Status.IDLE) and not mark.was_preempted:
            role = STATUS_LOOKS[mark.status][0]
            pen = QPen(theme.colour(role), 1.5)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(role, 0.08))
            for reach in (2, 4, 7):
                painter.drawRoundedRect(primitives.rect(box.grown(reach)), CORNER + reach, CORNER + reach)
        if card.is_inert or card.is_off:
            pen.setStyle(Qt.PenStyle.DashLine)
        fill = self._colour("raised" if card.title and not card.is_inert else "panel")
        painter.setPen(pen)
        painter.setBrush(theme.blend("raised", "orange", 0.2 * heat.share) if heat and heat.runs else fill)
        painter.drawRoundedRect(primitives.rect(box), CORNER, CORNER)
        if card.id in look.selected or card.id in look.found:
            painter.setPen(QPen(theme.colour("accent" if card.id in look.selected else "yellow"), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(primitives.rect(box.grown(2)), CORNER + 2, CORNER + 2)

    def _head(self, card: Card, box: Rect) -> None:
        painter, mark = self._painter, self._mark(card.id)
        middle, tint = box.top + cards.HEAD_HEIGHT / 2, self._look.roles.get(card.id, card.role)
        tile = complex(box.left + cards.TEXT_INSET / 2 + 1, middle)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(tint, 0.17 * self._fade))
        painter.drawRoundedRect(primitives.rect(Rect.centred(tile, _TILE)), theme.RADIUS, theme.RADIUS)
        primitives.draw_icon(
            painter, "flag-variant" if card.is_initial else card.icon, self._colour(tint), tile, 18
        )
        start, width = complex(box.left + cards.TEXT_INSET, middle), box.size.width - cards.TEXT_INSET
        primitives.draw_text(
            painter, card.title, Style.TITLE, self._colour("text"), start - 7.5j, width - cards.STATUS_WIDTH
        )
        if mark:
            role, icon = _PREEMPTED if mark.was_preempted else STATUS_LOOKS[mark.status]
            primitives.draw_icon(painter, icon, self._colour(role), complex(box.right - 13, middle - 7.5), 15)
        note, role = self._note(card, width - 4, Style.SMALL) or (card.subtitle, "dim")
        primitives.draw_text(painter, note, Style.SMALL, self._colour(role), start + 8.5j, width - 4)
        if card.rows:
            rule = box.top + cards.HEAD_HEIGHT
            painter.setPen(self._colour("line"))
            painter.drawLine(QLineF(box.left + 1, rule, box.right - 1, rule))
            self._score_bar(card, Rect(box.left + 1, rule - 2.5, box.right - 1, rule + 1.5))

    def _note(self, card: Card, room: float, style: Style) -> tuple[str, Role] | None:
        """What is live about a card, in place of its subtitle."""
        mark = self._mark(card.id)
        role = (_PREEMPTED if mark.was_preempted else STATUS_LOOKS[mark.status])[0] if mark else "dim"
        if heat := self._look.heat and self._look.heat.get(card.id):
            return heat.note, "orange" if heat.runs else "dim"
        if bar := self._look.scores.get(card.id):
            return bar.note, role
        return (fitting_note(mark, room, style), role) if mark and mark.note else None

    def _row(self, row: Row, card: Card, box: Rect) -> None:
        mark, role, icon = self._row_mark(row), row.role, row.icon
        if mark and not mark.was_preempted:
            role, icon = STATUS_LOOKS[mark.status]
        start = complex(box.left + row.inset, box.centre.imag)
        if icon:
            primitives.draw_icon(self._painter, icon, self._colour(role), start - 10, 12)
        if row.score:
            self._score(row.score, card, box)
        is_aside = row.commented or (card.title and not (row.node or row.score))
        is_idle = (
            card.title and self._marks is not None and card.id in self._marks and not (mark or row.score)
        )
        text_role: Role = "running" if role == "running" else "dim" if is_aside or is_idle else "text"
        primitives.draw_text(
            self._painter, row.text, Style.SMALL, self._colour(text_role), start, box.right - start.real - 4
        )

    def _score(self, score: Score, card: Card, box: Rect) -> None:
        """Its curve in small, and what it last read and gave."""
        bar = self._look.scores.get(card.id)
        factors = zip((row.score for row in card.rows if row.score), bar.factors if bar else (), strict=False)
        factor = next((factor for own, factor in factors if own is score), None)
        if isinstance(score.input, str):
            plot = Rect.centred(
                complex(box.left + 7 + cards.CURVE_WIDTH / 2, box.centre.imag), Size(cards.CURVE_WIDTH, 10)
            )
            self._curve(score, factor, plot, card.role)
            if factor:
                note = factor_note(factor)
                width = primitives.measure(note, Style.SMALL)
                start = complex(box.right - width - 6, box.centre.imag)
                primitives.draw_text(self._painter, note, Style.SMALL, self._colour("dim"), start, width)
        else:
            primitives.draw_icon(
                self._painter, "equal", self._colour(card.role), complex(box.left + 17, box.centre.imag), 12
            )

    def _curve(self, score: Score, factor: Factor | None, plot: Rect, role: Role) -> None:
        low, high = shown_range(score)

        def at(given: float, value: float) -> Point:
            return complex(
                np.interp(given, (low, high), (plot.left, plot.right)), plot.bottom - value * plot.size.height
            )

        inputs = np.linspace(low, high, cards.CURVE_WIDTH)
        self._painter.setPen(QPen(self._colour(role), 1.2))
        self._painter.drawPolyline(
            [primitives.qt_point(point) for point in map(at, inputs, score_at(score, inputs))]
        )
        if factor and factor.input is not None:
            primitives.draw_icon(
                self._painter, "circle", self._colour("text"), at(factor.input, factor.value), 6
            )

    def _score_bar(self, card: Card, track: Rect) -> None:
        """The paler end is what inertia adds."""
        if bar := self._look.scores.get(card.id):
            role: Role = "running" if (mark := self._mark(card.id)) and not mark.was_preempted else card.role
            for share, colour in (
                (1, self._colour("line")),
                (bar.share, self._colour(role, 0.5)),
                (bar.share - bar.inertia_share, self._colour(role)),
            ):
                self._painter.fillRect(
                    primitives.rect(track._replace(right=track.left + track.size.width * share)), colour
                )

    def _numbers(self, card: Card, box: Rect) -> None:
        """Its priority, and how much is folded under it."""
        painter, direction = self._painter, self._diagram.direction
        plain = self._colour("panel"), self._colour("text", 0.8), self._colour("faint")
        if card.rank:
            at = {Direction.TOP_DOWN: complex(box.centre.real, box.top - 10), None: box.corner - 2}
            primitives.draw_pill(
                painter, str(card.rank), at.get(direction, complex(box.left - 10, box.centre.imag)), *plain
            )
        if card.hidden:
            beyond = 8j if direction is Direction.TOP_DOWN else 14
            primitives.draw_pill(painter, f"+{card.hidden}", port_centre(box, direction) + beyond, *plain)

    def _verdict(self, card: Card, curve: Curve) -> None:
        """The values that decided a transition, or its heat, on the side that its line bends to."""
        heat = self._look.heat.get(card.id) if self._look.heat else None
        tested = [mark for row in card.rows if (mark := self._row_mark(row)) and mark.note]
        if heat or tested:
            box, ends = card.box, curve.controls[0] + curve.controls[-1]
            text = (
                heat.note if heat else fitting_note(tested[-1], box.size.width + _NOTE_OVERHANG, Style.SMALL)
            )
            role: Role = "orange" if heat else STATUS_LOOKS[tested[-1].status][0]
            y = box.top - 10 if box.centre.imag < ends.imag / 2 - 1 else box.bottom + 10
            fill = theme.colour("sunken", 0.9)
            primitives.draw_pill(self._painter, text, complex(box.centre.real, y), fill, self._colour(role))

    def _badge(self, icon: str, role: Role, at: Point, size: float) -> None:
        size *= self._line_scale
        primitives.draw_icon(self._painter, "circle", theme.colour("sunken"), at, size + 4 * self._line_scale)
        primitives.draw_icon(self._painter, icon, theme.colour(role), at, size)

    def _badges(self, card: Card, box: Rect) -> None:
        painter, look = self._painter, self._look
        if problems := look.problems.get(card.id):
            severity = min(problem.severity for problem in problems)
            self._badge(
                _PROBLEM_ICONS[severity], SEVERITY_ROLES[severity], complex(box.right - 2, box.top + 1), 17
            )
        if card.id in look.changed:
            self._badge("pencil-circle", "pink", complex(box.right - 2, box.bottom - 1), 22)
        if card.id in look.breakpoints:
            at = box.corner + (16 * self._line_scale if card.curve and card.rank else 2 + 1j)
            self._badge("octagon" if look.breakpoints[card.id] else "octagon-outline", "red", at, 15)
        if card.is_initial:
            entry = complex(box.left, box.top + cards.HEAD_HEIGHT / 2)
            draw_arrow(painter, Curve((entry - 26, entry)), theme.colour("dim"), 1.4)
            primitives.draw_icon(painter, "circle", theme.colour("dim"), entry - 26, 11)


def fitting_note(mark: Mark, room: float, style: Style) -> str:
    return mark.note if primitives.measure(mark.note, style) <= room else mark.short_note or mark.note
