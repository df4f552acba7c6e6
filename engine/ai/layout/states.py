"""A first place for each state of a machine: on a grid, near its neighbours, with few edges crossing."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, count, product
from operator import add

from engine.ai.layout.geometry import Obstacles, Point, Rect, Size, side, unit

LEAST_GAP = Size(160, 120)
_ROOM_ROUND_LABELS = Size(72, 96)

_MOST_STATES_TO_POLISH = 12
_CROSSING_COST = 4
_BLOCKED_COST = 8
_NARROW_ANGLE_COST = 1
_NARROW_COSINE = 0.6
_NEW_STATE_MARGIN = 32
_CELL = Size(0.7, 0.7)
_MOST_ANCHORS = 3
_STEPS = [complex(x, y) for x, y in product(range(-2, 3), repeat=2)]

Link = tuple[int, int]


def place_states(
    sizes: Sequence[Size],
    links: Sequence[Link],
    initial: int,
    pinned: Mapping[int, Point],
    labels: Sequence[Size] = (),
) -> list[Rect]:
    """A box for each state. `pinned` holds the top left corners that the user has chosen."""
    boxes = {state: Rect.at(corner, sizes[state]) for state, corner in pinned.items()}
    if len(boxes) < len(sizes):
        gaps = [LEAST_GAP, *(Size(*map(add, label, _ROOM_ROUND_LABELS)) for label in labels)]
        gap = Size(max(size.width for size in gaps), max(size.height for size in gaps))
        cells, taken = _Grid(len(sizes), links, initial).cells, Obstacles(boxes.values())
        xs = _middles(((cell.real, sizes[state].width) for state, cell in cells.items()), gap.width)
        ys = _middles(((cell.imag, sizes[state].height) for state, cell in cells.items()), gap.height)
        for state, cell in cells.items():
            if state not in boxes:
                box = Rect.centred(complex(xs[cell.real], ys[cell.imag]), sizes[state])
                while taken.within(box.grown(_NEW_STATE_MARGIN)):
                    box = box.moved(gap.height * 1j)
                taken.add(box)
                boxes[state] = box
    return [boxes[state] for state in range(len(sizes))]


def _middles(extents: Iterable[tuple[float, float]], gap: float) -> dict[float, float]:
    """Of each row or column, which is as large as the largest card in it."""
    largest = dict(sorted(extents))
    starts = accumulate((extent + gap for extent in largest.values()), initial=0.0)
    return {track: start + largest[track] / 2 for track, start in zip(largest, starts, strict=False)}


class _Grid:
    """Gives each state a cell in turn, outwards from the initial one, then lets each look again."""

    def __init__(self, states: int, links: Sequence[Link], initial: int) -> None:
        self._pairs = sorted({(min(link), max(link)) for link in links if link[0] != link[1]})
        self._neighbours: list[list[int]] = [[] for _ in range(states)]
        for a, b in self._pairs:
            self._neighbours[a].append(b)
            self._neighbours[b].append(a)
        self._is_small = states <= _MOST_STATES_TO_POLISH
        self.cells: dict[int, Point] = {}
        self._taken: set[Point] = set()
        self._spare = _cells_from_the_corner()
        for state in self._outwards(initial):
            self._settle(state)
        linked = [state for state in list(self.cells)[1:] if self._neighbours[state]]
        for state in linked * 2 if self._is_small else ():
            self._taken.remove(self.cells.pop(state))
            self._settle(state)

    def _outwards(self, initial: int) -> Iterator[int]:
        seen: set[int] = set()
        for start in (initial, *range(len(self._neighbours))):
            waiting = deque([start])
            while waiting:
                if (state := waiting.popleft()) not in seen:
                    seen.add(state)
                    waiting += self._neighbours[state]
                    yield state

    def _settle(self, state: int) -> None:
        placed = [self.cells[other] for other in self._neighbours[state] if other in self.cells]
        around = dict.fromkeys(cell + step for cell in placed[:_MOST_ANCHORS] for step in _STEPS)
        free = [cell for cell in around if min(cell.real, cell.imag) >= 0 and cell not in self._taken]
        free = free or [next(cell for cell in self._spare if cell not in self._taken)]
        self.cells[state] = best = min(free, key=lambda cell: self._cost(cell, placed))
        self._taken.add(best)

    def _cost(self, cell: Point, neighbours: Sequence[Point]) -> float:
        # The pull towards the corner keeps the whole compact; its slant makes the first step a rightward one.
        cost = sum(abs(cell - other) ** 2 for other in neighbours) + 0.3 * cell.real**2 + 0.32 * cell.imag**2
        if not self._is_small:
            return cost
        drawn = [
            (self.cells[a], self.cells[b]) for a, b in self._pairs if a in self.cells and b in self.cells
        ]
        cost += _BLOCKED_COST * sum(Rect.centred(cell, _CELL).is_crossed(*edge) for edge in drawn)
        for other in neighbours:
            cost += _CROSSING_COST * sum(_cross((cell, other), edge) for edge in drawn)
            onward = [a + b - 2 * other for a, b in drawn if other in (a, b)]
            cost += _NARROW_ANGLE_COST * sum(
                unit(way / (cell - other)).real > _NARROW_COSINE for way in onward
            )
            between = (Rect.centred(taken, _CELL) for taken in self._taken if taken != other)
            cost += _BLOCKED_COST * sum(box.is_crossed(cell, other) for box in between)
        return cost


def _cross(a: tuple[Point, Point], b: tuple[Point, Point]) -> bool:
    return side(*a, b[0]) * side(*a, b[1]) < 0 and side(*b, a[0]) * side(*b, a[1]) < 0


def _cells_from_the_corner() -> Iterator[Point]:
    for ring in count():
        yield from (complex(ring, y) for y in range(ring))
        yield from (complex(x, ring) for x in range(ring + 1))
