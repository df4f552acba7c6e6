"""Compiles the grid's kernels ahead of their first use."""

import numpy as np

from engine.level.grid import Grid
from engine.nav.grid.navigator import GridNavigator


def warm_up() -> None:
    navigator, point = GridNavigator(Grid(np.ones((1, 1)))), (0, 0, 0)
    navigator.find_path(point, point)
    navigator.nearest(point)
    navigator.flow_field([point]).at(point)
