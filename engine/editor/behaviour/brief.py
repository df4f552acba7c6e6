"""What cards say when they are too small for all their text. Sizes here are pixels on the screen."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from engine.ai.layout.geometry import Obstacles, Rect, Size
from engine.ai.node import NodeId
from engine.ai.terms import Status
from engine.editor.behaviour.cards import Card, Measure, Row, Style
from engine.editor.behaviour.diagram import Diagram
from engine.editor.behaviour.marks import Mark

LINE_HEIGHT = 12
INSET = 5
DOT = 9

_LABEL_WIDTHS = (150, 96, 64)
_LABEL_STEPS = (0, 1, -1, 2, -2, 3, -3)
_MOST_LABEL_LINES = 4
_INSIDE_A_NAME = re.compile(r"(?<=[_./-])(?=[^\W\d_])|(?<=[a-z])(?=[A-Z])")
"""Where a word that is too long for a line may break."""


class Label(NamedTuple):
    """A transition's conditions. With no room for them, it is a dot."""

    lines: list[str]
    box: Rect
    """In the diagram's units."""

    def kept_inside(self, bounds: Rect) -> "Label":
        """A view that fits the diagram would cut off what sticks out at its sides."""
        shift = max(bounds.left - self.box.left, 0) + min(bounds.right - self.box.right, 0)
        return self._replace(box=self.box.moved(shift))


def wrapped(text: str, width: float, style: Style, measure: Measure, most: int) -> list[str]:
    """The last line takes all that is left, and is cut short when it is drawn."""
    lines: list[str] = []
    for word in text.split():
        pieces = [word] if measure(word, style) <= width else _INSIDE_A_NAME.split(word)
        for piece in (f" {pieces[0]}", *pieces[1:]):
            if lines and (len(lines) >= most or measure(lines[-1] + piece, style) <= width):
                lines[-1] += piece
            else:
                lines.append(piece.lstrip())
    return lines


def chosen_rows(card: Card, marks: Mapping[NodeId, Mark] | None, room: int) -> list[Row]:
    """As many rows as there is room for: what is running first, then what does something."""
    rows = [row for row in card.rows if not row.commented]

    def importance(row: Row) -> tuple[bool, bool, bool]:
        mark = marks.get(row.node.id) if marks and row.node else None
        is_leaf = bool(row.node and not row.node.children)
        return (
            is_leaf and bool(mark and mark.status is Status.RUNNING),
            is_leaf and row.role != "green",
            is_leaf,
        )

    kept = sorted(rows, key=importance, reverse=True)[: max(room, 0)]
    return [row for row in rows if row in kept]


def place_labels(diagram: Diagram, zoom: float, measure: Measure) -> dict[Card, Label]:
    """Labels keep their size on the screen, so each looks for a shape and a place that hide nothing."""
    taken, labels = Obstacles(card.box for card in diagram.cards if not card.curve), {}
    for card in (card for card in diagram.cards if card.curve):
        dot = Label([], Rect.centred(card.box.centre, Size(DOT / zoom, DOT / zoom)))
        inside = (each.kept_inside(diagram.bounds) for each in _candidates(card, zoom, measure))
        labels[card] = next((each for each in inside if not taken.within(each.box)), dot)
        taken.add(labels[card].box.grown(1 / zoom))
    return labels


def _candidates(card: Card, zoom: float, measure: Measure) -> Iterator[Label]:
    texts = [row.text for row in card.rows if not row.commented]
    points = card.curve.points(24) if card.curve else [card.box.centre]
    nearest = min(range(len(points)), key=lambda index: abs(points[index] - card.box.centre))
    for step in _LABEL_STEPS:
        index = min(max(nearest + step * len(points) // 8, 0), len(points) - 1)
        for width in _LABEL_WIDTHS:
            lines = [
                line
                for text in texts
                for line in wrapped(text, width, Style.BRIEF, measure, _MOST_LABEL_LINES)
            ]
            if len(lines) > _MOST_LABEL_LINES:
                lines[_MOST_LABEL_LINES - 1 :] = [lines[_MOST_LABEL_LINES - 1] + " …"]
            widest = min(max(measure(line, Style.BRIEF) for line in lines), _LABEL_WIDTHS[0])
            size = Size((widest + 2 * INSET) / zoom, (len(lines) * LINE_HEIGHT + 4) / zoom)
            yield Label(lines, Rect.centred(points[index] if step else card.box.centre, size))
