"""Builds dist/playbench: a folder that runs without Python, with its icon, desktop entry and notices."""

import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from kernels import compile_kernels
from packaging.requirements import Requirement
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE = Path(__file__).parent
ROOT = HERE.parent
ICON = ROOT / "build" / "playbench.png"
BUNDLE = ROOT / "dist" / "playbench"

PREAMBLE = """Playbench is under the MIT licence (see LICENSE). This bundle also holds Python and the
packages below. Qt, PySide6, the Qt Advanced Docking System and libsndfile are under the LGPL. They are
separate shared libraries in _internal/, which you may replace, and their sources are at each package's home
page. System libraries copied from the machine that built the bundle keep their own licences.
"""


def dependencies() -> list[metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    waiting = [metadata.distribution("playbench")]
    while waiting:
        for requirement in map(Requirement, waiting.pop().requires or ()):
            if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
                package = metadata.distribution(requirement.name)
                if package.name not in found:
                    found[package.name] = package
                    waiting.append(package)
    return [found[name] for name in sorted(found, key=str.lower)]


def notices() -> Iterator[str]:
    yield PREAMBLE
    python_licence = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    yield f"===== Python {sys.version.split()[0]}\nPython Software Foundation License"
    if python_licence.exists():
        yield python_licence.read_text(encoding="utf-8")
    for package in dependencies():
        fields = ("License-Expression", "License", "Home-page", "Project-URL")
        facts = [value for field in fields for value in package.metadata.get_all(field) or ()]
        yield "\n".join([f"===== {package.name} {package.version}", *facts])
        for file in package.files or ():
            if file.name.upper().startswith(("LICEN", "COPYING", "NOTICE")) and file.suffix not in (
                ".py",
                ".pyc",
            ):
                yield file.read_text(encoding="utf-8")


def main() -> None:
    ICON.parent.mkdir(exist_ok=True)
    drawing = QImageReader(str(ROOT / "resources" / "icon.svg"))
    drawing.setScaledSize(QSize(256, 256))
    drawing.read().save(str(ICON))
    compile_kernels(ROOT / "build" / "kernels")
    spec = str(HERE / "playbench.spec")
    subprocess.run([sys.executable, "-m", "PyInstaller", "--noconfirm", spec], cwd=ROOT, check=True)
    for extra in (ICON, HERE / "playbench.desktop", ROOT / "LICENSE"):
        shutil.copy(extra, BUNDLE)
    (BUNDLE / "NOTICES.txt").write_text("\n\n".join(notices()), encoding="utf-8")
    print(BUNDLE)


if __name__ == "__main__":
    main()
