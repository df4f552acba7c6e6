"""The latest bakes, so that the simulation and the navmesh workbench never bake one level twice."""

import threading
from collections.abc import Hashable

import xxhash

from engine.arrays import Array
from engine.nav.bake.baker import Bake, bake
from engine.nav.navmesh_file import NavmeshFile
from engine.progress import Progress

KEPT = 3
"""Levels, each with the bakes of all its profiles."""

_lock = threading.Lock()
_bakes: dict[Hashable, tuple[Bake, ...]] = {}


def shared_bakes(
    navmesh: NavmeshFile, triangles: Array, progress: Progress | None = None
) -> tuple[Bake, ...]:
    """One for each profile. A thread that asks while another is baking waits, and then finds the result."""
    settings = tuple(profile.settings for profile in navmesh.profiles)
    key = xxhash.xxh3_128_digest(triangles.tobytes()), settings, navmesh.bounds, navmesh.markup
    with _lock:
        latest = {each.settings: each for each in next(reversed(_bakes.values()), ())}
        _bakes[key] = _bakes.pop(key, ()) or tuple(
            bake(
                triangles,
                each,
                navmesh.bounds,
                markup=navmesh.markup,
                file=navmesh.file,
                line=navmesh.cell_size_line,
                progress=progress,
                previous=latest.get(each),
            )
            for each in settings
        )
        for stale in list(_bakes)[:-KEPT]:
            del _bakes[stale]
        return _bakes[key]
