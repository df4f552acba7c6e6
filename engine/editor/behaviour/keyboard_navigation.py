"""Moving the selection by keyboard, and finding cards by their text."""

from engine.ai import wording
from engine.ai.behaviour import Behaviour, Part
from engine.ai.editing.values import comment_of
from engine.ai.layout.geometry import Point
from engine.ai.node import Node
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


def find(behaviour: Behaviour, typed: str) -> list[int]:
    """The lines of the parts whose words, source or comment hold every typed word, folded or not."""
    words = typed.casefold().split()
    parts: tuple[Part, ...] = (*behaviour.own_nodes, *behaviour.states, *behaviour.transitions)
    texts = {part.entry.line: _text(part).casefold() for part in parts} if words else {}
    return sorted(line for line, text in texts.items() if all(word in text for word in words))


def _text(part: Part) -> str:
    entry = part.entry
    said = (
        [wording.title(part), *wording.details(part), *map(wording.score_title, part.scores)]
        if isinstance(part, Node)
        else []
    )
    return " ".join([entry.key, *entry.spellings, comment_of(entry), *said])
