"""Single numbers in kernels."""

from typing import Any

import numpy as np

from engine.kernel import inlined

# A subkernel compiles again for each type of argument, and each literal is a type, so callers cast.
i64: Any = np.int64
boolean: Any = np.bool_


@inlined
def lesser(a: float, b: float) -> float:
    """One instruction, which `min` is not. If `a` is not a number, it answers `b`."""
    return a if a < b else b


@inlined
def greater(a: float, b: float) -> float:
    return a if a > b else b
