"""Blackboard values between Python and their records."""

from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from engine.ai import records
from engine.ai.node import Handle, Node, Value
from engine.arrays import Array, Row
from engine.ogt.schema import BadValue, Field, Kind

MAX_COORDINATE = 1e9
"""Points are held to this, so that distances stay finite in 32 bits."""


class Slot(NamedTuple):
    value: Value
    writer: Node | None
    """The `set` that last changed it; None for its declaration, the engine or the game."""
    changed: int | None
    """The tick of that change; None for a built-in key and for one that is as declared."""
    built_in: bool


def checked_value(value: Any) -> Value:
    """A value from a script or a form as a key holds it. Raises `BadValue`."""
    if isinstance(value, Handle):
        return value
    is_point = isinstance(value, tuple | list | np.ndarray)
    kind = Kind.BOOL if isinstance(value, bool | np.bool_) else Kind.VEC3 if is_point else Kind.F64
    try:
        return cast(Value, Field("key", kind, 0).coerce(value))
    except BadValue:
        raise BadValue("A key holds one number, three numbers, true or false.") from None


def as_points(points: ArrayLike) -> Array:
    return np.clip(points, -MAX_COORDINATE, MAX_COORDINATE).astype(np.float32)


def encode(value: Value) -> dict[str, Any]:
    """The fields of a record that hold `value`."""
    if isinstance(value, tuple):
        x, y, z = point = as_points(value)
        return {"type": records.POINT, "number": np.sqrt(x * x + y * y + z * z), "point": point}
    value_type = {bool: records.BOOLEAN, Handle: records.HANDLE}.get(type(value), records.NUMBER)
    return {"type": value_type, "number": float(value), "point": (0.0, 0.0, 0.0)}


def decode(slot: Row) -> Value:
    if slot["type"] == records.POINT:
        x, y, z = (float(str(lane)) for lane in slot["point"])
        return x, y, z
    return as_type(slot["type"], float(slot["number"]))


def as_type(value_type: int, number: float) -> Value:
    """A number as the boolean or the entity that it stands for."""
    if value_type == records.BOOLEAN:
        return bool(number)
    return Handle(number) if value_type == records.HANDLE else number


def as_json(value: Value) -> object:
    if isinstance(value, tuple):
        return dict(zip("xyz", value, strict=True))
    return {"entity": int(value)} if isinstance(value, Handle) else value
