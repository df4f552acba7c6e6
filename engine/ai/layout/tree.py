"""Tidy trees in linear time: children in order, parents centred on them, subtrees as close as they fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import accumulate

from engine.ai.layout.geometry import Curve, Rect, Size

SIBLING_GAP = 10
COUSIN_GAP = 22
LEVEL_GAP = 52
OUTLINE_INDENT = 38


class Direction(Enum):
    LEFT_RIGHT = "left-right"
    TOP_DOWN = "top-down"
    OUTLINE = "outline"
    """Each node on a row of its own, indented under its parent. It suits a narrow page."""

    def upright(self, box: Rect) -> Rect:
        """A box as it would be in a top-down tree, and back."""
        return box if self is Direction.TOP_DOWN else box.transposed()

    def upright_point(self, point: complex) -> complex:
        return point if self is Direction.TOP_DOWN else complex(point.imag, point.real)


@dataclass(slots=True)
class _Contour:
    """One flank of a subtree, deepest level first. `shift` moves all of it in one step."""

    edges: list[float]
    shift: float = 0

    def at(self, level: int) -> float:
        return self.edges[-1 - level] + self.shift

    def push(self, edge: float) -> None:
        self.edges.append(edge - self.shift)

    def over(self, behind: "_Contour") -> "_Contour":
        """This flank, continued by another where that goes deeper. It costs only the lesser depth."""
        if len(self.edges) >= len(behind.edges):
            return self
        behind.edges[-len(self.edges) :] = [edge + self.shift - behind.shift for edge in self.edges]
        return behind


_Flanks = tuple[_Contour, _Contour]


def place_tree(parents: Sequence[int], sizes: Sequence[Size], direction: Direction) -> list[Rect]:
    """A box for each node. They come in file order: the root, then each of its subtrees in turn.

    Left to right, the cards of a level share the width of the widest, and read as a column.
    """
    if direction is Direction.OUTLINE:
        return _outline(parents, sizes)
    is_top_down = direction is Direction.TOP_DOWN
    breadths = [size.width if is_top_down else size.height for size in sizes]
    depths = [size.height if is_top_down else size.width for size in sizes]
    centres = _offsets_from_parents(parents, breadths)
    levels, level_depths = [0] * len(sizes), [0.0] * len(sizes)
    for node, parent in enumerate(parents):
        if node:
            centres[node] += centres[parent]
            levels[node] = levels[parent] + 1
        level_depths[levels[node]] = max(level_depths[levels[node]], depths[node])
    starts = list(accumulate((depth + LEVEL_GAP for depth in level_depths), initial=0.0))
    if not is_top_down:
        depths = [level_depths[level] for level in levels]
    return [
        direction.upright(
            Rect(centre - breadth / 2, starts[level], centre + breadth / 2, starts[level] + depth)
        )
        for centre, breadth, level, depth in zip(centres, breadths, levels, depths, strict=True)
    ]


def branch(parent: Rect, child: Rect, direction: Direction) -> Curve:
    """The edge to a child. It turns only in the gap between their levels, so it crosses no card."""
    if direction is Direction.OUTLINE:
        bend = complex(parent.left + SIBLING_GAP, child.centre.imag)
        elbow = bend - SIBLING_GAP * 1j, bend, bend + SIBLING_GAP
        return Curve((complex(bend.real, parent.bottom), *elbow, complex(child.left, bend.imag)))
    parent, child = direction.upright(parent), direction.upright(child)
    start, end = complex(parent.centre.real, parent.bottom), complex(child.centre.real, child.top)
    half = LEVEL_GAP / 2
    turn = min(max(end.real - start.real, -half * 2), half * 2) / 2
    first, second = complex(start.real, end.imag - half), end - half * 1j
    controls = (start, first - half * 1j, first, first + turn, second - turn, second, end)
    return Curve(tuple(map(direction.upright_point, controls)))


def _outline(parents: Sequence[int], sizes: Sequence[Size]) -> list[Rect]:
    lefts = [0.0] * len(parents)
    for node in range(1, len(parents)):
        lefts[node] = lefts[parents[node]] + OUTLINE_INDENT
    right = max(left + size.width for left, size in zip(lefts, sizes, strict=True))
    tops = accumulate((size.height + SIBLING_GAP for size in sizes), initial=0.0)
    return [
        Rect(left, top, right, top + size.height) for left, top, size in zip(lefts, tops, sizes, strict=False)
    ]


def _offsets_from_parents(parents: Sequence[int], breadths: Sequence[float]) -> list[float]:
    children: list[list[int]] = [[] for _ in parents]
    for node in range(1, len(parents)):
        children[parents[node]].append(node)
    offsets = [0.0] * len(parents)
    flanks: dict[int, _Flanks] = {}
    for node in reversed(range(len(parents))):
        left, right = _Contour([]), _Contour([])
        if row := children[node]:
            left, right = _pack(row, flanks, offsets)
            middle = offsets[row[-1]] / 2
            left.shift -= middle
            right.shift -= middle
            for child in row:
                offsets[child] -= middle
        left.push(-breadths[node] / 2)
        right.push(breadths[node] / 2)
        flanks[node] = left, right
    return offsets


def _pack(row: Sequence[int], flanks: dict[int, _Flanks], offsets: list[float]) -> _Flanks:
    """Put sibling subtrees side by side, from the first at 0, and give the flanks of them all."""
    left, right = flanks.pop(row[0])
    for child in row[1:]:
        near, far = flanks.pop(child)
        shared = range(min(len(right.edges), len(near.edges)))
        offset = max(
            right.at(level) - near.at(level) + (COUSIN_GAP if level else SIBLING_GAP) for level in shared
        )
        offsets[child] = offset
        near.shift += offset
        far.shift += offset
        left, right = left.over(near), far.over(right)
    return left, right
