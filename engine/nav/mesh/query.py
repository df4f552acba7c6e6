"""One user's view of a baked mesh: its own obstacles, and its own scratch for queries."""

from collections.abc import Hashable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Array, Vec3
from engine.nav.bake.baker import Bake
from engine.nav.mesh.locate import height_at, nearest
from engine.nav.mesh.obstacles import Carver, blocked_cells
from engine.nav.mesh.paths import SNAP, find_path
from engine.nav.mesh.slide import slide
from engine.nav.mesh.tables import NO_POLYGON, NavMesh, Search
from engine.nav.navmesh_file import Bounds

DEFAULT_EXTENTS = (2.0, 2.0, 2.0)


class Spot(NamedTuple):
    polygon: int
    point: Vec3


class Path(NamedTuple):
    points: Array
    """The snapped start, each turn, and the snapped end or the nearest that can be reached."""
    corridor: Array
    """The polygons that it crosses."""
    length: float
    complete: bool
    expanded: int
    algorithm: str = "navmesh"


class MeshQuery:
    """Not for two threads at once; make one for each. The bake itself is never changed."""

    def __init__(self, bake: Bake) -> None:
        self.bake = bake
        self.tables = self._plain = Search.over(bake.mesh)
        self._carved = self._plain
        self._carver = Carver(bake)
        self._obstacles: dict[Hashable, Bounds] = {}
        self._blockers: dict[Bounds, Bounds] = {}

    @property
    def mesh(self) -> NavMesh:
        """With the obstacles. A change of obstacles may write over it."""
        return self.tables.mesh

    @property
    def obstacles(self) -> Mapping[Any, Bounds]:
        return MappingProxyType(self._obstacles)

    def nearest(self, point: Vec3, extents: Vec3 = DEFAULT_EXTENTS) -> Spot | None:
        polygon, found = nearest(
            self.mesh, _lanes(point), _lanes(extents if any(extents) else DEFAULT_EXTENTS)
        )
        return None if polygon == NO_POLYGON else Spot(polygon, found)

    def snap(self, point: Vec3) -> Spot | None:
        """Where a path to or from a point would end."""
        return self.nearest(point, (SNAP, max(SNAP, self.mesh.agent_height), SNAP))

    def find_path(self, start: Vec3, end: Vec3) -> Path | None:
        """None if either end is too far from the mesh."""
        search = self.tables
        count, complete = find_path(search, _lanes(start), _lanes(end))
        if not count:
            return None
        _, expanded, first, steps = search.tally.item()
        corridor = np.empty(steps + 1, "i4")
        corridor[0], corridor[1:] = first, search.mesh.links["polygon"][search.corridor[:steps]]
        points = search.points[:count].copy()
        length = np.sqrt(np.square(points[1:] - points[:-1]).sum(axis=1)).sum()
        return Path(points, corridor, float(length), complete, expanded)

    def slide(self, start: Spot, wanted: Vec3) -> Spot:
        """Move from a spot on the mesh as it is now towards a point, along any walls in the way."""
        return Spot(*slide(self.mesh, start.polygon, _lanes(start.point), _lanes(wanted)))

    def height_at(self, spot: Spot) -> float:
        """The height of a polygon of the mesh as it is now, at the spot or its closest point."""
        return height_at(self.mesh, spot.polygon, _lanes(spot.point))

    def set_obstacle(self, name: Hashable, box: Bounds | None) -> bool:
        """Add or move an obstacle, or with no box remove it. Answers as `set_obstacles` does."""
        others = {other: bounds for other, bounds in self._obstacles.items() if other != name}
        return self.set_obstacles(others if box is None else others | {name: box})

    def set_obstacles(self, obstacles: Mapping[Any, Bounds]) -> bool:
        """Replace them all. True if the mesh may have changed: `tables` and polygon numbers with it.

        The mesh depends only on the bake and these boxes, not on their names, order or history.
        """
        boxes = {name: Bounds(tuple(low), tuple(high)) for name, (low, high) in obstacles.items()}
        known, lattice = self._blockers, self.bake.lattice
        blockers = {box: known.get(box) or blocked_cells(lattice, box) for box in boxes.values()}
        self._obstacles, self._blockers = boxes, blockers
        if set(blockers.values()) == set(known.values()):
            return False
        mesh = self._carver.carve(blockers.values())
        if mesh is not self._plain.mesh and mesh is not self._carved.mesh:
            self._carved = Search.over(mesh)
        self.tables = self._plain if mesh is self._plain.mesh else self._carved
        return True


def _lanes(point: Vec3) -> Vec3:
    return np.float32(point[0]), np.float32(point[1]), np.float32(point[2])
