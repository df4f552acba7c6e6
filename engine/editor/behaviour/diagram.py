"""The cards of a tree, a machine or one of its states, each in its place."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from engine.ai import grammar
from engine.ai.behaviour import Behaviour, State
from engine.ai.editing.structure import ancestors, members
from engine.ai.grammar import HOOKS
from engine.ai.layout.edges import MOST_LINKS_TO_ROUTE, route_edges
from engine.ai.layout.geometry import Obstacles, Point, Rect
from engine.ai.layout.states import place_states
from engine.ai.layout.tree import Direction, place_tree
from engine.arrays import Array
from engine.editor.behaviour import cards
from engine.editor.behaviour.cards import Card, Measure
from engine.editor.behaviour.positions import Positions
from engine.ogt.document import Entry

_EDGE_REACH = 7
_MOST_LINKS_TO_ROUTE_IN_A_DRAG = 30


class Diagram:
    def __init__(
        self, placed: Sequence[Card] = (), direction: Direction | None = None, *, is_cramped: bool = False
    ) -> None:
        self.cards = placed
        """Parents come before their children, and states before transitions."""
        self.direction = direction
        """None for a machine."""
        self.is_cramped = is_cramped
        self.by_line = {card.line: card for card in placed}

    @property
    def is_machine(self) -> bool:
        return self.direction is None

    @cached_property
    def bounds(self) -> Rect:
        if not self.cards:
            return Rect(0, 0, 0, 0)
        return Rect(*self._extents[:, :2].min(axis=0).tolist(), *self._extents[:, 2:].max(axis=0).tolist())

    @cached_property
    def _extents(self) -> Array:
        """Around each card and the edge that leads to it."""
        boxes = np.array([card.box for card in self.cards], float).reshape(-1, 4)
        others = [
            Rect.through(card.curve.points()) if card.curve else (card.parent or card).box
            for card in self.cards
        ]
        edges = np.array(others, float).reshape(-1, 4)
        return np.hstack([np.minimum(boxes, edges)[:, :2], np.maximum(boxes, edges)[:, 2:]])

    def touching(self, area: Rect) -> list[Card]:
        """The cards that may show in an area, themselves or by their edges."""
        left, top, right, bottom = self._extents.T
        inside = (left <= area.right) & (right >= area.left) & (top <= area.bottom) & (bottom >= area.top)
        return [self.cards[index] for index in np.flatnonzero(inside).tolist()]

    def within(self, area: Rect) -> list[Card]:
        return [card for card in self.touching(area) if card.box.overlaps(area)]

    def card_at(self, point: Point, margin: float = 0) -> Card | None:
        """A transition is also found by its line."""
        near = self.touching(Rect.through([point]).grown(max(margin, _EDGE_REACH)))[::-1]
        on_card = (card for card in near if card.box.grown(margin).holds(point))
        on_line = (card for card in near if card.curve and card.curve.distance(point) <= _EDGE_REACH)
        return next(on_card, None) or next(on_line, None)

    def card_of(self, entry: Entry) -> Card | None:
        """An entry's card, or that of the nearest block around it that has one."""
        return next(
            filter(None, (self.by_line.get(e.line) for e in (entry, *ancestors(entry)) if e.parent)), None
        )


def tree_diagram(
    behaviour: Behaviour, state: State | None, folded: Collection[int], direction: Direction, measure: Measure
) -> Diagram:
    """Of the file's tree, or else of one state."""
    if state:
        top = cards.state_card(behaviour, state, opened=True)
    elif behaviour.entry and len(behaviour.roots) != 1:
        top = cards.tree_card(behaviour, behaviour.entry)
    elif behaviour.root:
        top = cards.node_card(behaviour.root)
    else:
        return Diagram((), direction)
    placed: list[Card] = []
    parents: list[int] = []
    waiting = [(top, -1)]
    while waiting:
        card, parent = waiting.pop()
        placed.append(card)
        parents.append(parent)
        children = members(card.entry)
        card.has_children = bool(children)
        if card.line in folded:
            card.hidden = sum(behaviour.node_at(entry) is not None for entry in card.entry.walk())
        elif children:
            waiting += [(child, len(placed) - 1) for child in _child_cards(behaviour, card, children)[::-1]]
    boxes = place_tree(parents, [card.size(measure) for card in placed], direction)
    for card, box in zip(placed, boxes, strict=True):
        card.box = box
    return Diagram(placed, direction)


def _child_cards(behaviour: Behaviour, parent: Card, entries: Sequence[Entry]) -> list[Card]:
    made, ranked = [], []
    for entry in entries:
        node = behaviour.node_at(entry)
        made.append(cards.node_card(node) if node else cards.hook_card(entry))
        made[-1].parent = parent
        made[-1].is_off |= parent.is_off
        if entry.key not in HOOKS:
            ranked.append(made[-1])
    is_ordered = len(ranked) > 1 and parent.entry.key != grammar.UTILITY.keyword
    for rank, card in enumerate(ranked if is_ordered else (), 1):
        card.rank = rank
    return made


def machine_diagram(behaviour: Behaviour, positions: Positions, measure: Measure) -> Diagram:
    """States with no corner given are placed automatically."""
    states = [cards.state_card(behaviour, state) for state in behaviour.states]
    labels, links = [], []
    for state in behaviour.states:
        for rank, way in enumerate(state.transitions, 1):
            if way.target is not None:
                labels.append(cards.transition_card(way, rank if len(state.transitions) > 1 else 0))
                links.append((way.source, way.target))
    corners, firsts = positions.corners, {state.name: state.index for state in reversed(behaviour.states)}
    pinned = {index: corners[name] for name, index in firsts.items() if name in corners}
    rooms = [card.size(measure) for card in labels]
    boxes = place_states([card.size(measure) for card in states], links, behaviour.initial, pinned, rooms)
    for card, box in zip(states, boxes, strict=True):
        card.box = box
    most = _MOST_LINKS_TO_ROUTE_IN_A_DRAG if positions.dragged else MOST_LINKS_TO_ROUTE
    edges = route_edges(boxes, links, rooms, most)
    for card, edge in zip(labels, edges, strict=True):
        card.curve, card.box = edge.curve, edge.label
    taken = Obstacles(boxes)
    states_overlap = any(len(taken.within(box)) > 1 for box in boxes)
    return Diagram([*states, *labels], is_cramped=states_overlap or any(edge.is_cramped for edge in edges))
