"""One user's view of a baked mesh: its own obstacles and open links, and its own scratch for queries."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Array, Vec3
from engine.nav.bake.baker import Bake
from engine.nav.bake.stamps import Stamp, obstacle_stamp
from engine.nav.markup import NO_FILTER, AreaFilter
from engine.nav.mesh.locate import height_at, nearest
from engine.nav.mesh.obstacles import Carver
from engine.nav.mesh.paths import SNAP, find_path
from engine.nav.mesh.slide import slide
from engine.nav.mesh.tables import NO_LINK, NO_POLYGON, NavMesh, Search, filter_table
from engine.nav.shapes import Shape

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
    links: tuple[int, ...] = ()
    """The indices of the points at which a link starts."""
    algorithm: str = "navmesh"


class MeshQuery:
    """Not for two threads at once; make one for each. The bake itself is never changed."""

    def __init__(self, bake: Bake, open_links: Array | None = None) -> None:
        self.bake = bake
        written = [link.open for link in bake.markup.links]
        self.open_links = np.array(written, bool) if open_links is None else open_links
        """For each link of the bake. Write to it to open or close one."""
        self.tables = Search.over(bake.mesh, self.open_links)
        self._obstacles: dict[Hashable, Shape] = {}
        self._stamps: dict[Shape, Stamp] = {}

    @cached_property
    def _carver(self) -> Carver:
        return Carver(self.bake)

    @property
    def mesh(self) -> NavMesh:
        """With the obstacles."""
        return self.tables.mesh

    @property
    def obstacles(self) -> Mapping[Any, Shape]:
        return MappingProxyType(self._obstacles)

    def nearest(self, point: Vec3, extents: Vec3 = DEFAULT_EXTENTS) -> Spot | None:
        reach = extents if any(extents) else DEFAULT_EXTENTS
        polygon, found = nearest(self.mesh, _narrowed(point), _narrowed(reach))
        return None if polygon == NO_POLYGON else Spot(polygon, found)

    def snap(self, point: Vec3) -> Spot | None:
        """Where a path to or from a point would end."""
        return self.nearest(point, (SNAP, max(SNAP, self.mesh.agent_height), SNAP))

    def find_path(self, start: Vec3, end: Vec3, area_filter: AreaFilter = NO_FILTER) -> Path | None:
        """None if either end is too far from the mesh."""
        search = self.tables
        count, complete = find_path(search, filter_table(area_filter)[0], _narrowed(start), _narrowed(end))
        if not count:
            return None
        expanded, steps = search.tally.item()
        points = search.points[:count].copy()
        length = np.sqrt(np.square(points[1:] - points[:-1]).sum(axis=1)).sum()
        links = tuple(np.flatnonzero(search.point_links[:count] != NO_LINK).tolist())
        return Path(points, search.corridor[:steps].copy(), float(length), complete, expanded, links)

    def slide(self, start: Spot, wanted: Vec3) -> Spot:
        """One step from a spot on the mesh as it is now towards a point, as an agent takes it."""
        return Spot(*slide(self.mesh, start.polygon, _narrowed(start.point), _narrowed(wanted))[:2])

    def height_at(self, spot: Spot) -> float:
        """The height of a polygon of the mesh as it is now."""
        return height_at(self.mesh, spot.polygon, _narrowed(spot.point))

    def set_obstacle(self, name: Hashable, shape: Shape | None) -> bool:
        """Add or move an obstacle, or with no shape remove it. Returns what `set_obstacles` does."""
        others = {other: each for other, each in self._obstacles.items() if other != name}
        return self.set_obstacles(others if shape is None else others | {name: shape})

    def set_obstacles(self, obstacles: Mapping[Any, Shape]) -> bool:
        """Replace them all. True if the mesh may have changed: `tables` and polygon numbers with it.

        The mesh depends only on the bake and these shapes, not on their names, order or history.
        """
        known, lattice = self._stamps, self.bake.lattice
        stamps = {shape: known.get(shape) or obstacle_stamp(lattice, shape) for shape in obstacles.values()}
        self._obstacles, self._stamps = dict(obstacles), stamps
        if set(stamps.values()) == set(known.values()):
            return False
        self.tables = Search.over(self._carver.carve(stamps.values()), self.open_links)
        return True


def _narrowed(point: Vec3) -> Vec3:
    return np.float32(point[0]), np.float32(point[1]), np.float32(point[2])
