"""What can be walked to from a point."""

import numpy as np

from engine.arrays import Array, Vec3
from engine.nav.bake.baker import Bake
from engine.nav.mesh import surface
from engine.nav.mesh.query import MeshQuery


def reachable_polygons(bake: Bake, start: Vec3) -> Array:
    """Closed links count, since the game may open them. None is reached from a point off the mesh."""
    islands, links = bake.mesh.polygons["island"], surface.used_links(bake.mesh)
    spot = MeshQuery(bake).snap(start)
    sources, targets = islands[links["source"]], islands[links["target"]]
    reached = np.zeros(islands.max(initial=0) + 1, bool)
    fresh = islands[[spot.polygon] if spot else []]
    while len(fresh):
        reached[fresh] = True
        fresh = targets[reached[sources] & ~reached[targets]]
    return np.flatnonzero(reached[islands])
