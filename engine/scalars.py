"""Casts for kernels.

Numba compiles a function again for each type of argument, and each literal is a type, so callers cast.
It widens `float32 * 0.5` to 64 bits, so write `f32(0.5)` where the last bit matters. An unsigned index
spares its test for a negative one.
"""

from typing import Any

import numpy as np

f32: Any = np.float32
i64: Any = np.int64
u32: Any = np.uint32
u64: Any = np.uint64
boolean: Any = np.bool_
