"""What kernels can do and Python cannot say, written in LLVM's terms. Kernels name them with `Intrinsic`."""

from functools import cache
from typing import Any

import numba
import numpy as np
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from engine.native.compiler import ENTRY_TYPE


@cache
def intrinsic_type(name: str, *arguments: Any) -> Any:
    declared = intrinsic(_MAKERS[name](*arguments))
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(declared)


def _invoke() -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        entry = builder.inttoptr(arguments[0], ENTRY_TYPE.as_pointer())
        result = cgutils.alloca_once_value(builder, context.get_constant(types.int64, 0))
        pointers = (
            builder.inttoptr(arguments[1], cgutils.voidptr_t),
            builder.bitcast(result, cgutils.voidptr_t),
        )
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, builder.call(entry, pointers))):
            context.call_conv.return_user_exc(builder, RuntimeError)
        return builder.load(result)

    return lambda typing_context, code, data: (types.int64(types.int64, types.int64), generate)


def _view(dtype: np.dtype) -> Any:
    item = numba.from_dtype(dtype)
    seen_as = item if dtype.names else types.CPointer(item)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(seen_as))

    return lambda typing_context, address: (seen_as(types.int64), generate)


def _copy_row() -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cgutils.raw_memmove(builder, *arguments, context.get_constant(types.intp, signature.args[0].size), 1)
        return context.get_dummy_value()

    return lambda typing_context, target, source: (types.none(target, target), generate)


def _fence() -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.fence("seq_cst")
        return context.get_dummy_value()

    return lambda typing_context: (types.none(), generate)


_MAKERS: dict[str, Any] = {"invoke": _invoke, "view": _view, "copy_row": _copy_row, "fence": _fence}
