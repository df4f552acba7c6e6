"""Draws a diagram that is zoomed out: each card shows less, and its text keeps a size that can be read."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from PySide6.QtGui import QColor, QPainter

from engine.ai.layout.geometry import Point, Rect
from engine.ai.terms import Status
from engine.editor.behaviour import brief
from engine.editor.behaviour.brief import INSET, LINE_HEIGHT, Label
from engine.editor.behaviour.cards import Card, Style
from engine.editor.behaviour.diagram import Diagram
from engine.view.colours import Role
from widgets import theme
from widgets.behaviour import primitives
from widgets.behaviour.painter import STATUS_LOOKS, DiagramPainter, Look, port_centre

_STRIPE = 3
_GLYPH = 11
_LINE_ZOOM = 0.8
"""Farther out, lines and arrowheads keep their size."""
_LEAST_INK = 0.8
"""Small text fades less than its card, so that it stays readable."""


class BriefPainter(DiagramPainter):
    def __init__(
        self, painter: QPainter, diagram: Diagram, look: Look, zoom: float, labels: Mapping[Card, Label]
    ) -> None:
        super().__init__(painter, diagram, look)
        self._zoom, self._labels = zoom, labels
        self._line_scale = max(_LINE_ZOOM / zoom, 1)

    def _card_order(self, card: Card) -> int:
        """A dot found no free place, so it goes under the rest."""
        return -1 if card in self._labels and not self._labels[card].lines else super()._card_order(card)

    def _card(self, card: Card, box: Rect) -> None:
        label = self._labels.get(card)
        box = label.box if label else box
        self._begin(card)
        self._frame(card, box)
        with self._in_pixels(box.corner):
            width, height = (side * self._zoom for side in box.size)
            if label:
                self._label(card, label, width)
            else:
                self._summary(card, width, height)
        if card.hidden:
            with self._in_pixels(port_centre(box, self._diagram.direction)):
                plain = self._colour("panel"), self._ink("text"), self._colour("faint")
                primitives.draw_pill(self._painter, f"+{card.hidden}", 12, *plain)
        self._fade = 1.0
        self._badges(card, box)

    @contextmanager
    def _in_pixels(self, origin: Point) -> Iterator[None]:
        self._painter.save()
        self._painter.translate(primitives.qt_point(origin))
        self._painter.scale(1 / self._zoom, 1 / self._zoom)
        yield
        self._painter.restore()

    def _ink(self, role: Role) -> QColor:
        return theme.blend("sunken", role, max(self._fade, _LEAST_INK))

    def _line_colour(self, role: Role) -> QColor:
        return self._ink(role)

    def _summary(self, card: Card, width: float, height: float) -> None:
        """The title, then what is live, then rows, for as long as there is room."""
        mark, left = self._mark(card.id), _STRIPE + INSET - 1
        tint = self._look.roles.get(card.id, card.role)
        self._painter.fillRect(primitives.rect(Rect(1, 3, 1 + _STRIPE - 1, height - 3)), self._colour(tint))
        self._score_bar(card, Rect(left, height - 5, width - 4, height - 2))
        has_bar = card.id in self._look.scores
        room, count = width - left - 2, max(int((height - 2 - 4 * has_bar) // LINE_HEIGHT), 1)
        title_room = room - _GLYPH * bool(mark)
        fits = primitives.measure(card.title, Style.BRIEF_TITLE) <= title_room
        style = Style.BRIEF_TITLE if fits else Style.BRIEF
        note = self._note(card, room, Style.BRIEF) or ((card.subtitle, "dim") if card.is_off else None)
        titles = brief.wrapped(card.title, title_room, style, primitives.measure, min(count, 2))
        lines: list[tuple[str, Style, Role]] = [(text, style, "text") for text in titles]
        if note and len(lines) < count:
            lines.append((note[0], Style.BRIEF, note[1]))
        rows = brief.chosen_rows(card, self._marks, count - len(lines))
        spare = count - len(lines) - len(rows)
        for row in rows:
            row_mark = self._row_mark(row)
            is_running = row_mark is not None and row_mark.status is Status.RUNNING
            texts = brief.wrapped(row.text, room, Style.BRIEF, primitives.measure, 1 + spare)
            spare -= len(texts) - 1
            lines += [(text, Style.BRIEF, "running" if is_running else "dim") for text in texts]
        top = (height - 4 * has_bar - len(lines) * LINE_HEIGHT + LINE_HEIGHT) / 2
        for index, (text, style, role) in enumerate(lines):
            start = complex(left, top + index * LINE_HEIGHT)
            primitives.draw_text(
                self._painter, text, style, self._ink(role), start, room if index else title_room
            )
        if mark and not mark.was_preempted:
            role, icon = STATUS_LOOKS[mark.status]
            primitives.draw_icon(
                self._painter, icon, theme.colour(role), complex(width - _GLYPH / 2 - 2, top), _GLYPH
            )

    def _label(self, card: Card, label: Label, width: float) -> None:
        mark = self._mark(card.id)
        role: Role = "success" if mark and mark.status is Status.SUCCESS else "text"
        for index, text in enumerate(label.lines):
            start = complex(INSET, 2 + (index + 0.5) * LINE_HEIGHT)
            primitives.draw_text(self._painter, text, Style.BRIEF, self._ink(role), start, width - INSET)
        if mark and label.lines:
            role, icon = STATUS_LOOKS[mark.status]
            primitives.draw_icon(self._painter, "circle", theme.colour("sunken"), 0, _GLYPH + 2)
            primitives.draw_icon(self._painter, icon, theme.colour(role), 0, _GLYPH)
