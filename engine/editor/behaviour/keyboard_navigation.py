"""Moving the selection by keyboard."""

from engine.ai.layout.geometry import Point
from engine.editor.behaviour.cards import Card
from engine.editor.behaviour.diagram import Diagram

_SIDEWAYS_COST = 2


def neighbour(diagram: Diagram, card: Card, way: Point) -> Card | None:
    """The card that an arrow key leads to. `way` is a unit step on the page."""
    if diagram.direction is None:
        offsets = {other: (other.box.centre - card.box.centre) / way for other in diagram.cards}
        ahead = [other for other, offset in offsets.items() if offset.real > 1]
        return min(ahead, key=lambda c: offsets[c].real + _SIDEWAYS_COST * abs(offsets[c].imag), default=None)
    way, upright = diagram.direction.upright_point(way), diagram.direction.upright
    if way.imag:
        return card.parent if way.imag < 0 else next((c for c in diagram.cards if c.parent is card), None)
    level = [other for other in diagram.cards if upright(other.box).top == upright(card.box).top]
    index = level.index(card) + int(way.real)
    return level[index] if 0 <= index < len(level) else None
