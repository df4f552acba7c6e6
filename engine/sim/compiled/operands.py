"""One number of the world, found by its address: a field, a key or a literal."""

import math

import numpy as np

from engine.ai.records import NUMBER, POINT, UNKNOWN
from engine.arrays import Row
from engine.kernel import inlined, intrinsic, subkernel
from engine.world.records import record

NO, YES, ABSENT, UNSURE = range(4)
"""Answers. A condition about something that is absent does not hold, and Python settles what is unsure."""
LITERAL, BYTE, FLOAT, DOUBLE, INT, UNSIGNED, LONG = range(7)
"""How an operand is stored."""

_DIGITS_OF_32_BITS = 9
_POWERS_OF_TEN = np.array([float(10**power) for power in range(56)])

bytes_at, _floats, _doubles, _ints, _unsigned, _longs = (
    intrinsic("view", np.dtype(kind)) for kind in ("u1", "f4", "f8", "i4", "u4", "i8")
)

OPERAND = record(
    address="i8",
    present="i8",  # the address of the byte that says whether it is there
    mind="i8",  # for a part of a mind: the address of the behaviour that its agent last thought with
    type="i8",  # for a key: the address of its type
    number="f8",  # a literal's
    behaviour="i4",  # the one whose layout `address` assumes
    storage="i1",
    is_point="?",
)


@inlined
def presence(operand: Row) -> int:
    if operand.present and not bytes_at(operand.present)[0]:
        return ABSENT
    if operand.mind:
        behaviour = _ints(operand.mind)[0]
        if behaviour != operand.behaviour:
            return UNSURE if behaviour else ABSENT
        if operand.type:
            held = _ints(operand.type)[0]
            if held == UNKNOWN or (held == POINT) != operand.is_point:
                return ABSENT
    return YES


@inlined
def read(operand: Row) -> float:
    storage, address = operand.storage, operand.address
    if storage == LITERAL:
        return float(operand.number)
    if storage == FLOAT:
        return np.float64(_floats(address)[0])
    if storage == DOUBLE:
        return np.float64(_doubles(address)[0])
    if storage == BYTE:
        return np.float64(bytes_at(address)[0])
    if storage == INT:
        return np.float64(_ints(address)[0])
    return np.float64(_unsigned(address)[0]) if storage == UNSIGNED else np.float64(_longs(address)[0])


@subkernel
def read_as_written(operand: Row) -> float:
    """As `Values.read`: a 32-bit 0.1 is 0.1, so that ten of them add up to 1."""
    value = read(operand)
    if operand.storage != FLOAT or value == 0 or not math.isfinite(value):
        return value
    first = -math.floor(math.log10(abs(value)))
    for decimals in range(first, first + _DIGITS_OF_32_BITS):
        power = _POWERS_OF_TEN[abs(decimals)]
        shorter = np.rint(value * power) / power if decimals > 0 else np.rint(value / power) * power
        if np.float32(shorter) == value:
            return float(shorter)
    return value


@inlined
def holds_fraction(operand: Row) -> bool:
    """Rather than a count, a truth or an entity."""
    is_key = operand.storage == DOUBLE and operand.type != 0
    return bool(_ints(operand.type)[0] == NUMBER if is_key else FLOAT <= operand.storage <= DOUBLE)


@inlined
def write(operand: Row, value: float) -> None:
    """The value is in the range of its storage."""
    storage, address = operand.storage, operand.address
    if storage == FLOAT:
        _floats(address)[0] = value
    elif storage == DOUBLE:
        _doubles(address)[0] = value
    elif storage == BYTE:
        bytes_at(address)[0] = value != 0
    elif storage == INT:
        _ints(address)[0] = int(value)
    else:
        _unsigned(address)[0] = int(value)
