"""Raw memory for sound's kernels: samples are found by address, and two threads share a feed."""

from typing import Any

import numpy as np

from engine.arrays import Array
from engine.kernel import inlined, intrinsic
from engine.scalars import i64


def viewer(dtype: np.dtype) -> Any:
    """A function for kernels that takes an address as a pointer to numbers, or as one record."""
    return intrinsic("view", dtype)


floats_at = viewer(np.dtype("f4"))
doubles_at = viewer(np.dtype("f8"))
addresses_at = viewer(np.dtype("i8"))

copy_row = intrinsic("copy_row")
"""`copy_row(target, source)`. Numba compiles `table[i] = row` a byte at a time, which takes minutes."""

fence = intrinsic("fence")
"""No read or write moves across `fence()`, so another thread sees rows before the count that admits them."""


@inlined
def address_of(array: Array) -> int:
    return i64(array.ctypes.data)
