"""How hot loops become machine code, which is kept between runs.

A kernel is plain loops over arrays that its caller allocated. It holds no GIL, allocates nothing and
counts no references, so it is safe on the sound device's thread and gives the same bits on every run.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
import xxhash
from numba.core import caching

from engine.kernel_cache import SOURCE_ROOT, cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
# engine.ogt holds nothing that a kernel reads, and record layouts are part of each kernel's signature.
_ENGINE_IMPORT = re.compile(r"^from (engine(?!\.ogt)[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile `function` on first use, for Python and other kernels to call."""
    compiled = numba.njit(**_OPTIONS)(function)
    compiled._cache = _KernelCache(function)
    return cast(Function, compiled)


def subkernel(function: Function) -> Function:
    """A part of a kernel. It compiles faster, because **only kernels can call it**."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A subkernel copied into its callers: for tiny ones."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


@cache
def _read_module(module: str) -> tuple[str, frozenset[str]]:
    """A module's source and the engine modules that it may import; nothing if there is no such file."""
    path = SOURCE_ROOT.joinpath(*module.split(".")).with_suffix(".py")
    source = path.read_text(encoding="utf-8") if path.is_file() else ""
    imported = set()
    for package, names in _ENGINE_IMPORT.findall(source):
        imported |= {package, *(f"{package}.{name}" for name in re.findall(r"\b[a-z_]+\b", names))}
    return source, frozenset(imported)


@cache
def fingerprint(module: str) -> str:
    """A hash of a module and all it imports. Numba alone misses a change in a callee's file."""
    reached, waiting = {module}, [module]
    while waiting:
        new = _read_module(waiting.pop())[1] - reached
        reached |= new
        waiting += new
    sources = "".join(_read_module(name)[0] for name in sorted(reached))
    return xxhash.xxh3_64_hexdigest(f"{numba.__version__} {numba.config.BOUNDSCHECK} {sources}".encode())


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
