"""Where compiled kernels are kept, and when they are stale. This much is known without loading Numba."""

import os
import re
from functools import cache
from importlib import metadata
from pathlib import Path

import platformdirs
import xxhash

SOURCE_ROOT = Path(__file__).parent.parent

# engine.ogt holds nothing that a kernel reads, and record layouts are part of each kernel's signature.
_ENGINE_IMPORT = re.compile(r"^from (engine(?!\.ogt)[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def cache_folder() -> Path:
    """The user's own folder, because the install folder may be read-only."""
    chosen = os.environ.get("PLAYBENCH_KERNEL_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("playbench") / "kernels"


@cache
def _compiler() -> str:
    return f"{metadata.version('numba')} {os.environ.get('NUMBA_BOUNDSCHECK')}"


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
    return xxhash.xxh3_64_hexdigest(f"{_compiler()} {sources}".encode())
