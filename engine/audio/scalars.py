"""Casts for arguments in kernels: Numba compiles a function again for each literal and integer width."""

from typing import Any

import numpy as np

i64: Any = np.int64
flag: Any = np.bool_
