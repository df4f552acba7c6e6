"""Compiles the kernels of the bake and of the mesh."""

import numpy as np

from engine.nav.bake.baker import bake_flat
from engine.nav.bake.changes import floor_changes
from engine.nav.markup import NO_FILTER
from engine.nav.mesh.paths import measure_paths
from engine.nav.mesh.query import MeshQuery
from engine.nav.mesh.tables import filter_table
from engine.nav.shapes import Bounds, Box


def warm_up() -> None:
    flat = bake_flat(Bounds((-2, -1, -2), (2, 0, 2)))
    query = MeshQuery(flat)
    query.find_path((-1, 0, -1), (1, 0, 1))
    if spot := query.nearest((0, 0, 0)):
        query.height_at(query.slide(spot, (1, 0, 1)))
    query.set_obstacle("crate", Box((0, 0, 0), (1, 1, 1)))
    floor_changes(flat, flat)
    measure_paths(query.tables, filter_table(NO_FILTER), np.zeros((0, 2, 3), "f4"), np.zeros(0))
