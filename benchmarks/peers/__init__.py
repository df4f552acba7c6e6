"""Small drivers of other libraries, which are built on first use against Debian's packages."""

import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

_HERE = Path(__file__).parent
BUILT = _HERE.parents[1] / "build" / "peers"
RECAST_HEADERS = Path("/usr/include/recastnavigation")

_RECAST = ["-std=c++17", "-pthread", f"-isystem{RECAST_HEADERS}", "-lDetourCrowd", "-lDetour", "-lRecast"]
_RECIPES = {
    "recast_peer": (os.environ.get("CXX", "c++"), "recast_peer.cpp", _RECAST, "g++ librecast-dev"),
    "openal_peer": (os.environ.get("CC", "cc"), "openal_peer.c", ["-lopenal", "-lm"], "gcc libopenal-dev"),
}


def has_recast() -> bool:
    return RECAST_HEADERS.is_dir() and bool(shutil.which(_RECIPES["recast_peer"][0]))


@cache
def program(name: str) -> Path:
    compiler, source, flags, packages = _RECIPES[name]
    built = BUILT / name
    if not built.exists() or built.stat().st_mtime < (_HERE / source).stat().st_mtime:
        BUILT.mkdir(parents=True, exist_ok=True)
        draft = built.with_suffix(f".{os.getpid()}")  # tests may build it side by side
        if subprocess.run([compiler, "-O2", str(_HERE / source), "-o", str(draft), *flags]).returncode:
            raise SystemExit(f"{name} did not build. Run: apt-get install {packages}")
        draft.replace(built)
    return built


def ask(name: str, *words: object) -> dict[str, Any]:
    """Run a driver, each of which prints one JSON object."""
    return json.loads(subprocess.check_output([program(name), *map(str, words)]))
