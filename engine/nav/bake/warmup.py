"""Compiles the kernels of the bake and of the mesh."""

import numpy as np

from engine.nav.bake.baker import bake_flat
from engine.nav.bake.changes import floor_changes
from engine.nav.mesh.navigator import Navigator
from engine.nav.mesh.paths import measure_paths
from engine.nav.recipe import Bounds


def warm_up() -> None:
    flat = bake_flat(Bounds((-2, -1, -2), (2, 0, 2)))
    navigator = Navigator(flat)
    navigator.find_path((-1, 0, -1), (1, 0, 1))
    if spot := navigator.nearest((0, 0, 0)):
        navigator.height_at(navigator.slide(spot, (1, 0, 1)))
    floor_changes(flat, flat)
    measure_paths(navigator.tables, np.zeros((0, 2, 3), "f4"), np.zeros(0))
