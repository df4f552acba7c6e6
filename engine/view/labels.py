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
_GAP, _POINT = 6, 10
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
    """Each goes next to its point, clear of the others and of what is `taken`, or else is left out.

    Of the spots that are free, it takes the one that hides the fewest of the others' points.
    """
    places = np.array([label.position for label in labels], float).reshape(-1, 3)
    pixels = lens.project(places).round()
    is_shown = ((pixels >= 0) & (pixels <= (lens.width, lens.height))).all(1)
    if cut is not None:
        is_shown &= places[:, 1] <= cut + _ABOVE_THE_CUT
    shown = np.flatnonzero(is_shown)[::-1]
    gives_way = np.array([label.gives_way for label in labels], bool)[shown]
    order = np.concatenate([shown[~gives_way], shown[gives_way & (_neighbours(pixels[shown]) <= THRONG)]])
    points = pixels[order].astype(int)
    boxes = np.array(list(taken), float).reshape(-1, 4)
    named = np.column_stack([points - _POINT // 2, np.full_like(points, _POINT)])
    for index, (x, y) in zip(order.tolist(), points.tolist(), strict=True):
        spots = _spots(x, y, *measure(labels[index].text), lens)
        if len(spots := spots[_overlaps(spots, boxes) == 0]):
            left, top, width, height = box = spots[_overlaps(spots, named).argmin()].tolist()
            boxes = np.vstack([boxes, box])
            yield Placed(labels[index], (x, y), (left, top, width, height))


def _neighbours(pixels: Array) -> Array:
    """How many points are in the patch around each, itself included."""
    columns, rows = (pixels // _CELL).astype(int).T
    counts = np.zeros((columns.max(initial=0) + 3, rows.max(initial=0) + 3), int)
    np.add.at(counts, (columns + 1, rows + 1), 1)
    across = counts[:-2] + counts[1:-1] + counts[2:]
    return (across[:, :-2] + across[:, 1:-1] + across[:, 2:])[columns, rows]


def _spots(x: int, y: int, width: int, height: int, lens: Lens) -> Array:
    """Above the point, or else beside it, or else under it."""
    offsets = (
        (-width // 2, -height - _GAP),
        (2 * _GAP, 1 - _GAP),
        (-width - 2 * _GAP, 1 - _GAP),
        (-width // 2, height),
        (-width // 2, -2 * height - _GAP - 2),
    )
    spots = [
        (min(max(x + across, 0), lens.width - width), y + down, width, height)
        for across, down in offsets
        if 0 <= y + down <= lens.height - height
    ]
    return np.array(spots).reshape(-1, 4)


def _overlaps(spots: Array, boxes: Array) -> Array:
    """How many of the boxes each spot touches."""
    apart = spots[:, None, :2] - boxes[:, :2]
    return ((-spots[:, None, 2:] < apart) & (apart < boxes[:, 2:])).all(2).sum(1)
