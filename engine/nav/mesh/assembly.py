"""Putting baked tiles together into a mesh."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Table
from engine.nav.bake.lattice import Lattice
from engine.nav.markup import Link
from engine.nav.mesh.linking import (
    attach_links,
    copy_joins,
    join_edges,
    lay_polygons,
    list_edges,
    number_islands,
)
from engine.nav.mesh.tables import (
    CORNER,
    EXIT,
    LINK,
    NO_LINK,
    NO_POLYGON,
    POLYGON,
    SPARE_EXITS,
    TILE,
    WALL,
    WALL_EDGE,
    NavMesh,
)


def assemble(
    lattice: Lattice,
    tiles: Sequence[bytes],
    links: Sequence[Link],
    earlier: NavMesh | None = None,
    changed: Iterable[int] = (),
) -> NavMesh:
    """It is quicker with an `earlier` mesh of the same tiles, but for those that have `changed`."""
    corners, settings = np.frombuffer(bytearray().join(tiles), CORNER), lattice.settings
    ranges = _ranges(tiles, corners)
    count = int(ranges[-1]["end_polygon"])
    mesh = NavMesh(
        tiles=ranges,
        polygons=np.empty(count, POLYGON),
        corners=corners,
        points=np.empty((len(corners), 3), "f4"),
        exits=np.empty(len(corners) + SPARE_EXITS, EXIT),
        first_exits=np.empty(count + 1, "u4"),
        walls=np.empty(len(corners), WALL_EDGE),
        first_walls=np.empty(len(tiles) + 1, "u4"),
        links=_link_table(links),
        origin=np.array(lattice.origin, "f4"),
        cell=lattice.cell,
        tile_size=settings.tile_size,
        tiles_wide=lattice.tiles[0],
        tiles_deep=lattice.tiles[1],
        agent_height=float(settings.height),
    )
    lay_polygons(mesh)
    is_new = np.full(len(tiles), earlier is None)
    if earlier:
        is_new[list(lattice.with_neighbours(changed))] = True
        shifts = (ranges["first_polygon"] - earlier.tiles["first_polygon"])[earlier.polygons["tile"]]
        copy_joins(mesh, earlier, np.flatnonzero(~is_new), np.append(WALL, np.arange(len(shifts)) + shifts))
    scratch = np.full((settings.tile_size + 1,) * 2, -1, "i4"), np.empty((len(corners), 3), "i4")
    join_edges(mesh, np.flatnonzero(is_new), float(settings.climb + 2 * settings.cell_height), *scratch)
    list_edges(mesh)
    exits, walls = mesh.exits[: mesh.first_exits[-1] + SPARE_EXITS], mesh.walls[: mesh.first_walls[-1]]
    exits[-SPARE_EXITS:], mesh = np.zeros(1, EXIT), replace(mesh, exits=exits, walls=walls)
    number_islands(mesh, np.empty(count, "i4"))
    attach_links(mesh)
    return mesh


def _ranges(tiles: Sequence[bytes], corners: Table) -> Table:
    corner_counts = np.fromiter(map(len, tiles), int, len(tiles)) // CORNER.itemsize
    ranges = np.empty(len(tiles), TILE)
    ranges["end_corner"] = corner_counts.cumsum()
    ranges["first_corner"] = ranges["end_corner"] - corner_counts
    polygon_counts, filled = np.zeros(len(tiles), int), corner_counts > 0
    polygon_counts[filled] = corners["polygon"][ranges["end_corner"][filled] - 1] + 1
    ranges["end_polygon"] = polygon_counts.cumsum()
    ranges["first_polygon"] = ranges["end_polygon"] - polygon_counts
    return ranges


def _link_table(links: Sequence[Link]) -> Table:
    table, unattached = np.zeros(2 * len(links), LINK), (NO_POLYGON, NO_POLYGON, NO_LINK)
    with np.errstate(over="ignore"):
        for index, link in enumerate(links):
            terms = link.cost or math.dist(link.start, link.end), link.duration, *unattached
            table[2 * index] = link.id, link.kind, link.start, link.end, *terms, True, link.by_game
            back = link.end, link.start, *terms, link.bidirectional
            table[2 * index + 1] = link.id, link.kind, *back, link.by_game
    return table
