"""Compiles the kernels of the bake and of the mesh."""

from engine.nav.bake.baker import bake_flat
from engine.nav.mesh.navigator import Navigator
from engine.nav.recipe import Bounds


def warm_up() -> None:
    navigator = Navigator(bake_flat(Bounds((-2, -1, -2), (2, 0, 2))))
    navigator.find_path((-1, 0, -1), (1, 0, 1))
    if spot := navigator.nearest((0, 0, 0)):
        navigator.slide(spot, (1, 0, 1))
