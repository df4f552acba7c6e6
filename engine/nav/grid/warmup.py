"""Compiles the grid's kernels ahead of their first use."""

import numpy as np

from engine.level.grid import Grid
from engine.nav.grid.query import GridQuery


def warm_up() -> None:
    query, point = GridQuery(Grid(np.ones((1, 1)))), (0, 0, 0)
    query.find_path(point, point)
    query.nearest(point)
    query.flow_field([point]).at(point)
