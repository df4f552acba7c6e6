"""Draws a diagram's cards and edges, for the window and for exported pictures alike."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from engine.ai.grammar import Status
from engine.ai.layout.geometry import Curve, Point, Rect, Size, unit
from engine.ai.layout.tree import Direction, branch
from engine.editor.behaviour import cards
from engine.editor.behaviour.cards import Card, Row, Style
from engine.editor.behaviour.diagram import Diagram
from engine.editor.behaviour.live import Heat
from engine.editor.behaviour.marks import Mark
from engine.ogt.problems import Problem, Severity
from engine.view.colours import Role
from widgets import theme
from widgets.behaviour import primitives

CORNER = 6
DETAIL_ZOOM = 0.3
"""Farther out than this, text cannot be read, and cards are plain blocks."""

_FADED = 0.52
_ARROW = 9
_NOTE_OVERHANG = 48
_TILE = Size(26, 26)
_ANSWERS: dict[Status, tuple[Role, str]] = {
    Status.IDLE: ("accent", "dots-horizontal-circle"),
    Status.RUNNING: ("running", "play-circle"),
    Status.SUCCESS: ("success", "check-circle"),
    Status.FAILURE: ("failure", "close-circle"),
}
_PREEMPTED: tuple[Role, str] = "purple", "debug-step-over"
_PROBLEM_ICONS = {Severity.ERROR: "alert-circle", Severity.WARNING: "alert"}


@dataclass
class Look:
    """All that is drawn over the bare diagram, by line."""

    selected: Collection[int] = ()
    found: Collection[int] = ()
    lifted: Collection[int] = ()
    breakpoints: Collection[int] = ()
    problems: Mapping[int, Sequence[Problem]] = field(default_factory=dict)
    marks: Mapping[int, Mark] | None = None
    heat: Mapping[int, Heat] | None = None
    roles: Mapping[int, Role] = field(default_factory=dict)
    gliding: Mapping[int, Rect] = field(default_factory=dict)
    """Cards that are on their way to a new place."""


def port(box: Rect, direction: Direction | None) -> Point:
    """Where a card's edges leave it, and its knob sits."""
    if direction is Direction.TOP_DOWN:
        return complex(box.centre.real, box.bottom)
    return complex(box.right, box.centre.imag if direction else box.top + cards.HEAD_HEIGHT / 2)


def draw_arrow(painter: QPainter, curve: Curve, colour: QColor, width: float) -> None:
    *_, before, tip = curve.points()
    back = unit(before - tip) * (_ARROW + width)
    painter.strokePath(primitives.path_of(Curve((*curve.controls[:-1], tip + back / 2))), QPen(colour, width))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(
        QPolygonF([primitives.spot(tip + back * turn) for turn in (0, 1 + 0.42j, 0.8, 1 - 0.42j)])
    )


def draw_blocks(painter: QPainter, shown: Sequence[Card], look: Look) -> None:
    """Cards as blocks of colour, a few calls for all of them."""
    joins = [(card.parent.box.centre, card.box.centre) for card in shown if card.parent]
    joins += [(card.curve.controls[0], card.curve.controls[-1]) for card in shown if card.curve]
    painter.setPen(QPen(theme.colour("line"), 0))
    painter.drawLines([QLineF(primitives.spot(start), primitives.spot(end)) for start, end in joins])
    groups = defaultdict(list)
    for card in shown:
        mark = look.marks.get(card.line) if look.marks else None
        lit = "text" if card.line in look.selected else mark and _ANSWERS[mark.answer][0]
        groups[lit or card.role, 1.0 if lit else 0.5].append(primitives.rect(card.box))
    painter.setPen(Qt.PenStyle.NoPen)
    for (role, share), blocks in groups.items():
        painter.setBrush(theme.blend("sunken", role, share))
        painter.drawRects(blocks)


