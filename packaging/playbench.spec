# PyInstaller's description of the bundle. Build it with packaging/bundle.py.
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

root = Path(SPECPATH).parent
ours = [
    ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    for package in ("app", "engine", "widgets")
    for path in (root / package).rglob("*.py")
]
png_codec = [f"imagecodecs.{name}" for name in ("_png", "_shared", "_shared_cython")]
analysis = Analysis(
    [str(root / "main.py")],
    pathex=[str(root)],
    datas=[
        (str(root / "resources"), "resources"),
        (str(root / "build" / "kernels"), "resources/kernels"),
        *collect_data_files("trimesh"),
        *collect_data_files("collada", includes=["resources/*"]),
        *collect_data_files("qtawesome", includes=["fonts/materialdesignicons6-*"]),
        *copy_metadata("numba"),
        *copy_metadata("qtawesome"),
    ],
    hiddenimports=[*ours, *png_codec, "OpenGL.platform.egl", "PySide6.QtSvg"],
    excludes=["hypothesis", "mypy", "pytest", "tkinter"],
    module_collection_mode={"engine": "py"},  # the kernel cache is keyed by these sources
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="playbench",
    icon=str(root / "build" / "playbench.png"),
)
COLLECT(program, analysis.binaries, analysis.datas, name="playbench")
