"""Calling kernels, and the cache of their machine code."""

import os
import shutil
import subprocess
import sys
import time
from typing import NamedTuple

import numpy as np
import pytest

from engine.kernel import kernel
from engine.native import cache
from engine.tables import Tables, bind, invoke
from engine.world.records import record
from tests.engine.test_tables import Holder


class Span(NamedTuple):
    start: int
    stop: float


@kernel
def echo(flag, narrow, unsigned, span, row):
    row.count += 1
    return not flag, narrow * narrow, unsigned, (span.start - 1, span.stop), row.weight


def test_every_kind_of_value_goes_in_and_comes_out():
    rows = np.array([(0, 0), (4, 2.5)], record(count="i2", weight="f4"))
    result = echo(True, np.float32(0.1), np.uint64(2**64 - 1), Span(-3, 0.1), rows[1])
    assert result == (False, float(np.float32(0.1) ** 2), 2**64 - 1, (-4, 0.1), 2.5)
    assert result[0] is False and rows["count"].tolist() == [0, 5]


@kernel
def refuse(holder: Tables):
    if holder.before:
        raise ValueError


@kernel
def pass_on(code, data):
    return invoke(code, data)


def test_an_exception_comes_out_through_a_call_by_address():
    assert pass_on(*bind(refuse, Holder(0, np.zeros(1), 0.0))) == 0
    with pytest.raises(RuntimeError, match="pass_on"):
        pass_on(*bind(refuse, Holder(1, np.zeros(1), 0.0)))


CALLER = """from engine.callee import twice
from engine.kernel import kernel

@kernel
def run(number):
    return twice(number)
"""
CALLEE = '''from engine.kernel import subkernel

@subkernel
def twice(number):
    """Two of them."""
    return 2 * number + len("#")  # and one
'''


@pytest.fixture
def copy(tmp_path):
    """One kernel with an empty cache. Running it gives its result, and whether it was compiled."""
    engine = tmp_path / "engine"
    shutil.copytree(cache.SOURCE_ROOT / "engine" / "native", engine / "native")
    shutil.copy(cache.SOURCE_ROOT / "engine" / "kernel.py", engine)
    for name, text in (("__init__", ""), ("caller", CALLER), ("callee", CALLEE)):
        (engine / f"{name}.py").write_text(text)

    def run():
        code = "import sys; from engine.caller import run; print(run(10), 'numba' in sys.modules)"
        environment = os.environ | {"PLAYBENCH_KERNEL_CACHE": str(tmp_path / "cache")}
        environment.pop("NUMBA_BOUNDSCHECK", None)  # it would rule out shipped kernels
        command = [sys.executable, "-B", "-c", code]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    return run


def test_only_a_change_of_code_or_a_damaged_file_compiles_again(tmp_path, copy):
    callee = tmp_path / "engine" / "callee.py"
    assert copy() == ["21", "True"]
    callee.write_text(
        "# Doubling.\n" + CALLEE.replace("Two of them.", "Both.\n\n    Really.").replace("one", "1")
    )
    assert copy() == ["21", "False"]
    (stored,) = (tmp_path / "cache").rglob("run-*")
    stored.write_bytes(stored.read_bytes()[:-1])
    assert copy() == ["21", "True"]
    callee.write_text(CALLEE.replace('"#"', '"##"'))
    assert copy() == ["22", "True"]


def test_shipped_kernels_need_no_cache_and_no_compiler(tmp_path, copy):
    copy()
    (tmp_path / "resources").mkdir()
    next((tmp_path / "cache").iterdir()).rename(tmp_path / "resources" / "kernels")
    assert copy() == ["21", "False"]


def test_pruning_takes_only_what_is_both_stale_and_old(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYBENCH_KERNEL_CACHE", str(tmp_path))
    cache.store("engine.vectors", "current", b"")
    current, ours = cache.find("engine.vectors", "current").parent, cache.cache_folder()
    recent, unrelated = ours / "engine.vectors-1", tmp_path / "photos" / "summer-1"
    stale = [ours / "engine.vectors-0", tmp_path / "cpu-0" / current.name, tmp_path / "engine.vectors-0"]
    for folder in (current, recent, unrelated, *stale):
        folder.mkdir(parents=True, exist_ok=True)
        if folder != recent:
            os.utime(folder, (time.time() - 15 * 24 * 3600,) * 2)
    cache.prune()
    assert [folder.exists() for folder in (current, recent, unrelated, *stale)] == [True] * 3 + [False] * 3
