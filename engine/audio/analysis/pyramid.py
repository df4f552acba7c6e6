"""A clip's outline at every zoom, in about a hundredth of the clip's memory."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Array

FINEST_BUCKET = 256
_GROWTH = 4


@dataclass(frozen=True, eq=False)
class Pyramid:
    frames: int
    levels: tuple[tuple[Array, Array], ...]
    """The lowest and highest samples of each bucket. Every level's buckets are four times as long."""

    @classmethod
    def build(cls, blocks: Iterable[Array], channels: int) -> "Pyramid":
        """Blocks may be of any size, and only one is held at a time."""
        frames, left_over, pieces = 0, np.zeros((0, channels), np.float32), []
        for block in blocks:
            frames += len(block)
            samples = np.concatenate([left_over, block])
            whole, left_over = np.split(samples, [len(samples) - len(samples) % FINEST_BUCKET])
            pieces.append(_gather(whole, whole, np.arange(0, len(whole), FINEST_BUCKET)))
        pieces.append(_gather(left_over, left_over, np.arange(0, len(left_over), FINEST_BUCKET)))
        levels = [(np.concatenate([low for low, _ in pieces]), np.concatenate([high for _, high in pieces]))]
        while len(levels[-1][0]) > _GROWTH:
            levels.append(_gather(*levels[-1], np.arange(0, len(levels[-1][0]), _GROWTH)))
        return cls(frames, tuple(levels))

    @property
    def peak(self) -> float:
        return float(np.abs(self.levels[-1]).max(initial=0))

    def outline(
        self, start: int, stop: int, columns: int, read: Callable[[int, int], Array]
    ) -> tuple[Array, Array]:
        """The lowest and highest samples under each column. Only a close view calls `read` for frames."""
        edges = start + np.arange(columns) * (stop - start) // columns
        span = (stop - start) / columns
        if span < FINEST_BUCKET:
            samples = read(start, stop)
            return _gather(samples, samples, edges - start)
        fitting = [level for level in range(len(self.levels)) if FINEST_BUCKET * _GROWTH**level <= span]
        bucket, (low, high) = FINEST_BUCKET * _GROWTH ** fitting[-1], self.levels[fitting[-1]]
        end = -(-stop // bucket)
        return _gather(low[:end], high[:end], edges // bucket)


def _gather(low: Array, high: Array, starts: Array) -> tuple[Array, Array]:
    return np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts)
