"""Which labels there is room for on the screen, and where."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from engine.arrays import Array
from engine.view.camera import Lens
from engine.view.drawing import Label

Rect: TypeAlias = tuple[float, float, float, float]
"""Left, top, width and height, in pixels."""

THRONG = 8
"""Where more points than this share a patch of the screen, their labels would hide what they name."""
_CELL = 44, 32
"""Pixels. A patch is three cells each way."""
_GAP = 6
_ABOVE_THE_CUT = 2.0
"""Metres. A label floats above what it names."""


class Placed(NamedTuple):
    label: Label
    point: tuple[int, int]
    box: Rect


def place_labels(
    labels: Sequence[Label],
    lens: Lens,
    cut: float | None,
    measure: Callable[[str], tuple[int, int]],
    taken: Iterable[Rect],
) -> Iterator[Placed]:
    """Each goes next to its point, clear of the others and of what is `taken`, or else is left out."""
    places = np.array([label.position for label in labels], float).reshape(-1, 3)
    pixels = lens.project(places).round()
    is_shown = ((pixels >= 0) & (pixels <= (lens.width, lens.height))).all(1)
    if cut is not None:
        is_shown &= places[:, 1] <= cut + _ABOVE_THE_CUT
    shown = np.flatnonzero(is_shown)[::-1]
    gives_way = np.array([label.gives_way for label in labels], bool)[shown]
    boxes = list(taken)
    for index in [*shown[~gives_way], *shown[gives_way & (_neighbours(pixels[shown]) <= THRONG)]]:
        label, (x, y) = labels[index], map(int, pixels[index])
        spots = _spots(x, y, *measure(label.text), lens)
        if box := next((spot for spot in spots if not any(_overlap(spot, it) for it in boxes)), None):
            boxes.append(box)
            yield Placed(label, (x, y), box)


def _neighbours(pixels: Array) -> Array:
    """How many points are in the patch around each, itself included."""
    columns, rows = (pixels // _CELL).astype(int).T
    counts = np.zeros((columns.max(initial=0) + 3, rows.max(initial=0) + 3), int)
    np.add.at(counts, (columns + 1, rows + 1), 1)
    across = counts[:-2] + counts[1:-1] + counts[2:]
    return (across[:, :-2] + across[:, 1:-1] + across[:, 2:])[columns, rows]


def _spots(x: int, y: int, width: int, height: int, lens: Lens) -> Iterator[Rect]:
    """Above the point, or else beside it, or else under it."""
    for across, down in (
        (-width // 2, -height - _GAP),
        (2 * _GAP, 1 - _GAP),
        (-width - 2 * _GAP, 1 - _GAP),
        (-width // 2, height),
        (-width // 2, -2 * height - _GAP - 2),
    ):
        if 0 <= y + down <= lens.height - height:
            yield min(max(x + across, 0), lens.width - width), y + down, width, height


def _overlap(one: Rect, other: Rect) -> bool:
    return -one[2] < one[0] - other[0] < other[2] and -one[3] < one[1] - other[1] < other[3]
