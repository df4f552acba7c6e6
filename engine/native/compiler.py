"""Compiles a kernel with Numba to an object file that needs neither Numba nor Python to run."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, compiler, imputils, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import infer_getattr, lower_getattr_generic, models, register_model

from engine.native.arguments import WORD_BYTES, ArrayType, TablesType, TupleType, ValueType, word_formats
from engine.native.machine_code import ENTRY, MachineCode, ResultFormat

ENTRY_TYPE = ir.FunctionType(cgutils.int32_t, [cgutils.voidptr_t, cgutils.voidptr_t])

_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


@cache
def callee_type(function: Callable[..., Any], **options: Any) -> Any:
    """A function as other kernels see it."""
    return _dispatcher(function, **options)._numba_type_


@cache
def _dispatcher(function: Callable[..., Any], **options: Any) -> Any:
    return numba.njit(**_OPTIONS, **options)(function)


@global_compiler_lock
def compile_kernel(
    function: Callable[..., Any], parameters: Sequence[ValueType], options: dict[str, Any], *, for_c: bool
) -> MachineCode:
    """With `for_c`, the entry takes integers and returns one as a plain C function does."""
    context, flags = cpu_target.target_context, compiler.Flags()
    cpu_target.options.parse_as_flags(flags, _OPTIONS | options | {"nopython": True})
    flags.no_compile = True  # the library stays open for the entry
    library = context.codegen().create_library(function.__qualname__)
    library.enable_object_caching()
    signature = tuple(map(_numba_type, parameters))
    compiled = compiler.compile_extra(
        cpu_target.typing_context, context, function, signature, None, flags, {}, library=library
    )
    module = library.create_ir_module("entry")
    with context.push_code_library(library):
        if for_c:
            _write_c_entry(context, module, compiled.fndesc)
        else:
            _write_entry(context, module, compiled.fndesc, parameters)
    library.add_ir_module(module)
    library.get_function(compiled.fndesc.llvm_func_name).linkage = "internal"
    library.finalize()
    if library.has_dynamic_globals:
        raise TypeError(f"{function.__qualname__} reads a global that lives in this process. Pass it in.")
    declared = (each.name for each in library._final_module.functions if each.is_declaration)
    imports = [name for name in declared if not name.startswith("llvm.")]
    return MachineCode(library._get_compiled_object(), _result_format(compiled.fndesc.restype), imports)


def _write_entry(context: Any, module: Any, kernel: Any, parameters: Sequence[ValueType]) -> None:
    entry = ir.Function(module, ENTRY_TYPE, ENTRY)
    builder, (words, result_words) = ir.IRBuilder(entry.append_basic_block()), entry.args
    if len(parameters) == 1 and isinstance(parameters[0], TablesType):
        arguments = [words]
    else:
        arguments = _load_all(context, builder, parameters, words, 0)
    status, result = _call(context, builder, kernel, arguments)
    for index, word in enumerate(_result_words(context, builder, kernel.restype, result)):
        builder.store(
            word, cgutils.pointer_add(builder, result_words, index * WORD_BYTES, word.type.as_pointer())
        )
    builder.ret(builder.zext(status.is_error, cgutils.int32_t))


def _write_c_entry(context: Any, module: Any, kernel: Any) -> None:
    word = ir.IntType(64)
    entry = ir.Function(module, ir.FunctionType(word, [word] * len(kernel.argtypes)), ENTRY)
    builder = ir.IRBuilder(entry.append_basic_block())
    builder.ret(_call(context, builder, kernel, entry.args)[1])


def _call(context: Any, builder: Any, kernel: Any, arguments: Sequence[Any]) -> tuple[Any, Any]:
    function = context.declare_function(builder.module, kernel)
    return context.call_conv.call_function(builder, function, kernel.restype, kernel.argtypes, arguments)


def _result_format(numba_type: Any) -> ResultFormat:
    if isinstance(numba_type, types.BaseAnonymousTuple):
        return [_result_format(item) for item in numba_type]
    if numba_type == types.none:
        return ""
    if isinstance(numba_type, types.Boolean):
        return "?"
    if isinstance(numba_type, types.Integer | types.Float):
        return word_formats(numba.np.numpy_support.as_dtype(types.unliteral(numba_type)))
    raise TypeError(f"A kernel returns numbers and plain tuples of them to Python, not {numba_type}.")


def _result_words(context: Any, builder: Any, numba_type: Any, value: Any) -> Iterator[Any]:
    result_format = _result_format(numba_type)
    if isinstance(result_format, list):
        for item_type, item in zip(numba_type, cgutils.unpack_tuple(builder, value), strict=True):
            yield from _result_words(context, builder, item_type, item)
    elif result_format:
        yield context.cast(builder, value, numba_type, _word_type(result_format))


def _word_type(letter: str) -> Any:
    return {"d": types.float64, "Q": types.uint64}.get(letter, types.int64)


def _offsets(value_types: Sequence[ValueType], first: int) -> Iterator[int]:
    return accumulate((len(word_formats(each)) * WORD_BYTES for each in value_types), initial=first)


def _load_all(
    context: Any, builder: Any, value_types: Sequence[ValueType], words: Any, first: int
) -> list[Any]:
    places = zip(value_types, _offsets(value_types, first), strict=False)
    return [_load(context, builder, value_type, words, offset) for value_type, offset in places]


def _load(context: Any, builder: Any, value_type: ValueType, words: Any, offset: int) -> Any:
    numba_type = _numba_type(value_type)
    if isinstance(value_type, TupleType):
        return context.make_tuple(
            builder, numba_type, _load_all(context, builder, value_type.items, words, offset)
        )
    is_scalar = isinstance(numba_type, types.Number | types.Boolean)
    stored = _word_type(word_formats(value_type)) if is_scalar else numba_type
    value = builder.load(
        cgutils.pointer_add(builder, words, offset, context.get_value_type(stored).as_pointer())
    )
    value.set_metadata("invariant.load", builder.module.add_metadata([]))  # lets it leave hot loops
    return context.cast(builder, value, stored, numba_type)


@cache
def _numba_type(value_type: ValueType) -> Any:
    match value_type:
        case ArrayType(dtype, dimensions, layout, is_writable):
            return types.Array(_numba_type(dtype), dimensions, layout, readonly=not is_writable)
        case TupleType(python_type, items):
            return types.BaseTuple.from_types(list(map(_numba_type, items)), python_type)
        case TablesType():
            return _Tables(value_type)
    return numba.from_dtype(value_type)


class _Tables(types.Type):
    def __init__(self, tables: TablesType) -> None:
        offsets = _offsets([member for _, member in tables.members], 0)
        self.members = {name: (member, next(offsets)) for name, member in tables.members}
        super().__init__(tables.name)


register_model(_Tables)(models.OpaqueModel)


@infer_getattr
class _MemberTypes(templates.AttributeTemplate):
    key = _Tables

    def generic_resolve(self, tables: _Tables, name: str) -> Any:
        return _numba_type(tables.members[name][0]) if name in tables.members else None


@lower_getattr_generic(_Tables)
def _load_member(context: Any, builder: Any, tables: _Tables, words: Any, name: str) -> Any:
    member, offset = tables.members[name]
    value = _load(context, builder, member, words, offset)
    return imputils.impl_ret_untracked(context, builder, _numba_type(member), value)


cpu_target.typing_context.refresh()
cpu_target.target_context.refresh()
