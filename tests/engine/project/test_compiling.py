import os
import subprocess
import sys

from engine.progress import Progress
from engine.project.compiling import Compiler, compile_all
from engine.project.jobs import ALL_KERNELS


def test_an_empty_cache_leaves_every_package_pending(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYBENCH_KERNEL_CACHE", str(tmp_path))
    assert Compiler().pending == set(ALL_KERNELS)


def test_the_warm_up_leaves_nothing_to_compile(demo, tmp_path):
    """The cache is shared with other tests, so what counts is which kernels the warm-up itself asks for."""
    assert not compile_all(Progress())
    code = """
import sys
from importlib import import_module
from app.cli import main
from engine.native import cache
from engine.project.compiling import warm_up_modules

for module in warm_up_modules():
    import_module(module).warm_up()
find = cache.find
cache.find = lambda module, name: find(module, name) if name == "done" else print("MISSED", module, name)
for words in sys.argv[1:]:
    try:
        main(words.split())
    except SystemExit as end:
        assert not end.code, words
print("engine.native.compiler" in sys.modules)
"""
    commands = [
        "bake assets/nav/keep.ogt --out og-out/nav.glb",
        "run playbench/keep.ogt --ticks 900 --audio og-out/keep.wav",
        "test playbench/keep.ogt",
        "doctor",
    ]
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    environment["PYTHONPATH"] = os.pathsep.join(sys.path)
    done = subprocess.run(
        [sys.executable, "-c", code, *commands], cwd=demo, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "MISSED" not in done.stdout and done.stdout.endswith("False\n"), done.stdout
