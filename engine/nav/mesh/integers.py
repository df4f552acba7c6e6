"""Casts for kernels. A counter that starts as `i64(0)` spares its callees a second compile for the literal,
and an unsigned index spares Numba's test for a negative one.
"""

from typing import Any

import numpy as np

i64: Any = np.int64
u32: Any = np.uint32
u64: Any = np.uint64
