"""Compiling the kernels in other processes, where it cannot slow the window down."""

import multiprocessing
import os
import sys
import time
from collections.abc import Collection
from importlib import import_module

from engine.native import cache
from engine.native.cache import SOURCE_ROOT
from engine.progress import Progress
from engine.project.jobs import KernelPackage

_POLL_SECONDS = 0.1
_DONE = "done"
"""A file whose presence says that the cache holds a module's kernels as its sources now are."""


def warm_up_modules() -> list[str]:
    """Each package with kernels has a `warmup` module that compiles them."""
    paths = sorted((SOURCE_ROOT / "engine").rglob("warmup.py"))
    return [".".join(path.relative_to(SOURCE_ROOT).with_suffix("").parts) for path in paths]


def _package_of(module: str) -> str:
    return module.split(".")[1]


def _warm_up(module: str) -> None:
    import_module(module).warm_up()
    cache.store(module, _DONE, b"")


class Compiler:
    """Call `poll` until it answers true. What fails to compile here is compiled when it is first used."""

    def __init__(self) -> None:
        self._waiting = [module for module in warm_up_modules() if not cache.find(module, _DONE)]
        self._running: list[multiprocessing.process.BaseProcess] = []
        self.total = len(self._waiting)
        self.failed: list[str] = []
        if self._waiting:
            cache.prune()

    @property
    def fraction(self) -> float:
        return 1 - (len(self._waiting) + len(self._running)) / max(self.total, 1)

    @property
    def pending(self) -> frozenset[str]:
        """The packages of the engine whose kernels are still to come."""
        return frozenset(map(_package_of, [*self._waiting, *(process.name for process in self._running)]))

    def hurry(self, packages: Collection[KernelPackage]) -> None:
        """Let these go before all others that have not begun."""
        self._waiting.sort(key=lambda module: _package_of(module) not in packages)

    def poll(self) -> bool:
        for process in [process for process in self._running if not process.is_alive()]:
            self._running.remove(process)
            if process.exitcode:
                self.failed.append(process.name)
        while self._waiting and len(self._running) < (os.cpu_count() or 1):
            module = self._waiting.pop(0)
            spawner = multiprocessing.get_context("spawn")
            self._running.append(spawner.Process(target=_warm_up, args=(module,), name=module, daemon=True))
            self._running[-1].start()
        return not self._running


def compile_all(progress: Progress) -> list[str]:
    """Wait until all is compiled, and answer the modules that failed."""
    compiler = Compiler()
    while not compiler.poll():
        progress.report(compiler.fraction, "Compiling the engine")
        time.sleep(_POLL_SECONDS)
    return compiler.failed


if __name__ == "__main__":
    sys.exit(", ".join(compile_all(Progress())) or None)
