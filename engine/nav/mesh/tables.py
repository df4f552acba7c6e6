"""The navmesh as arrays. Polygons are convex and run as Origin's do: along +x, then +z."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array, Table
from engine.nav.markup import AREA_IDS, LEAST_AREA_COST, AreaFilter
from engine.tables import Tables
from engine.world.records import record

NO_POLYGON = -1
NO_LINK = -1
MAX_CORNERS = 12

WEST, SOUTH, EAST, NORTH = range(4)
"""The sides of a cell or tile. North is -z."""
STEP_X = np.array([-1, 0, 1, 0])
STEP_Z = np.array([0, 1, 0, -1])

WALL = -1

CORNER = record(
    x="i4",
    z="i4",
    level="i4",
    polygon="i4",  # polygons and regions count from 0 in each tile
    region="i4",
    area="i4",
    across="i4",  # the mesh's polygon beyond the edge from here to the next corner, or `WALL`
)
"""A lattice point of a polygon."""

TILE = record(first_polygon="i4", end_polygon="i4", first_corner="i4", end_corner="i4")

POLYGON = record(
    first_corner="i4",
    corner_count="i4",
    tile="i4",
    area="i4",
    island="i4",  # the same for polygons that edges join
    first_link="i4",  # of those that leave it
    centre=("f4", 3),
    low=("f4", 3),
    high=("f4", 3),
)

EXIT = record(polygon="u4", middle=("f4", 3))
"""An edge with a polygon beyond it: all that a search reads."""
SPARE_EXITS = 4
"""After the last, since a search reads them by fours."""

WALL_EDGE = record(start=("f4", 3), end=("f4", 3))

LINK = record(
    id="u4",
    kind="i4",
    start=("f4", 3),
    end=("f4", 3),
    cost="f4",
    duration="f4",
    source="i4",  # the polygon at each end, or `NO_POLYGON`
    target="i4",
    next="i4",  # another that leaves the same polygon
    exists="?",  # false for the way back along a one-way link
    by_game="?",
)
"""One direction of a link. Rows 2i and 2i + 1 are the file's link i, forwards and backwards."""

FILTER = record(costs=("f4", AREA_IDS), lowest="f4", excluded="u8", is_plain="?")

NODE = record(cost="f4", position=("f4", 3), parent="i4", link="i4")
"""A search's record of a polygon, which it entered at `position` from `parent`. With none, `cost` is inf."""

ENTRY = record(priority="f4", polygon="u4", next="u4")
BUCKET_OCTAVES, BUCKET_SHIFT = 12, 11
_BUCKETS = BUCKET_OCTAVES << (np.finfo("f4").nmant - BUCKET_SHIFT)

TALLY = record(expanded="i4", corridor_length="i4")


@dataclass(frozen=True, eq=False)
class NavMesh(Tables):
    tiles: Table
    polygons: Table
    corners: Table
    points: Array
    """Each corner in metres."""
    exits: Table
    first_exits: Array
    """For each polygon, and one past the last."""
    walls: Table
    first_walls: Array
    """For each tile, and one past the last."""
    links: Table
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
    open_links: Array
    """By the file's links."""
    nodes: Table
    entries: Table
    buckets: Array
    """The first entry of each."""
    marks: Array
    """A bit for each bucket that has one."""
    closed: Array
    corridor: Array
    """The polygons that the last path crosses."""
    gates: Array
    points: Array
    point_links: Array
    """The link that starts at each point, or `NO_LINK`."""
    tally: Table

    @classmethod
    def over(cls, mesh: NavMesh, open_links: Array) -> "Search":
        count, entries = len(mesh.polygons), len(mesh.exits) + len(mesh.links) + 3
        points = count + 2 * len(mesh.links) + 2
        nodes = np.zeros(count, NODE)
        nodes["cost"] = np.inf
        return cls(
            mesh,
            open_links,
            nodes,
            entries=np.empty(entries, ENTRY),
            buckets=np.zeros(_BUCKETS, "u4"),
            marks=np.zeros(_BUCKETS // 64, "u8"),
            closed=np.empty(count, "u4"),
            corridor=np.empty(count, "i4"),
            gates=np.empty((count + 1, 2, 3), "f4"),
            points=np.empty((points, 3), "f4"),
            point_links=np.empty(points, "i4"),
            tally=np.zeros(1, TALLY),
        )


def filter_table(*filters: AreaFilter) -> Table:
    table = np.zeros(len(filters), FILTER)
    table["costs"] = 1
    for row, (costs, excluded) in zip(table, filters, strict=True):
        row["costs"][: len(costs)] = np.maximum(costs, LEAST_AREA_COST)
        row["lowest"], row["excluded"] = min(row["costs"].min(), 1), sum({1 << area for area in excluded})
        row["is_plain"] = not excluded and (row["costs"] == 1).all()
    return table


def empty_search() -> Search:
    """For a world with no navmesh: every query finds nothing."""
    mesh = NavMesh(
        tiles=np.zeros(1, TILE),
        polygons=np.zeros(0, POLYGON),
        corners=np.zeros(0, CORNER),
        points=np.zeros((0, 3), "f4"),
        exits=np.zeros(0, EXIT),
        first_exits=np.zeros(1, "u4"),
        walls=np.zeros(0, WALL_EDGE),
        first_walls=np.zeros(2, "u4"),
        links=np.zeros(0, LINK),
        origin=np.zeros(3, "f4"),
        cell=np.ones(3, "f4"),
        tile_size=1,
        tiles_wide=1,
        tiles_deep=1,
        agent_height=0.0,
    )
    return Search.over(mesh, np.zeros(0, bool))
