"""The round button at a card's edge, which leads from a state, folds a node's children or adds its first."""

from typing import NamedTuple

from PySide6.QtGui import QPainter

from engine.ai.editing.structure import has_room
from engine.ai.layout.geometry import Point
from engine.editor.behaviour.cards import Card
from engine.editor.behaviour.diagram import Diagram
from engine.view.colours import Role
from widgets import theme
from widgets.behaviour import primitives
from widgets.behaviour.painter import port_centre

RADIUS = 9

_LOOKS: dict[str, tuple[str, Role]] = {
    "connect": ("arrow-right-circle", "accent"),
    "fold": ("minus-circle", "dim"),
    "add": ("plus-circle", "accent"),
}


class Port(NamedTuple):
    card: Card
    centre: Point
    command: str

    def holds(self, point: Point) -> bool:
        """On a folded card it is the count of what is hidden, which is wider."""
        return abs(point - self.centre) <= RADIUS * (3 if self.card.hidden else 1)

    def draw(self, painter: QPainter) -> None:
        if not self.card.hidden:
            icon, role = _LOOKS[self.command]
            primitives.draw_icon(painter, "circle", theme.colour("sunken"), self.centre, 2.4 * RADIUS)
            primitives.draw_icon(painter, icon, theme.colour(role), self.centre, 2 * RADIUS)


def offered(diagram: Diagram, hovered: int, selected: int) -> list[Port]:
    """That of the card under the pointer, and those that invite a first step. Cards are given by line."""
    root = diagram.cards[0].line if diagram.cards and not diagram.is_machine else 0
    shown = []
    for line in dict.fromkeys((hovered, selected, root)):
        card = diagram.by_line.get(line)
        if card and not card.curve and (line == hovered if card.has_children else has_room(card.entry)):
            command = "connect" if diagram.is_machine else "fold" if card.has_children else "add"
            shown.append(Port(card, port_centre(card.box, diagram.direction), command))
    return shown
