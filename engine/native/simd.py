"""Eight 32-bit floats as one value, for kernels. `+`, `-` and `*` work on them.

LLVM will not vectorise a resampler's scattered reads or a filter's feedback by itself, and where it does
vectorise, a loop's remainder may round differently from its body. Written out, each float is worked out the
same way wherever it falls. Memory is named by its address and an index in floats, and need not be aligned.
"""

import operator
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any, TypeAlias

WIDTH = 8

Vector: TypeAlias = Any

_FRACTION_BITS, _FLOAT_BITS = 32, 24


class _Writer:
    """LLVM's instruction builder, with the types that vectors need."""

    def __init__(self, builder: Any) -> None:
        from llvmlite import ir

        self.ir, self.code = ir, builder
        self.float, self.int = ir.FloatType(), ir.IntType(32)
        self.vector = ir.VectorType(self.float, WIDTH)

    def constant(self, item_type: Any, items: Sequence[float]) -> Any:
        return self.ir.VectorType(item_type, len(items))([item_type(item) for item in items])

    def shuffle(self, first: Any, second: Any, order: Sequence[int]) -> Any:
        return self.code.shuffle_vector(first, second, self.constant(self.int, order))

    def splat(self, value: Any) -> Any:
        one = self.code.insert_element(self.ir.VectorType(value.type, WIDTH)(None), value, self.int(0))
        return self.shuffle(one, one, [0] * WIDTH)

    def pointer(self, address: Any, index: Any, item_type: Any) -> Any:
        floats = self.code.inttoptr(address, self.float.as_pointer())
        return self.code.bitcast(self.code.gep(floats, [index]), item_type.as_pointer())

    def load(self, address: Any, index: Any) -> Any:
        return self.code.load(self.pointer(address, index, self.vector), align=4)

    def store(self, address: Any, index: Any, vector: Any) -> None:
        self.code.store(vector, self.pointer(address, index, self.vector), align=4)

    def call(self, name: str, *vectors: Any) -> Any:
        from numba.core.cgutils import get_or_insert_function

        function_type = self.ir.FunctionType(self.vector, [self.vector] * len(vectors))
        function = get_or_insert_function(self.code.module, function_type, f"llvm.{name}.v{WIDTH}f32")
        return self.code.call(function, vectors)


@cache
def _types() -> dict[str, Any]:
    """Numba's types by the letters of a signature. The first call teaches Numba the vector."""
    from llvmlite import ir
    from numba.core import types
    from numba.extending import lower_builtin, models, register_model, type_callable

    class VectorType(types.Type):
        pass

    vector, stored = VectorType("vector"), ir.VectorType(ir.FloatType(), WIDTH)
    register_model(VectorType)(lambda manager, own: models.PrimitiveModel(manager, own, stored))
    for function, name in ((operator.add, "fadd"), (operator.sub, "fsub"), (operator.mul, "fmul")):
        type_callable(function)(lambda _: lambda first, second: vector if first == second == vector else None)
        lower_builtin(function, VectorType, VectorType)(
            lambda context, builder, signature, arguments, name=name: getattr(builder, name)(*arguments)
        )
    return {"v": vector, "f": types.float32, "i": types.int64, "": types.none}


class _Operation:
    """Numba is imported only once a kernel that names it is compiled."""

    def __init__(self, parameters: str, result: str, write: Callable[..., Any]) -> None:
        self._parameters, self._result, self._write = parameters, result, write

    @cached_property
    def _numba_type_(self) -> Any:
        from numba.core import types
        from numba.core.registry import cpu_target
        from numba.core.typing import templates

        parameters = [_types()[letter] for letter in self._parameters]
        signature = _types()[self._result](*parameters)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return self._write(_Writer(builder), *arguments) or context.get_dummy_value()

        cpu_target.typing_context.refresh()
        cpu_target.target_context.refresh()
        cpu_target.target_context.insert_func_defn([(generate, self._write, tuple(parameters))])
        return types.Function(
            templates.make_concrete_template(self._write.__name__, self._write, [signature])
        )


