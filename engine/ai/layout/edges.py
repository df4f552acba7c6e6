"""The lines between states: clear of every card, apart from each other, and with room for their labels."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.ai.layout.geometry import Curve, Obstacles, Point, Rect, Size, unit
from engine.ai.layout.states import Link

CLEARANCE = 6
MOST_LINKS_TO_ROUTE = 150
"""More are plain arcs, which may pass behind cards."""

_DETOUR_MARGIN = 30
_MOST_CARDS_TO_GO_ROUND = 8
_BEND_STEP = 36
_BENDS = 7
_LOOP_HEIGHT = 56
_LOOP_WIDTH = 44
_LABEL_SHARES = (0.5, 0.42, 0.58, 0.33, 0.67, 0.25, 0.75)


class Edge(NamedTuple):
    curve: Curve
    label: Rect
    is_cramped: bool = False
    """No way was found on which it and its label hide nothing."""


def route_edges(
    cards: Sequence[Rect], links: Sequence[Link], labels: Sequence[Size], most: int = MOST_LINKS_TO_ROUTE
) -> list[Edge]:
    """An edge for each link. Links that join the same two states each keep to their own right."""
    if len(links) > most:
        return [_plain_edge(cards[a], cards[b], label) for (a, b), label in zip(links, labels, strict=True)]
    router = _Router(cards)
    company = Counter(frozenset(link) for link in links)
    edges: dict[int, Edge] = {}
    # Short edges have the least choice, so they choose first; loops fit in where a side is left free.
    lengths = [abs(cards[a].centre - cards[b].centre) or float("inf") for a, b in links]
    for index in sorted(range(len(links)), key=lengths.__getitem__):
        (source, target), label = links[index], labels[index]
        if source == target:
            curves = _loops(cards[source], label)
        else:
            curves = router.ways(cards[source], cards[target], label, company[frozenset(links[index])] > 1)
        edges[index] = router.take(curves, label, ends=(cards[source], cards[target]))
    return [edges[index] for index in range(len(links))]


class _Router:
    def __init__(self, cards: Sequence[Rect]) -> None:
        self._cards = Obstacles(card.grown(CLEARANCE) for card in cards)
        self._labels = Obstacles()
        self._lines = Obstacles()

    def ways(self, source: Rect, target: Rect, label: Size, has_company: bool) -> Iterator[Curve]:
        """Ever wider arcs, and last a way round whatever is between."""
        right = unit(target.centre - source.centre) * 1j
        least = Rect.at(0, label).reach(right) + CLEARANCE if has_company else 0
        bends = [least + step * _BEND_STEP for step in range(_BENDS)]
        bends += [least - step * _BEND_STEP for step in range(1, _BENDS)]
        for bend in bends if has_company else sorted(bends, key=abs):
            yield _arc(source, target, right * bend)
        yield self._detour(source, target)

    def take(self, curves: Iterator[Curve], label: Size, ends: tuple[Rect, Rect]) -> Edge:
        """The first curve that is clear of everything, or else the one that hides least."""
        own = [end.grown(CLEARANCE) for end in ends]
        tried: list[tuple[int, Edge]] = []
        for curve in curves:
            points = curve.points()
            cards = sum(card not in own for card in self._cards.crossed_by(points))
            places = (Rect.centred(_along(points, share), label) for share in _LABEL_SHARES)
            place = min(places, key=self._hidden_by)
            cost = 1000 * cards + self._hidden_by(place) + len(self._labels.crossed_by(points))
            tried.append((cost, Edge(curve, place, bool(cost))))
            if not cost:
                break
        edge = min(tried, key=lambda attempt: attempt[0])[1]
        self._labels.add(edge.label.grown(CLEARANCE / 2))
        for piece in pairwise(edge.curve.points()):
            self._lines.add(Rect.through(piece))
        return edge

    def _hidden_by(self, label: Rect) -> int:
        covered = len(self._cards.within(label)) + len(self._labels.within(label))
        return 10 * covered + bool(self._lines.within(label))

    def _detour(self, source: Rect, target: Rect) -> Curve:
        """Find the shortest way round the cards met so far, until it meets no other."""
        own = [source.grown(CLEARANCE), target.grown(CLEARANCE)]
        met: list[Rect] = []
        while True:
            corners = _shortest_way(source.centre, target.centre, met)
            corners[0], corners[-1] = source.border_towards(corners[1]), target.border_towards(corners[-2])
            curve = _rounded(corners)
            new = [card for card in self._cards.crossed_by(curve.points()) if card not in own + met]
            if not new or len(met) + len(new) > _MOST_CARDS_TO_GO_ROUND:
                return curve
            met += new


def _plain_edge(source: Rect, target: Rect, label: Size) -> Edge:
    right = unit(target.centre - source.centre) * 1j
    curve = next(_loops(source, label)) if source == target else _arc(source, target, right * _BEND_STEP)
    return Edge(curve, Rect.centred(_along(curve.points(), 0.5), label))


def _arc(source: Rect, target: Rect, bulge: Point) -> Curve:
    apex = (source.border_towards(target.centre) + target.border_towards(source.centre)) / 2 + bulge
    start, end = source.border_towards(apex), target.border_towards(apex)
    return Curve((start, 2 * apex - (start + end) / 2, end))


def _loops(card: Rect, label: Size) -> Iterator[Curve]:
    for ring in range(1, 4):
        for outwards in (-1j, 1j, 1, -1):
            foot, across = card.border_towards(card.centre + outwards), outwards * 1j
            half = min(_LOOP_WIDTH * ring / 2, card.reach(across) - CLEARANCE) * across
            top = foot + outwards * ring * max(
                _LOOP_HEIGHT, Rect.at(0, label).reach(outwards) + _LOOP_HEIGHT / 2
            )
            yield Curve((foot - half, top - 2 * half, top + 2 * half, foot + half))


def _shortest_way(start: Point, goal: Point, cards: Sequence[Rect]) -> list[Point]:
    stops = [goal, *(corner for card in cards for corner in card.grown(_DETOUR_MARGIN).corners)]
    walls = [card.grown(CLEARANCE) for card in cards]
    walls = [
        card if wall.holds(start) or wall.holds(goal) else wall
        for card, wall in zip(cards, walls, strict=True)
    ]
    waiting: list[tuple[float, float, tuple[int, ...]]] = [(0, 0, ())]
    done: set[int] = set()
    while waiting:
        _, length, way = heapq.heappop(waiting)
        if way and way[-1] in done:
            continue
        done.update(way[-1:])
        if 0 in done:
            return [start, *(stops[stop] for stop in way)]
        here = stops[way[-1]] if way else start
        for stop, there in enumerate(stops):
            if stop not in done and not any(wall.is_crossed(here, there) for wall in walls):
                longer = length + abs(there - here)
                heapq.heappush(waiting, (longer + abs(goal - there), longer, (*way, stop)))
    return [start, goal]


def _rounded(corners: Sequence[Point]) -> Curve:
    controls = [corners[0]]
    for a, b in pairwise(corners):
        step = unit(b - a) * min(2 * _DETOUR_MARGIN, abs(b - a) / 2)
        controls += [a + step, b - step, b]
    return Curve(tuple(controls))


def _along(points: Sequence[Point], share: float) -> Point:
    left = share * sum(abs(b - a) for a, b in pairwise(points))
    for a, b in pairwise(points):
        if left <= abs(b - a):
            return a + unit(b - a) * left
        left -= abs(b - a)
    return points[-1]
