"""Groups of arrays that kernels take by reference, and calls to kernels by address.

A tuple of arrays is passed word by word and inspected on every call from Python, which is slow to compile
and to run. `Tables` is one pointer. A `Call` lets the tick and the sound device run a system's kernel
without linking it in, so each system compiles on its own, in parallel, and only when it changes.
"""

import struct
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, cast

import numpy as np

from engine.kernel import Kernel, intrinsic
from engine.native.arguments import flatten, tables_type, word_formats


@dataclass(frozen=True, eq=False)
class Tables:
    """Subclass it as a frozen dataclass of arrays, ints, floats and other `Tables`.

    A kernel reads `tables.name` as Python does. The arrays may be written; to swap one, make a new
    object with `dataclasses.replace`.
    """

    def __post_init__(self) -> None:
        words: list[int | float] = []
        members = tuple(
            (each.name, flatten(_widened(getattr(self, each.name)), words)) for each in fields(self)
        )
        packed = struct.pack("".join(word_formats(member) for _, member in members), *words)
        memory = np.frombuffer(packed, np.int64)
        native_type = tables_type(type(self).__name__, members)
        vars(self).update(_memory=memory, native_address=memory.ctypes.data, native_type=native_type)


def _widened(value: Any) -> Any:
    """A number has one type whatever made it, so that it causes no second compilation."""
    if isinstance(value, float | np.floating):
        return float(value)
    return int(value) if isinstance(value, int | np.integer | np.bool_) else value


class _Address(int):
    """The address of a `Tables`, which lives for as long as this does."""

    tables: Tables


class Call(NamedTuple):
    """A kernel and its argument as addresses, for `invoke`. Whoever copies them into an array keeps this."""

    code: int
    data: int


def bind(step: Callable[[Any], int | None], tables: Tables) -> Call:
    """Compile or load `step`, a kernel of one `Tables` argument that returns an int or nothing."""
    data = _Address(vars(tables)["native_address"])
    data.tables = tables
    return Call(cast(Kernel, step).entry((vars(tables)["native_type"],)).address, data)


invoke = intrinsic("invoke")
"""In a kernel, `invoke(call.code, call.data)` runs a bound kernel and gives its result, or 0."""
