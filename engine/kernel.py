"""How hot loops become machine code, which is kept between runs.

A kernel is plain loops over arrays that its caller allocated. It holds no GIL, allocates nothing and
counts no references, so it is safe on the sound device's thread and gives the same bits on every run.
Numba is imported only to compile: code from the cache is called without it.
"""

import ctypes
import logging
import struct
import threading
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple, TypeVar, cast

import numpy as np
import xxhash

from engine.native import cache
from engine.native.arguments import TablesType, ValueType, flatten, type_name, word_formats
from engine.native.machine_code import MachineCode, ResultFormat

Function = TypeVar("Function", bound=Callable[..., Any])

_EntryPointer = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p)


def kernel(function: Function) -> Function:
    """Compile `function` on first use, for Python and other kernels to call."""
    return cast(Function, Kernel(function, forceinline=False))


def subkernel(function: Function) -> Function:
    """A part of a kernel, which **only kernels can call**."""
    return cast(Function, Subkernel(function, forceinline=False))


def inlined(function: Function) -> Function:
    """A subkernel copied into its callers: for tiny ones."""
    return cast(Function, Subkernel(function, forceinline=True))


def intrinsic(name: Literal["invoke", "view", "copy_row", "fence"], *arguments: Any) -> Any:
    """One of the functions of `engine.native.intrinsics`, for kernels to call."""
    return _Intrinsic(name, arguments)


class _Intrinsic:
    def __init__(self, name: str, arguments: tuple[Any, ...]) -> None:
        self._name, self._arguments = name, arguments

    @property
    def _numba_type_(self) -> Any:
        from engine.native.intrinsics import intrinsic_type

        return intrinsic_type(self._name, *self._arguments)


class Subkernel:
    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        """`options` are Numba's. One that is left out is handed down from the first caller."""
        self._function, self._options = function, options

    @property
    def _numba_type_(self) -> Any:
        """Numba asks for this when it meets the name in a kernel."""
        from engine.native.compiler import callee_type

        return callee_type(self._function, **self._options)


class _Entry(NamedTuple):
    """A kernel's code for one list of argument types."""

    address: int
    call: Callable[[Any, Any], int]
    arguments: struct.Struct | None
    """None where the only argument is a `Tables`, whose words are passed as they stand."""
    result_format: ResultFormat
    result: struct.Struct
    result_buffer: Any


class Kernel(Subkernel):
    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        super().__init__(function, **options)
        self._entries: dict[tuple[ValueType, ...], _Entry] = {}
        self._loading = threading.Lock()

    def __call__(self, *arguments: Any) -> Any:
        words: list[int | float] = []
        parameters = tuple([flatten(argument, words) for argument in arguments])
        entry = self._entries.get(parameters) or self.entry(parameters)
        result = entry.result_buffer()
        if entry.call(entry.arguments.pack(*words) if entry.arguments else words[0], result):
            raise RuntimeError(f"The kernel {self._function.__qualname__} raised an exception.")
        return _nested(entry.result_format, iter(entry.result.unpack(result)))

    def entry(self, parameters: tuple[ValueType, ...]) -> _Entry:
        with self._loading:
            if parameters not in self._entries:
                code = self._machine_code(parameters, for_c=False)
                address, result = code.load(), struct.Struct(_flat(code.result))
                is_one_tables = len(parameters) == 1 and isinstance(parameters[0], TablesType)
                arguments = None if is_one_tables else struct.Struct("".join(map(word_formats, parameters)))
                self._entries[parameters] = _Entry(
                    address,
                    _EntryPointer(address),
                    arguments,
                    code.result,
                    result,
                    ctypes.c_char * result.size,
                )
            return self._entries[parameters]

    def c_function(self) -> int:
        """The address of a C function that takes the kernel's arguments, all of them 64-bit integers."""
        return self._machine_code((np.dtype("i8"),) * self._function.__code__.co_argcount, for_c=True).load()

    def _machine_code(self, parameters: tuple[ValueType, ...], *, for_c: bool) -> MachineCode:
        module, signature = self._function.__module__, repr((*map(type_name, parameters), for_c))
        name = f"{self._function.__name__}-{xxhash.xxh3_64_hexdigest(signature.encode())}"
        if (path := cache.find(module, name)) and (code := MachineCode.from_bytes(path.read_bytes())):
            return code
        from engine.native.compiler import compile_kernel

        code = compile_kernel(self._function, parameters, self._options, for_c=for_c)
        try:
            cache.store(module, name, code.to_bytes())
        except OSError as error:
            logging.warning("Every start will compile, since %s cannot be written.", error.filename)
        return code


def _flat(result_format: ResultFormat) -> str:
    """Each value has a word to itself."""
    if isinstance(result_format, list):
        return "".join(map(_flat, result_format))
    return "?7x" if result_format == "?" else result_format


def _nested(result_format: ResultFormat, values: Iterator[Any]) -> Any:
    if isinstance(result_format, list):
        return tuple([_nested(item, values) for item in result_format])
    return next(values) if result_format else None
