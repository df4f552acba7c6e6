"""Compiles the kernels that a bundle or a platform wheel ships."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent

BASELINE = "x86-64-v2" if platform.machine().lower() in ("x86_64", "amd64") else "generic"
"""The oldest processor that they run on: SSE 4.2, which NumPy needs too, or any 64-bit Arm."""


def compile_kernels(target: Path) -> None:
    """Fill `target`, which becomes the package's resources/kernels."""
    with tempfile.TemporaryDirectory() as cache:
        settings = {"PLAYBENCH_KERNEL_CACHE": cache, "NUMBA_CPU_NAME": BASELINE, "NUMBA_CPU_FEATURES": ""}
        command = [sys.executable, "-m", "engine.project.compiling"]
        subprocess.run(command, cwd=ROOT, env=os.environ | settings, check=True)
        (compiled,) = Path(cache).iterdir()
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(compiled, target)