def _operation(parameters: str, result: str = "") -> Callable[[Callable[..., Any]], Any]:
    """Each letter is a vector, a float or an integer. Kernels leave out the function's first argument."""
    return lambda write: _Operation(parameters, result, write)


@_operation("f", "v")
def splat(writer: _Writer, value: Any) -> Vector:
    return writer.splat(value)


@_operation("", "v")
def counting(writer: _Writer) -> Vector:
    """0, 1, 2 and on."""
    return writer.constant(writer.float, range(WIDTH))


@_operation("ii", "v")
def load(writer: _Writer, address: Any, index: Any) -> Vector:
    return writer.load(address, index)


@_operation("iiv")
def store(writer: _Writer, address: Any, index: Any, vector: Vector) -> None:
    writer.store(address, index, vector)


@_operation("vvv", "v")
def multiply_add(writer: _Writer, first: Vector, second: Vector, addend: Vector) -> Vector:
    return writer.call("fmuladd", first, second, addend)


@_operation("vvv", "v")
def clamp(writer: _Writer, vector: Vector, low: Vector, high: Vector) -> Vector:
    raised = writer.code.select(writer.code.fcmp_ordered(">", vector, low), vector, low)
    return writer.code.select(writer.code.fcmp_ordered("<", raised, high), raised, high)


@_operation("vf", "v")
def zero_below(writer: _Writer, vector: Vector, least: Any) -> Vector:
    is_kept = writer.code.fcmp_ordered(">", writer.call("fabs", vector), writer.splat(least))
    return writer.code.select(is_kept, vector, writer.vector(None))


@_operation("iiii")
def transpose(writer: _Writer, source: Any, source_row: Any, target: Any, target_row: Any) -> None:
    """Copy a square of floats with its rows as columns. Each address comes with the length of its rows."""
    rows = [writer.load(source, writer.code.mul(source_row, source_row.type(row))) for row in range(WIDTH)]
    for span in (1, 2, 4):  # swap the blocks off the diagonal, doubling their size
        upper = [column + (WIDTH - span) * bool(column & span) for column in range(WIDTH)]
        lower = [column + span for column in upper]
        rows = [
            writer.shuffle(rows[row & ~span], rows[row | span], lower if row & span else upper)
            for row in range(WIDTH)
        ]
    for row, vector in enumerate(rows):
        writer.store(target, writer.code.mul(target_row, target_row.type(row)), vector)


@_operation("iii", "v")
def interpolate(writer: _Writer, address: Any, position: Any, stride: Any) -> Vector:
    """Floats read linearly at `position`, `position + stride` and on, which are 32.32 fixed-point indices."""
    code, word = writer.code, position.type
    pairs = writer.ir.VectorType(word, WIDTH)(None)
    for place in range(WIDTH):  # one read fetches a float and the next
        index = code.lshr(code.add(position, code.mul(stride, word(place))), word(_FRACTION_BITS))
        pair = code.load(writer.pointer(address, index, word), align=4)
        pairs = code.insert_element(pairs, pair, writer.int(place))
    floats = code.bitcast(pairs, writer.ir.VectorType(writer.float, 2 * WIDTH))
    earlier, later = (writer.shuffle(floats, floats, range(first, 2 * WIDTH, 2)) for first in (0, 1))
    start, step = (writer.splat(code.trunc(value, writer.int)) for value in (position, stride))
    fractions = code.add(start, code.mul(step, writer.constant(writer.int, range(WIDTH))))
    rounded = code.lshr(fractions, writer.splat(writer.int(_FRACTION_BITS - _FLOAT_BITS)))
    shares = code.fmul(code.sitofp(rounded, writer.vector), writer.splat(writer.float(2.0**-_FLOAT_BITS)))
    return writer.call("fmuladd", code.fsub(later, earlier), shares, earlier)
