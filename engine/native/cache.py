"""Where compiled kernels are kept, and when they are stale."""

import os
import re
import shutil
import time
from functools import cache
from pathlib import Path

import platformdirs
import xxhash

SOURCE_ROOT = Path(__file__).parents[2]
SHIPPED = SOURCE_ROOT / "resources" / "kernels"
"""Only a bundle or a platform wheel has it."""

_KEPT_SECONDS = 14 * 24 * 3600
"""Another checkout may share the cache, so what this one does not need goes only once it is old."""

_COMPILER = ("engine.native.compiler", "engine.native.intrinsics")
# engine.ogt holds nothing that a kernel reads, and record layouts are part of each kernel's signature.
_ENGINE_IMPORT = re.compile(r"\nfrom (engine(?!\.ogt)[\w.]*) import (\([^)]*\)|.*)")
_PROSE = re.compile(
    r'''\n[ ]*""".*?"""[ ]*$ | "(?:[^"\\\n]+|\\.)*+" | '(?:[^'\\\n]+|\\.)*+' | \#[^\n]*''',
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
"""A docstring or a comment. Other strings match too, so that a # in one is kept."""


def cache_root() -> Path:
    """The user's own folder, because the install folder may be read-only."""
    chosen = os.environ.get("PLAYBENCH_KERNEL_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("playbench") / "kernels"


def cache_folder() -> Path:
    """The part of the cache that is for this compiler and processor."""
    return cache_root() / _target()


def find(module: str, name: str) -> Path | None:
    """A file that was compiled from a module as its sources now are."""
    folders = [cache_folder()] if os.environ.get("NUMBA_BOUNDSCHECK") else [cache_folder(), SHIPPED]
    paths = (folder / _folder_name(module) / name for folder in folders)
    return next((path for path in paths if path.is_file()), None)


def store(module: str, name: str, content: bytes) -> None:
    """Raises `OSError`. Other processes see the file whole or not at all."""
    path = cache_folder() / _folder_name(module) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{name}.{os.getpid()}")
    draft.write_bytes(content)
    draft.replace(path)


def prune() -> None:
    """Delete old kernels that these sources cannot use."""
    ours = cache_folder()
    for folder in [*cache_root().glob("cpu-*/*-*"), *cache_root().glob("engine.*-*")]:
        is_current = folder.parent == ours and folder.name == _folder_name(folder.name.rpartition("-")[0])
        if not is_current and folder.stat().st_mtime < time.time() - _KEPT_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


def _folder_name(module: str) -> str:
    return f"{module}-{fingerprint(module)}"


@cache
def _target() -> str:
    from llvmlite import __version__, binding  # slow to load, and `check` runs no kernel

    settings = [
        value
        for name, value in sorted(os.environ.items())
        if name.startswith(("NUMBA_BOUNDSCHECK", "NUMBA_CPU_"))
    ]
    processor = binding.get_process_triple(), binding.get_host_cpu_features().flatten()
    return f"cpu-{xxhash.xxh3_64_hexdigest(repr((__version__, processor, settings)).encode())}"


@cache
def _read_module(module: str) -> tuple[str, frozenset[str]]:
    """A module's code without its prose, and the engine modules that it may import."""
    path = SOURCE_ROOT.joinpath(*module.split(".")).with_suffix(".py")
    text = "\n" + path.read_text(encoding="utf-8") if path.is_file() else ""
    source = _PROSE.sub(lambda found: found[0] if found[0][0] in "'\"" else "", text)
    imported = set()
    for package, names in _ENGINE_IMPORT.findall(source):
        imported |= {package, *(f"{package}.{name}" for name in re.findall(r"\b[a-z_]+\b", names))}
    return "\n".join(filter(None, map(str.rstrip, source.splitlines()))), frozenset(imported)


@cache
def fingerprint(module: str) -> str:
    """A hash of a module's code, of all that it imports, and of our part of the compiler."""
    reached, waiting = {module, *_COMPILER}, [module, *_COMPILER]
    while waiting:
        new = _read_module(waiting.pop())[1] - reached - {__name__}
        reached |= new
        waiting += new
    return xxhash.xxh3_64_hexdigest("".join(_read_module(name)[0] for name in sorted(reached)).encode())
