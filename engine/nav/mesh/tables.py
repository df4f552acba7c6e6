"""The navmesh as arrays. Polygons are convex and run counter-clockwise seen from above."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Table
from engine.tables import Tables

NO_POLYGON = -1
NO_LINK = -1
MAX_CORNERS = 12

WEST, SOUTH, EAST, NORTH = range(4)
"""The sides of a cell or tile, in the order that an outline passes them. North is -z."""
STEP_X = np.array([-1, 0, 1, 0])
STEP_Z = np.array([0, 1, 0, -1])

WALL = -1
SEAM = -2
"""What lies across an edge along a tile's border with floor on its other side."""

CORNER = np.dtype([(name, "i4") for name in ("x", "z", "level", "polygon", "across", "crossing")])
"""A lattice point of a polygon, and the edge from it to the next. Polygons count from 0 in each tile.

`across` is a polygon, `WALL` or `SEAM`; until polygons are cut, a region stands in for the polygon.
A seam's `crossing` is where it starts in its tile's crossings. These hold, for each cell along the seam,
the floor's level on the low side of the border: two tiles' seams join exactly where the levels are equal.
"""

TILE = np.dtype(
    [
        (name, "i4")
        for name in ("first_polygon", "end_polygon", "first_corner", "end_corner", "first_crossing")
    ]
)

POLYGON = np.dtype(
    [
        ("first_corner", "i4"),
        ("corner_count", "i4"),
        ("first_link", "u4"),
        ("end_link", "u4"),
        ("tile", "i4"),
        ("island", "i4"),
        ("centre", "f4", 3),
        ("low", "f4", 3),
        ("high", "f4", 3),
    ]
)

LINK = np.dtype([("polygon", "u4"), ("middle", "f4", 3)])
"""A way out of a polygon: all that a search reads of it."""

PORTAL = np.dtype([("corner", "i4"), ("left", "f4", 3), ("right", "f4", 3)])
"""The rest of the link with the same index: its edge's first corner, and its ends as seen on the way out."""

NODE = np.dtype([("visit", "i8"), ("cost", "f4"), ("estimate", "f4"), ("parent", "i4"), ("link", "i4")])
"""A search's notes on a polygon, which it entered from `parent` through `link`."""


TALLY = np.dtype([(name, "i8") for name in ("visit", "expanded", "first_polygon", "corridor_length")])


class BakedTile(NamedTuple):
    """One tile as the bake leaves it: the bytes of its `CORNER` records and of its crossings."""

    corners: bytes
    crossings: bytes


@dataclass(frozen=True, eq=False)
class NavMesh(Tables):
    """A polygon is part of the mesh only while it is within its tile's range."""

    tiles: Table
    polygons: Table
    corners: Table
    points: Array
    """Each corner in metres."""
    crossings: Array
    links: Table
    portals: Table
    origin: Array
    cell: Array
    tile_size: int
    tiles_wide: int
    tiles_deep: int
    agent_height: float


@dataclass(frozen=True, eq=False)
class Search(Tables):
    """A mesh with one user's scratch for path queries, and the last path found."""

    mesh: NavMesh
    nodes: Table
    heap: Array
    corridor: Array
    """The links that the last path follows from its first polygon."""
    points: Array
    tally: Table

    @classmethod
    def over(cls, mesh: NavMesh) -> "Search":
        count = len(mesh.polygons)
        return cls(
            mesh,
            nodes=np.zeros(count, NODE),
            heap=np.empty(len(mesh.links) + 3, "i8"),
            corridor=np.empty(count, "i4"),
            points=np.empty((count + 2, 3), "f4"),
            tally=np.zeros(1, TALLY),
        )


def empty_search() -> Search:
    """For a world with no navmesh: every query finds nothing."""
    mesh = NavMesh(
        tiles=np.zeros(1, TILE),
        polygons=np.zeros(0, POLYGON),
        corners=np.zeros(0, CORNER),
        points=np.zeros((0, 3), "f4"),
        crossings=np.zeros(0, "i4"),
        links=np.zeros(0, LINK),
        portals=np.zeros(0, PORTAL),
        origin=np.zeros(3, "f4"),
        cell=np.ones(3, "f4"),
        tile_size=1,
        tiles_wide=1,
        tiles_deep=1,
        agent_height=0.0,
    )
    return Search.over(mesh)
