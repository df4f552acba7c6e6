"""Groups of arrays that kernels take by reference, and calls to kernels by address.

Numba passes a tuple of arrays word by word and inspects it on every call from Python, which is slow to
compile and to run. `Tables` is one pointer. A `Call` lets the tick and the sound device run a system's
kernel without linking it in, so each system compiles on its own, in parallel, and only when it changes.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numba
import numpy as np
import xxhash
from numba.core import cgutils, imputils, types
from numba.core.typing import templates
from numba.extending import NativeValue, infer_getattr, intrinsic, lower_getattr_generic, models, unbox

_WORD = np.dtype("i8")


@dataclass(frozen=True, eq=False)
class Tables:
    """Subclass it as a frozen dataclass of arrays, ints, floats and other `Tables`.

    A kernel reads `tables.name` as Python does. The arrays may be written; to swap one, make a new
    object with `dataclasses.replace`.
    """

    def __post_init__(self) -> None:
        members, words = [], list[int]()
        for field in fields(self):
            value = getattr(self, field.name)
            kind, native = _native_form(value)
            members.append(_Member(field.name, kind, len(words) * _WORD.itemsize))
            words += native
        memory = np.array(words, _WORD)
        numba_type = _TablesType(type(self).__name__, tuple(members))
        vars(self).update(_memory=memory, _address=memory.ctypes.data, _numba_type_=numba_type)


class Call(NamedTuple):
    """A kernel and its argument as addresses, for `invoke`. Keep the `Tables` alive while it is in use."""

    code: int
    data: int


def bind(step: Callable[[Any], int | None], tables: Tables) -> Call:
    """Compile or load `step`, a kernel of one `Tables` argument that answers an int or nothing."""
    dispatcher: Any = step
    signature = (numba.typeof(tables),)
    dispatcher.compile(signature)
    compiled = dispatcher.overloads[signature]
    code = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
    return Call(code, vars(tables)["_address"])


@intrinsic
def invoke(typing_context: Any, code: Any, data: Any) -> Any:
    """In a kernel, `invoke(call.code, call.data)` runs a bound kernel and gives its answer, or 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention, takes = context.call_conv, (types.voidptr,)
        function_type = convention.get_function_type(types.int64, takes)
        function = builder.inttoptr(arguments[0], function_type.as_pointer())
        tables = builder.inttoptr(arguments[1], cgutils.voidptr_t)
        status, answer = convention.call_function(builder, function, types.int64, takes, [tables])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return answer

    return types.int64(types.int64, types.int64), generate


class _Member(NamedTuple):
    name: str
    kind: Any
    offset: int


def _native_form(value: Any) -> tuple[Any, list[int]]:
    """A value's Numba type, and the words that stand for it in compiled code."""
    if isinstance(value, Tables):
        return numba.typeof(value), [vars(value)["_address"]]
    if isinstance(value, np.ndarray):
        no_owner = [0, 0]
        sizes = [value.size, value.itemsize]
        return numba.typeof(value), [*no_owner, *sizes, value.ctypes.data, *value.shape, *value.strides]
    if isinstance(value, float | np.floating):
        return types.float64, [int(np.float64(value).view(_WORD))]
    return types.int64, [int(value)]


class _TablesType(types.Type):
    def __init__(self, name: str, members: tuple[_Member, ...]) -> None:
        self.members = {member.name: member for member in members}
        super().__init__(f"{name}_{xxhash.xxh3_64_hexdigest(repr(members).encode())}")


numba.extending.register_model(_TablesType)(models.OpaqueModel)


@unbox(_TablesType)
def _unbox_tables(tables_type: _TablesType, tables: Any, unboxing: Any) -> Any:
    address = unboxing.pyapi.object_getattr_string(tables, "_address")
    pointer = unboxing.pyapi.long_as_voidptr(address)
    unboxing.pyapi.decref(address)
    return NativeValue(pointer)


@infer_getattr
class _MemberTypes(templates.AttributeTemplate):
    key = _TablesType

    def generic_resolve(self, tables_type: _TablesType, name: str) -> Any:
        member = tables_type.members.get(name)
        return member.kind if member else None


@lower_getattr_generic(_TablesType)
def _load_member(context: Any, builder: Any, tables_type: _TablesType, tables: Any, name: str) -> Any:
    member = tables_type.members[name]
    pointer_type = context.get_value_type(member.kind).as_pointer()
    value = builder.load(cgutils.pointer_add(builder, tables, member.offset, pointer_type))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))  # lets it leave hot loops
    return imputils.impl_ret_untracked(context, builder, member.kind, value)
