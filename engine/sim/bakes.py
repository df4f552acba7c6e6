"""The latest bakes, so that the simulation and the navmesh workbench never bake one level twice."""

import threading
from collections.abc import Hashable

import xxhash

from engine.arrays import Array
from engine.nav.bake.baker import Bake, bake
from engine.nav.navmesh_file import BakeSettings, Bounds
from engine.progress import Progress

KEPT = 3

_lock = threading.Lock()
_bakes: dict[Hashable, Bake] = {}


def shared_bake(
    triangles: Array,
    settings: BakeSettings,
    bounds: Bounds | None,
    *,
    file: str = "",
    line: int = 1,
    progress: Progress | None = None,
) -> Bake:
    """As `bake`. A thread that asks while another is baking waits, and then finds the result."""
    key = xxhash.xxh3_128_digest(triangles.tobytes()), settings, bounds
    with _lock:
        latest = next(reversed(_bakes.values()), None)
        found = _bakes.pop(key, None)
        _bakes[key] = found or bake(
            triangles, settings, bounds, file=file, line=line, progress=progress, previous=latest
        )
        for stale in list(_bakes)[:-KEPT]:
            del _bakes[stale]
        return _bakes[key]
