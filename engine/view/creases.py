"""Which edges of a level are worth a line: its folds and open borders, but not its diagonals."""

import numpy as np

from engine.arrays import Array
from engine.view.geometry import normals

CREASE_DEGREES = 28
_WELD_METRES = 1e-3
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)


def creases(corners: Array) -> Array:
    """For each triangle, whether the edge from each corner to the next is a crease."""
    ends = (np.rint(corners / _WELD_METRES).astype(np.int64).view(np.uint64) * _MIXERS).sum(2)
    following = np.roll(ends, -1, axis=1)
    # Equal for the same edge walked either way. A rare clash costs one line.
    edges = (np.minimum(ends, following) * _MIXERS[0] + np.maximum(ends, following)).ravel()
    order = np.argsort(edges, kind="stable")
    shared = np.flatnonzero(edges[order[:-1]] == edges[order[1:]])
    first, second = order[shared], order[shared + 1]
    facing = normals(corners).astype(np.float32)
    smooth = (facing[first // 3] * facing[second // 3]).sum(1) > np.cos(np.radians(CREASE_DEGREES))
    is_crease = np.ones(len(edges), bool)
    is_crease[first[smooth]] = is_crease[second[smooth]] = False
    return is_crease.reshape(-1, 3)
