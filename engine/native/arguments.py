"""Python values as the eight-byte words that compiled code reads, and the types that tell how."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import xxhash

WORD_BYTES = 8

_PYTHON_SCALARS = {bool: np.dtype("?"), int: np.dtype("i8"), float: np.dtype("f8")}


class ArrayType(NamedTuple):
    """Its words are Numba's own: two unused, the size, the item size, the address, the shape, the strides."""

    dtype: np.dtype
    dimensions: int
    layout: str
    is_writable: bool


class TupleType(NamedTuple):
    python_type: type
    items: tuple["ValueType", ...]


@dataclass(frozen=True, eq=False)
class TablesType:
    """Its one word is the address of its members' words. Equal types are one object: see `tables_type`."""

    name: str
    members: tuple[tuple[str, "ValueType"], ...]


ValueType: TypeAlias = np.dtype | ArrayType | TupleType | TablesType
"""A dtype stands for a scalar or, if it has fields, for the address of one record."""


@cache
def tables_type(class_name: str, members: tuple[tuple[str, ValueType], ...]) -> TablesType:
    layout = " ".join(f"{name}:{type_name(member)}" for name, member in members)
    return TablesType(f"{class_name}_{xxhash.xxh3_64_hexdigest(layout.encode())}", members)


def flatten(value: Any, words: list[int | float]) -> ValueType:
    """Append a value's words, and return its type."""
    if scalar := _PYTHON_SCALARS.get(type(value)):
        words.append(value)
        return scalar
    if isinstance(value, np.ndarray):
        words += 0, 0, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides
        flags = value.flags
        layout = "C" if flags.c_contiguous else "F" if flags.f_contiguous else "A"
        return ArrayType(value.dtype, value.ndim, layout, flags.writeable)
    if isinstance(value, tuple):
        return TupleType(type(value), tuple([flatten(item, words) for item in value]))
    if isinstance(value, np.generic):
        words.append(np.asarray(value).ctypes.data if value.dtype.names else value.item())
        return value.dtype
    if isinstance(value, int):  # an enum, or an address
        return flatten(int(value), words)
    words.append(value.native_address)
    return value.native_type


def word_formats(value_type: ValueType) -> str:
    """The `struct` format of a type's words."""
    match value_type:
        case ArrayType():
            return "q" * (5 + 2 * value_type.dimensions)
        case TupleType():
            return "".join(map(word_formats, value_type.items))
        case TablesType():
            return "q"
    return {"f": "d", "u": "Q"}.get(value_type.kind, "q")


@cache
def type_name(value_type: ValueType) -> str:
    """Text that is the same in every process for the same type, and only for that."""
    match value_type:
        case ArrayType(dtype, dimensions, layout, is_writable):
            return f"{type_name(dtype)}[{dimensions} {layout} {is_writable}]"
        case TupleType(python_type, items):
            return f"{python_type.__name__}({' '.join(map(type_name, items))})"
        case TablesType():
            return value_type.name
    return str(value_type.descr)
