"""Large batches sorted by place, so that a frame draws only the tiles in sight."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.view.camera import Lens

ITEMS_PER_TILE = 512
MOST_TILES_ACROSS = 32


class Tiles(NamedTuple):
    order: Array
    """The items, tile by tile."""
    starts: Array
    counts: Array
    lows: Array
    highs: Array

    @classmethod
    def of(cls, items: Array) -> "Tiles":
        """Tiles over the two widest axes of some items, given as (item, corner, axis)."""
        lows, highs = (
            np.minimum.reduce(list(items.swapaxes(0, 1))),
            np.maximum.reduce(list(items.swapaxes(0, 1))),
        )
        across = int(np.clip(np.sqrt(len(items) / ITEMS_PER_TILE), 1, MOST_TILES_ACROSS))
        places = (lows - lows.min(0)).T
        spans = np.maximum(places.max(1), 1e-9)
        row, column = (
            (places[axis] / spans[axis] * (across - 0.5)).astype(np.uint16) for axis in spans.argsort()[1:]
        )
        tile = row * across + column
        order = np.argsort(tile, kind="stable")
        counts = np.bincount(tile)
        counts = counts[counts > 0]
        starts = np.cumsum(counts) - counts
        boxes = np.minimum.reduceat(lows[order], starts), np.maximum.reduceat(highs[order], starts)
        return cls(order, starts, counts, *boxes)

    def in_sight(self, lens: Lens, cut: float | None) -> tuple[Array, Array]:
        """The first item and the length of each unbroken run of tiles that may be seen."""
        seen = lens.sees(self.lows, self.highs)
        if cut is not None:
            seen &= self.lows[:, 1] <= cut
        first, stop = np.flatnonzero(np.diff(seen, prepend=False, append=False)).reshape(-1, 2).T
        return self.starts[first], self.starts[stop - 1] + self.counts[stop - 1] - self.starts[first]
