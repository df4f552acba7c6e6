"""Names for the NumPy shapes that the engine passes around."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

Table: TypeAlias = NDArray[Any]
"""A one-dimensional array of records."""

Row: TypeAlias = Any
"""One record of a table, by reference: `row.speed` in a kernel, `row["speed"]` in Python."""

Vec3: TypeAlias = tuple[Any, Any, Any]
"""A point or direction. Its lanes are Python floats, or 32-bit floats inside a kernel."""

Quat: TypeAlias = tuple[Any, Any, Any, Any]
"""A rotation as x, y, z, w."""
