"""Builds a wheel for this system into dist/, with its kernels compiled. It needs the `wheel` package."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from kernels import ROOT, compile_kernels

_SOURCES = ("app", "engine", "resources", "widgets")
_FILES = ("LICENSE", "README.md", "pyproject.toml")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:  # a copy, so that nothing compiled enters the checkout
        copy = Path(folder)
        for name in _SOURCES:
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        for name in _FILES:
            shutil.copy(ROOT / name, copy)
        compile_kernels(copy / "resources" / "kernels")
        subprocess.run([sys.executable, "-m", "pip", "wheel", "--no-deps", "."], cwd=copy, check=True)
        tag = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        retag = ["wheel", "tags", "--remove", "--platform-tag", tag, str(next(copy.glob("*.whl")))]
        subprocess.run([sys.executable, "-m", *retag], check=True)
        (ROOT / "dist").mkdir(exist_ok=True)
        print(shutil.copy(next(copy.glob("*.whl")), ROOT / "dist"))


if __name__ == "__main__":
    main()
