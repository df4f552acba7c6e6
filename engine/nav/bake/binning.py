"""Kernels that measure a level's triangles and sort them into blocks."""

import math

import numpy as np

from engine.arrays import Array
from engine.kernel import inlined, kernel
from engine.nav.bake.buffers import BakeConfig
from engine.scalars import f32


@kernel
def measure(triangles: Array, extent: Array) -> bool:
    """Write the low and high corner of the box around the triangles. False if any is not finite."""
    low_x = low_y = low_z = f32(np.inf)
    high_x = high_y = high_z = f32(-np.inf)
    nothing = f32(0)
    for index in range(len(triangles)):
        for corner in range(3):
            x, y, z = triangles[index, corner, 0], triangles[index, corner, 1], triangles[index, corner, 2]
            low_x, low_y, low_z = min(low_x, x), min(low_y, y), min(low_z, z)
            high_x, high_y, high_z = max(high_x, x), max(high_y, y), max(high_z, z)
            nothing += (x - x) + (y - y) + (z - z)
    extent[0, 0], extent[0, 1], extent[0, 2] = low_x, low_y, low_z
    extent[1, 0], extent[1, 1], extent[1, 2] = high_x, high_y, high_z
    return nothing == 0


@kernel
def sort_into_blocks(
    config: BakeConfig, triangles: Array, side: int, border: int, cursors: Array, members: Array
) -> None:
    """Advance the cursor of each block that a triangle comes near, and list it there if there is a list.

    `cursors` has a row for each z. A first call from zero counts; a second from the sums fills.
    """
    deep, wide = cursors.shape
    for index in range(len(triangles)):
        first_x, end_x = _blocks_near(config, triangles, index, 0, side, border, wide)
        first_z, end_z = _blocks_near(config, triangles, index, 2, side, border, deep)
        for z in range(first_z, end_z):
            for x in range(first_x, end_x):
                if len(members):
                    members[cursors[z, x]] = index
                cursors[z, x] += 1


@inlined
def _blocks_near(
    config: BakeConfig, triangles: Array, index: int, axis: int, side: int, border: int, count: int
) -> tuple[int, int]:
    a, b, c = triangles[index, 0, axis], triangles[index, 1, axis], triangles[index, 2, axis]
    per_metre = 1 / (config.cell_size * side)
    reach = (border + 1) / side  # one more, for rounding
    low = (min(a, b, c) - config.origin[axis]) * per_metre - reach
    high = (max(a, b, c) - config.origin[axis]) * per_metre + reach
    return int(min(max(low, 0.0), count)), math.ceil(min(max(high, 0.0), count))