class DiagramPainter:
    def __init__(self, painter: QPainter, diagram: Diagram, look: Look) -> None:
        self._painter, self._diagram, self._look = painter, diagram, look
        self._marks = None if look.heat is not None else look.marks
        self._fade = 1.0

    def draw(self, area: Rect) -> None:
        self._painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        shown = self._diagram.touching(area)
        for card in sorted(shown, key=self._edge_order):
            self._edge(card)
        for card in sorted(shown, key=lambda card: bool(self._mark(card.line))):
            if card.box.overlaps(area):
                self._card(card, self._box(card))

    def _box(self, card: Card) -> Rect:
        return self._look.gliding.get(card.line, card.box)

    def _mark(self, line: int) -> Mark | None:
        return self._marks.get(line) if self._marks else None

    def _colour(self, role: Role, strength: float = 1.0) -> QColor:
        """Fading mixes with the background, so that nothing shows through a faded card."""
        share = strength * self._fade
        return theme.colour(role) if share == 1 else theme.blend("sunken", role, share)

    def _begin(self, card: Card) -> None:
        look, heat = self._look, self._look.heat
        is_idle = self._marks is not None and card.line not in self._marks
        is_cold = heat is not None and card.line in heat and not heat[card.line].runs
        is_faded = card.line in look.lifted or ((is_idle or is_cold) and card.line not in look.selected)
        self._fade = _FADED if is_faded else 1.0

    def _edge_order(self, card: Card) -> int:
        mark = self._mark(card.line)
        return 0 if mark is None else 2 if mark.answer in (Status.RUNNING, Status.IDLE) else 1

    def _edge(self, card: Card) -> None:
        self._begin(card)
        mark, direction = self._mark(card.line), self._diagram.direction
        role: Role = "faint"
        width = 1.4
        if heat := self._look.heat and self._look.heat.get(card.line):
            role, width = ("orange" if heat.runs else "faint"), 1 + 3 * heat.share
        elif mark and not mark.was_preempted and not (card.curve and mark.answer is Status.FAILURE):
            role, width = _ANSWERS[mark.answer][0], 1.4 if mark.answer is Status.FAILURE else 2.2
        if card.curve:
            role = "accent" if card.line in self._look.selected else "dim" if role == "faint" else role
            draw_arrow(self._painter, card.curve, self._colour(role), width)
        elif card.parent and direction:
            path = primitives.path_of(branch(self._box(card.parent), self._box(card), direction))
            if role == "running":
                self._painter.strokePath(path, QPen(theme.colour(role, 0.2), 8, c=Qt.PenCapStyle.FlatCap))
            self._painter.strokePath(path, QPen(self._colour(role, 0.7 if role == "failure" else 1), width))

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
        painter, look, mark = self._painter, self._look, self._mark(card.line)
        heat = look.heat.get(card.line) if look.heat else None
        pen = QPen(self._colour("faint" if card.is_inert else "line"), 1)
        if mark and mark.answer in (Status.RUNNING, Status.IDLE) and not mark.was_preempted:
            role = _ANSWERS[mark.answer][0]
            pen = QPen(theme.colour(role), 1.5)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(role, 0.08))
            for reach in (2, 4, 7):
                painter.drawRoundedRect(primitives.rect(box.grown(reach)), CORNER + reach, CORNER + reach)
        if card.is_inert:
            pen.setStyle(Qt.PenStyle.DashLine)
        fill = self._colour("raised" if card.title and not card.is_inert else "panel")
        painter.setPen(pen)
        painter.setBrush(theme.blend("raised", "orange", 0.2 * heat.share) if heat and heat.runs else fill)
        painter.drawRoundedRect(primitives.rect(box), CORNER, CORNER)
        if card.title and card.rows:
            painter.setPen(self._colour("line"))
            painter.drawLine(
                QLineF(box.left + 1, box.top + cards.HEAD_HEIGHT, box.right - 1, box.top + cards.HEAD_HEIGHT)
            )
        if card.line in look.selected or card.line in look.found:
            painter.setPen(QPen(theme.colour("accent" if card.line in look.selected else "yellow"), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(primitives.rect(box.grown(2)), CORNER + 2, CORNER + 2)

    def _head(self, card: Card, box: Rect) -> None:
        painter, mark = self._painter, self._mark(card.line)
        middle, tint = box.top + cards.HEAD_HEIGHT / 2, self._look.roles.get(card.line, card.role)
        tile = complex(box.left + cards.TEXT_INSET / 2 + 1, middle)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(tint, 0.17 * self._fade))
        painter.drawRoundedRect(primitives.rect(Rect.centred(tile, _TILE)), theme.RADIUS, theme.RADIUS)
        primitives.stamp(
            painter, "flag-variant" if card.is_initial else card.icon, self._colour(tint), tile, 18
        )
        start, width = complex(box.left + cards.TEXT_INSET, middle), box.size.width - cards.TEXT_INSET
        primitives.write(
            painter, card.title, Style.TITLE, self._colour("text"), start - 7.5j, width - cards.STATUS_WIDTH
        )
        subtitle = card.subtitle
        subtitle_role: Role = "dim"
        if mark:
            role, icon = _PREEMPTED if mark.was_preempted else _ANSWERS[mark.answer]
            primitives.stamp(painter, icon, self._colour(role), complex(box.right - 13, middle - 7.5), 15)
            if mark.note:
                subtitle, subtitle_role = _note(mark, width - 4), role
        elif heat := self._look.heat and self._look.heat.get(card.line):
            subtitle, subtitle_role = _runs(heat), "orange" if heat.runs else "dim"
        primitives.write(painter, subtitle, Style.SMALL, self._colour(subtitle_role), start + 8.5j, width - 4)

    def _row(self, row: Row, card: Card, box: Rect) -> None:
        mark, role, icon = self._mark(row.line), row.role, row.icon
        if mark and not mark.was_preempted:
            role, icon = _ANSWERS[mark.answer]
        start = complex(box.left + cards.ROW_INSET + cards.INDENT * row.depth, box.centre.imag)
        if icon:
            primitives.stamp(self._painter, icon, self._colour(role), start - 10, 12)
        is_aside = row.commented or (card.title and not row.line)
        is_idle = card.title and self._marks is not None and card.line in self._marks and not mark
        text_role: Role = "running" if role == "running" else "dim" if is_aside or is_idle else "text"
        primitives.write(
            self._painter, row.text, Style.SMALL, self._colour(text_role), start, box.right - start.real - 4
        )

    def _numbers(self, card: Card, box: Rect) -> None:
        """Its priority, and how much is folded under it."""
        painter, direction = self._painter, self._diagram.direction
        plain = self._colour("panel"), self._colour("text", 0.8), self._colour("faint")
        if card.rank:
            at = {Direction.TOP_DOWN: complex(box.centre.real, box.top - 10), None: box.corner - 2}
            primitives.pill(
                painter, str(card.rank), at.get(direction, complex(box.left - 10, box.centre.imag)), *plain
            )
        if card.hidden:
            beyond = 8j if direction is Direction.TOP_DOWN else 14
            primitives.pill(painter, f"+{card.hidden}", port(box, direction) + beyond, *plain)

    def _verdict(self, card: Card, curve: Curve) -> None:
        """The values that decided a transition, or its heat, on the side that its line bends to."""
        heat = self._look.heat.get(card.line) if self._look.heat else None
        tested = [mark for row in card.rows if (mark := self._mark(row.line)) and mark.note]
        if heat or tested:
            box, ends = card.box, curve.controls[0] + curve.controls[-1]
            text = _runs(heat) if heat else _note(tested[-1], box.size.width + _NOTE_OVERHANG)
            role: Role = "orange" if heat else _ANSWERS[tested[-1].answer][0]
            y = box.top - 10 if box.centre.imag < ends.imag / 2 - 1 else box.bottom + 10
            fill = theme.colour("sunken", 0.9)
            primitives.pill(self._painter, text, complex(box.centre.real, y), fill, self._colour(role))

    def _badges(self, card: Card, box: Rect) -> None:
        painter, look = self._painter, self._look
        if problems := look.problems.get(card.line):
            severity, at = min(problem.severity for problem in problems), complex(box.right - 2, box.top + 1)
            primitives.stamp(painter, "circle", theme.colour("sunken"), at, 22)
            primitives.stamp(painter, _PROBLEM_ICONS[severity], theme.colour(severity.value), at, 17)
        if card.line in look.breakpoints:
            at = box.corner + (16 if card.curve and card.rank else 2 + 1j)
            primitives.stamp(painter, "circle", theme.colour("sunken"), at, 19)
            primitives.stamp(painter, "octagon", theme.colour("red"), at, 15)
        if card.is_initial:
            entry = complex(box.left, box.top + cards.HEAD_HEIGHT / 2)
            draw_arrow(painter, Curve((entry - 26, entry)), theme.colour("dim"), 1.4)
            primitives.stamp(painter, "circle", theme.colour("dim"), entry - 26, 11)


def _note(mark: Mark, room: float) -> str:
    return mark.note if primitives.measure(mark.note, Style.SMALL) <= room else mark.short_note or mark.note


def _runs(heat: Heat) -> str:
    return {0: "never ran", 1: "ran once"}.get(heat.runs, f"ran {heat.runs:,} times")
