"""Raw memory for sound's kernels: samples are found by address, and two threads share a feed."""

from typing import Any

from numba.core import cgutils, types
from numba.core.types.misc import CPointer
from numba.extending import intrinsic


def viewer(kind: Any) -> Any:
    """A function for kernels that takes an address as a pointer, or as a record, of one Numba type."""

    def at(typing_context: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.inttoptr(arguments[0], context.get_value_type(kind))

        return kind(types.int64), generate

    return intrinsic(at)


floats_at = viewer(CPointer(types.float32))
doubles_at = viewer(CPointer(types.float64))
addresses_at = viewer(CPointer(types.int64))


@intrinsic
def copy_row(typing_context: Any, target: Any, source: Any) -> Any:
    """Numba's own `table[i] = row` is compiled a byte at a time, which takes minutes for wide rows."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cgutils.raw_memmove(builder, *arguments, context.get_constant(types.intp, target.size), 1)
        return context.get_dummy_value()

    return types.none(target, target), generate


@intrinsic
def fence(typing_context: Any) -> Any:
    """No read or write moves across this, so another thread sees rows before the count that admits them."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.fence("seq_cst")
        return context.get_dummy_value()

    return types.none(), generate
