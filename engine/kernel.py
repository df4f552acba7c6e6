"""How hot loops become machine code, which is kept between runs.

A kernel is plain loops over arrays that its caller allocated. It holds no GIL, allocates nothing and
counts no references, so it is safe on the sound device's thread and gives the same bits on every run.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import caching

from engine.kernel_cache import cache_folder, fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])

# Each decorator also states `forceinline`, because Numba would hand a caller's choice down to its callees.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile `function` on first use, for Python and other kernels to call."""
    compiled = numba.njit(forceinline=False, **_OPTIONS)(function)
    compiled._cache = _KernelCache(function)
    return cast(Function, compiled)


def subkernel(function: Function) -> Function:
    """A part of a kernel. It compiles faster, because **only kernels can call it**."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=False, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A subkernel copied into its callers: for tiny ones."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


class _Locator(caching._CacheLocator):
    def __init__(self, function: Callable[..., Any], source_file: str) -> None:
        self._py_file = source_file
        self._module = function.__module__
        self._line = function.__code__.co_firstlineno

    @classmethod
    def from_function(cls, function: Callable[..., Any], source_file: str) -> "_Locator":
        return cls(function, source_file)

    def get_cache_path(self) -> str:
        return str(cache_folder() / f"{self._module}-{fingerprint(self._module)}")

    def get_source_stamp(self) -> str:
        return fingerprint(self._module)

    def get_disambiguator(self) -> str:
        return str(self._line)


class _CacheStore(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _KernelCache(caching.FunctionCache):
    _impl_class = _CacheStore
